"""Arguments with a closed set of values: one of several options, or yes and no."""

import re
from typing import Any

from footwork.core.strategy import Asking
from footwork.strategies.steps.arguments.blank import ABSENT, Blank
from footwork.strategies.steps.catalogue import Entry
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence
from footwork.strategies.steps.language import chinese, mentions, words
from footwork.strategies.steps.language.stems import spaced, stems
from footwork.strategies.steps.parameters import Parameter

MEANING_WEIGHT = 14
"""What a nearness of 1 is worth, in log-probability."""
SAME = 0.55
_DECOYS = ("todo", "note", "thing")
"""Words that the encoder puts near to any phrase that it does not know."""


def in_the_tools_words(entry: Entry, evidence: Evidence, dialogue: Dialogue) -> Asking[str]:
    """The request, with the name of an option or a flag after each Chinese phrase that plainly means it."""
    said, taken = evidence.part.request, [one for top in entry.parameters for one in (top, *top.fields)]
    if evidence.part.mood == "act" and entry.kind == "looks":
        said = words.ACTS.sub("", words.bare(said))  # "Close the ticket" does not look for closed ones.
    own = [spaced(str(word)) for one in taken for word in ([one.name] if one.role == "flag" else one.options)]
    for phrase in chinese.phrases(mentions.masked(said))[:12] if evidence.zh and own else ():
        nearness = yield from dialogue.near(phrase, [*own, *_DECOYS])
        if nearness and (best := max(nearness[: len(own)])) >= max(SAME, *nearness[len(own) :]) + 0.05:
            said = said.replace(phrase, f"{phrase} {own[nearness.index(best)]} ")
    return said


def mentioned(parameter: Parameter, text: str) -> list[Any]:
    """The options that `text` names."""
    found = stems(text)
    numbers = re.findall(r"\b(?:\d+|[b-z])\b", text)
    return [
        one
        for one in parameter.options
        if (stems(spaced(str(one))) and stems(spaced(str(one))) <= found) or str(one) in numbers
    ]


def option(blank: Blank) -> Asking[Any]:
    parameter = blank.parameter
    twins = [one for one in blank.entry.parameters if one.form.get("enum") == parameter.form["enum"]]
    options = [one for one in parameter.form["enum"] if len(twins) < 2 or str(one) not in blank.used]
    named = [one for one in mentioned(parameter, blank.said) if one in options]
    if named and (len(twins) < 2 or len(named) > 1 or parameter is twins[-1]):
        return (yield from blank.pick(named))
    if not options or not parameter.required:
        return ABSENT
    nearness = yield from _nearness(options, blank)
    scores = yield from blank.weigh(options)
    if nearness and (len(twins) < 2 or parameter is twins[-1]):
        scores = [score + MEANING_WEIGHT * near for score, near in zip(scores, nearness, strict=True)]
    return options[scores.index(max(scores))]


def _nearness(options: list[Any], blank: Blank) -> Asking[list[float]]:
    """For each option, the nearness of the request's nearest word, as in "lounge" for `living_room`."""
    request = blank.part.request
    terms = [term for term in (chinese.phrases(request) if blank.evidence.zh else request.split()) if stems(term)]
    rows = []
    for term in terms[:16]:
        rows.append((yield from blank.dialogue.near(term, [spaced(str(one)) for one in options])))
    return [max(column) for column in zip(*rows, strict=True)]


def flag(blank: Blank) -> Asking[Any]:
    parameter, order = blank.parameter, blank.part.order
    if not parameter.required and blank.acts:
        return True
    if blank.acts and (words.OFF.search(order) or words.ON.search(f"{order} {spaced(parameter.name)}")):
        return not words.OFF.search(order)
    return (yield from blank.pick([True, False]))


def is_flagged(blank: Blank) -> bool:
    """Whether the request speaks of an optional flag, and does not rule it out."""
    for clause in re.split(r"[,.;，。]| but ", blank.said):
        said = stems(clause) - blank.entry.title
        speaks = said & stems(spaced(blank.parameter.name)) or len(said & blank.parameter.stems) > 1
        if speaks and not (blank.acts and (words.NEGATES.search(clause) or "without" in clause)):
            return True
    return False
