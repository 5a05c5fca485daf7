// A form that sends once at a time, and shows what went wrong beside what was typed.

import { h, newId } from "./dom.js";

/** `send` gets the value of the button that was pressed. Ctrl+Enter presses the first. */
export function form(send, content, buttons) {
  const problem = h("p.problem", { role: "alert", id: newId() });
  const element = h("form", { onsubmit, onkeydown, novalidate: true }, content, h("div.actions", buttons), problem);
  let sending = false;

  async function onsubmit(event) {
    event.preventDefault();
    if (sending) return;
    sending = true;
    problem.textContent = "";
    element.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
    event.submitter?.setAttribute("aria-disabled", "true"); // `disabled` would drop the focus.
    try {
      await send(event.submitter?.value);
    } catch (error) {
      show(error);
    } finally {
      sending = false;
      event.submitter?.removeAttribute("aria-disabled");
    }
  }

  /** Under the field that it is about, or else under the buttons. */
  function show({ message, path }) {
    const fields = [...element.querySelectorAll("[data-path]")];
    const holds = ({ dataset }) =>
      ["", ".", "["].includes(path[dataset.path.length] ?? "") && path.startsWith(dataset.path);
    const field = path && fields.findLast(holds);
    (field || element).append(problem);
    problem.textContent = message;
    const control = field && field.querySelector(":scope > [data-name], :scope > button");
    if (!control) return;
    control.setAttribute("aria-invalid", "true");
    control.setAttribute("aria-errormessage", problem.id);
    control.focus();
  }

  function onkeydown(event) {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
    event.preventDefault();
    element.requestSubmit(element.querySelector("button[type=submit]"));
  }

  return element;
}

export function submit(label, value, kind = "primary") {
  // The second half of a double click could land on the next card's button.
  const onclick = (event) => event.detail > 1 && event.preventDefault();
  return h(`button.${kind}`, { type: "submit", value, onclick }, label);
}

/** One of a few `[value, label]` options. */
export function radios(label, name, options, chosen, onchange) {
  const option = ([value, text]) =>
    h(
      "label",
      h("input", { type: "radio", name, value, checked: value === chosen, onchange: () => onchange(value) }),
      text,
    );
  return h("fieldset.choices", h("legend.unseen", label), options.map(option));
}
