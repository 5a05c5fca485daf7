// Lessons: the button that makes one of a run, and the page that lists and removes them.

import { get, post, remove, runPath } from "./api.js";
import { announce, fill, h } from "./dom.js";
import { form, submit } from "./form.js";
import { t } from "./language.js";
import { argumentsText, clipped } from "./pieces.js";
import { LESSONS } from "./routes.js";

export function teachForm(run) {
  const element = h(
    "div.teach.stack",
    form(teach, null, [submit(t("teach"), "", "plain"), h("span.hint", t("teachNote"))]),
  );

  async function teach() {
    const lesson = await post(runPath(run.id, "teach"));
    const saved = h("p", { tabindex: -1 }, t("taught"), " ", h("a", { href: LESSONS }, t("allLessons")));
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
    const removal = (lesson) => form(() => drop(lesson), null, submit(t("removeLesson"), "", "plain"));
    fill(list, lessons.length ? lessons.map((one) => lessonView(one, removal(one))) : h("p.note", t("noLessons")));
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
  const call = ({ name, arguments: values, result }) => [
    h("p.call.code", h("b", name), argumentsText(values)),
    clipped("p.text.result", result),
  ];
  return h(
    "section.lesson",
    h("h2.text", lesson.task),
    lesson.calls.map(call),
    clipped("p.text", lesson.answer),
    actions,
  );
}
