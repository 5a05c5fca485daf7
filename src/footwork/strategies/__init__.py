"""Strategies: the ways to prompt a model for a step and read its reply. No I/O."""

from collections.abc import Callable
from dataclasses import replace

from footwork.core.errors import SetupError
from footwork.core.events import Seat
from footwork.core.model import Abilities, Model
from footwork.core.strategy import Strategy
from footwork.strategies.decisions import decide, finish
from footwork.strategies.guarded import Guarded
from footwork.strategies.native import Native
from footwork.strategies.react import React
from footwork.strategies.taught import Taught
from footwork.strategies.typed import Check, Typed

__all__ = ["decide", "finish"]


def _steps(seat: Seat) -> Strategy:
    # It is slow to import, and a run with another strategy never needs it.
    from footwork.strategies.steps import Steps

    return Steps(seat.abilities)


def _trained(seat: Seat) -> Strategy:
    from footwork.strategies.trained import Trained

    if not seat.abilities.training:
        raise SetupError(f"{seat.model} was not made by footwork train. Leave the strategy on auto.")
    name = choose("auto", replace(seat.abilities, training=None))
    return Trained(seat.abilities, replace(seat, strategy=name, version=VERSIONS[name], named=True))


_BY_NAME: dict[str, Callable[[Seat], Strategy]] = {
    "native": lambda seat: Native(seat.abilities),
    "react": lambda seat: React(seat.abilities),
    "steps": _steps,
    "trained": _trained,
}
VERSIONS = {"native": 0, "react": 0, "steps": 8, "trained": 2}
"""Increase a strategy's version whenever its requests, or the way it reads replies, change."""


def name_of(strategy: str | Strategy) -> str:
    """The name under which a run records the strategy. A user's own is named by its class."""
    if isinstance(strategy, str):
        if strategy != "auto" and strategy not in _BY_NAME:
            raise SetupError(f"There is no strategy {strategy!r}. Use auto, {', '.join(_BY_NAME)}.")
        return strategy
    if isinstance(strategy, type) or not callable(getattr(strategy, "think", None)):
        raise SetupError(f'{strategy!r} is not a strategy. Give a name such as "react", or an object with `think`.')
    return type(strategy).__qualname__


def choose(name: str, abilities: Abilities) -> str:
    """The strategy that `name` stands for with this model."""
    if name != "auto":
        return name
    if abilities.training:
        return "trained"
    if abilities.native and (abilities.good_at_calls or not abilities.small):
        return "native"
    return "steps" if abilities.grammar or abilities.schema else "react"


def seat(model: Model, name: str, abilities: Abilities | None) -> Seat:
    """The seat that `model` takes with the strategy `name`. Until the model is open, it has no `abilities`."""
    chosen = choose(name, abilities) if abilities else name
    version = VERSIONS.get(chosen, 0)
    return Seat(model.name, chosen, dict(model.settings), abilities or Abilities(), version, named=name != "auto")


def asked_for(seat: Seat) -> str:
    """The strategy that the user asked for. Old journals lack `named`, so one that "auto" would not pick counts too."""
    return seat.strategy if seat.named or seat.strategy != choose("auto", seat.abilities) else "auto"


def make(seat: Seat, own: Strategy | None = None, check_output: Check | None = None) -> Strategy:
    """Build the seat's strategy, wrapped for lessons, the guard and typed output. `own` is the user's own, if any."""
    if seat.strategy in _BY_NAME:
        inner = _BY_NAME[seat.strategy](seat)
    elif own and getattr(own, "name", None) == seat.strategy:
        inner = own
    else:
        raise SetupError(f"This run's strategy, {seat.strategy}, is in a Python program. Go on with it from there.")
    if not seat.training:  # A trained model has its lessons in its weights.
        inner = Taught(inner, seat.abilities, inner_shows_lessons=seat.strategy == "steps")
    return Typed(Guarded(inner, seat.abilities), seat.abilities, check_output)
