// One run, live: the chat before it, its task, plan and steps, and then whatever the person can do next.

import { Refused, post, runPath } from "./api.js";
import { decisionCard } from "./decision.js";
import { announce, button, fill, h } from "./dom.js";
import { effectsOf } from "./effects.js";
import { form, submit } from "./form.js";
import { duration, fromServer, moment, t } from "./language.js";
import { teachForm } from "./lessons.js";
import { clipped, downloadLink, facts, modelName, outcomeOf, tokens } from "./pieces.js";
import { placeIn } from "./place.js";
import { isChild, runLink } from "./routes.js";
import { seatCard } from "./seat.js";
import { stepList } from "./step-list.js";
import { taskForm, wantsTheBox } from "./task-form.js";
import { branchNotice, earlierTurn } from "./turns.js";
import { watch } from "./watch.js";

const LIVE = ["running", "waiting"];

export function runPage(id, server, setTitle, signal) {
  const page = h("div.page");
  const place = placeIn(id, page, signal);
  const liveText = h("pre.thought");
  const clock = h("p.facts.clock");
  const steps = stepList(id, place, liveText);
  const [earlier, top, summary, plan, stop] = [
    region("div.stack"),
    region("div.stack"),
    region("div"),
    region("div.stack"),
    region("div.stack.stop"),
  ];
  const next = region("div.stack.next", { tabindex: -1, "data-mark": "next" });
  const [done, notice] = [region("div.stack"), region("div.stack")];
  const decidedHere = new Set();
  let [shown, elsewhere, unsent, repliedAt, movedAt] = [];

  async function act(verb, body = {}) {
    const call = shown.pending.find((one) => one.id === body.call_id);
    decidedHere.add(call?.id); // Already now, as the stream may tell of the decision before the reply does.
    repliedAt = shown.prompt?.position;
    try {
      const run = await post(runPath(id, verb), body);
      [elsewhere, unsent] = [];
      take(run);
    } catch (error) {
      if (error instanceof Refused) {
        decidedHere.delete(call?.id);
        repliedAt = undefined;
      }
      if (error.code === "conflict") {
        elsewhere = call;
        look();
      }
      throw error;
    }
  }

  function draw(run) {
    const hadFocus = [next, stop].some(({ element }) => element.contains(document.activeElement));
    const isGone = ({ id }) => !run.pending.some((call) => call.id === id);
    elsewhere = shown?.pending.find((call) => isGone(call) && !decidedHere.has(call.id)) ?? elsewhere;
    const asked = shown?.prompt?.position;
    if (asked && asked !== run.prompt?.position && asked !== repliedAt) unsent = typedIn(next.element);
    earlier.update(run.id, () => run.earlier.map((turn) => earlierTurn(turn, place)));
    top.update(run.id, () => h("h1.task", clipped("span.text", run.task)));
    summary.update([run.status, run.seconds, run.model, run.lessons], () => summaryOf(run));
    plan.update(run.plan, () => run.plan.some((part) => part !== run.task) && planOf(run));
    steps.update(run);
    done.update(!LIVE.includes(run.status) && run.position, (hasEnded) => hasEnded && effectsOf(run));
    notice.update(
      {
        gone: run.client_gone,
        elsewhere: elsewhere && whatCameOf(run, elsewhere),
        rejections: run.rejections,
        unsent,
      },
      noticesOf,
    );
    next.update([run.status, run.stalled, run.prompt?.position, run.pending, run.previews, run.latest], () =>
      // Someone whose card was decided elsewhere may still be typing into it, so the next one takes no keys.
      nextMove(run, server, act, look, { hasKeys: !elsewhere }),
    );
    stop.update(LIVE.includes(run.status), (live) => live && action(t("cancel"), () => act("cancel")));
    stop.element.classList.toggle("at-hand", run.status === "running");
    // Not on a button: a second Enter would decide a call that the person has not seen.
    if (hadFocus && document.activeElement === document.body) next.element.focus({ preventScroll: true });
  }

  function open(run) {
    const skip = button(t("skipAhead"), () => next.element.focus(), "skip");
    const heading = h("div", { "data-mark": "top" }, top.element, summary.element);
    const timeline = h("div.stack.timeline", legend(), steps.element, clock, done.element);
    fill(page, skip, earlier.element, heading, plan.element, timeline, notice.element, next.element, stop.element);
    const live = LIVE.includes(run.status);
    place.restore({ toEnd: live || run.earlier.length > 0 });
    if (live && document.activeElement === page.parentNode) next.element.focus({ preventScroll: true });
    setTitle(run.earlier[0]?.task ?? run.task);
  }

  function onRun(run) {
    place.following(() => draw(run));
    if (!shown) open(run);
    const isIdle = [document.body, page.parentNode, next.element].includes(document.activeElement);
    if (!LIVE.includes(run.status) && wantsTheBox(id) && isIdle) next.element.querySelector("textarea")?.focus();
    if (shown && run.status !== shown.status)
      announce([t(run.status), run.answer ?? fromServer(run.reason)].join(". "));
    if (run.status !== shown?.status) dispatchEvent(new Event("runchange"));
    if (run.position !== shown?.position) movedAt = performance.now();
    shown = run;
    tick();
  }

  function tick() {
    clock.hidden = shown?.status !== "running" || shown.stalled;
    if (!clock.hidden) fill(clock, t("atWork", { time: duration(shown.seconds + (performance.now() - movedAt) / 1000) }));
  }

  const ticking = setInterval(tick, 1000);
  signal.addEventListener("abort", () => clearInterval(ticking));

  const onText = (text) => place.following(() => fill(liveText, text));
  const onError = (error) => {
    shown = undefined;
    fill(page, h("h1", t("cannotOpen")), h("p.problem", { role: "alert" }, error.message));
  };
  const { take, look } = watch(id, { onRun, onText, onError }, signal);
  return page;
}

