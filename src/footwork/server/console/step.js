// One step: what was decided, what came of it, and its share of the run's time.

import { post, runPath } from "./api.js";
import { button, fill, h } from "./dom.js";
import { duration, t } from "./language.js";
import { passList } from "./passes.js";
import { argumentsText, clipped, tokens } from "./pieces.js";
import { openRun, runLink } from "./routes.js";

export function stepItem(runId, { step, files, forkable }, place, liveText) {
  const opened = h("div.opened.stack");
  const key = `step-${step.number}`;
  const toggle = h("button.quiet", { onclick: () => show(!place.isOpen(key)), "aria-expanded": "false" }, t("inspect"));
  let forking = false;

  function show(open) {
    place.setOpen(key, open);
    toggle.setAttribute("aria-expanded", open);
    fill(opened, open && passList(runId, step.passes, place));
  }

  async function fork() {
    if (forking) return;
    forking = true;
    try {
      openRun(await post(runPath(runId, "forks"), { at: step.number, seat: "human" }));
    } catch (error) {
      opened.querySelector(":scope > .problem")?.remove();
      opened.prepend(h("p.problem", { role: "alert" }, error.message));
      forking = false;
    }
  }

  if (place.isOpen(key)) show(true);
  return h(
    "li.step",
    { "data-mark": key, "aria-label": t("step", { n: step.number }) },
    h("span.number", String(step.number)),
    h("div.body", step.person && step.kind !== "open" && h("p.label", t("byPerson")), body(step, files, liveText)),
    cost(step),
    h("div.actions", step.passes.length && toggle, forkable && button(t("takeSeat"), fork, "quiet")),
    opened,
  );
}

function body(step, files, liveText) {
  const thought = step.thought && clipped("p.text.thought", step.thought);
  switch (step.kind) {
    case "calls":
      return [thought, step.calls.map((call) => callView(call, files))];
    case "answer":
      return h("div.answer", h("p.label", t("answer")), h("p.text", step.text));
    case "open":
      return liveText ? [h("p.status.running", t("thinking")), liveText] : h("p.thought", t("undecided"));
    default:
      return [
        thought,
        h("p.label", t(step.kind)),
        clipped(step.kind === "misread" ? "p.text.warning" : "p.text", step.text),
      ];
  }
}

function callView(call, files) {
  const [shown, more] = [clipped("span", argumentsText(call))].flat();
  const download = (file) => h("a", { href: file.url, download: file.name }, t("download", { name: file.name }));
  return [
    h("p.call.code", h("b", call.name), shown),
    more,
    call.edited && h("p.hint", t("edited")),
    call.result !== null && clipped(`p.text.result.${call.status}`, call.result || t("emptyResult")),
    call.status === "running" && h("p.status.running", t("running")),
    call.traceback && h("details", h("summary.hint", t("traceback")), h("pre", call.traceback)),
    call.child && h("p", h("a", { href: runLink(call.child) }, t("openChild"))),
    files.filter((file) => file.call_id === call.id).map((file) => h("p", download(file))),
  ];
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
    h("p", duration(step.seconds)),
    h("p", tokens(step.usage)),
  );
}
