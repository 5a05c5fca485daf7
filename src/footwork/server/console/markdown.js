// An answer, from the tree of elements that the server made of its Markdown.

import { h } from "./dom.js";

export function markdown(nodes) {
  return h("div.markdown", nodes.map(build));
}

function build(node) {
  if (typeof node === "string") return node;
  const element = h(node.tag, node.attributes, node.children.map(build));
  return node.tag === "table" ? h("div.scrolls", { tabindex: 0 }, element) : element;
}
