// What a turn really did, from its record and whatever its answer says.

import { h } from "./dom.js";
import { t } from "./language.js";
import { argumentsOf, argumentsText, clipped, findingList, speltOut } from "./pieces.js";

const MOST_SHOWN = 10;

/** How its figures were got, and its effects. */
export function effectsOf(turn) {
  return [findingList(turn.notes, t("dataNotes")), effectList(turn)];
}

/** Nothing for a turn that tried no call with effects. */
function effectList({ effects, not_done }) {
  if (!effects.length && !not_done.length) return null;
  // A call that failed inside its tool may have done a part of its work.
  const items = [...effects, ...not_done.filter(({ outcome }) => outcome !== "not_run")].map(item);
  const rest = items.slice(MOST_SHOWN);
  return h(
    "section.effects",
    h("p.label", t("effects")),
    items.length ? h("ul", items.slice(0, MOST_SHOWN)) : h("p", t("nothingChanged")),
    rest.length && h("details", h("summary.hint", t("moreRows", { n: rest.length })), h("ul", rest)),
  );
}

function item(effect) {
  return h(
    "li",
    { "data-outcome": effect.outcome },
    h("p.call.code", h("b", effect.name), clipped("span", argumentsText(argumentsOf(effect)))),
    effect.made.length
      ? [h("p.warning", t("effect_partly")), effect.made.map((call) => h("p.code", speltOut(call)))]
      : effect.outcome !== "done" && h("p.warning", t(`effect_${effect.outcome}`)),
  );
}
