// A call that waits for the person: to be approved, or because nobody knows whether it took effect.

import { Refused, post, runPath } from "./api.js";
import { card, textField } from "./card.js";
import { fill, h } from "./dom.js";
import { fields } from "./fields.js";
import { fromServer, t } from "./language.js";
import { draft as draftOf } from "./memory.js";
import { argumentsOf, callLine, findingList, pairsText, speltOut } from "./pieces.js";
import { BadEntry, argumentsSchema, parseGotten, partOf, shape, toEntry, toValue } from "./schema.js";

const KEYS = { allow: "y", edit: "e", deny: "n", always: "a" };

export function decisionCard(run, call, act, { hasKeys }) {
  const { parameters, defaults, gets = {}, problem } = run.previews[call.id] ?? {};
  const given = argumentsOf(call);
  const schema = argumentsSchema(parameters, given);
  const unedited = () => toEntry(schema, given, parseGotten(gets));
  const edits = () => changes(schema, given, unedited(), typed.entry);
  const blank = { entry: unedited(), reason: "", result: "" };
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
        const edit = { call_id: call.id, ...edits() };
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

  const reason = (label) => ({
    controls: () => textField(draft, "reason", label),
    details: () => ({ reason: typed.reason }),
  });
  const lasting = run.approve === "auto" ? "alwaysHere" : "alwaysInRun";
  const asked = {
    always: { controls: () => h("p.note", t(lasting, { name: call.name })) },
    deny: reason(t("correction")),
    skip: reason(t("reason")),
    edit: { controls: editControls, details: edits },
    supply: { controls: () => textField(draft, "result", t("result")), details: () => ({ result: typed.result }) },
  };
  const mode = (action) => ({
    label: t(`choose_${action}`),
    verb: t(`do_${action}`),
    key: hasKeys && KEYS[action],
    instant: ["allow", "always"].includes(action),
    controls: asked[action]?.controls,
    send: () => act("decisions", { call_id: call.id, action, ...asked[action]?.details?.() }),
  });
  const why = call.at_work ? "at_work" : call.why;
  const useless = [call.at_work && "retry", !Object.keys(schema.properties).length && "edit"];
  const actions = call.actions.filter((action) => !useless.includes(action));
  return card({
    title: t(`held_${why}`),
    intro: [
      callLine(call),
      unseen(given, gets),
      call.origins.map(originOf),
      findingList(call.doubts, t("doubts")),
      problem && h("p.warning", t("wouldFail", { why: fromServer(problem) })),
      why !== "approval" && !call.doubts.length && h("p.note", t(`why_${why}`)),
    ],
    modes: Object.fromEntries(actions.map((action) => [action, mode(action)])),
    suggested: why === "approval" && "allow", // Where an effect could be repeated, nothing is chosen for the person.
    draft,
  });
}

/** An argument beside the row that it came from, and the other rows that the model could have taken. */
function originOf({ parameter, value, row, others, count }) {
  const rest = count - 1 - others.length;
  const lines = [...others.map(speltOut), ...(rest > 0 ? [t("moreRows", { n: rest })] : [])];
  return h(
    "div.origin",
    h("p", h("code", `${parameter} `), h("b", speltOut(value)), row && [": ", h("bdi", speltOut(row))]),
    others.length && [
      h("p.hint", t("otherRows")),
      h(
        "ul.rows-meant.note",
        lines.map((line) => h("li.text", line)),
      ),
    ],
  );
}

/** What the function gets that the call does not show: defaults, and values that are converted. */
function unseen(given, gets) {
  const values = parseGotten(gets);
  const differs = ([name]) => JSON.stringify(values[name]) !== JSON.stringify(partOf(given, name));
  const text = pairsText(Object.fromEntries(Object.entries(gets).filter(differs)));
  return text && h("p.note.defaults", t("alsoGets"), " ", h("code", text));
}

/** Only what was edited, so that the rest stays exactly as the model wrote it. */
function changes(schema, given, before, entry) {
  const { properties, required } = shape(schema);
  const edited = Object.entries(properties)
    .filter(([name]) => JSON.stringify(entry.typed[name]) !== JSON.stringify(before.typed[name]))
    .map(([name, part]) => [name, toValue(part, entry.typed[name], required.includes(name), name)]);
  return {
    arguments: Object.fromEntries(edited.filter(([, value]) => value !== undefined)),
    leave_out: edited
      .filter(([name, value]) => value === undefined && Object.hasOwn(given, name))
      .map(([name]) => name),
  };
}
