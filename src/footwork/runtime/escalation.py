"""Decide when the second model takes a step. The rules return their reasons, or nothing to keep the first model."""

from collections.abc import Sequence

from footwork.core import events as e
from footwork.core.findings import Finding
from footwork.core.notation import call_text
from footwork.core.state import State
from footwork.core.text import shorten
from footwork.core.turn import Step
from footwork.guard.orders import MIN_CONFIDENCE, confidence

MOST_MISSES = 2


def is_possible(state: State) -> bool:
    """Whether there is a second model that could take this step."""
    return bool(state.setup.escalate) and state.role != "guest" and not state.seat.abilities.person


def before_step(state: State) -> list[Finding]:
    """The reasons to escalate before the model is asked: its last steps all went wrong, or repeated themselves."""
    turn = state.turn
    if not is_possible(state) or turn.limit or len(turn.steps) + 1 in turn.escalations:
        return []
    last = [step for step in turn.steps[-MOST_MISSES:] if step.seat.model == state.seat.model and not step.escalated]
    if len(last) < MOST_MISSES:
        return []
    if all(step.went_wrong for step in last):
        return [Finding("missed_twice", {"count": MOST_MISSES})]
    return [Finding("repeating")] if turn.idle_steps >= MOST_MISSES else []


def after_decision(decision: Sequence[e.Event], state: State) -> list[Finding]:
    """The reasons to escalate in place of recording `decision`: a doubted call, a failure or a poor ending."""
    if not is_possible(state) or state.turn.limit:
        return []
    if call := doubted_call(decision, state):
        return [Finding("doubted_call", {"call": shorten(call_text(call.name, call.arguments), 300)}), *call.findings]
    for event in decision:
        if isinstance(event, e.Ended) and event.status is e.Status.FAILED and not event.aborted:
            return [Finding("failed", {"text": shorten(event.reason, 300)})]
        if isinstance(event, e.Ended | e.Drafted) and (code := _poor_ending(event.outcome, state.turn.steps)):
            return [Finding(code, {"text": shorten(event.answer or "", 200)})]
        if isinstance(event, e.Concluded) and event.action and confidence(state) < MIN_CONFIDENCE:
            return [Finding("unsure_condition", {"tool": event.action})]
    return []


def doubted_call(decision: Sequence[e.Event], state: State) -> e.Requested | None:
    """The first call that the guard doubts, except of tools that are additive or never or no longer asked about."""
    for event in decision:
        if isinstance(event, e.Requested) and event.findings and not event.problem:
            spec = state.spec(event.name)
            if not (spec.never_ask or spec.additive or spec.name in state.turn.always):
                return event
    return None


def _poor_ending(outcome: e.Outcome | None, steps: Sequence[Step]) -> str:
    """The code for an ending that a second model may improve on. Only `steps` and the guard state an outcome."""
    misses = [step.missed and not any(call.denied for call in step.calls) for step in steps]
    if any(call.denied for step in steps[-1:] for call in step.calls):
        return ""  # A person has just said no, and no other model is needed to stop.
    if outcome == "asked" and any(misses):  # A question after a miss is seldom one that only the user can answer.
        return "stuck"
    if outcome == "completed" and any(misses[-1:]):  # A small model seldom says that it gives up.
        return "ended_on_a_miss"
    return "gave_up" if outcome == "gave_up" else ""
