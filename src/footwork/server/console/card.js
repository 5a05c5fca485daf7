// A card that asks the person for one of a few things, each with its own controls.

import { fill, h, labelled, newId, textarea } from "./dom.js";
import { form, radios, submit } from "./form.js";

const QUIET_MS = 500;
let onKey; // That of the latest card with keys.
addEventListener("keydown", (event) => onKey?.(event));

/**
 * Each of `modes` has a `label`, a `verb` for its button, `controls()` and `send()`. It may have a `key`, which sends it
 * if it is `instant`, and otherwise chooses it.
 * The chosen one is kept in the draft, with all that was typed. Until there is one, or a `suggested` one, nothing is sent.
 */
export function card({ title, intro, modes, suggested, draft, buttons }) {
  const [controls, go] = [h("div.stack"), submit()];
  let chosen;
  const options = Object.entries(modes).map(([name, { label, key }]) => [
    name,
    [label, key && h("kbd", { "aria-hidden": "true" }, key)],
  ]);

  // The button always does what it says. If the controls cannot be drawn, there is none.
  function choose(name) {
    [chosen, go.hidden] = [undefined, true];
    try {
      fill(controls, modes[name].controls?.());
    } catch (error) {
      fill(controls, h("p.problem", { role: "alert" }, error.message));
      return reportError(error);
    }
    fill(go, modes[name].verb ?? modes[name].label);
    [chosen, go.hidden] = [name, false];
    draft.set({ mode: name });
  }

  function answer(name) {
    const { top, bottom } = element.getBoundingClientRect();
    if (bottom < 0 || top > innerHeight) return element.scrollIntoView();
    // A yes does not pass over an edit or a correction that is open. It closes that, and a second one sends.
    const sends = modes[name].instant && (!chosen || modes[chosen].instant);
    element.querySelector(`[type=radio][value=${name}]`).click();
    if (sends && chosen === name) go.form.requestSubmit(go);
    else controls.querySelector("[data-name], textarea, button")?.focus();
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
  const element = h(
    "section.card",
    { "aria-label": title },
    h("h2", title),
    intro,
    form(send, [choices, controls], [go, others]),
  );
  const keys = Object.entries(modes).flatMap(([name, { key }]) => (key ? [[key, () => answer(name)]] : []));
  if (keys.length) onKey = keyListener(element, new Map(keys));
  return element;
}

/** Keys count only after a pause since the card appeared, so that none that was meant for something else answers it. */
function keyListener(element, answers) {
  let [last, ready] = [performance.now(), false];
  return (event) => {
    ready ||= event.timeStamp - last > QUIET_MS && !event.repeat;
    last = event.timeStamp;
    const isTyping = event.isComposing || event.target.matches?.("textarea, select, input:not([type=radio])");
    const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey);
    const answer = answers.get(event.key?.toLowerCase());
    if (!answer || !ready || isTyping || !isPlain || !element.offsetParent) return;
    event.preventDefault();
    answer();
  };
}

/** A box for the text `draft.value[name]`. */
export function textField(draft, name, label, attributes) {
  return labelled(
    label,
    textarea(draft.value[name], (text) => draft.set({ [name]: text }), attributes),
  );
}
