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
from footwork.guard.orders import MIN_ORDER_PROBABILITY
from footwork.strategies.decisions import call_events, finish
from footwork.strategies.history import token_budget
from footwork.strategies.transcript import LONGEST_RESULT, heading, tool_lines, transcript
from footwork.strategies.writer import ENDINGS, Writer

MIN_FAMILIARITY = 0.5
"""The least probability of a move or a tool. Below it, the base model takes over."""
MIN_FIRST_MOVE = 0.7
"""The same for the first move, which rests on the request alone, and so shows best whether that is of a new kind."""
EARLIER_TURNS = 4
"""The model sees between this many earlier turns and twice as many, so that its cached prefix seldom changes."""


class Trained:
    """Prompts a model as it was trained, and hands anything unfamiliar to its base model."""

    def __init__(self, abilities: Abilities, untrained: e.Seat) -> None:
        """`untrained` is the seat of the base model, which takes over the runs that the training does not cover."""
        assert abilities.training
        self._abilities, self._training, self._untrained = abilities, abilities.training, untrained

    def think(self, state: State) -> Asking[list[e.Event]]:
        turn, standing = state.turn, heading(self._training)
        record = _record(state, token_budget(state, self._abilities) - tokens(standing))
        if cause := _run_fallback_reason(state, self._training) or (None if record else Finding("long_task")):
            return self._hand_over(cause)

        writer = Writer(self._abilities, [Message("system", standing)], record, adapted=True)
        moves = yield from writer.score("move", "", ["Answer"] if turn.limit else ["Call", *ENDINGS])
        move = max(moves, key=moves.__getitem__)
        tools = (yield from writer.score("tool", "Call:", sorted(self._training.tools))) if move == "Call" else {}
        tool = max(tools, key=tools.__getitem__, default="")
        is_sure = moves[move] >= (MIN_FAMILIARITY if turn.steps else MIN_FIRST_MOVE)
        if cause := _step_fallback_reason(move, tool, is_sure and tools.get(tool, 1) >= MIN_FAMILIARITY, state):
            return self._hand_over(cause)
        if tool:
            return call_events(state, [(yield from writer.arguments(state.spec(tool)))])
        reply = yield from writer.answer(f"{move}:", ["End"], turn.task)
        if not reply.text:
            return [e.Misread("The reply was empty.")]
        return [finish(state, reply.text, cut_off=reply.cut_off, outcome=ENDINGS[move])]

    def _hand_over(self, cause: Finding) -> list[e.Event]:
        return [e.Seated(self._untrained, stand_in=True, findings=(cause,))]


def _step_fallback_reason(move: str, tool: str, is_sure: bool, state: State) -> Finding | None:
    """Flag an unsure move, a call that no lesson made at this point, or an answer to an order that was not carried out.

    The request may be of a new kind, which the model would force into one that it knows.
    """
    turn = state.turn
    if not is_sure or (tool and not turn.actions and _is_untrained_sequence(tool, state)):
        return Finding("unfamiliar_request")
    is_an_order = turn.classified and turn.classified.chances["order"] >= MIN_ORDER_PROBABILITY
    is_undone = is_an_order and move == "Answer" and not turn.limit and all(call.is_look_up for call in turn.calls)
    return Finding("order_not_done") if is_undone else None


def _is_untrained_sequence(tool: str, state: State) -> bool:
    """Whether no lesson began with the calls so far, and then this one."""
    known = state.seat.training.paths if state.seat.training else ()
    path = (*(call.name for call in _as_lessons(state.turns)[-1].calls), tool)
    return bool(known) and all(one[: len(path)] != path for one in known)


def _run_fallback_reason(state: State, training: Training) -> Finding | None:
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
    # A correction is read as a part of the request, but no lesson shows what follows a bare no.
    missteps = [call for call in turn.calls if call.status != "ok" and not call.correction]
    return Finding("trained_slip") if missteps or any(step.hint for step in turn.steps) else None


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
        task = "\n".join(filter(None, [clip(turn.user_text, LONGEST_RESULT), turn.started.setup.recalled]))
        calls = tuple(LessonCall(one.name, one.arguments, one.result or "") for one in turn.calls if one.status == "ok")
        if lessons and lessons[-1].outcome == "asked":
            asking = lessons.pop()
            task, calls = f"{asking.task}\n{task}", asking.calls + calls
        lesson = Lesson(task, calls, outcome=turn.outcome or "gave_up", today=turn.started.today)
        lessons.append(replace(lesson, answer=clip(turn.agent_text or "(none)", 200)) if turn.ended else lesson)
    return lessons
