"""Work through the plan: for each part, look up what it lacks, do it, and see whether anything follows."""

import re
from collections.abc import Sequence
from typing import Any

from footwork.core import events as e
from footwork.core.model import Abilities
from footwork.core.state import State, Step, call_key
from footwork.core.strategy import Asking
from footwork.core.text import clip, is_chinese, tokens
from footwork.reading import Proposal
from footwork.strategies.decisions import finish, request
from footwork.strategies.history import History, room
from footwork.strategies.steps import mentions, sequels, words
from footwork.strategies.steps.answering import answer
from footwork.strategies.steps.catalogue import Catalogue, Entry
from footwork.strategies.steps.choosing import ENOUGH_TO_ACT, STRONG, WEAK, Fit, Matcher, choose, present, shortlist
from footwork.strategies.steps.conditions import judge
from footwork.strategies.steps.dialogue import Dialogue, found_nothing, opening, render
from footwork.strategies.steps.evidence import Evidence
from footwork.strategies.steps.filling import Filler, Missing
from footwork.strategies.steps.parts import CHECK, IF_NOT, IF_SO, Grammar, marked, unmarked
from footwork.strategies.steps.planning import plan

MOST_TRIES = 3
"""Steps that one part may take."""
Decision = list[e.Event]


class Steps:
    def __init__(self, abilities: Abilities) -> None:
        self._abilities, self._history = abilities, History(render)

    def think(self, state: State) -> Asking[Decision]:
        turn, self._state = state.turn, state
        self._catalogue = Catalogue(state.setup.tools)
        self._grammar, self._matcher = Grammar(self._catalogue.verbs), Matcher(self._catalogue, self._abilities)
        self._zh = is_chinese(turn.task)
        if turn.plan is None:
            parts = yield from plan(turn.task, self._grammar, self._matcher)
            return [e.Planned(tuple(parts[len(turn.steps) :]))]  # Another strategy may have made the first steps.
        standing = opening(state.setup.tools, state.setup.instructions)
        budget = max(room(state, self._abilities) - sum(tokens(message.text) for message in standing), 64)
        history = self._history.messages(state, budget * 2 // 3)
        if isinstance(history, e.Condensed):
            return [history]
        self._dialogue, self._budget = Dialogue(self._abilities, standing, history), budget // 3
        last = turn.steps[-1] if turn.steps else None
        if not turn.limit and not (last and last.conclusion and last.conclusion.kind == "question"):
            # The last part comes round again, in case its results call for more.
            todo = [last.part, *turn.plan] if last and last.calls and last.part else list(turn.plan)
            while todo:
                todo, decision = yield from self._work_on(todo)
                if decision:
                    return decision if todo == turn.plan else [e.Planned(tuple(todo), revised=True), *decision]
                todo = todo[1:]
        return [finish(state, (yield from answer(self._evidence(turn.task), self._dialogue)) or self._nothing())]

    def _work_on(self, todo: list[str]) -> Asking[tuple[list[str], Decision]]:
        """The next step for the first part, or none if that part is finished. A verdict also rewrites the plan."""
        if unmarked(todo[0]) == todo[0]:
            return todo, (yield from self._step(todo[0]))
        checked = (marked(part, CHECK) for part in self._first_plan()[: self._first_plan().index(todo[0])][::-1])
        condition = next(filter(None, checked), "")
        verdict = yield from judge(condition, self._evidence(condition), self._dialogue)
        branch = next((at for at, part in enumerate(todo) if unmarked(part) == part), len(todo))
        taken = [unmarked(part) for part in todo[:branch] if marked(part, IF_SO if verdict else IF_NOT)]
        taken = taken if verdict is not None else []
        if left := [
            unmarked(part) for part in todo[:branch] if unmarked(part) not in taken and marked(part, IF_SO)
        ] or (verdict is None and todo[:1]):
            what = " ".join(left).rstrip(".。")
            if self._zh:
                why = f"{'条件不成立' if verdict is False else '无法确定条件是否成立'}，所以没有执行：{what}。"
            else:
                why = f"{'The condition is not met' if verdict is False else 'I cannot tell whether the condition is met'}, so I did not do this: {what}."
            return [todo[0], *taken, *todo[branch:]], [e.Concluded(why, "skipped")]
        return ["", *taken, *todo[branch:]], []

    def _step(self, text: str) -> Asking[Decision]:
        evidence = self._evidence(text)
        tries = self._tries(text)
        part = evidence.part
        if len(tries) >= MOST_TRIES + (part.mood == "act") or (tries and any(map(evidence.acts, tries[-1].calls))):
            return []
        actions = [] if marked(text, CHECK) else (yield from self._matcher.actions(part))
        readers = [fit for fit in (yield from self._matcher.rank(self._gist(evidence))) if not fit.entry.acts]
        if (
            actions
            and (actions[0].score >= ENOUGH_TO_ACT or not actions[0].sure)
            and not (
                readers and readers[0].score > actions[0].score + 0.15 and not words.ACTS.match(words.bare(part.core))
            )
        ):
            if (decision := (yield from self._act(text, evidence, actions, readers))) is not None:
                return decision
        if tries:
            return (yield from self._follow_up(text, evidence, readers, tries))
        return (yield from self._look(text, evidence, readers))

    def _act(self, text: str, evidence: Evidence, actions: list[Fit], readers: list[Fit]) -> Asking[Decision | None]:
        """An order for a tool with effects. None if it turns out to be no such order."""
        part, tries = evidence.part, self._tries(text)
        if not tries and (lost := self._lost_result(evidence)):
            return [lost]
        offered = shortlist(actions)
        dialogue = present(self._dialogue, self._catalogue, offered, clip(part.text, self._budget))
        named = [fit.entry for fit in actions if self._is_named(fit.entry, actions, part.order)]
        if len(named) > 1 and re.search(words.AND, part.order):
            chosen = named
        elif entry := (
            yield from choose(dialogue, named or offered, or_answer=not actions[0].sure and not actions[0].score)
        ):
            chosen = [entry]
        else:
            return None
        calls: list[Proposal] = []
        for entry in chosen:
            filler = Filler(entry, evidence)
            try:
                if missing := filler.lacking():
                    raise missing
                arguments = yield from filler.fill(dialogue)
            except Missing as missing:
                found = (yield from self._look_for(missing, evidence, readers)) if len(tries) < MOST_TRIES - 1 else []
                question = (
                    f"请提供缺少的信息：{missing.wanted}？"
                    if self._zh
                    else f"What is {_lower(missing.wanted)}? I need it before I can do this: {part.core}"
                )
                return found or [e.Concluded(question, "question")]
            calls += [Proposal(entry.spec.name, one) for one in sequels.for_each(entry, arguments, evidence)]
        return self._new(calls)

    def _is_named(self, entry: Entry, actions: list[Fit], order: str) -> bool:
        """Whether the order has a noun that is in this tool's name and in no other's."""
        own = entry.title.difference(*(fit.entry.title for fit in actions if fit.entry is not entry))
        return bool(own & words.stems(order))

    def _look(self, text: str, evidence: Evidence, readers: list[Fit]) -> Asking[Decision]:
        """A first go at a part that changes nothing: a call, or the model's own words."""
        part, turn = evidence.part, self._state.turn
        particular = bool(mentions.particulars(part.core)) or self._zh
        if turn.calls and part.mood == "read" and not particular and not words.POINTS_BACK.search(part.core):
            fresh = [
                fit
                for fit in readers[:1]
                if fit.score >= STRONG and all(call.name != fit.entry.spec.name for call in turn.calls)
            ]
            if not fresh and not sequels.needs_arithmetic(evidence, len(turn.steps)):
                return []  # It asks to be told what was found, and the answer does that.
        if words.POINTS_BACK.search(part.core) or words.EARLIER.search(part.core):
            if lost := self._lost_result(evidence):
                return [lost]
        usable = [fit for fit in readers if not Filler(fit.entry, evidence).lacking()]
        best = readers[0].score if readers else 0
        chat = words.CHATS.search(part.core) and not mentions.particulars(part.core) and best < STRONG
        free = part.mood == "write" and not re.match(r"(?i)answer|name|translate", words.bare(part.core))
        if (
            usable
            and not chat
            and not free
            and (particular or part.text != part.core or best >= WEAK or not readers[0].sure or turn.calls)
        ):
            computing = [fit for fit in usable if fit.entry.computes]
            if (
                computing
                and (words.COMPUTES.search(part.core) or re.search(r"\d\s*[-+*/×÷x]\s*\d", part.core))
                and len(evidence.numbers("", {})) > 1
            ):
                usable, best = computing, STRONG
            sure = (
                best >= STRONG
                or bool(marked(text, CHECK))
                or (part.mood == "read" and bool(mentions.names(part.core)) and any(map(_searches, usable)))
            )
            decision = yield from self._call(
                evidence,
                shortlist(usable) + [fit.entry for fit in usable if _searches(fit)][:1],
                part.text,
                or_answer=not sure,
            )
            if decision is not None:
                return decision
        if marked(text, CHECK):
            return []
        if (
            part.mood == "act"
            and words.ACTS.match(words.bare(part.core))
            and not re.match(r"(?i)(?:tell|give|let|make)\b", words.bare(part.core))
        ) or (part.mood == "act" and self._zh):
            return [
                e.Concluded(
                    f"没有合适的工具，所以没有执行：{part.core}"
                    if self._zh
                    else f"I have no tool for this, so I did not do it: {part.core}",
                    "skipped",
                )
            ]
        reply = yield from self._dialogue.saying(f"Step: {clip(part.text, self._budget)}").write()
        cut = " […]" * reply.cut_off
        return [e.Concluded(reply.text + cut)] if reply.text else []

    def _follow_up(self, text: str, evidence: Evidence, readers: list[Fit], tries: list[Step]) -> Asking[Decision]:
        """Another call for a part whose results did not settle it."""
        part, last = evidence.part, tries[-1]
        usable = [fit for fit in readers if not Filler(fit.entry, evidence).lacking()]
        tried = {call.name for step in tries for call in step.calls}
        if any(call.status == "refused" for call in last.calls):
            return []
        if all(call.status != "ok" or found_nothing(call.result or "") for call in last.calls):
            others = [
                fit
                for fit in usable
                if fit.entry.spec.name not in tried and not fit.entry.computes and (fit.score >= WEAK or _searches(fit))
            ]
            computed = any(self._catalogue.by_name[name].computes for name in tried if name in self._catalogue.by_name)
            if len(tries) > 1 or computed:
                return []
            return (yield from self._call(evidence, shortlist(others), part.text, or_answer=False)) or []
        if (
            len(evidence.numbers("", {})) > 1
            and sequels.needs_arithmetic(evidence, len(self._state.turn.steps) - len(tries))
            and not self._computed_later()
        ):
            computing = [fit.entry for fit in usable if fit.entry.computes]
            return (yield from self._call(evidence, computing, part.text, or_answer=False)) or []
        open_words = sequels.unanswered(last, evidence)
        # A tool that was the best fit but lacked an argument may have it now.
        if (
            readers
            and usable
            and usable[0] is readers[0]
            and readers[0].entry.spec.name not in tried
            and readers[0].score >= WEAK
            and (self._zh or open_words & readers[0].entry.vocabulary or readers[0].score >= STRONG)
        ):
            return (yield from self._call(evidence, [readers[0].entry], part.text, or_answer=False)) or []
        names = sequels.revealed(last, evidence)
        if open_words and names and (sequels.is_indirect(part.core) or words.EACH.search(part.core)):
            fits = yield from self._matcher.rank(
                " ".join(word for word in part.core.split() if words.stems(word) & open_words)
            )
            takers = [fit for fit in fits if not fit.entry.acts and not fit.entry.computes and _takes_text(fit.entry)]
            again = [fit.entry for fit in takers if _searches(fit) and fit.entry.spec.name in tried]
            offered = shortlist(takers) if takers and (takers[0].score >= STRONG or not again) else again
            return (yield from self._call(evidence, offered, part.text, or_answer=False, among=names)) or []
        return []

    def _look_for(self, missing: Missing, evidence: Evidence, readers: list[Fit]) -> Asking[Decision]:
        """A call that may bring an argument that an order lacks."""
        fits = yield from self._matcher.rank(f"Find {_lower(missing.wanted)}")
        whole = {fit.entry.spec.name: fit.score for fit in readers}
        both = [
            Fit(fit.entry, fit.score + whole[fit.entry.spec.name] / 2, fit.sure)
            for fit in fits
            if not fit.entry.acts and not fit.entry.computes and fit.score >= WEAK
        ]
        usable = [fit for fit in sorted(both, key=lambda fit: -fit.score) if not Filler(fit.entry, evidence).lacking()]
        step = f"First find {_lower(missing.wanted)} for this: {evidence.part.text}"
        return (yield from self._call(evidence, shortlist(usable), step, or_answer=False)) or []

    def _call(
        self,
        evidence: Evidence,
        offered: Sequence[Entry],
        step: str,
        *,
        or_answer: bool,
        among: list[str] | None = None,
    ) -> Asking[Decision | None]:
        """A call to one of `offered`, which change nothing. None if there is no such call to make."""
        offered = list({entry.spec.name: entry for entry in offered}.values())
        dialogue = present(self._dialogue, self._catalogue, offered, clip(step, self._budget))
        if not offered or not (entry := (yield from choose(dialogue, offered, or_answer=or_answer))):
            return None
        try:
            arguments = yield from Filler(entry, evidence, among=among).fill(dialogue)
        except Missing:
            return None
        return self._new([Proposal(entry.spec.name, one) for one in sequels.for_each(entry, arguments, evidence)])

    def _new(self, calls: list[Proposal]) -> Decision:
        made = {call.key for call in self._state.turn.calls}
        return request(self._state, [call for call in calls if call_key(call.name, call.arguments) not in made])

    def _lost_result(self, evidence: Evidence) -> e.Concluded | None:
        """Why a part cannot be done, if the step that it builds on came to nothing."""
        for step in reversed(self._state.turn.steps):
            if step.calls and all(map(evidence.acts, step.calls)):
                continue
            failed = step.calls and all(call.status != "ok" or found_nothing(call.result or "") for call in step.calls)
            dropped = step.conclusion and step.conclusion.kind == "skipped" and unmarked(step.part or "") == step.part
            alone = mentions.quotations(evidence.part.core) or words.QUOTES_NEXT.search(evidence.part.core)
            if (failed or dropped) and not alone:
                core = evidence.part.core
                return e.Concluded(
                    f"前一步没有结果，所以没有执行：{core}"
                    if self._zh
                    else f"The step before gave no result, so I did not do this: {core}",
                    "skipped",
                )
            break
        return None

    def _computed_later(self) -> bool:
        return any(words.COMPUTES.search(part) for part in self._state.turn.plan or [])

    def _tries(self, text: str) -> list[Step]:
        return [step for step in self._state.turn.steps if step.part == text and step.calls]

    def _first_plan(self) -> tuple[str, ...]:
        events = self._state.events[self._state.turn.first_event :]
        return next(event.parts for event in events if isinstance(event, e.Planned))

    def _evidence(self, text: str) -> Evidence:
        return Evidence(self._state, self._catalogue, self._grammar.part(marked(text, CHECK) or text))

    def _gist(self, evidence: Evidence) -> str:
        return evidence.part.core if len(evidence.part.text) > 300 else evidence.part.text

    def _nothing(self) -> str:
        return "我没能完成这个任务。" if self._zh else "I could not make anything of this task."


def _searches(fit: Fit) -> bool:
    """Whether the tool takes a query on any subject."""
    return any(re.fullmatch(r"q|query|term|topic|keywords?|search\w*", name) for name in fit.entry.spec.required)


def _takes_text(entry: Entry) -> bool:
    forms: Any = entry.spec.properties.values()
    return any(form.get("type") == "string" and "enum" not in form for form in forms)


def _lower(text: str) -> str:
    return text[0].lower() + text[1:]
