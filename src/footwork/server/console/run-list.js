// The list beside the page: what waits for the person, then every run, with a search.

import { Unreachable, get, pause } from "./api.js";
import { announce, button, fill, h, select } from "./dom.js";
import { moment, t } from "./language.js";
import { draft } from "./memory.js";
import { statusOf } from "./pieces.js";
import { HOME, currentRun, isChild, runLink } from "./routes.js";

const [PAGE, POLL_MS, TYPING_MS] = [50, 1500, 200];
const STATUSES = ["running", "waiting", "done", "limit", "failed", "cancelled"];

export function runList(nav, onWaiting) {
  const { value: query, set } = draft("search", { q: "", status: "", pages: 1 });
  const lists = h("div");
  let [waiting, found, drawn, typing] = [[], undefined, "", undefined];

  async function search() {
    const { q, status, pages } = query;
    const page = (_, at) => get("runs", { q, status, limit: PAGE, offset: at * PAGE });
    let result;
    try {
      const all = await Promise.all(Array.from({ length: pages }, page));
      result = { runs: all.flatMap((one) => one.runs), more: all.at(-1).more };
    } catch (error) {
      if (error instanceof Unreachable) return;
      result = { runs: [], problem: error.message };
    }
    if (q === query.q && status === query.status && pages === query.pages) found = result;
    draw();
  }

  async function refresh() {
    const lines = await get("runs", { status: "waiting", limit: 100 }).then(
      ({ runs }) => runs,
      () => waiting,
    );
    const mine = lines.filter((line) => !line.for_client && !isChild(line.id));
    const fresh = mine.find((line) => line.id !== currentRun() && !waiting.some(({ id }) => id === line.id));
    if (fresh && found) announce(`${t("waitingForYou")}: ${fresh.task}`);
    waiting = mine;
    onWaiting(waiting.length);
    // To search for words reads the whole journal, so that is done only when they change.
    if (!found || (!query.q && !document.hidden)) await search();
  }

  function change(changes) {
    set({ pages: 1, ...changes });
    clearTimeout(typing);
    typing = setTimeout(search, "q" in changes ? TYPING_MS : 0);
  }

  function draw() {
    const narrowed = query.q || query.status;
    const now = JSON.stringify([waiting, found, currentRun(), narrowed]);
    if (!found || now === drawn) return;
    drawn = now;
    const first = narrowed ? [] : waiting;
    const rest = found.runs.filter((line) => !first.some(({ id }) => id === line.id));
    keepingFocus(lists, () =>
      fill(
        lists,
        group(t("waitingForYou"), first),
        group(t(narrowed ? "found" : "runs"), rest),
        !found.runs.length && h("p.note", found.problem ?? t(narrowed ? "noneFound" : "noRuns")),
        found.more && button(t("more"), () => change({ pages: query.pages + 1 }), "quiet"),
      ),
    );
  }

  const words = h("input", {
    type: "search",
    maxlength: 200,
    placeholder: t("search"),
    "aria-label": t("search"),
    value: query.q,
  });
  words.addEventListener("input", () => change({ q: words.value.trim() }));
  const statuses = [["", t("anyStatus")], ...STATUSES.map((status) => [status, t(status)])];
  const status = select(statuses, query.status, (chosen) => change({ status: chosen }));
  status.setAttribute("aria-label", t("status"));
  const form = h(
    "form.search",
    { role: "search", onsubmit: (event) => (event.preventDefault(), search()) },
    words,
    status,
  );
  nav.setAttribute("aria-label", t("runs"));
  fill(nav, h("a.new", { href: HOME }, t("newTask")), form, lists);

  addEventListener("hashchange", draw);
  addEventListener("runchange", refresh);
  (async () => {
    for (; ; await pause(POLL_MS)) await refresh();
  })();
}

function group(heading, lines) {
  const item = (line) =>
    h(
      "a.item",
      { href: runLink(line.id), "aria-current": line.id === currentRun() && "page" },
      h("span.title", line.task),
      h("span.hint", statusOf(line.status), h("span", moment(line.started))),
    );
  return (
    lines.length &&
    h(
      "section",
      { "aria-label": heading },
      h("h2", heading),
      h(
        "ul",
        lines.map((line) => h("li", item(line))),
      ),
    )
  );
}

/** Redraws, and puts the focus on the same run's link, or else on the link that has taken its place. */
function keepingFocus(container, redraw) {
  const stops = () => [...container.querySelectorAll("a, button")];
  const focused = document.activeElement;
  const at = stops().indexOf(focused);
  redraw();
  if (at >= 0)
    (stops().find((stop) => stop.href && stop.href === focused.href) ?? stops()[at])?.focus({ preventScroll: true });
}
