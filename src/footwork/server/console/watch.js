// Follows one run. The server derives all state, so an event only means "look again"; deltas are shown as they come.

import { Unreachable, get, listen, pause, runPath } from "./api.js";
import { duration, t } from "./language.js";

const RETRY_MS = 1000;
const QUIET_MS = 5000; // No stream tells of a driver that died, a client that left or a run resumed elsewhere.

/** Calls `onRun`, `onText` and `onError` until `signal` aborts. `take` takes a newer view, and `look` fetches one. */
export function watch(id, { onRun, onText, onError }, signal) {
  let run, stream, timer;
  let [looking, stale] = [false, false];
  let draft = { text: "", after: 0 };

  async function look() {
    stale = true;
    if (looking) return;
    looking = true;
    while (stale && !signal.aborted) {
      stale = false;
      const began = performance.now();
      try {
        take(await get(runPath(id)));
      } catch (error) {
        if (error instanceof Unreachable) lookIn(RETRY_MS);
        else if (!signal.aborted) onError(error);
      }
      await pause(2 * (performance.now() - began)); // A long, fast run leaves the server time to drive it.
    }
    looking = false;
  }

  function lookIn(milliseconds) {
    clearTimeout(timer);
    timer = setTimeout(look, milliseconds);
  }

  function take(latest) {
    if (signal.aborted || latest.position < run?.position) return;
    run = latest;
    if (run.position > draft.after) onText("");
    onRun(run);
    if (["running", "failed", "cancelled"].includes(run.status) || mayChangeUnheard(run)) lookIn(QUIET_MS);
    if (!["running", "waiting"].includes(run.status)) hangUp();
    else if (!stream && !document.hidden) follow();
  }

  async function follow() {
    let seen = run.position;
    draft = { text: "", after: seen };

    function onEvent(event) {
      if (event.type !== "Delta") {
        seen = event.id ?? seen;
        return look();
      }
      draft = { text: (draft.after === seen ? draft.text : "") + event.text, after: seen };
      if (seen >= run.position) onText(event.progress ? reading(event.progress) : draft.text);
    }

    stream = new AbortController();
    const { signal: hungUp } = stream;
    await listen(`${runPath(id, "stream")}?after=${seen}`, onEvent, hungUp).catch(() => {});
    if (hungUp.aborted) return;
    hangUp();
    lookIn(RETRY_MS);
  }

  function hangUp() {
    stream?.abort();
    stream = undefined;
  }

  // A browser allows six connections to a host, so a tab in the background gives its own up.
  document.addEventListener("visibilitychange", () => (document.hidden ? hangUp() : look()), { signal });
  signal.addEventListener("abort", hangUp);
  look();
  return { take, look };
}

function reading({ read, total, seconds_left: left }) {
  return t("reading", { read, total, left: duration(Math.max(left, 1)) });
}

function mayChangeUnheard(run) {
  return (run.client && run.prompt) || run.pending.some((call) => call.at_work);
}
