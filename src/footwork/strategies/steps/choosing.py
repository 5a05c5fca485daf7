"""Which tool a part of a task is for. The choices that cannot be right are taken away before the model sees them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from footwork.core.model import Abilities, Message, Request
from footwork.core.strategy import Asking
from footwork.core.text import is_chinese
from footwork.strategies.steps import mentions, words
from footwork.strategies.steps.catalogue import Catalogue, Entry
from footwork.strategies.steps.dialogue import MOST_STANDING_TOOLS, Dialogue, tool_line
from footwork.strategies.steps.parts import Part

# A fit is the nearness in meaning, plus this much for words in common.
WORDS_WEIGHT = 0.4
WEAK, ENOUGH_TO_ACT, STRONG = 0.2, 0.27, 0.45
MARGIN = 0.12
"""How far behind the best fit a tool may be and still be offered."""
MOST_OFFERED = 3


@dataclass(frozen=True)
class Fit:
    entry: Entry
    score: float
    sure: bool
    """Whether the score rests on meaning too. If not, a low one only says that no word is shared."""


class Matcher:
    def __init__(self, catalogue: Catalogue, abilities: Abilities) -> None:
        self._catalogue, self._abilities = catalogue, abilities

    def rank(self, text: str) -> Asking[list[Fit]]:
        """Every tool, best first."""
        entries = self._catalogue.entries
        scores: Sequence[float] = ()
        if self._abilities.compare and entries:
            gists = tuple(entry.gist for entry in entries)
            scores = (yield Request("match", (Message("user", text[:400]),), compare=gists)).scores
        fits = []
        for at, entry in enumerate(entries):
            overlap = self._catalogue.overlap(entry, text)
            fits.append(Fit(entry, scores[at] + WORDS_WEIGHT * overlap if scores else overlap, bool(scores)))
        return sorted(fits, key=lambda fit: -fit.score)

    def actions(self, part: Part) -> Asking[list[Fit]]:
        """The tools with effects that `part` could be an order for, best first."""
        if part.mood not in ("act", "write"):
            return []
        order = _gist(part.order)
        fits = [fit for fit in (yield from self.rank(order)) if fit.entry.acts and _same_direction(order, fit.entry)]
        if part.mood == "write":  # "Write a poem" is no order to save one, but "write a poem to the file" is.
            target = re.search(r"(?i)\b(?:to|into|as|in) (?:an?|the|my) .*|[到成].*", order)
            return [fit for fit in fits if target and self._catalogue.overlap(fit.entry, target[0]) > 0.5]
        return fits


def _gist(order: str) -> str:
    return mentions.EMAIL.sub("email address", mentions.PHONE.sub("phone number", words.bare(order)))


def _same_direction(order: str, entry: Entry) -> bool:
    """However near in meaning, removing is never mistaken for adding."""
    return bool(words.REMOVES.search(entry.gist)) == bool(words.REMOVES.search(order)) or (
        not words.REMOVES.match(order) and not is_chinese(order) and not words.REMOVES.search(entry.gist)
    )


def shortlist(fits: Sequence[Fit]) -> list[Entry]:
    if fits and not fits[0].sure and not fits[0].score:
        return [fit.entry for fit in fits[:MOST_STANDING_TOOLS]]
    return [fit.entry for fit in fits[:MOST_OFFERED] if fit.score >= fits[0].score - MARGIN]


def present(dialogue: Dialogue, catalogue: Catalogue, offered: Sequence[Entry], step: str) -> Dialogue:
    """The dialogue with `step` put to the model, after the offered tools if the prefix does not list them."""
    unlisted = offered if len(catalogue.entries) > MOST_STANDING_TOOLS else ()
    return dialogue.saying("\n".join([*(tool_line(entry.spec) for entry in unlisted), f"Step: {step}"]))


def choose(dialogue: Dialogue, offered: Sequence[Entry], *, or_answer: bool) -> Asking[Entry | None]:
    """The model's choice among `offered`, or None if it would rather use no tool."""
    if not dialogue.abilities.grammar:
        options = {entry.spec.name: entry for entry in offered}
        return options.get((yield from dialogue.pick("", [*options, *["no tool"] * or_answer])) or "")
    options = {f"Call: {entry.spec.name}(": entry for entry in offered}
    return options.get((yield from dialogue.pick("", [*options, *["Answer:"] * or_answer])) or "")
