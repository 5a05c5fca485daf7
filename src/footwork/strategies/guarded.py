"""Any strategy, with the guard between its decisions and the record."""

from dataclasses import replace

from footwork import guard
from footwork.core import events as e
from footwork.core.model import Abilities
from footwork.core.state import State
from footwork.core.strategy import Asking, Strategy
from footwork.guard.checks import is_guarded
from footwork.strategies import asides


class Guarded:
    def __init__(self, inner: Strategy, abilities: Abilities) -> None:
        self._inner, self._abilities = inner, abilities

    def think(self, state: State) -> Asking[list[e.Event]]:
        if self._needs_kind(state):
            return [(yield from asides.classify(state.turn.request, self._abilities))]
        decision = yield from self._inner.think(state)
        reviewed = guard.review(decision, state)
        if isinstance(call := decision[0], e.Requested) and _lacks_only_an_amount(reviewed, state):
            amounts = yield from asides.amounts_in_words(state.turn.request, self._abilities)
            return guard.review([replace(call, amounts_in_words=amounts)], state)
        return reviewed

    def _needs_kind(self, state: State) -> bool:
        """Whether anything depends on the kind of the request: a plan's conditions, or the vouching for an effect."""
        turn, setup = state.turn, state.setup
        if turn.kind or turn.steps or not is_guarded(state) or all(spec.read_only for spec in setup.tools):
            return False
        can_score = self._abilities.grammar or self._abilities.raw
        return state.seat.strategy == "steps" or (can_score and setup.approve == "auto")


def _lacks_only_an_amount(reviewed: list[e.Event], state: State) -> bool:
    """Whether all that holds a call back is a whole number, which the user may have written in words."""
    match reviewed:
        case [e.Requested(findings=(doubt,))] if doubt.code == "worked_out" and state.setup.approve == "auto":
            return state.seat.abilities.small and str(doubt.values["value"]).isdecimal()
    return False
