"""The lists of checks, and which of them apply to which model."""

from collections.abc import Callable

from footwork.core.findings import Finding
from footwork.core.state import State
from footwork.core.turn import Call
from footwork.guard import answers, arguments, lessons, orders, precedent, provenance, repeats

CallCheck = Callable[[State, Call], Finding | None]
AnswerCheck = Callable[[State, str], Finding | None]

CALL_CHECKS: list[CallCheck] = [
    repeats.made_already,
    lessons.from_a_lesson,
    arguments.unknown_id,
]
"""Run on every call of a guarded model. Most of their findings send the call back."""

EFFECT_CHECKS: list[CallCheck] = [
    orders.not_in_plan,
    orders.condition,
    orders.not_plainly_ordered,
    arguments.from_a_note,
    arguments.invented,
    repeats.nearly_a_repeat,
    provenance.one_of_several,
    provenance.worked_out,
    provenance.unused_figure,
    provenance.left_out,
    provenance.could_be_swapped,
    orders.skipped_look_up,
    orders.after_a_slip,
    orders.unsure_plan,
    orders.unsure,
]
"""Also run on a call with effects, the most serious first. The guard vouches for it only if none finds anything."""

ANSWER_CHECKS: list[AnswerCheck] = [
    lessons.answer_from_a_lesson,
    answers.not_in_results,
    answers.left_out_of_query,
]


def is_guarded(state: State) -> bool:
    """Whether all the checks apply: to a small model, or to any model under the `steps` or `trained` strategy."""
    seat = state.seat
    return (seat.abilities.small or seat.strategy in ("steps", "trained")) and not seat.abilities.person


def for_call(state: State, call: Call) -> list[CallCheck]:
    if is_guarded(state):
        return CALL_CHECKS if call.is_look_up else CALL_CHECKS + _for_effect(state, call)
    if state.setup.escalate and not call.is_look_up:
        return [lessons.from_a_lesson, arguments.amount_worked_out]
    return [lessons.from_a_lesson]


def _for_effect(state: State, call: Call) -> list[CallCheck]:
    if not state.seat.training:
        return [*EFFECT_CHECKS, orders.no_evidence]
    if precedent.covers(state, call):
        return [check for check in EFFECT_CHECKS if check not in precedent.CHECKS]
    return [*EFFECT_CHECKS, precedent.no_precedent]


def for_answer(state: State) -> list[AnswerCheck]:
    return ANSWER_CHECKS if is_guarded(state) else [lessons.answer_from_a_lesson]
