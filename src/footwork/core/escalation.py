"""When the second model takes a step. Each function gives the reason, or "" to leave the step with the first."""

import math
from collections.abc import Sequence

from footwork.core import events as e
from footwork.core.notation import call_text
from footwork.core.state import State, Step
from footwork.core.text import shorten

MOST_MISSES = 2
SURE = 0.7
"""Before an effect, each choice that the model made in that step must have had this chance."""


def is_possible(state: State) -> bool:
    return bool(state.setup.escalate) and state.seat is state.host and not state.seat.abilities.person


def before_step(state: State) -> str:
    """For a model whose last steps have all come to nothing."""
    last = state.turn.steps[-MOST_MISSES:]
    if not is_possible(state) or state.turn.limit or len(last) < MOST_MISSES or any(one.escalated for one in last):
        return ""
    if all(map(_has_missed, last)):
        return f"its last {MOST_MISSES} steps were sent back or failed"
    return "it is repeating itself" if state.turn.idle_steps >= MOST_MISSES else ""


def instead_of(decision: Sequence[e.Event], state: State) -> str:
    """For a decision that has yet to be recorded."""
    if not is_possible(state) or state.turn.limit:
        return ""
    for event in decision:
        if isinstance(event, e.Ended | e.Drafted) and event.outcome == "gave_up":
            return f"it gave up: {shorten(event.answer or '', 200)}"
        if isinstance(event, e.Ended) and event.status is e.Status.FAILED and not event.aborted:
            return f"it failed: {shorten(event.reason, 300)}"
        is_effect = isinstance(event, e.Requested) and not event.problem and not state.spec(event.name).read_only
        if isinstance(event, e.Requested) and is_effect and _least_chance(state) < SURE:
            return f"it was unsure of {shorten(call_text(event.name, event.arguments), 300)}"
    return ""


def _has_missed(step: Step) -> bool:
    return bool(step.hint) or (bool(step.calls) and all(call.status == "failed" for call in step.calls))


def _least_chance(state: State) -> float:
    """A model that gives no probabilities counts as sure."""
    return min((math.exp(max(one.reply.scores)) for one in state.unread if one.reply.scores), default=1.0)
