// A run's steps. Only one that has changed is drawn again, so the rest keep their focus, selection and folds.

import { h } from "./dom.js";
import { isChild } from "./routes.js";
import { stepItem } from "./step.js";

const LONG = 60;

export function stepList(runId, place, liveText) {
  const element = h("ol.steps");
  const drawn = [];

  function update(run) {
    const thinking = run.status === "running" && !run.stalled;
    // A step that waits for the person is the card below the list.
    const steps = run.steps.filter((step) => step.kind !== "open" || !run.prompt);
    steps.forEach((step, at) => {
      const live = thinking && step.kind === "open";
      const files = run.files.filter((file) => step.calls.some((call) => call.id === file.call_id));
      const answer = step.kind === "answer" && run.formatted;
      const view = {
        step,
        files,
        answer,
        forkable: step.number <= run.last_fork_step && !live && !isChild(runId),
        live,
      };
      const signature = JSON.stringify(view);
      if (drawn[at]?.signature === signature) return;
      const item = stepItem(runId, view, place, live && liveText);
      const hadFocus = drawn[at]?.item.contains(document.activeElement);
      if (drawn[at]) drawn[at].item.replaceWith(item);
      else element.append(item);
      if (hadFocus) item.querySelector("button")?.focus({ preventScroll: true });
      drawn[at] = { signature, item };
    });
    for (const { item } of drawn.splice(steps.length)) item.remove();
    element.classList.toggle("long", steps.length > LONG);
    element.style.setProperty("--total", run.seconds || 1);
  }

  return { element, update };
}
