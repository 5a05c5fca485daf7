// The model's seat: the prompt that a model would get, and three ways to reply to it.

import { card, textField } from "./card.js";
import { fill, h, labelled, select } from "./dom.js";
import { fields } from "./fields.js";
import { t } from "./language.js";
import { draft as draftOf } from "./memory.js";
import { promptBox } from "./messages.js";
import { argumentsOf, callLine, findingList } from "./pieces.js";
import { argumentsSchema, parseGotten, partOf, toEntry, toValue } from "./schema.js";

const REACT = "Thought: …\nAction: …\nAction Input: {…}";

export function seatCard(run, server, act) {
  const { prompt } = run;
  const { escalated, escalation } = run.steps.at(-1);
  const proposed = escalation?.proposed;
  const draft = draftOf(`seat:${run.id}:${prompt.step}:${Boolean(prompt.output)}`, {
    tool: proposed?.name,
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
    ...(tools.length && { call: callMode(tools, run.client ? {} : server.defaults, proposed, draft, reply) }),
    answer,
    text: text(t("modeText"), REACT),
  };
  const modes = prompt.output ? { text: text("JSON") } : decision;
  return card({
    title: t("yourStep", { n: prompt.step }),
    intro: [
      escalated && whyItWaits(escalated, escalation),
      h("p.note", t(prompt.output ? "seatTyped" : run.client ? "seatClient" : "seatNote")),
      promptBox(prompt.messages),
    ],
    modes,
    suggested: Object.keys(modes)[0],
    buttons: server.model !== "human" && { handBack: { label: t("handBack"), send: () => act("hand-back") } },
    draft,
  });
}

/** Why the model did not take this step itself, and what it would have done. */
function whyItWaits(reason, escalation) {
  if (!escalation?.findings.length) return h("p.warning.text", t("escalated"), " ", reason);
  const { findings, proposed, times } = escalation;
  const besideTheCall = findings.filter(({ code }) => code !== "doubted_call");
  return [
    times > 1 && h("p.warning.again", { role: "status" }, t("escalatedAgain", { n: times })),
    proposed && h("div.proposed", h("p.label", t("proposed")), callLine(proposed)),
    findingList(besideTheCall, t("whyYours")),
  ];
}

function callMode(tools, defaults, proposed, draft, reply) {
  const typed = draft.value;
  const chosen = () => tools.find(({ name }) => name === typed.tool) ?? tools[0];
  const givenTo = ({ name }) => (name === proposed?.name ? argumentsOf(proposed) : {});
  const schemaOf = (tool) => argumentsSchema(tool.parameters, givenTo(tool));
  const defaultsOf = ({ name }) => partOf(defaults, name);
  const entriesOf = (tool) =>
    (typed.entries[`tool:${tool.name}`] ??= toEntry(schemaOf(tool), givenTo(tool), parseGotten(defaultsOf(tool))));

  function controls() {
    const details = h("div.stack");
    const draw = (tool = chosen()) =>
      fill(
        details,
        tool.description && h("p.note.text", tool.description),
        fields(schemaOf(tool), entriesOf(tool), draft.save, { defaults: defaultsOf(tool) }),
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
    return reply({ call: { name: tool.name, arguments: toValue(schemaOf(tool), entriesOf(tool)) } });
  }

  return { label: t("modeCall"), verb: t("sendCall"), controls, send };
}
