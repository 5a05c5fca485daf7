// The model's seat: the prompt that a model would get, and three ways to reply to it.

import { card, textField } from "./card.js";
import { fill, h, labelled, select } from "./dom.js";
import { fields } from "./fields.js";
import { t } from "./language.js";
import { draft as draftOf } from "./memory.js";
import { promptBox } from "./messages.js";
import { shape, toEntry, toValue } from "./schema.js";

const REACT = "Thought: …\nAction: …\nAction Input: {…}";

export function seatCard(run, server, act) {
  const { prompt } = run;
  const draft = draftOf(`seat:${run.id}:${prompt.step}:${Boolean(prompt.output)}`, {
    entries: {},
    answer: "",
    text: "",
  });
  const reply = (content) => act("replies", { position: prompt.position, ...content });
  const tools = run.tools.filter(({ name }) => prompt.tools.includes(name));
  const text = (label, placeholder) => ({
    label,
    verb: t("sendReply"),
    controls: () => textField(draft, "text", t("reply"), { class: "tall code", spellcheck: "false", placeholder }),
    send: () => reply({ text: draft.value.text }),
  });
  const answer = {
    label: t("modeAnswer"),
    verb: t("sendAnswer"),
    controls: () => textField(draft, "answer", t("answer"), { class: "tall" }),
    send: () => reply({ answer: draft.value.answer }),
  };
  const decision = {
    ...(tools.length && { call: callMode(tools, run.client ? {} : server.defaults, draft, reply) }),
    answer,
    text: text(t("modeText"), REACT),
  };
  const modes = prompt.output ? { text: text("JSON") } : decision;
  return card({
    title: t("yourStep", { n: prompt.step }),
    intro: [
      h("p.note", t(prompt.output ? "seatTyped" : run.client ? "seatClient" : "seatNote")),
      promptBox(prompt.messages),
    ],
    modes,
    suggested: Object.keys(modes)[0],
    buttons: server.model !== "human" && { handBack: { label: t("handBack"), send: () => act("hand-back") } },
    draft,
  });
}

function callMode(tools, defaults, draft, reply) {
  const typed = draft.value;
  const chosen = () => tools.find(({ name }) => name === typed.tool) ?? tools[0];
  const hasArguments = ({ parameters }) => shape(parameters).kind === "object";
  const entriesOf = ({ name, parameters }) => (typed.entries[`tool:${name}`] ??= toEntry(parameters));

  function controls() {
    const details = h("div.stack");
    const draw = (tool = chosen()) =>
      fill(
        details,
        tool.description && h("p.note.text", tool.description),
        hasArguments(tool) && fields(tool.parameters, entriesOf(tool), draft.save, { defaults: defaults[tool.name] }),
      );
    const pick = (name) => {
      draft.set({ tool: name });
      draw();
    };
    return [
      labelled(
        t("tool"),
        select(
          tools.map(({ name }) => [name, name]),
          chosen().name,
          pick,
        ),
      ),
      draw(),
    ];
  }

  function send() {
    const tool = chosen();
    const values = hasArguments(tool) ? toValue(tool.parameters, entriesOf(tool)) : {};
    return reply({ call: { name: tool.name, arguments: values } });
  }

  return { label: t("modeCall"), verb: t("sendCall"), controls, send };
}
