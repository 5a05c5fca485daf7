// The list beside the page: what waits for the person, then every conversation, with a search.

import { Unreachable, get, pause } from "./api.js";
import { announce, button, fill, h, select } from "./dom.js";
import { moment, t } from "./language.js";
import { draft } from "./memory.js";
import { outcomeOf } from "./pieces.js";
import { HOME, LESSONS, currentRun, runLink } from "./routes.js";

const [PAGE, POLL_MS, TYPING_MS] = [50, 1500, 200];
const STATUSES = ["running", "waiting", "asked", "done", "gave_up", "limit", "failed", "cancelled"];

export function runList(nav, onWaiting) {
  const { value: query, set } = draft("search", { q: "", status: "", pages: 1 });
  const lists = h("div");
  let [waiting, found, drawn, typing, newest] = [[], undefined, "", undefined, ""];

  async function search() {
    const { q, status, pages } = query;
    let result;
    try {
      result = await get("conversations", { q, status, limit: pages * PAGE });
    } catch (error) {
      newest = ""; // So the next refresh tries again.
      if (error instanceof Unreachable) return;
      result = { conversations: [], problem: error.message };
    }
    if (q === query.q && status === query.status && pages === query.pages) found = result;
    draw();
  }

  async function refresh() {
    const { runs: mine, count } = await get("waiting");
    const fresh = mine.find((line) => line.id !== currentRun() && !waiting.some(({ id }) => id === line.id));
    if (fresh && found) announce(`${t("waitingForYou")}: ${fresh.task}`);
    waiting = mine.map((line) => ({ ...line, title: line.task }));
    onWaiting(count);
    if (!found || (!document.hidden && (!(query.q || query.status) || (await hasNews())))) await search();
  }

  /** A search may read the whole journal, so that is done again only when the latest runs have changed. */
  async function hasNews() {
    const before = newest;
    newest = JSON.stringify([waiting, await get("runs", { limit: PAGE })]);
    return newest !== before;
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
    const rows = new Map(found.conversations.map((line) => [line.id, line]));
    const first = narrowed ? [] : waiting.map((line) => rows.get(line.id) ?? line);
    const rest = found.conversations.filter((line) => !first.includes(line));
    keepingFocus(lists, () =>
      fill(
        lists,
        group(t("waitingForYou"), first),
        group(t(narrowed ? "found" : "runs"), rest),
        !rows.size && h("p.note", found.problem ?? t(narrowed ? "noneFound" : "noRuns")),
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
  const places = h("div.places", h("a.new", { href: HOME }, t("newTask")), h("a.new", { href: LESSONS }, t("lessons")));
  nav.setAttribute("aria-label", t("runs"));
  fill(nav, places, form, lists);

  // While the server is away, the list stays as it was.
  const tryRefresh = () => refresh().catch(() => {});
  addEventListener("hashchange", draw);
  addEventListener("runchange", tryRefresh);
  (async () => {
    for (; ; await pause(POLL_MS)) await tryRefresh();
  })();
}

function group(heading, lines) {
  return lines.length && h("section", { "aria-label": heading }, h("h2", heading), h("ul", lines.map(row)));
}

function row({ id, title, task, turns, is_fork, excerpt = [], started, ...ending }) {
  const marked = excerpt.map((piece, at) => (at % 2 ? h("mark", piece) : piece));
  const isTitle = excerpt.join("") === title;
  return h(
    "li",
    h(
      "a.item",
      { href: runLink(id), "aria-current": id === currentRun() && "page" },
      h("span.title", isTitle ? marked : title),
      !isTitle && (marked.length || turns > 1) && h("span.excerpt", marked.length ? marked : task),
      h(
        "span.hint",
        outcomeOf(ending),
        is_fork && h("span", t("fork")),
        turns > 1 && h("span", t("turns", { n: turns })),
        h("span", moment(started)),
      ),
    ),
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
