// A call that waits for the person: to be approved, or because nobody knows whether it took effect.

import { card, textField } from "./card.js";
import { h } from "./dom.js";
import { fields } from "./fields.js";
import { t } from "./language.js";
import { draft as draftOf } from "./memory.js";
import { argumentsText } from "./pieces.js";
import { shape, toEntry, toValue } from "./schema.js";

export function decisionCard(run, call, act) {
  const schema = schemaOf(run, call);
  const blank = { entries: toEntry(schema, call.arguments), reason: "", result: "" };
  const draft = draftOf(`decision:${run.id}:${call.id}:${call.why}`, blank);
  const typed = draft.value;
  const reason = { controls: () => textField(draft, "reason", t("reason")), details: () => ({ reason: typed.reason }) };
  const asked = {
    deny: reason,
    skip: reason,
    edit: {
      controls: () => fields(schema, typed.entries, draft.save),
      details: () => ({ arguments: changes(schema, call, typed.entries) }),
    },
    supply: { controls: () => textField(draft, "result", t("result")), details: () => ({ result: typed.result }) },
  };
  const mode = (action) => ({
    label: t(`choose_${action}`),
    verb: t(`do_${action}`),
    controls: asked[action]?.controls,
    send: () => act("decisions", { call_id: call.id, action, ...asked[action]?.details() }),
  });
  return card({
    title: t(`held_${call.why}`),
    intro: [
      h("p.call.code", h("b", call.name), argumentsText(call)),
      call.why !== "approval" && h("p.note", t(`why_${call.why}`)),
    ],
    modes: Object.fromEntries(call.actions.map((action) => [action, mode(action)])),
    draft,
  });
}

/** A child run's tool is not among the run's own, so all that is known of it is this call. */
function schemaOf(run, call) {
  const own = run.steps.at(-1).calls.some(({ id }) => id === call.id);
  const schema = own ? run.tools.find(({ name }) => name === call.name).parameters : {};
  const untyped = Object.fromEntries(Object.keys(call.arguments).map((name) => [name, {}]));
  return { ...schema, properties: { ...untyped, ...schema.properties } };
}

/** Only what was edited, so that the rest stays exactly as the model wrote it. A cleared field goes back to its default. */
function changes(schema, call, entries) {
  const { properties, required } = shape(schema);
  const isEdited = ([name, part]) =>
    JSON.stringify(entries[name]) !== JSON.stringify(toEntry(part, call.arguments[name]));
  const value = (name, part) => toValue(part, entries[name], required.includes(name), [name]) ?? part.default ?? null;
  return Object.fromEntries(
    Object.entries(properties)
      .filter(isEdited)
      .map(([name, part]) => [name, value(name, part)]),
  );
}
