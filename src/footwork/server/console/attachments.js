// Files for a task: chosen, dropped on its form or pasted into it.

import { button, fill, h } from "./dom.js";
import { t } from "./language.js";

/** `list` shows the files, `choose` and `receiveOn` take more, and `read` gives them as the API wants them. */
export function attachments() {
  let files = [];
  const list = h("ul.attached");
  const chooser = h("input", { type: "file", multiple: true, hidden: true, onchange: () => add(chooser.files) });
  const choose = button(t("attach"), () => chooser.click(), "quiet");

  function add(more) {
    show([...files, ...more]);
    chooser.value = "";
  }

  function show(chosen) {
    files = chosen;
    const remove = (file) => button(t("detach"), () => show(files.filter((one) => one !== file)), "quiet");
    fill(list, ...files.map((file) => h("li", h("span.text", file.name), remove(file))));
  }

  function receiveOn(form) {
    function take(event, { files: given }) {
      if (!given.length) return;
      event.preventDefault();
      add(given);
    }
    form.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    form.addEventListener("drop", (event) => take(event, event.dataTransfer));
    form.addEventListener("paste", (event) => take(event, event.clipboardData));
    return form;
  }

  return { list, choose: h("div", choose, chooser), receiveOn, read: () => Promise.all(files.map(encoded)) };
}

function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.replace(/^[^,]*,?/, "") });
    reader.onerror = () => reject(new Error(`${file.name}: ${reader.error.message}`));
    reader.readAsDataURL(file);
  });
}
