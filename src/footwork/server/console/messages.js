// A prompt, message by message, exactly as it was sent.

import { button, fill, h } from "./dom.js";
import { t } from "./language.js";

const LATEST = 40;

/** A box that scrolls, and begins at its end, where the news is. */
export function promptBox(messages) {
  const box = textBox(t("prompt"), messages.slice(-LATEST).map(message));
  const showAll = () => fill(box, messages.map(message)).focus();
  if (messages.length > LATEST)
    box.prepend(button(t("earlierMessages", { n: messages.length - LATEST }), showAll, "quiet"));
  const onceShown = new ResizeObserver(() => {
    if (!box.clientHeight) return;
    box.scrollTop = box.scrollHeight;
    onceShown.disconnect();
  });
  onceShown.observe(box);
  return box;
}

export function textBox(label, ...content) {
  return h("div.messages", { tabindex: 0, role: "group", "aria-label": label }, content);
}

export function part(label, text) {
  return text && h("div", h("p.label", label), h("pre", text));
}

export function nativeCalls(calls) {
  return calls.map((call) => `${call.name} ${call.arguments}`).join("\n");
}

function message({ role, text, calls, answers }) {
  return part(
    answers ? `${role} · ${answers.name}` : role,
    [text, nativeCalls(calls)].filter(Boolean).join("\n") || " ",
  );
}
