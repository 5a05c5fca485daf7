// A call that waits for the person: to be approved, or because nobody knows whether it took effect.

import { card, textField } from "./card.js";
import { fill, h } from "./dom.js";
import { defaultOf, fields } from "./fields.js";
import { t } from "./language.js";
import { draft as draftOf } from "./memory.js";
import { argumentsOf, argumentsText } from "./pieces.js";
import { BadEntry, shape, toEntry, toValue } from "./schema.js";

export function decisionCard(run, call, server, act) {
  const [schema, given] = [schemaOf(run, call), argumentsOf(call)];
  const defaults = (isOwn(run, call) && server.defaults[call.name]) || {};
  const draft = draftOf(`held:${run.id}:${call.id}:${call.why}`, {
    entry: toEntry(schema, given),
    reason: "",
    result: "",
  });
  const typed = draft.value;
  const whole = (values) => wholeCall(call.name, values, schema, defaults);

  function editControls() {
    const preview = h("div.preview");
    function showPreview() {
      try {
        const { arguments: changed, leave_out: left } = changes(schema, given, typed.entry);
        const values = Object.entries({ ...given, ...changed }).filter(([name]) => !left.includes(name));
        fill(preview, h("p.label", t("willRun")), whole(Object.fromEntries(values)));
      } catch (error) {
        if (!(error instanceof BadEntry)) throw error;
        fill(preview); // It is half typed.
      }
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
    intro: [whole(given), why !== "approval" && h("p.note", t(`why_${why}`))],
    modes: Object.fromEntries(actions.map((action) => [action, mode(action)])),
    suggested: why === "approval" && "allow", // Where an effect could be repeated, nothing is chosen for the person.
    draft,
  });
}

/** The call, and what its function gets for the arguments that it leaves out. */
function wholeCall(name, values, schema, defaults) {
  const left = Object.entries(schema.properties)
    .filter(([key]) => !Object.hasOwn(values, key))
    .map(([key, part]) => `${key}=${defaultOf(part, Object.hasOwn(defaults, key) && defaults[key]) ?? "?"}`);
  return [
    h("p.call.code", h("b", name), argumentsText(values)),
    left.length && h("p.note.defaults", t("byDefault"), " ", h("code", left.join(", "))),
  ];
}

function isOwn(run, call) {
  return run.steps.at(-1).calls.some(({ id }) => id === call.id);
}

/** A child run's tool is not among the run's own, so all that is known of it is this call. */
function schemaOf(run, call) {
  const schema = isOwn(run, call) ? run.tools.find(({ name }) => name === call.name).parameters : {};
  const untyped = Object.fromEntries(Object.keys(call.arguments).map((name) => [name, {}]));
  return { ...schema, properties: { ...untyped, ...schema.properties } };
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
