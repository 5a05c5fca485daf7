// The exact prompt and the raw reply of each pass of a step. Each is fetched when it is opened.

import { get, runPath } from "./api.js";
import { h } from "./dom.js";
import { duration, t } from "./language.js";
import { nativeCalls, part, promptBox, textBox } from "./messages.js";
import { lazyFold, tokens } from "./pieces.js";

export function passList(runId, passes, place) {
  return passes.map((pass) => {
    const key = `pass-${pass.number}`;
    const cached = pass.usage.cached_tokens && t("cached", { n: pass.usage.cached_tokens });
    const summary = [pass.purpose, duration(pass.seconds), tokens(pass.usage), cached].filter(Boolean).join(" · ");
    const load = () => get(runPath(runId, "passes", pass.number)).then(exchange);
    return lazyFold("details.pass", summary, load, place, key, passes.length === 1 || place.isOpen(key));
  });
}

function exchange({ messages, options, tools, reply, error }) {
  const settings = Object.entries(options).map(([name, value]) => part(name, JSON.stringify(value)));
  const candidates = options.weigh ?? [];
  const scores = reply.scores.map((score, at) => `${score?.toFixed(2).padStart(7)}  ${JSON.stringify(candidates[at])}`);
  const raw = [part(t("reasoning"), reply.reasoning), reply.text && h("pre", reply.text)];
  const calls = part(t("calls"), nativeCalls(reply.calls));
  return [
    h("h3.label", t("prompt")),
    promptBox(messages),
    options.prefill && [h("h3.label", t("prefill")), textBox(t("prefill"), h("pre", options.prefill))],
    tools.length && [
      h("h3.label", t("definitions")),
      textBox(t("definitions"), h("pre", JSON.stringify(tools, null, 2))),
    ],
    h("h3.label", t(error ? "noReply" : "rawReply")),
    error ? h("p.problem", error) : textBox(t("rawReply"), raw, calls, part(t("scores"), scores.join("\n"))),
    reply.cut_off && h("p.warning", t("cutOff")),
    settings.length && h("details", h("summary.hint", t("options")), textBox(t("options"), settings)),
  ];
}
