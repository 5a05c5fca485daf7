// The exact prompt and the raw reply of each pass of a step. Each is fetched when it is opened.

import { get, runPath } from "./api.js";
import { fill, h } from "./dom.js";
import { duration, t } from "./language.js";
import { nativeCalls, part, promptBox, textBox } from "./messages.js";
import { tokens } from "./pieces.js";

export function passList(runId, passes, place) {
  return passes.map((pass) => {
    const [content, key] = [h("div.stack"), `pass-${pass.number}`];
    const cached = pass.usage.cached_tokens && t("cached", { n: pass.usage.cached_tokens });
    const summary = [pass.purpose, duration(pass.seconds), tokens(pass.usage), cached].filter(Boolean).join(" · ");
    const open = passes.length === 1 || place.isOpen(key);
    const fold = h("details.pass", { open, ontoggle }, h("summary.hint", summary), content);
    let loading;

    function load() {
      loading ??= get(runPath(runId, "passes", pass.number)).then(
        (detail) => fill(content, exchange(detail)),
        (error) => {
          loading = undefined; // To open it again tries again.
          fill(content, h("p.problem", error.message));
        },
      );
      return loading;
    }

    function ontoggle() {
      place.setOpen(key, fold.open);
      if (fold.open) load();
    }

    if (open) place.waitFor(load());
    return fold;
  });
}

function exchange({ messages, options, reply }) {
  const settings = Object.entries(options).map(([name, value]) => part(name, JSON.stringify(value)));
  const candidates = options.weigh ?? options.compare ?? [];
  const scores = reply.scores.map((score, at) => `${score?.toFixed(2).padStart(7)}  ${JSON.stringify(candidates[at])}`);
  const raw = [part(t("reasoning"), reply.reasoning), reply.text && h("pre", reply.text)];
  return [
    h("h3.label", t("prompt")),
    promptBox(messages),
    options.prefill && [h("h3.label", t("prefill")), textBox(t("prefill"), h("pre", options.prefill))],
    h("h3.label", t("rawReply")),
    textBox(t("rawReply"), raw, part(t("calls"), nativeCalls(reply.calls)), part(t("scores"), scores.join("\n"))),
    reply.cut_off && h("p.warning", t("cutOff")),
    settings.length && h("details", h("summary.hint", t("options")), textBox(t("options"), settings)),
  ];
}
