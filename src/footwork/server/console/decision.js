// A call that waits for the person: to be approved, or because nobody knows whether it took effect.

import { Refused, post, runPath } from "./api.js";
import { card, textField } from "./card.js";
import { fill, h } from "./dom.js";
import { fields } from "./fields.js";
import { fromServer, t } from "./language.js";
import { draft as draftOf } from "./memory.js";
import { argumentsOf, argumentsText, pairsText } from "./pieces.js";
import { BadEntry, parseExactly, shape, toEntry, toValue } from "./schema.js";

export function decisionCard(run, call, act) {
  const { parameters = {}, defaults, gets = {}, problem } = run.previews[call.id] ?? {};
  const given = argumentsOf(call);
  const untyped = Object.fromEntries(Object.keys(given).map((name) => [name, {}])); // Those that **options take.
  const schema = { ...parameters, properties: { ...untyped, ...parameters.properties } };
  const blank = { entry: toEntry(schema, given), reason: "", result: "" };
  const draft = draftOf(`held:${run.id}:${call.id}:${call.why}`, blank);
  const typed = draft.value;

  function editControls() {
    const preview = h("div.preview");
    let latest;

    // Only the server knows how the values are converted.
    async function showPreview() {
      const mine = (latest = Symbol());
      preview.setAttribute("aria-busy", "true");
      let content;
      try {
        const edit = { call_id: call.id, ...changes(schema, given, typed.entry) };
        const { gets } = await post(runPath(run.id, "previews"), edit);
        content = [h("p.label", t("willRun")), h("p.call.code", h("b", call.name), `(${pairsText(gets)})`)];
      } catch (error) {
        content = (error instanceof BadEntry || error instanceof Refused) && h("p.note", error.message);
      }
      if (mine === latest) fill(preview, content).removeAttribute("aria-busy");
    }

    showPreview();
    return [fields(schema, typed.entry, () => (draft.save(), showPreview()), { defaults }), preview];
  }

  const reason = { controls: () => textField(draft, "reason", t("reason")), details: () => ({ reason: typed.reason }) };
  const asked = {
    deny: reason,
    skip: reason,
    edit: { controls: editControls, details: () => changes(schema, given, typed.entry) },
    supply: { controls: () => textField(draft, "result", t("result")), details: () => ({ result: typed.result }) },
  };
  const mode = (action) => ({
    label: t(`choose_${action}`),
    verb: t(`do_${action}`),
    controls: asked[action]?.controls,
    send: () => act("decisions", { call_id: call.id, action, ...asked[action]?.details() }),
  });
  const why = call.at_work ? "at_work" : call.why;
  const actions = call.actions.filter((action) => !(call.at_work && action === "retry"));
  return card({
    title: t(`held_${why}`),
    intro: [
      h("p.call.code", h("b", call.name), argumentsText(given)),
      unseen(given, gets),
      problem && h("p.warning", t("wouldFail", { why: fromServer(problem) })),
      why !== "approval" && h("p.note", t(`why_${why}`)),
    ],
    modes: Object.fromEntries(actions.map((action) => [action, mode(action)])),
    suggested: why === "approval" && "allow", // Where an effect could be repeated, nothing is chosen for the person.
    draft,
  });
}

/** What the function gets that the call does not show: defaults, and values that are converted. */
function unseen(given, gets) {
  const differs = ([name, text]) => JSON.stringify(parseExactly(text)) !== JSON.stringify(given[name]);
  const text = pairsText(Object.fromEntries(Object.entries(gets).filter(differs)));
  return text && h("p.note.defaults", t("alsoGets"), " ", h("code", text));
}

/** Only what was edited, so that the rest stays exactly as the model wrote it. */
function changes(schema, given, entry) {
  const { properties, required } = shape(schema);
  const before = toEntry(schema, given).typed;
  const edited = Object.entries(properties)
    .filter(([name]) => JSON.stringify(entry.typed[name]) !== JSON.stringify(before[name]))
    .map(([name, part]) => [name, toValue(part, entry.typed[name], required.includes(name), name)]);
  return {
    arguments: Object.fromEntries(edited.filter(([, value]) => value !== undefined)),
    leave_out: edited
      .filter(([name, value]) => value === undefined && Object.hasOwn(given, name))
      .map(([name]) => name),
  };
}
