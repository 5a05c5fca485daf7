// Small things that several pages show.

import { download } from "./api.js";
import { button, fill, h } from "./dom.js";
import { language, t } from "./language.js";
import { parseExactly } from "./schema.js";

const [MAX_CHARACTERS, MAX_LINES] = [700, 10];
const INVISIBLE = /(?!\u200d)[\p{Cf}\u2028\u2029]/gu; // But for the joiner, of which emoji are made.

export function statusOf(status) {
  return h(`span.status.${status}`, t(status));
}

/** A run that is done may still have asked a question, or given up. */
export function outcomeOf({ status, outcome }) {
  return status === "done" && outcome && outcome !== "completed"
    ? h("span.status.limit", t(outcome))
    : statusOf(status);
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

export function argumentsOf(call) {
  return parseExactly(call.arguments_json);
}

export function argumentsText(values) {
  const texts = Object.entries(values).map(([name, value]) => [name, JSON.stringify(value)]);
  return `(${pairsText(Object.fromEntries(texts))})`;
}

/** The lines of a call whose only argument is `code`, as they would stand in a file. */
export function codeOf(call) {
  const { code, ...others } = argumentsOf(call);
  const isCode = typeof code === "string" && code.includes("\n") && !Object.keys(others).length;
  return isCode && h("pre.code", code.split("\n").map(speltOut).join("\n"));
}

export function callLine(call) {
  if (codeOf(call)) return h("div.call.code", h("b", call.name), codeOf(call));
  return h("p.call.code", h("b", call.name), argumentsText(argumentsOf(call)));
}

/** Names with their JSON. */
export function pairsText(texts) {
  const pairs = Object.entries(texts).map(([name, text]) => `${name}=${text}`);
  return speltOut(pairs.join(", "));
}

/** With an escape for each character that cannot be seen, or would reorder the text on screen. */
export function speltOut(text) {
  return text.replace(INVISIBLE, (mark) => `\\u${mark.codePointAt(0).toString(16).padStart(4, "0")}`);
}

/** The server's findings in the console's language, if there are any. */
export function findingList(findings, label) {
  const items = findings.map(({ code, text }) => h("li.text", { "data-code": code }, speltOut(text[language])));
  return items.length && h("div", label && h("p.label", label), h("ul.findings", items));
}

/** A fold whose content is fetched when it is first opened. `place` remembers it as `key`. */
export function lazyFold(selector, summary, load, place, key, open = place.isOpen(key)) {
  const content = h("div.stack");
  const fold = h(selector, { open, ontoggle }, h("summary.hint", summary), content);
  let loading;

  function loadOnce() {
    loading ??= load().then(
      (loaded) => fill(content, loaded),
      (error) => {
        loading = undefined; // To open it again tries again.
        fill(content, h("p.problem", error.message));
      },
    );
    return loading;
  }

  function ontoggle() {
    place.setOpen(key, fold.open);
    if (fold.open) loadOnce();
  }

  if (open) place.waitFor(loadOnce());
  return fold;
}

export function downloadLink(label, path, name) {
  const problem = h("span.problem", { role: "alert" });
  function onclick(event) {
    event.preventDefault();
    fill(problem);
    download(path, name).catch((error) => fill(problem, " ", error.message));
  }
  return [h("a", { href: `api/${path}`, onclick }, label), problem];
}

/** Without the cached tokens, which would count the standing prompt once for each pass. */
export function tokens({ input_tokens: sent, cached_tokens: cached, output_tokens: written }) {
  const read = sent - cached;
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
