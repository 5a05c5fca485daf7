// The first page: a task to type, and what the server has to do it with.

import { h } from "./dom.js";
import { t } from "./language.js";
import { facts, modelName, toolList } from "./pieces.js";
import { taskForm } from "./task-form.js";

export function homePage(server) {
  return h(
    "div.page.short",
    h("div", h("h1", t("newTask")), facts(modelName(server.model), server.folder)),
    taskForm(server),
    h(
      "section.stack",
      h("h2.label", t("tools")),
      server.tools.length ? toolList(server.tools) : h("p.note", t("noTools")),
    ),
    h(
      "section.stack",
      h("h2.label", t("otherAgents")),
      h("p.note", t("endpoint", { url: new URL("v1", location).href })),
    ),
  );
}
