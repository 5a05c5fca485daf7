"""What is known while one line of the plan is worked on: the only places that an argument may come from."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from footwork.core.state import Call, State, Step
from footwork.core.text import as_text, is_chinese
from footwork.strategies.steps import excerpts
from footwork.strategies.steps.catalogue import Catalogue, Kind
from footwork.strategies.steps.language import mentions, numerals, splitting
from footwork.strategies.steps.language.parts import Mood, Part
from footwork.strategies.steps.language.stems import spaced, stems

LONGEST_RESULT = 20_000
"""Characters of a result that are searched for values. One that is passed on by reference is whole."""


def came_good(call: Call) -> bool:
    return call.status == "ok" and not excerpts.found_nothing(call.result or "")


def told(call: Call) -> str:
    return excerpts.readable(call.result or "")[:LONGEST_RESULT]


def asked(call: Call) -> str:
    return ", ".join(excerpts.readable(as_text(one)) for one in call.arguments.values() if not isinstance(one, bool))


@dataclass(frozen=True)
class Evidence:
    state: State
    catalogue: Catalogue
    line: str
    mood: Mood | None = None
    """To read the line in, whatever its words say."""

    @cached_property
    def part(self) -> Part:
        part = self.catalogue.moods.part(splitting.unmarked(self.line))
        return Part(part.request, part.request, "read") if self.is_check else replace(part, mood=self.mood or part.mood)

    @property
    def is_check(self) -> bool:
        return splitting.marked(self.line, splitting.CHECK)

    @property
    def zh(self) -> bool:
        return is_chinese(self.state.turn.task[:200])

    @cached_property
    def steps(self) -> list[Step]:
        """This turn's steps, after those of the turn before it."""
        return [step for turn in self.state.turns[-2:] for step in turn.steps]

    @cached_property
    def tries(self) -> list[Step]:
        """The steps that have made calls for this line."""
        return [step for step in self.state.turn.steps if step.part == self.line and step.calls]

    @cached_property
    def calls(self) -> list[Call]:
        return [call for step in self.tries for call in step.calls]

    @cached_property
    def finds(self) -> list[Call]:
        """The calls that brought something back, the newest step's first."""
        calls = (call for step in reversed(self.steps) for call in step.calls)
        return [call for call in calls if came_good(call) and self.kind(call) != "acts"][:12]

    @cached_property
    def text(self) -> str:
        """All of it, nearest first."""
        results = [told(call) for step in reversed(self.steps) for call in step.calls if came_good(call)][:12]
        written = [step.conclusion.text for step in reversed(self.steps) if step.conclusion]
        turns = [f"{turn.task}\n{(turn.ended and turn.ended.answer) or ''}" for turn in reversed(self.state.turns[-4:])]
        pieces = [self.part.text, *results, *written, *turns, self.state.setup.instructions]
        return "\n".join(piece[:LONGEST_RESULT] for piece in pieces)

    def kind(self, call: Call) -> Kind:
        return self.catalogue.entry(call).kind

    def gist(self, call: Call) -> str:
        """What a call told, or just the row that its part asked for."""
        line = next((step.part for step in self.steps if call in step.calls), None)
        return excerpts.rows_asked_for(told(call), line or "")

    def identifiers(self, label: str, text: str) -> list[str]:
        """The numbers and codes in `text` that follow `label`, as in "order 41", "orders 41 and 42" or "#41"."""
        one = r"(?:[A-Za-z]+-?)?\d[\w-]*+(?!\.\d|%| (?!and|or)[a-z]+s\b(?<!is)(?<!as))"
        lead = rf"(?:\b(?:{label or 'id'})s?(?: id| no\.| number)?:? ?#?|#|[单号] ?)"
        listed = re.findall(rf"{lead}({one}(?:(?:, |,? and | ?[和、] ?)#?{one})*)", text, re.IGNORECASE | re.ASCII)
        return [found for several in listed for found in re.findall(one, several, re.ASCII)]

    def quantities(self, text: str) -> list[str]:
        """The numbers in `text` that identify nothing."""
        named = self._all_identifiers if self.catalogue.labels else ()
        plain = re.sub(r"(?<![\d.])\d{3}-\d{4}\b", "", text)
        return [number for number in numerals.numbers(plain) if number not in named]

    def figures(self, call: Call, about: str) -> list[str]:
        """The quantities in a result that `about` asks for."""
        echoes = [] if self.kind(call) == "computes" else numerals.written(asked(call))
        return excerpts.figures(self.gist(call), stems(about) - stems(asked(call)), {*self._all_identifiers, *echoes})

    @cached_property
    def revealed(self) -> list[str]:
        """The names in the last results that nobody had mentioned."""
        known = " ".join([self.state.turn.task, *map(asked, self.state.turn.calls)])
        results = (self.gist(call)[:2000] for step in self.steps[-1:] for call in step.calls if came_good(call))
        text = " ".join(f"- {result}" for result in results)
        values = re.findall(r": ([\u4e00-\u9fff]{2,8})(?=,|$)", text, re.MULTILINE)
        return [name for name in dict.fromkeys(mentions.names(text) + values) if not mentions.occurs(name, known)][:12]

    def labelled(self, name: str) -> list[str]:
        """What the last result gives under this name, as "service: mail" does."""
        key = re.escape(spaced(name).lower().removesuffix("s").removesuffix(" name"))
        results = (self.gist(call) for call in self.finds[:1])
        return [value for text in results for value in re.findall(rf"(?im)(?:^|, ){key}: ([^,;\n]+)", text)][:12]

    @cached_property
    def _all_identifiers(self) -> set[str]:
        return set(self.identifiers(self.catalogue.any_label, self.text))
