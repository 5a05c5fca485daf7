"""Rules for the value of an option or a setting, wherever it comes from: Python, a flag, a variable or a file."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from footwork.core.errors import SetupError


@dataclass(frozen=True)
class Rule:
    """A test of a value, with the words for an error if it fails."""

    wanted: str
    """What the value must be, in the words of the error."""
    holds: Callable[[Any], object]

    def check(self, name: str, value: object) -> None:
        """Raise `SetupError` unless the rule holds. The error leaves the value out, as it may be a secret."""
        try:
            holds = self.holds(value)
        except (TypeError, AttributeError):  # The value is of another type altogether.
            holds = False
        if not holds:
            raise SetupError(f"{name} must be {self.wanted}.")

    def or_none(self, meaning: str) -> "Rule":
        """A rule that also accepts None. `meaning` says what that does, as in "for no limit"."""
        return Rule(f"{self.wanted}, or None {meaning}", lambda value: value is None or self.holds(value))


def whole_number(least: int, most: float = math.inf) -> Rule:
    """A rule that accepts an int from `least` to `most`."""
    wanted = f"a whole number, {least:,} or more" if most == math.inf else f"a whole number from {least} to {most:,}"
    return Rule(wanted, lambda value: is_number(value) and isinstance(value, int) and least <= value <= most)


def positive_number(unit: str, most: float = math.inf) -> Rule:
    """A rule that accepts a number of `unit`, such as "seconds", above 0 and up to `most`."""
    wanted = f"a number of {unit} above 0" + ("" if most == math.inf else f" and at most {most:,}")
    return Rule(wanted, lambda value: is_number(value) and 0 < value <= most)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
