"""The strategy for a model that `footwork train` made: a short prompt, no plan, and one line for each step."""

from dataclasses import replace

from footwork.core import events as e
from footwork.core.findings import Finding
from footwork.core.lesson import Lesson, LessonCall
from footwork.core.model import Abilities, Message, Training
from footwork.core.state import State
from footwork.core.strategy import Asking
from footwork.core.text import clip, tokens
from footwork.core.turn import Turn
from footwork.core.wording import language_of, say
from footwork.guard.precedent import LONGEST_RESULT
from footwork.strategies.decisions import finish, request
from footwork.strategies.history import room
from footwork.strategies.transcript import heading, tool_lines, transcript
from footwork.strategies.writer import ENDINGS, Writer

EARLIER_TURNS = 4
"""The model sees between this many earlier turns and twice as many, so that its cached prefix seldom changes."""


class Trained:
    def __init__(self, abilities: Abilities, untrained: e.Seat) -> None:
        """`untrained` is the seat of the base model, which takes over the runs that the training does not cover."""
        assert abilities.training
        self._abilities, self._training, self._untrained = abilities, abilities.training, untrained

    def think(self, state: State) -> Asking[list[e.Event]]:
        turn = state.turn
        if denied := [call for step in turn.steps[-1:] for call in step.calls if call.denied and not call.correction]:
            answer = say("not_allowed", language_of(turn.request), calls=denied[0].name)
            return [finish(state, answer, outcome="gave_up")]
        standing = heading(self._training)
        record = _record(state, room(state, self._abilities) - tokens(standing))
        if cause := _unfamiliar(state, self._training) or (not record and Finding("long_task")):
            return [e.Seated(self._untrained, stand_in=True, findings=(cause,))]

        writer = Writer(self._abilities, [Message("system", standing)], record, adapted=True)
        move = yield from writer.choose("move", "", ["Answer"] if turn.limit else ["Call", *ENDINGS])
        if move == "Call":
            name = yield from writer.choose("tool", "Call:", sorted(self._training.tools))
            return request(state, [(yield from writer.arguments(state.spec(name)))])
        reply = yield from writer.answer(f"{move}:", ["End"], turn.task)
        if not reply.text:
            return [e.Misread("The reply was empty.")]
        return [finish(state, reply.text, cut_off=reply.cut_off, outcome=ENDINGS[move])]


def _unfamiliar(state: State, training: Training) -> Finding | None:
    """Why the training does not cover this run, or None if it does."""
    turn, tools = state.turn, tool_lines(state.setup.tools)
    names = sorted(tools.keys() | training.tools.keys())
    now, then = (tools, state.setup.lasting_briefs), (training.tools, training.briefs)
    if changed := [name for name in names if [one.get(name) for one in now] != [one.get(name) for one in then]]:
        return Finding("tools_changed", {"tools": ", ".join(changed)})
    if state.setup.instructions != training.instructions:
        return Finding("instructions_changed")
    if any(one.material for one in state.turns[-3:]) or tokens(turn.request) > LONGEST_RESULT:
        return Finding("long_task")
    has_slipped = any(step.hint for step in turn.steps) or any(
        call.status != "ok" and not call.denied for call in turn.calls
    )
    return Finding("trained_slip") if has_slipped else None


def _record(state: State, budget: int) -> list[str]:
    """The conversation's last turns, as many as fit in `budget` tokens. Empty if the present one does not."""
    turns = _as_lessons(state.turns)
    first = max(len(turns) - 1 - EARLIER_TURNS, 0) // EARLIER_TURNS * EARLIER_TURNS
    for start in range(first, len(turns)):
        parts = [part.text for part in transcript(turns[start:])]
        if sum(map(tokens, parts)) <= budget:
            return parts
    return []


def _as_lessons(turns: list[Turn]) -> list[Lesson]:
    """Each turn as a lesson would have it. The reply to a question, like a correction, is a part of the request."""
    lessons: list[Lesson] = []
    for turn in turns:
        task = "\n".join(filter(None, [clip(turn.words, LONGEST_RESULT), turn.started.setup.recalled]))
        calls = tuple(LessonCall(one.name, one.arguments, one.result or "") for one in turn.calls if one.status == "ok")
        if lessons and lessons[-1].outcome == "asked":
            asking = lessons.pop()
            task, calls = f"{asking.task}\n{task}", asking.calls + calls
        lesson = Lesson(task, calls, outcome=turn.outcome or "gave_up", today=turn.started.today)
        lessons.append(replace(lesson, answer=clip(turn.said or "(none)", 200)) if turn.ended else lesson)
    return lessons
