// The controls for a tool's arguments, made from its JSON schema.

import { button, fill, h, labelled, newId, select, textarea } from "./dom.js";
import { t } from "./language.js";
import { partOf, shape, toEntry, within } from "./schema.js";

/** Controls that write what is typed into `entry`, which `toEntry` made. `defaults` are texts, by name. */
export function fields(schema, entry, changed, { path = "", defaults = {} } = {}) {
  const { properties = {}, required } = shape(schema);
  return Object.entries(entry.typed).map(([name, part]) =>
    field(properties[name], part, name, {
      changed,
      path: within(path, name),
      required: required.includes(name),
      fallback: defaultOf(properties[name], partOf(defaults, name)),
    }),
  );
}

/** As text, if it is known. The server knows its functions' own, and a schema may hold one. */
function defaultOf(schema, served) {
  return served || JSON.stringify(shape(schema).default);
}

function field(schema, entry, name, { changed, path, required, fallback }) {
  const own = shape(schema);
  const label = [h("code", { id: newId() }, name), " ", h("span.hint", hint(own, required))];
  const note = own.description && String(own.description);
  const uses = [
    entry.use === "unset" && ["unset", "—"],
    !required && ["nothing", fallback ? t("useDefault", { value: fallback }) : t("useNothing")],
    ["value", t("useValue")],
    own.nullable && ["null", "null"],
  ].filter(Boolean);
  const use = uses.length > 1 && select(uses, entry.use, (chosen) => setUse(chosen));

  function setUse(chosen) {
    entry.use = chosen;
    if (use) use.value = chosen;
    element.classList.toggle("unused", chosen !== "value");
    changed();
  }

  const edited = () => setUse("value");
  let element;
  if (own.kind === "object" || own.kind === "list") {
    const inside =
      own.kind === "list" ? list(own.items, entry.typed, edited, path) : fields(own, entry, edited, { path });
    element = h("fieldset.group", h("legend", label), note && h("p.note", note), inside);
  } else {
    const hasCrlf = entry.typed.includes("\r\n"); // A text box would turn each into a line feed.
    const control = input(own, entry.typed, (text) => {
      entry.typed = hasCrlf ? text.replaceAll("\n", "\r\n") : text;
      edited();
    });
    control.dataset.name = path; // Not `name`: a form takes each as its own property, and "append" would hide a method.
    if (required) control.setAttribute("aria-required", "true");
    element = labelled(label, control, note);
  }
  element.dataset.path = path;
  if (use) {
    use.className = "use";
    use.setAttribute("aria-label", t("useFor"));
    use.setAttribute("aria-describedby", label[0].id);
    element.firstChild.after(use);
    element.classList.toggle("unused", use.value !== "value");
  }
  return element;
}

function input(own, typed, onchange) {
  if (own.kind === "choice") {
    const options = own.choices.map((one) => [
      JSON.stringify(one),
      typeof one === "string" ? one : JSON.stringify(one),
    ]);
    return select([["", "—"], ...options], typed, onchange);
  }
  if (own.kind === "string") return textarea(typed, onchange);
  if (own.kind === "json") return textarea(typed, onchange, { class: "code", spellcheck: "false" });
  return h("input", { value: typed, autocomplete: "off", oninput: (event) => onchange(event.target.value) });
}

function list(schema, entries, changed, path) {
  const rows = h("div.rows");
  const add = button(t("addItem"), () => {
    entries.push(toEntry(schema));
    draw();
    changed();
    rows.lastChild.querySelector("input, select, textarea, button").focus();
  });
  const remove = (at) => {
    entries.splice(at, 1);
    draw();
    changed();
    add.focus();
  };
  const row = (entry, at) =>
    h(
      "div.row",
      field(schema, entry, t("item", { n: at + 1 }), { changed, path: within(path, at), required: true }),
      button(t("removeItem", { n: at + 1 }), () => remove(at), "quiet"),
    );
  const draw = () => fill(rows, entries.map(row));
  draw();
  return [rows, add];
}

function hint(own, required) {
  const [low, high] = [own.minimum, own.maximum];
  const range = [low != null && `≥ ${low}`, high != null && `≤ ${high}`];
  return [
    !["choice", "object"].includes(own.kind) && t(`kind_${own.kind}`),
    own.format,
    ...range,
    !required && t("optional"),
  ]
    .filter(Boolean)
    .join(" · ");
}
