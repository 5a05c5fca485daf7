// One step: what was decided, what came of it, and its share of the run's time.

import { newRunId, post, runPath } from "./api.js";
import { button, fill, h } from "./dom.js";
import { duration, fromServer, t } from "./language.js";
import { markdown } from "./markdown.js";
import { passList } from "./passes.js";
import { argumentsOf, argumentsText, clipped, codeOf, downloadLink, findingList, modelName, tokens } from "./pieces.js";
import { openRun, runLink } from "./routes.js";

export function stepItem(runId, { step, files, answer, forkable }, place, liveText) {
  const opened = h("div.opened.stack");
  const key = `step-${step.number}`;
  const toggle = h("button.quiet", { onclick: () => show(!place.isOpen(key)), "aria-expanded": "false" }, t("inspect"));
  let [forking, forkId] = [false, undefined];

  function show(open) {
    place.setOpen(key, open);
    toggle.setAttribute("aria-expanded", open);
    fill(opened, open && passList(runId, step.passes, place));
  }

  async function fork() {
    if (forking) return;
    forking = true;
    try {
      forkId ??= newRunId();
      openRun(await post(runPath(runId, "forks"), { at: step.number, seat: "human", id: forkId }));
    } catch (error) {
      opened.querySelector(":scope > .problem")?.remove();
      opened.prepend(h("p.problem", { role: "alert" }, error.message));
      forking = false;
    }
  }

  if (place.isOpen(key)) show(true);
  return h(
    "li.step",
    { "data-mark": place.prefix + key, "aria-label": t("step", { n: step.number }) },
    h("span.number", String(step.number)),
    h("div.body", whoTook(step), body(step, files, answer, liveText)),
    cost(step),
    h("div.actions", step.passes.length && toggle, forkable && button(t("takeSeat"), fork, "quiet")),
    opened,
  );
}

/** Only what is out of the ordinary. The model's name stands beside every step. */
function whoTook(step) {
  return [
    step.person && step.kind !== "open" && h("p.label", t("byPerson")),
    step.escalated &&
      (findingList(step.escalation?.findings ?? [], t("escalated")) ||
        h("p.hint.text", t("escalated"), " ", step.escalated)),
  ];
}

function body(step, files, answer, liveText) {
  const thought = step.thought && clipped("p.text.thought", step.thought);
  switch (step.kind) {
    case "calls":
      return [thought, step.calls.map((call) => callView(call, files))];
    case "answer":
      return h("div.answer", h("p.label", t("answer")), markdown(answer));
    case "open":
      return liveText ? [h("p.status.running", t("thinking")), liveText] : h("p.thought", t("undecided"));
    case "misread":
      if (step.findings.length) return [thought, findingList(step.findings, t("answerSentBack"))];
      return [thought, h("p.label", t("misread")), clipped("p.text.warning", fromServer(step.text))];
    default:
      return [thought, h("p.label", t(step.kind)), clipped("p.text", step.text)];
  }
}

function callView(call, files) {
  const [shown, more] = codeOf(call) ? [null, codeOf(call)] : [clipped("span", argumentsText(argumentsOf(call)))].flat();
  const link = ({ name, url, shared }) =>
    h(
      "p",
      downloadLink(t("download", { name }), url.replace("/api/", ""), name),
      shared && h("span.hint", " ", t("sharedFile")),
    );
  const neverRan = call.problem || (call.status === "refused" && !call.is_uncertain);
  const isLeft = call.status === "held" && !call.actions.length && call.why !== "client"; // Its run has ended.
  return [
    h(neverRan ? "p.call.code.not-run" : "p.call.code", h("b", call.name), shown),
    more,
    call.edited && h("p.hint", t("edited")),
    resultOf(call),
    isLeft && h("p.warning", t(call.why === "unknown" ? "effect_uncertain" : "effect_not_run")),
    (call.status === "running" || call.at_work) && h("p.status.running", t("running")),
    call.traceback && h("details", h("summary.hint", t("traceback")), h("pre", call.traceback)),
    call.child && h("p", h("a", { href: runLink(call.child) }, t("openChild"))),
    files.filter((file) => file.call_id === call.id).map(link),
  ];
}

function resultOf({ problem, doubts, result, status }) {
  if (problem && doubts.length) return findingList(doubts, t("callSentBack"));
  if (problem) return [h("p.label", t("callSentBack")), clipped("p.text.result.refused", fromServer(problem))];
  if (result === null) return null;
  // A refusal is in Footwork's words. Anything else is in the tool's, and stays as it is.
  return clipped(`p.text.result.${status}`, (status === "refused" ? fromServer(result) : result) || t("emptyResult"));
}

function cost(step) {
  const bar = (kind) => (span) => {
    const element = h(`span.${kind}`);
    element.style.setProperty("--from", span.start);
    element.style.setProperty("--length", span.seconds);
    return element;
  };
  const bars = [
    step.passes.map(bar("by-model")),
    step.calls.filter((call) => call.seconds !== null).map(bar("by-tool")),
  ];
  return h(
    "div.cost",
    h("div.track", { "aria-hidden": "true" }, bars),
    h("p.who", step.person ? t("person") : modelName(step.model)),
    h("p", duration(step.seconds)),
    h("p", tokens(step.usage)),
  );
}
