// A card that asks the person for one of a few things, each with its own controls.

import { fill, h, labelled, newId, textarea } from "./dom.js";
import { form, radios, submit } from "./form.js";

/**
 * Each of `modes` has a `label`, a `verb` for its button, `controls()` and `send()`.
 * The chosen one is kept in the draft, with all that was typed. Until there is one, or a `suggested` one, nothing is sent.
 */
export function card({ title, intro, modes, suggested, draft, buttons }) {
  const [controls, go] = [h("div.stack"), submit()];
  let chosen;
  const options = Object.entries(modes).map(([name, mode]) => [name, mode.label]);

  function choose(name) {
    chosen = name;
    go.hidden = false;
    draft.set({ mode: name });
    fill(controls, modes[name].controls?.());
    fill(go, modes[name].verb ?? modes[name].label);
  }

  async function send(pressed) {
    const mode = buttons?.[pressed] ?? modes[chosen];
    if (!mode) return;
    await mode.send();
    draft.discard();
  }

  go.hidden = true;
  const first = draft.value.mode in modes ? draft.value.mode : suggested;
  if (first) choose(first);
  const choices = options.length > 1 && radios(title, newId(), options, chosen, choose);
  const others = Object.entries(buttons ?? {}).map(([name, { label }]) => submit(label, name, "plain"));
  return h(
    "section.card",
    { "aria-label": title },
    h("h2", title),
    intro,
    form(send, [choices, controls], [go, others]),
  );
}

/** A box for the text `draft.value[name]`. */
export function textField(draft, name, label, attributes) {
  return labelled(
    label,
    textarea(draft.value[name], (text) => draft.set({ [name]: text }), attributes),
  );
}
