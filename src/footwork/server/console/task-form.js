// Where a task is typed: a new one, or the next turn of a chat.

import { post } from "./api.js";
import { h, labelled, textarea } from "./dom.js";
import { form, submit } from "./form.js";
import { t } from "./language.js";
import { draft } from "./memory.js";
import { openRun } from "./routes.js";

export function taskForm(server, after, branches = false) {
  const { value: typed, set, discard } = draft(`task:${after ?? ""}`, { task: "" });
  const box = textarea(typed.task, (task) => set({ task }), { class: !after && "tall" });

  async function start(seat) {
    if (!typed.task.trim()) throw new Error(t("needsTask"));
    // If the reply is lost, the same request goes out with the same id, and the server starts no second run.
    const request = JSON.stringify([typed.task, seat]);
    if (typed.request !== request) set({ request, id: newRunId() });
    const run = await post("runs", { task: typed.task, after, seat, id: typed.id });
    discard();
    openRun(run);
  }

  return form(start, labelled(t(after ? "followUp" : "task"), box), [
    submit(t(branches ? "sendBranch" : after ? "send" : "start"), "model"),
    server.model !== "human" && submit(t("beTheModel"), "human", "plain"),
    h("span.hint.keys", t("sendKeys")),
  ]);
}

function newRunId() {
  return [...crypto.getRandomValues(new Uint8Array(6))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
