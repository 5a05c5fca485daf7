"""The ways to get decisions out of a model. No I/O."""

from collections.abc import Callable

from footwork.core.errors import SetupError
from footwork.core.events import Seat
from footwork.core.model import Abilities, Model
from footwork.core.strategy import Strategy
from footwork.strategies.native import Native
from footwork.strategies.react import React
from footwork.strategies.typed import Check, Typed


def _steps(abilities: Abilities) -> Strategy:
    # It is slow to import, and a run with another strategy never needs it.
    from footwork.strategies.steps import Steps

    return Steps(abilities)


_BY_NAME: dict[str, Callable[[Abilities], Strategy]] = {"native": Native, "react": React, "steps": _steps}
VERSIONS = {"native": 0, "react": 0, "steps": 1}
"""Raise one when a release changes what the strategy asks, or what it makes of the replies."""


def check(name: str) -> str:
    if name != "auto" and name not in _BY_NAME:
        raise SetupError(f"There is no strategy {name!r}. Use auto, {', '.join(_BY_NAME)}.")
    return name


def choose(name: str, abilities: Abilities) -> str:
    """The strategy that `name` stands for with this model."""
    if name != "auto":
        return name
    if abilities.native and not abilities.small:
        return "native"
    return "steps" if abilities.grammar or abilities.schema else "react"


def seat(model: Model, name: str, abilities: Abilities) -> Seat:
    """The seat that an open model takes with the strategy `name`."""
    chosen = choose(name, abilities)
    return Seat(model.name, chosen, model.settings, abilities, VERSIONS[check(chosen)])


def make(name: str, abilities: Abilities, check_output: Check | None = None) -> Strategy:
    return Typed(_BY_NAME[check(name)](abilities), abilities, check_output)
