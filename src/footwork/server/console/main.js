// Puts the frame up, and shows the page that the address names.

import { getPatiently } from "./api.js";
import { button, fill, h } from "./dom.js";
import { homePage } from "./home.js";
import { language, t } from "./language.js";
import { lessonsPage } from "./lessons.js";
import { lasting } from "./memory.js";
import { HOME, LESSONS, currentRun } from "./routes.js";
import { runList } from "./run-list.js";
import { runPage } from "./run-page.js";
import { signInPage } from "./sign-in.js";
import { signInByLink } from "./token.js";

const main = document.querySelector("main");
const showRuns = h("button.quiet", { id: "show-runs", onclick: toggleListing }, t("runs"));
let [server, leaving, waiting, title] = [undefined, undefined, 0, ""];
const scrolled = { list: 0, page: 0 };

function bar() {
  const [other, name] = language === "zh" ? ["en", "English"] : ["zh", "中文"];
  const switchLanguage = () => {
    lasting.set("language", other);
    location.reload();
  };
  return [
    button(t("skipAhead"), () => (main.querySelector(".next") ?? main).focus(), "skip"),
    h("a.brand", { href: HOME }, h("img", { src: "icon.svg", alt: "", width: 22, height: 22 }), "Footwork"),
    showRuns,
    h("button.quiet", { lang: other, onclick: switchLanguage }, name),
  ];
}

function isListing() {
  return document.body.classList.contains("listing");
}

/** On a narrow screen, the list of runs takes the page's place. Each comes back where it was left. */
function setListing(shown) {
  showRuns.setAttribute("aria-expanded", shown);
  if (shown === isListing()) return;
  scrolled[shown ? "page" : "list"] = scrollY;
  document.body.classList.toggle("listing", shown);
  scrollTo(0, scrolled[shown ? "list" : "page"]);
}

function toggleListing() {
  setListing(!isListing());
  history.replaceState({ listing: isListing() }, ""); // So that Back, from a run in the list, returns to the list.
}

function showTitle() {
  document.title = `${waiting ? `(${waiting}) ` : ""}${title && `${title.slice(0, 60)} · `}Footwork`;
  fill(showRuns, t("runs"), waiting && [" ", h("span.status.waiting", String(waiting))]);
}

function setTitle(text) {
  title = text;
  showTitle();
}

function showPage() {
  leaving?.abort();
  leaving = new AbortController();
  setListing(false);
  setTitle("");
  const id = currentRun();
  if (id) fill(main, runPage(id, server, setTitle, leaving.signal));
  else fill(main, location.hash === LESSONS ? lessonsPage(server) : homePage(server));
  scrollTo(0, 0);
  (main.querySelector("textarea") ?? main).focus({ preventScroll: true });
  setListing(Boolean(history.state?.listing));
}

history.scrollRestoration = "manual";
document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
fill(document.querySelector("header"), bar());
signInPage(document.getElementById("sign-in"));
await signInByLink();
server = await getPatiently("server");
runList(document.querySelector("nav"), (count) => {
  waiting = count;
  showTitle();
});
document.querySelector("nav").addEventListener("click", (event) => event.target.closest("a") && setListing(false));
addEventListener("hashchange", showPage);
showPage();
