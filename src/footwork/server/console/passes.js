// The exact prompt and the raw reply of each pass of a step. Each is fetched when it is opened.

import { get, runPath } from "./api.js";
import { h } from "./dom.js";
import { duration, t } from "./language.js";
import { nativeCalls, part, promptBox, textBox } from "./messages.js";
import { lazyFold, tokens } from "./pieces.js";
import { parseExactly } from "./schema.js";

export function passList(runId, passes, place) {
  return passes.map((pass) => {
    const key = `pass-${pass.number}`;
    const cached = pass.usage.cached_tokens && t("cached", { n: pass.usage.cached_tokens });
    const summary = [pass.purpose, duration(pass.seconds), tokens(pass.usage), cached].filter(Boolean).join(" · ");
    const load = () => get(runPath(runId, "passes", pass.number)).then(exchange);
    return lazyFold("details.pass", summary, load, place, key, passes.length === 1 || place.isOpen(key));
  });
}

function exchange({ body, messages, options, tools, reply, error }) {
  const candidates = options.weigh ?? [];
  const scores = reply.scores.map((score, at) => `${score?.toFixed(2).padStart(7)}  ${JSON.stringify(candidates[at])}`);
  const raw = [part(t("reasoning"), reply.reasoning), reply.text && h("pre", reply.text)];
  const calls = part(t("calls"), nativeCalls(reply.calls));
  const request = Object.keys(body).length ? asSent(body) : { messages, tools, options, prefill: options.prefill };
  const settings = Object.entries(request.options).map(([name, value]) => part(name, JSON.stringify(value)));
  return [
    h("h3.label", t("prompt")),
    promptBox(request.messages),
    request.prefill && [h("h3.label", t("prefill")), textBox(t("prefill"), h("pre", request.prefill))],
    request.tools.length && [
      h("h3.label", t("definitions")),
      textBox(t("definitions"), h("pre", JSON.stringify(request.tools, null, 2))),
    ],
    h("h3.label", t(error ? "noReply" : "rawReply")),
    error ? h("p.problem", error) : textBox(t("rawReply"), raw, calls, part(t("scores"), scores.join("\n"))),
    reply.cut_off && h("p.warning", t("cutOff")),
    settings.length && h("details", h("summary.hint", t("options")), textBox(t("options"), settings)),
  ];
}

/** The body that a server got, in the same parts. Every field is in one of them, whatever the protocol. */
function asSent(body) {
  const fields = Object.fromEntries(Object.entries(body).map(([name, json]) => [name, parseExactly(json)]));
  const { system, instructions, prompt, messages = [], input = [], tools = [], ...options } = fields;
  const texts = Object.entries({ system, instructions, prompt }).filter(([, content]) => content !== undefined);
  const items = [...texts.map(([role, content]) => ({ role, content })), messages, input].flat();
  return { messages: items.map(sentMessage), tools, options };
}

/** Its text as it reads, and then all else that it holds as JSON. */
function sentMessage(item) {
  const { role, content, ...rest } = typeof item === "string" ? { content: item } : item;
  const blocks = [content ?? [], Object.keys(rest).length ? rest : []].flat();
  const lines = blocks.flatMap((block) => {
    if (block?.type !== "text") return typeof block === "string" ? block : JSON.stringify(block, null, 2);
    const { type, text, ...more } = block;
    return Object.keys(more).length ? [text, JSON.stringify(more)] : text;
  });
  return { role: role ?? rest.type ?? "input", text: lines.filter(Boolean).join("\n"), calls: [] };
}
