"""Wrap a strategy so that the guard reviews its decisions. Also ask the side questions that the guard needs."""

from dataclasses import replace

from footwork import guard
from footwork.core import events as e
from footwork.core.approval import is_up_to_the_guard
from footwork.core.findings import Finding
from footwork.core.model import Abilities
from footwork.core.state import State
from footwork.core.strategy import Asking, Strategy
from footwork.guard.checks import is_guarded
from footwork.guard.provenance import takes_a_count, unstated_amounts
from footwork.guard.sources import said_by_user
from footwork.strategies import asides


class Guarded:
    """A strategy whose every decision goes through `guard.review`."""

    def __init__(self, inner: Strategy, abilities: Abilities) -> None:
        self._inner, self._abilities = inner, abilities

    def think(self, state: State) -> Asking[list[e.Event]]:
        if self._needs_kind(state):
            return [(yield from asides.classify(said_by_user(state), self._abilities))]
        decision = yield from self._inner.think(state)
        if isinstance(ended := decision[0], e.Ended) and self._lacks_outcome(ended, state):
            outcome = yield from asides.outcome_of(ended.answer or "", state.turn.request, self._abilities)
            decision = [replace(ended, outcome="gave_up" if outcome == "completed" and _fell_short(state) else outcome)]
        reviewed = guard.review(decision, state)
        if isinstance(call := decision[0], e.Requested) and _may_be_in_words(reviewed, state):
            amounts = yield from asides.amounts_in_words(state.turn.request, self._abilities)
            return guard.review([replace(call, amounts_in_words=amounts)], state)
        if isinstance(ended, e.Ended) and state.seat.training and (figure := _unsourced_figure(reviewed)):
            amounts = yield from asides.amounts_in_words(state.turn.request, self._abilities)
            rest = replace(ended, answer=(ended.answer or "").replace(figure, ""))
            return decision if figure in amounts and guard.review([rest], state) == [rest] else reviewed
        return reviewed

    def _lacks_outcome(self, ended: e.Ended, state: State) -> bool:
        """Whether a guarded model's answer has no outcome, and the model can be asked to classify it."""
        return ended.status is e.Status.DONE and not ended.outcome and is_guarded(state) and self._abilities.can_score

    def _needs_kind(self, state: State) -> bool:
        """Whether the request has yet to be classified, and a plan's conditions or the guard would use that."""
        turn, setup = state.turn, state.setup
        if turn.classified or turn.steps or not is_guarded(state) or all(spec.read_only for spec in setup.tools):
            return False
        return state.seat.strategy == "steps" or (self._abilities.can_score and is_up_to_the_guard(setup.approve))


def _fell_short(state: State) -> bool:
    """Whether the last effect that the model tried did not succeed, whatever its answer says."""
    tried = [call for call in state.turn.calls if not call.is_look_up]
    return bool(tried) and tried[-1].key not in state.turn.done


def _unsourced_figure(reviewed: list[e.Event]) -> str:
    """The whole number for which an answer was sent back, if any. The user may have spelt it out."""
    match reviewed:
        case [e.Misread(findings=(Finding("not_in_results", {"value": str(value)}),))] if value.isdecimal():
            return value
    return ""


def _may_be_in_words(reviewed: list[e.Event], state: State) -> bool:
    """Whether a call is held for a count that the user may have spelt out, and could otherwise be vouched for."""
    match reviewed:
        case [e.Requested(findings=doubts, problem="") as event] if doubts and is_up_to_the_guard(state.setup.approve):
            call = state.call_of(event)
            has_a_count = any(takes_a_count(state.spec(call.name), name) for name, _ in unstated_amounts(state, call))
            is_all = [doubt.code for doubt in doubts] == ["worked_out"] or bool(state.seat.training)
            return has_a_count and is_all and state.seat.abilities.small
    return False
