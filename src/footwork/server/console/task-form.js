// Where a task is typed: a new one, or the next turn of a chat.

import { newRunId, post } from "./api.js";
import { attachments } from "./attachments.js";
import { h, labelled, textarea } from "./dom.js";
import { form, submit } from "./form.js";
import { t } from "./language.js";
import { draft } from "./memory.js";
import { openRun } from "./routes.js";

let followedUp; // The run that was last sent as a follow-up.

/** Whether the person has just typed this run's task as a follow-up, and so will want the box again. Only once. */
export function wantsTheBox(id) {
  const wants = id === followedUp;
  if (wants) followedUp = undefined;
  return wants;
}

/** `onOvertaken` is called if `after` has got a next turn elsewhere, of which the person has not been told. */
export function taskForm(server, { after, branches = false, onOvertaken } = {}) {
  const { value: typed, set, discard } = draft(`task:${after ?? ""}`, { task: "" });
  const box = textarea(typed.task, (task) => set({ task }), { class: !after && "tall" });
  const attached = attachments();

  async function start(seat) {
    if (!typed.task.trim()) throw new Error(t("needsTask"));
    const files = await attached.read();
    const request = JSON.stringify([typed.task, seat, files.map(({ name, data }) => [name, data.length])]);
    if (typed.request !== request) set({ request, id: newRunId() });
    const body = { task: typed.task, attachments: files, after, seat, id: typed.id, may_branch: branches };
    const run = await post("runs", body).catch((error) => {
      if (error.code === "conflict") onOvertaken?.();
      throw error;
    });
    discard();
    followedUp = after && run.id;
    openRun(run);
  }

  const element = form(start, [labelled(t(after ? "followUp" : "task"), box), attached.list], [
    submit(t(branches ? "sendBranch" : after ? "send" : "start"), "model"),
    server.model !== "human" && submit(t("beTheModel"), "human", "plain"),
    attached.choose,
    h("span.hint.keys", t("sendKeys")),
  ]);
  return attached.receiveOn(element);
}
