"""Work through the plan, one line at a time, and stop when it runs out."""

from footwork.core import events as e
from footwork.core.model import Abilities
from footwork.core.state import State
from footwork.core.strategy import Asking
from footwork.core.text import tokens
from footwork.strategies.decisions import finish
from footwork.strategies.history import History, room
from footwork.strategies.steps import conditions, routing, transcript
from footwork.strategies.steps.answering import answer
from footwork.strategies.steps.calling import Decision
from footwork.strategies.steps.catalogue import Catalogue
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence
from footwork.strategies.steps.language import splitting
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
            elif not (decision := (yield from routing.step(evidence, dialogue))):
                todo = todo[1:]
            if decision:
                return decision if todo == turn.plan else [e.Planned(tuple(todo), revised=True), *decision]
        undone = [line for line in todo if line in turn.plan or Evidence(state, catalogue, line).part.mood == "act"]
        return [finish(state, (yield from answer(Evidence(state, catalogue, turn.task), dialogue, undone)))]


def _branch(todo: list[str], evidence: Evidence, dialogue: Dialogue) -> Asking[tuple[list[str], Decision]]:
    """Keep the lines of the branch that holds, and say so if an order is left out."""
    events = evidence.state.events[evidence.state.turn.first_event :]
    whole = next(event.parts for event in events if isinstance(event, e.Planned))
    checks = [line for line in whole[: -len(todo)] if splitting.marked(line, splitting.CHECK)]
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
