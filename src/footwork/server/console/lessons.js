// Lessons: the button that makes one of a run, and the page that lists and removes them.

import { get, post, remove, runPath } from "./api.js";
import { announce, button, fill, h } from "./dom.js";
import { form, submit } from "./form.js";
import { fromServer, t } from "./language.js";
import { callLine, clipped } from "./pieces.js";
import { LESSONS } from "./routes.js";

export function teachForm(run) {
  const saved = h("p", { tabindex: -1 }, t("taught"), " ", h("a", { href: LESSONS }, t("allLessons")));
  if (run.taught) return saved;
  const element = h(
    "div.teach.stack",
    form(teach, null, [submit(t("teach"), "", "plain"), h("span.hint", t("teachNote"))]),
  );

  async function teach() {
    const lesson = await post(runPath(run.id, "teach"));
    fill(element, saved, lessonView(lesson));
    saved.focus();
  }

  return element;
}

export function lessonsPage(server) {
  const list = h("div.stack");
  const heading = h("h1", { tabindex: -1 }, t("lessons"));

  async function draw() {
    const lessons = (await get("lessons")).reverse();
    fill(list, lessons.length ? lessons.map((one) => lessonView(one, removal(one))) : h("p.note", t("noLessons")));
  }

  /** A lesson cannot be brought back, so it takes a second press, on another button. */
  function removal(lesson) {
    const element = h("div");
    const first = button(t("removeLesson"), ask);
    const keep = button(t("keepLesson"), () => fill(element, first).firstChild.focus());
    function ask() {
      const buttons = [keep, submit(t("removeForGood"), "", "plain")];
      fill(
        element,
        form(() => drop(lesson), h("p.warning", t("removeAsk")), buttons),
      );
      keep.focus();
    }
    return fill(element, first);
  }

  async function drop(lesson) {
    await remove(`lessons/${lesson.id}`);
    await draw();
    announce(t("removed"));
    heading.focus({ preventScroll: true });
  }

  if (server.lessons) draw().catch((error) => fill(list, h("p.problem", { role: "alert" }, error.message)));
  return h("div.page", heading, h("p.note", t(server.lessons ? "lessonsNote" : "lessonsOff")), list);
}

function lessonView(lesson, actions) {
  const call = (one) => [callLine(one), clipped("p.text.result", one.result)];
  return h(
    "section.lesson",
    { "data-status": lesson.status },
    h("h2.text", lesson.task),
    lesson.status !== "in_use" && h("p.warning", t(`lesson_${lesson.status}`, { why: fromServer(lesson.problem) })),
    lesson.calls.map(call),
    clipped("p.text", lesson.answer),
    actions,
  );
}
