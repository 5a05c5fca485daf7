// One run, live: the chat before it, its task, plan and steps, and then whatever the person can do next.

import { post, runPath } from "./api.js";
import { decisionCard } from "./decision.js";
import { announce, button, fill, h } from "./dom.js";
import { form, submit } from "./form.js";
import { duration, moment, t } from "./language.js";
import { clipped, facts, modelName, statusOf, tokens } from "./pieces.js";
import { placeIn } from "./place.js";
import { isChild, runLink } from "./routes.js";
import { seatCard } from "./seat.js";
import { stepList } from "./step-list.js";
import { taskForm } from "./task-form.js";
import { watch } from "./watch.js";

const LIVE = ["running", "waiting"];

export function runPage(id, server, setTitle, signal) {
  const page = h("div.page");
  const place = placeIn(id, page, signal);
  const liveText = h("pre.thought");
  const steps = stepList(id, place, liveText);
  const [top, summary, plan, stop] = [
    region("div.stack"),
    region("div"),
    region("div.stack"),
    region("div.stack.stop"),
  ];
  const next = region("div.stack.next", { tabindex: -1, "data-mark": "next" });
  const notice = region("div");
  let shown;

  async function act(verb, body) {
    take(await post(runPath(id, verb), body));
  }

  function draw(run) {
    const hadFocus = [next, stop].some(({ element }) => element.contains(document.activeElement));
    top.update(run.id, () => [run.earlier.map(earlierTurn), h("h1.task", clipped("span.text", run.task))]);
    summary.update([run.status, run.seconds, run.model], () => summaryOf(run));
    plan.update(run.plan, () => run.plan.some((part) => part !== run.task) && planOf(run));
    steps.update(run);
    notice.update(run.client_gone, (gone) => gone && h("p.warning", { role: "status" }, t("clientGone")));
    next.update([run.status, run.stalled, run.prompt?.position, run.pending], () => nextMove(run, server, act));
    stop.update(LIVE.includes(run.status), (live) => live && action(t("cancel"), () => act("cancel")));
    stop.element.classList.toggle("at-hand", run.status === "running");
    // Not on a button: a second Enter would decide a call that the person has not seen.
    if (hadFocus && document.activeElement === document.body) next.element.focus({ preventScroll: true });
  }

  function open(run) {
    const skip = button(t("skipAhead"), () => next.element.focus(), "skip");
    const heading = h("div", { "data-mark": "top" }, top.element, summary.element);
    const timeline = h("div.stack.timeline", legend(), steps.element);
    fill(page, skip, heading, plan.element, timeline, notice.element, next.element, stop.element);
    const live = LIVE.includes(run.status);
    place.restore({ toEnd: live });
    if (live && document.activeElement === page.parentNode) next.element.focus({ preventScroll: true });
    setTitle(run.task);
  }

  function onRun(run) {
    place.following(() => draw(run));
    if (!shown) open(run);
    if (shown && run.status !== shown.status) announce([t(run.status), run.answer ?? run.reason].join(". "));
    if (run.status !== shown?.status) dispatchEvent(new Event("runchange"));
    shown = run;
  }

  const onText = (text) => place.following(() => fill(liveText, text));
  const onError = (error) => {
    shown = undefined;
    fill(page, h("h1", t("cannotOpen")), h("p.problem", { role: "alert" }, error.message));
  };
  const take = watch(id, { onRun, onText, onError }, signal);
  return page;
}

/** A part of the page that is drawn again only when `key` changes, so that nothing is pulled from under a typist. */
function region(...description) {
  const element = h(...description);
  let drawn;
  function update(key, content) {
    if (drawn !== (drawn = JSON.stringify(key))) fill(element, content(key));
  }
  return { element, update };
}

function earlierTurn(turn) {
  return h(
    "div.earlier",
    h("a", { href: turn.id ? runLink(turn.id) : null }, turn.task),
    turn.answer === null ? statusOf(turn.status) : clipped("p.text", turn.answer),
  );
}

function summaryOf(run) {
  const origin = run.origin && h("a", { href: runLink(run.origin.id) }, t("forkedFrom", { n: run.origin.step }));
  const exported = h("a", { href: `api/${runPath(run.id, "export")}`, download: `${run.id}.jsonl` }, t("export"));
  const missed = run.status === "done" && run.outcome !== "completed";
  const status = missed ? h("span.status.limit", t(run.outcome)) : statusOf(run.status);
  return [
    facts(status, modelName(run.model), run.strategy, duration(run.seconds), tokens(run.usage)),
    facts(moment(run.started), run.id, run.client && t("fromClient"), origin, exported),
  ];
}

function planOf(run) {
  return h(
    "section.plan",
    h("h2.label", t("plan")),
    h(
      "ol",
      run.plan.map((part) => h("li", part)),
    ),
  );
}

function legend() {
  return h("p.legend", { "aria-hidden": "true" }, h("span.by-model", t("modelTime")), h("span.by-tool", t("toolTime")));
}

function nextMove(run, server, act) {
  if (run.prompt) return seatCard(run, server, act);
  const resume = action(t("resume"), () => act("resume"));
  if (run.stalled) return [h("p.warning", t("stalled")), resume];
  if (LIVE.includes(run.status)) {
    const decidable = run.pending.filter((call) => call.actions.length);
    if (decidable.length) return decidable.map((call) => decisionCard(run, call, act));
    return run.pending.length && h("p.status.waiting", t("waitsForClient"));
  }
  return [
    run.reason && h(run.status === "failed" ? "p.problem" : "p.warning.text", run.reason),
    ["failed", "cancelled"].includes(run.status) && resume,
    !run.client && !isChild(run.id) && taskForm(server, run.id),
  ];
}

function action(label, send) {
  return form(send, null, submit(label, "", "plain"));
}
