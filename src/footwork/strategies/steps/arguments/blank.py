"""One argument that is still to be filled in, and all that is known at that point."""

import re
from dataclasses import dataclass
from typing import Any

from footwork.core.strategy import Asking
from footwork.core.text import as_json
from footwork.strategies.steps.catalogue import Entry
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence
from footwork.strategies.steps.language.parts import Part
from footwork.strategies.steps.parameters import Parameter

ABSENT: Any = object()


@dataclass(frozen=True)
class Missing(Exception):
    """Nothing that is known could be this argument, and the call needs it."""

    parameter: Parameter


@dataclass(frozen=True)
class Blank:
    entry: Entry
    parameter: Parameter
    evidence: Evidence
    dialogue: Dialogue
    lead: str = ""
    """The call as far as it is written."""
    used: tuple[str, ...] = ()
    """The values of the arguments before this one."""
    among: tuple[str, ...] = ()
    """If a text has to be something that a result revealed, those things."""

    said: str = ""
    """The request, with the tool's own words put in after any that mean the same."""

    @property
    def part(self) -> Part:
        return self.evidence.part

    @property
    def acts(self) -> bool:
        return self.entry.kind == "acts"

    def spare(self, values: list[str]) -> list[str]:
        """Those that no other argument has taken."""
        taken = "\n".join(self.used).casefold()
        return [one for one in values if not re.search(rf"(?<![\d.]){re.escape(one.casefold())}(?!\.?\d)", taken)]

    def weigh(self, values: list[Any]) -> Asking[list[float]]:
        last = not any(one.required and one is not self.parameter for one in self.entry.parameters[len(self.used) :])
        end = ")" if last else ","  # So that 12 is not the start of 120.
        texts = [f"{one if isinstance(one, bool) else as_json(one)}{end}" for one in values]
        return (yield from self.dialogue.weigh(self.lead, texts))

    def pick(self, values: list[Any]) -> Asking[Any]:
        values = [one for at, one in enumerate(values) if one not in values[:at]]
        scores = yield from self.weigh(values)
        return values[scores.index(max(scores))] if values else ABSENT
