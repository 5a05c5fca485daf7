"""Work through the plan, one line at a time, and stop when it runs out."""

import re
from dataclasses import replace

from footwork.core import events as e
from footwork.core.model import Abilities
from footwork.core.state import State
from footwork.core.strategy import Asking
from footwork.core.text import tokens
from footwork.strategies.decisions import finish
from footwork.strategies.history import History, room
from footwork.strategies.steps import acting, calling, conditions, looking, orders, relevance, transcript, writing
from footwork.strategies.steps.answering import answer
from footwork.strategies.steps.calling import Decision
from footwork.strategies.steps.catalogue import Catalogue
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence, came_good
from footwork.strategies.steps.language import splitting, words
from footwork.strategies.steps.language.stems import stems
from footwork.strategies.steps.planning import plan
from footwork.strategies.steps.sayings import say


class Steps:
    def __init__(self, abilities: Abilities) -> None:
        self._abilities, self._history = abilities, History(transcript.render)
        self._catalogue: Catalogue | None = None

    def think(self, state: State) -> Asking[Decision]:
        turn = state.turn
        catalogue = self._catalogue = self._catalogue or Catalogue(state.setup.tools)
        standing = transcript.opening(state.setup.tools, state.setup.instructions)
        budget = max(room(state, self._abilities) - sum(tokens(message.text) for message in standing), 64)
        history = self._history.messages(state, budget * 2 // 3)
        if isinstance(history, e.Condensed):
            return [history]
        dialogue = Dialogue(self._abilities, standing, history, budget // 3)
        if turn.plan is None:
            lines = yield from plan(state, catalogue, dialogue)
            return [e.Planned(tuple(lines[len(turn.steps) :]))]  # Another strategy may have made the first steps.
        last = turn.steps[-1] if turn.steps else None
        looked = last and any(catalogue.entry(call).kind != "acts" or call.status == "failed" for call in last.calls)
        # After a look-up or a failure its line comes round again, in case the result calls for more.
        todo = [last.part, *turn.plan] if last and last.part and looked else list(turn.plan)
        asked = last and last.conclusion and last.conclusion.kind == "question"
        while todo and not turn.limit and not asked:
            evidence = Evidence(state, catalogue, todo[0])
            if splitting.depends(todo[0]):
                todo, decision = yield from _branch(todo, evidence, dialogue)
            elif not (decision := (yield from _step(evidence, dialogue))):
                todo = todo[1:]
            if decision:
                return decision if todo == turn.plan else [e.Planned(tuple(todo), revised=True), *decision]
        undone = [line for line in todo if line in turn.plan or Evidence(state, catalogue, line).part.mood == "act"]
        return [finish(state, (yield from answer(Evidence(state, catalogue, turn.task), dialogue, undone)))]


def _step(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    part = evidence.part
    if actions := (yield from orders.meant(evidence, dialogue)):
        return (yield from acting.act(actions, evidence, dialogue))
    points_back = words.POINTS_BACK.search(part.core) or words.EARLIER.search(part.core)
    if points_back and not evidence.tries and not evidence.is_check and calling.builds_on_nothing(evidence):
        return calling.skip("no result", evidence) if part.mood != "read" or not _asks_to_be_told(part.core) else []
    if re.match(r"(?i)add (?:\w+ )?\d", part.order) and evidence.finds:  # With no tool that adds things, it is a sum.
        evidence = replace(evidence, mood="read")
        if (decision := (yield from looking.compute(evidence, dialogue))) or evidence.calls:
            return decision
    # "Give the price" and "make a list" only look like orders.
    ordered = (
        part.mood == "act"
        and (words.senses(part.order) or evidence.zh)
        and not re.match("(?i)give|make|create", part.order)
    )
    if ordered and not (yield from relevance.is_only_a_look(evidence, dialogue)):
        return calling.skip("no tool", evidence)
    may_look = part.mood != "write" or (yield from writing.wants_a_tool(evidence, dialogue))
    if may_look and (decision := (yield from looking.look(evidence, dialogue))):
        return decision
    if evidence.is_check:
        return []
    if evidence.tries:
        retells = words.RETELLS.match(words.bare(part.core)) and any(map(came_good, evidence.calls))
        return (yield from (writing.write if retells else writing.recall)(evidence, dialogue))
    if evidence.state.turn.calls and part.mood != "write" and not looking.subjects(evidence):
        return []  # It asks to be told what was found, and the answer does that.
    if decision := (yield from writing.unmarked_tool(evidence, dialogue)):
        return decision
    # Asked to do what no tool does, or for what only a tool could know, a small model pretends.
    is_for_a_tool = stems(part.order) & evidence.catalogue.vocabulary and part.mood == "act"
    if is_for_a_tool or (
        part.mood == "read"
        and words.OURS_OR_NOW.search(part.core)
        and relevance.must_be_looked_up(evidence)
        and not words.CHATS.search(part.request)
    ):
        return calling.skip("no tool", evidence)
    return (yield from writing.write(evidence, dialogue))


def _asks_to_be_told(core: str) -> bool:
    return bool(re.match("(?i)(?:tell|show|give|let) (?:me|us)|告诉我", words.bare(core)))


def _branch(todo: list[str], evidence: Evidence, dialogue: Dialogue) -> Asking[tuple[list[str], Decision]]:
    """Keep the lines of the branch that holds, and say so if an order is left out."""
    events = evidence.state.events[evidence.state.turn.first_event :]
    whole = next(event.parts for event in events if isinstance(event, e.Planned))
    checks = [line for line in whole[: whole.index(todo[0])] if splitting.marked(line, splitting.CHECK)]
    verdict = None
    if checks:
        verdict = yield from conditions.judge(Evidence(evidence.state, evidence.catalogue, checks[-1]), dialogue)
    end = next((at for at, line in enumerate(todo) if not splitting.depends(line)), len(todo))
    mark = splitting.IF_SO if verdict else splitting.IF_NOT
    taken = [line for line in todo[:end] if verdict is not None and splitting.marked(line, mark)]
    rest = [*map(splitting.unmarked, taken), *todo[end:]]
    if taken and verdict:
        return rest, []
    left_out = " ".join(splitting.unmarked(line) for line in todo[:end] if line not in taken)
    why = say("unclear" if verdict is None else "false", evidence.zh, part=left_out)
    return ([todo[0], *rest], [e.Concluded(why, "skipped")]) if left_out else (rest, [])
