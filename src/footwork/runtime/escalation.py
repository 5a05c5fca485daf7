"""When the second model takes a step. Each function gives the reason, or "" to leave the step with the first."""

import math
from collections.abc import Sequence

from footwork.core import events as e
from footwork.core.notation import call_text
from footwork.core.results import is_empty
from footwork.core.state import State, Step, Turn
from footwork.core.text import shorten
from footwork.strategies.sources import Sources, values

MOST_MISSES = 2
SURE = 0.8
"""Before an effect or a verdict, each choice of the step and each token of the arguments must have had this chance."""


def is_possible(state: State) -> bool:
    return bool(state.setup.escalate) and state.seat is state.host and not state.seat.abilities.person


def before_step(state: State) -> str:
    """For a model whose last steps have all come to nothing."""
    turn = state.turn
    if not is_possible(state) or turn.limit or len(turn.steps) + 1 in turn.escalations:
        return ""
    last = [step for step in turn.steps[-MOST_MISSES:] if step.seat.model == state.seat.model and not step.escalated]
    if len(last) < MOST_MISSES:
        return ""
    if all(map(_has_missed, last)):
        return f"its last {MOST_MISSES} steps were sent back or failed"
    return "it is repeating itself" if state.turn.idle_steps >= MOST_MISSES else ""


def instead_of(decision: Sequence[e.Event], state: State) -> str:
    """For a decision that has yet to be recorded. Of the built-in strategies, only `steps` states an outcome."""
    if not is_possible(state) or state.turn.limit:
        return ""
    for event in decision:
        if isinstance(event, e.Ended | e.Drafted) and event.outcome == "gave_up":
            return f"it gave up: {shorten(event.answer or '', 200)}"
        if isinstance(event, e.Ended) and event.outcome == "asked" and _is_stuck(state.turn):
            return f"it was stuck, and would have asked: {shorten(event.answer or '', 200)}"
        if isinstance(event, e.Ended | e.Drafted) and event.outcome == "completed" and _ends_on_a_miss(state.turn):
            return f"its last step came to nothing, and it would have answered: {shorten(event.answer or '', 200)}"
        if isinstance(event, e.Ended) and event.status is e.Status.FAILED and not event.aborted:
            return f"it failed: {shorten(event.reason, 300)}"
        if isinstance(event, e.Concluded) and event.action and _wavered(state):
            return f"it was unsure whether to call {event.action}"
        if isinstance(event, e.Requested) and (doubt := _doubt_about(event, state)):
            return doubt
    return ""


def _has_missed(step: Step) -> bool:
    return bool(step.hint) or (bool(step.calls) and all(call.status == "failed" for call in step.calls))


def _came_to_nothing(step: Step, turn: Turn) -> bool:
    """It missed, or all its look-ups were empty. An action that was ordered may well return nothing."""
    ordered = turn.intent.actions if turn.intent else {}
    empty = [call.name not in ordered and is_empty(call.result or "") for call in step.calls]
    return _has_missed(step) or (bool(empty) and all(empty))


def _is_stuck(turn: Turn) -> bool:
    """A question after a miss is seldom one that only the user can answer."""
    return any(_came_to_nothing(step, turn) for step in turn.steps)


def _ends_on_a_miss(turn: Turn) -> bool:
    """A small model seldom says that it gives up. It answers that there is nothing, or makes something up."""
    return bool(turn.steps) and _came_to_nothing(turn.steps[-1], turn)


def _doubt_about(call: e.Requested, state: State) -> str:
    if call.problem or state.spec(call.name).read_only:
        return ""
    shown = shorten(call_text(call.name, call.arguments), 300)
    if _wavered(state):
        return f"it was unsure of {shown}"
    if state.turn.intent and call.name in state.turn.intent.look_ups:
        return ""  # Nobody gives the size of a search's page.
    # A small model is sure of its wrong sums. A count of one is seldom written, and takes no sum.
    sources = Sources(state)
    for _, value in values(state.spec(call.name), call.arguments):
        if not isinstance(value, str) and value != 1 and not sources.gives(value):
            return f"it worked out the {value} in {shown}"
    return ""


def _wavered(state: State) -> bool:
    """A model that gives no probabilities counts as sure."""
    return any(math.exp(max(one.reply.scores)) < SURE for one in state.unread if one.reply.scores)