/** A part of the page that is drawn again only when `key` changes, so that nothing is pulled from under a typist. */
function region(...description) {
  const element = h(...description);
  let drawn;
  function update(key, content) {
    if (drawn !== (drawn = JSON.stringify(key))) fill(element, content(key));
  }
  return { element, update };
}

function cost({ cost: dollars }) {
  return dollars === null ? t("priceUnknown") : dollars > 0 && `$${dollars < 1 ? dollars.toPrecision(2) : dollars.toFixed(2)}`;
}

function summaryOf(run) {
  const origin = run.origin && h("a", { href: runLink(run.origin.id) }, t("forkedFrom", { n: run.origin.step }));
  const exported = downloadLink(t("export"), runPath(run.id, "export"), `${run.id}.jsonl`);
  const models = Object.entries(run.usage_by_model).filter(([, usage]) => tokens(usage));
  const shown = h(
    "ul",
    run.lessons.map((task) => h("li.text", task)),
  );
  return [
    facts(outcomeOf(run), modelName(run.model), run.strategy, duration(run.seconds), tokens(run.usage), cost(run)),
    models.length > 1 && facts(...models.map(([name, usage]) => [modelName(name), ` · ${tokens(usage)}`])),
    facts(moment(run.started), run.id, run.client && t("fromClient"), origin, exported),
    run.lessons.length && h("details.hint", h("summary", t("lessonsShown", { n: run.lessons.length })), shown),
  ];
}

/** A card goes when its call is decided. If that was not the person's own choice here, they are told what came of it. */
function whatCameOf(run, { id, name }) {
  const action = run.decisions[id];
  if (!["allow", "always", "edit", "retry"].includes(action)) return action && t(`elsewhere_${action}`, { name });
  const hasEnded = run.steps.some(({ calls }) => calls.some((call) => call.id === id && call.result !== null));
  return [t(hasEnded ? "elsewhere_ran" : "elsewhere_runs", { name }), action === "edit" && ` ${t("edited")}`];
}

function typedIn(element) {
  const boxes = element.querySelectorAll("textarea, input:not([type=radio], [type=checkbox])");
  return [...boxes].map((box) => box.value).filter((text) => text.trim());
}

function noticesOf({ gone, elsewhere, rejections, unsent }) {
  return [
    rejections.map((reason) => h("div", h("p.label", t("sentBack")), h("p.text.result.refused", fromServer(reason)))),
    elsewhere && h("p.warning.elsewhere", { role: "status" }, elsewhere),
    unsent && [
      h("p.warning.elsewhere", { role: "status" }, t(unsent.length ? "stepTakenTyped" : "stepTaken")),
      unsent.map((text) => h("pre.result.unsent", text)),
    ],
    gone && h("p.warning", { role: "status" }, t("clientGone")),
  ];
}

function planOf(run) {
  return h(
    "section.plan",
    h("h2.label", t("plan")),
    h(
      "ol",
      run.plan.map((part) => h("li", part)),
    ),
  );
}

function legend() {
  return h("p.legend", { "aria-hidden": "true" }, h("span.by-model", t("modelTime")), h("span.by-tool", t("toolTime")));
}

function nextMove(run, server, act, look, { hasKeys }) {
  if (run.prompt) return seatCard(run, server, act);
  const resume = action(t("resume"), () => act("resume"));
  if (run.stalled) return [h("p.warning", t("stalled")), resume];
  if (LIVE.includes(run.status)) {
    const decidable = run.pending.filter((call) => call.actions.length);
    if (decidable.length)
      return decidable.map((call) => decisionCard(run, call, act, { hasKeys: hasKeys && decidable.length === 1 }));
    return run.pending.length && h("p.status.waiting", t("waitsForClient"));
  }
  return [
    run.reason &&
      h(
        run.status === "failed" ? "p.problem" : "p.warning.text",
        fromServer(run.reason, run.status === "failed" && "failed"),
      ),
    ["failed", "cancelled"].includes(run.status) && !run.latest && resume, // Later turns would never hear of it.
    server.lessons && run.status === "done" && run.answer && teachForm(run),
    !run.client &&
      !isChild(run.id) && [
        run.latest && branchNotice(run),
        taskForm(server, { after: run.id, branches: Boolean(run.latest), onOvertaken: look }),
      ],
  ];
}

function action(label, send) {
  return form(send, null, submit(label, "", "plain"));
}
