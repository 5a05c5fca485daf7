// The earlier turns of a conversation, each with its whole task and answer. Its steps are fetched when they are opened.

import { get, runPath } from "./api.js";
import { h } from "./dom.js";
import { effectsOf } from "./effects.js";
import { t } from "./language.js";
import { markdown } from "./markdown.js";
import { clipped, lazyFold, statusOf } from "./pieces.js";
import { runLink } from "./routes.js";
import { stepList } from "./step-list.js";

export function earlierTurn(turn, place) {
  const own = place.within(turn.id);

  async function steps() {
    const run = await get(runPath(turn.id));
    const list = stepList(turn.id, own);
    list.update({ ...run, steps: run.steps.slice(0, turn.steps) });
    return list.element;
  }

  // A turn that came from another program's history is no run, and so has no id.
  return h(
    "section.earlier",
    { "data-mark": turn.id && `turn-${turn.id}` },
    h("h2.task", clipped("span.text", turn.task)),
    turn.id && turn.steps && lazyFold("details", t("stepCount", { n: turn.steps }), steps, own, "steps"),
    turn.answer === null ? h("p", statusOf(turn.status)) : h("div.answer", markdown(turn.formatted)),
    effectsOf(turn),
    turn.id && h("p.facts", h("a", { href: runLink(turn.id) }, t("openTurn"))),
  );
}

/** For a turn that is not its conversation's last. */
export function branchNotice(run) {
  return h("p.warning", t("branches"), " ", h("a", { href: runLink(run.latest) }, t("toLatest")));
}
