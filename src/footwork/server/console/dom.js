// Builds elements. A string only ever becomes a text node, so nothing that a model writes can become markup.

/** `h("button.quiet", {onclick}, "Save")`. Children that are null, false or empty are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return append(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  return append(element, children);
}

function append(element, children) {
  for (const child of children) {
    if (Array.isArray(child)) append(element, child);
    else if (child) element.append(child);
  }
  return element;
}

export function button(label, onclick, kind = "plain") {
  return h(`button.${kind}`, { type: "button", onclick }, label);
}

let ids = 0;

export function newId() {
  return `id-${++ids}`;
}

/** A control with its label, and a note that a screen reader reads with it. */
export function labelled(label, control, note) {
  control.id ||= newId();
  const help = note && h("p.note", { id: newId() }, note);
  if (help) control.setAttribute("aria-describedby", help.id);
  return h("div.field", h("label", { for: control.id }, label), help, control);
}

export function select(options, chosen, onchange) {
  const choices = options.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", { onchange: (event) => onchange(event.target.value) }, choices);
}

export function textarea(value, oninput, attributes = {}) {
  const box = h("textarea", { rows: 1, oninput: () => oninput(box.value), ...attributes });
  box.value = value ?? "";
  return box;
}

/** Tells a screen reader of a change that did not move the focus. */
export function announce(text) {
  document.getElementById("announcer").textContent = text;
}
