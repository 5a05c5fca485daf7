"""What a check has found: a code and its values. `core.wording` makes the sentences."""

from dataclasses import dataclass, field
from typing import Any

from footwork.core import wording

WRONG = frozenset({"unknown_id", "made_already", "from_a_lesson"})
"""The codes of findings that prove a call wrong. It is sent back to the model."""
SUSPECT = frozenset(
    {
        "not_in_plan",
        "condition_failed",
        "from_a_note",
        "invented_id",
        "invented_figure",
        "lesson_figure",
        "nearly_a_repeat",
        "failed_before",
    }
)
"""The codes that count against a call without proof. It waits for a person, or is sent back if none would be asked.

A code in neither set is a plain doubt: the guard cannot vouch for the call.
"""
OVERRIDES_ALWAYS = frozenset({"maybe_a_question", "maybe_called_off"})
"""The codes that, like `SUSPECT`, hold a call even if its tool is always allowed."""


@dataclass(frozen=True)
class Finding:
    """One reason to send a call back or to ask about it. `str` gives it in English."""

    code: str
    values: dict[str, Any] = field(default_factory=dict)

    def text(self, language: wording.Language = "en") -> str:
        """The finding as a sentence for a person."""
        return wording.say(self.code, language, **self.values)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<{self.code}: {self}>"


@dataclass(frozen=True)
class Origin:
    """The row of a result that an argument was taken from."""

    parameter: str
    value: str
    row: str
    others: tuple[str, ...] = ()
    """A few of the other rows that the model could have taken."""
    count: int = 1
    """How many rows there were to choose from."""
