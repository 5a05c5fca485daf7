// The controls for a tool's arguments, made from its JSON schema.

import { button, fill, h, labelled, select, textarea } from "./dom.js";
import { t } from "./language.js";
import { shape, toEntry } from "./schema.js";

/** Controls that write what is typed into `entries`, which `toEntry` made. */
export function fields(schema, entries, changed, path = []) {
  const { properties = {}, required } = shape(schema);
  return Object.entries(properties).map(([name, part]) =>
    field(part, entries, name, { changed, path: [...path, name], required: required.includes(name) }),
  );
}

function field(schema, holder, key, { changed, path, required }) {
  const own = shape(schema);
  const name = Array.isArray(holder) ? t("item", { n: key + 1 }) : h("code", key);
  const label = [name, " ", h("span.hint", hint(own, required))];
  holder[key] ??= toEntry(schema);
  if (own.kind === "object" || own.kind === "list") {
    const inside =
      own.kind === "list" ? list(own.items, holder[key], changed, path) : fields(own, holder[key], changed, path);
    return h("fieldset.group", h("legend", label), own.description && h("p.note", String(own.description)), inside);
  }
  const control = input(own, holder[key], (text) => {
    holder[key] = text;
    changed();
  });
  control.name = path.join(".");
  if (required) control.setAttribute("aria-required", "true");
  return labelled(label, control, own.description && String(own.description));
}

function input(own, entry, onchange) {
  if (own.kind === "choice") {
    const options = own.choices.map((choice) => [JSON.stringify(choice), plain(choice)]);
    return select([["", "—"], ...options], entry, onchange);
  }
  const placeholder = own.default == null ? null : plain(own.default);
  if (own.kind === "string") return textarea(entry, onchange, { placeholder });
  if (own.kind === "json") return textarea(entry, onchange, { placeholder, class: "code", spellcheck: "false" });
  return h("input", {
    value: entry,
    placeholder,
    autocomplete: "off",
    oninput: (event) => onchange(event.target.value),
  });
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
  const row = (_, at) =>
    h(
      "div.row",
      field(schema, entries, at, { changed, path: [...path, at + 1], required: true }),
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

function plain(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}
