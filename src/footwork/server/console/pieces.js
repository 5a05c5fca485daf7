// Small things that several pages show.

import { button, h } from "./dom.js";
import { t } from "./language.js";

const [MAX_CHARACTERS, MAX_LINES] = [700, 10];
const REORDERING = /[\u202a-\u202e\u2066-\u2069]/g;

export function statusOf(status) {
  return h(`span.status.${status}`, t(status));
}

/** An element with the start of `text`, and a button for the rest if it is long. */
export function clipped(selector, text) {
  const start = text
    .slice(0, MAX_CHARACTERS)
    .split("\n", MAX_LINES)
    .join("\n")
    .replace(/\p{Surrogate}$/u, "");
  if (text.length - start.length < 80) return h(selector, text);
  const shown = h(selector, { tabindex: -1 }, `${start}…`);
  const more = button(t("showAll", { n: text.length }), expand, "quiet");
  function expand() {
    shown.textContent = text;
    shown.focus({ preventScroll: true });
    more.remove();
  }
  return [shown, more];
}

/** A call's arguments. Characters that would reorder the text on screen are spelt out. */
export function argumentsText(call) {
  const pairs = Object.entries(call.arguments).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return `(${pairs.join(", ")})`.replace(REORDERING, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}

export function tokens({ input_tokens: read, output_tokens: written }) {
  return read + written > 0 && t("tokens", { read, written });
}

export function facts(...items) {
  return h(
    "p.facts",
    items.filter(Boolean).map((item) => h("span", item)),
  );
}

/** A model's name without the folders of a path, which the tooltip keeps. */
export function modelName(name) {
  return h("span", { title: name }, name.replace(/:.*[/\\]/, ":"));
}

export function toolList(tools) {
  return h(
    "dl.tools",
    tools.map((tool) => [h("dt", h("code", tool.name)), h("dd.note", tool.description.split("\n")[0])]),
  );
}
