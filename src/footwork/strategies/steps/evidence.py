"""What is known at one step: the only places that an argument may come from."""

import re
from dataclasses import dataclass
from functools import cached_property

from footwork.core.arguments import Schema
from footwork.core.state import Call, State, Step
from footwork.strategies.steps import mentions, words
from footwork.strategies.steps.catalogue import Catalogue, label
from footwork.strategies.steps.excerpts import readable
from footwork.strategies.steps.parts import Part


@dataclass(frozen=True)
class Evidence:
    state: State
    catalogue: Catalogue
    part: Part

    @cached_property
    def steps(self) -> list[Step]:
        """This turn's steps, after those of the turn before it."""
        return [step for turn in self.state.turns[-2:] for step in turn.steps]

    @cached_property
    def reads(self) -> list[Call]:
        """The calls that brought something back, newest first."""
        return [call for step in reversed(self.steps) for call in step.calls if call.status == "ok"]

    @cached_property
    def text(self) -> str:
        """All of it, nearest first."""
        results = [readable(call.result or "")[:20_000] for call in self.reads[:8]]
        written = [step.conclusion.text for step in reversed(self.steps) if step.conclusion]
        turns = [f"{turn.task}\n{(turn.ended and turn.ended.answer) or ''}" for turn in reversed(self.state.turns[-4:])]
        return "\n".join([self.part.text, *results, *written, *turns, self.state.setup.instructions])

    @cached_property
    def latest(self) -> str | None:
        """What "it" or "the result" stands for: the last thing written or found, exactly and whole."""
        for turn in reversed(self.state.turns):
            found: list[str] = []
            for step in reversed(turn.steps):
                if step.conclusion and step.conclusion.kind == "written" and not found:
                    return turn.ended.answer if turn.ended and step is turn.steps[-1] else step.conclusion.text
                if found := [call.result or "" for call in step.calls if call.status == "ok" and not self.acts(call)]:
                    answered = turn.ended and turn.ended.answer and step is turn.steps[-1]
                    return turn.ended.answer if turn.ended and answered else "\n".join(map(readable, found))
            if turn.ended and turn.ended.answer:
                return turn.ended.answer
        return None

    def acts(self, call: Call) -> bool:
        return call.name in self.catalogue.by_name and self.catalogue.by_name[call.name].acts

    def numbers(self, parameter: str, schema: Schema, *, nearby: bool = False) -> list[str]:
        """The numbers that `parameter` could be. An identifier is no quantity, and a quantity no identifier."""
        text = self.part.text if nearby else self.text
        labels = "|".join([*self.catalogue.labels(), "id", "no\\.", "number"])
        tagged = re.findall(rf"(?i)(?:\b(?:{labels})s?(?: id)?:? ?#?|#|[单号] ?)(\d+)\b(?!\.\d)", self.text)
        found = mentions.numbers(text) + [f"{float(n) / 100:g}" for n in re.findall(r"(\d{1,9}(?:\.\d+)?) ?%", text)]
        if label(parameter):
            found = [number for number in found if number in tagged] or (found if not tagged else [])
        elif self.catalogue.labels():
            found = [number for number in found if number not in tagged]
        whole = schema.get("type") == "integer"
        low, high = schema.get("minimum", -float("inf")), schema.get("maximum", float("inf"))
        fitting = (n for n in found if low <= float(n) <= high and (not whole or float(n).is_integer()))
        return list(dict.fromkeys(fitting))[:24]

    def addresses(self, pattern: re.Pattern[str]) -> list[str]:
        """Those in the part itself, else those that were looked up. One from another part is someone else's."""
        others = "\n".join(readable(call.result or "") for call in self.reads if not self.acts(call))
        if not (found := pattern.findall(self.part.text) or pattern.findall(others)):
            stranger = re.search(r"(?i)\b(?:my|our|the) \w+", self.part.order) or mentions.names(self.part.order)
            if not stranger or words.POINTS_BACK.search(self.part.order):
                found = (
                    pattern.findall(self.text)
                    if re.search(r"(?i)\b(?:me|him|her|them)\b|[我他她]", self.part.order)
                    else []
                )
        return list(dict.fromkeys(found))
