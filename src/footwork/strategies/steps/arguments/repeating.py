"""One call for each item: of a list in the request, of a list in a result, or of several sets of figures."""

import re
from collections.abc import Sequence
from typing import Any

from footwork.core.arguments import BadArguments, coerce
from footwork.core.state import Call
from footwork.core.strategy import Asking
from footwork.strategies.notation import call_text
from footwork.strategies.steps.arguments.blank import Missing
from footwork.strategies.steps.arguments.filling import Arguments, fill
from footwork.strategies.steps.catalogue import Entry
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence, asked
from footwork.strategies.steps.language import lists, mentions, numerals, words
from footwork.strategies.steps.language.stems import stems
from footwork.strategies.steps.parameters import Parameter

MOST_SETS = 8
_SEVERAL = re.compile(r"(?i)\b(?:respectively|each|both|two|three|four|another|second|other|also|then|and)\b|分别|和")


def calls_of(
    entry: Entry, evidence: Evidence, dialogue: Dialogue, among: Sequence[str] = ()
) -> Asking[list[Arguments]]:
    """The arguments of each call that the part needs of this tool. Raises `Missing`."""
    first = yield from fill(entry, evidence, dialogue, among=among)
    calls = _for_each(entry, first, evidence)
    comes_in_pairs = sorted(one.role for one in entry.parameters if one.required) == ["number", "text"]
    if (entry.kind == "looks" or comes_in_pairs) and dialogue.abilities.grammar and _left_over(calls, evidence):
        sets = yield from _further_sets(entry, first, evidence, dialogue)
        # With effects, each has to be a whole new pair, as in "2 pens and 5 pads".
        repeats = (len({str(one[name]) for one in sets}) < len(sets) for name in entry.spec.required)
        if entry.kind == "acts" and any(repeats):
            return calls
        if len(_left_over(sets, evidence)) < len(_left_over(calls, evidence)):
            return sets
    return calls


def _for_each(entry: Entry, first: Arguments, evidence: Evidence) -> list[Arguments]:
    """`first`, and the same for every other member of a list that one of its values was taken from."""
    for parameter in entry.parameters:
        value = first.get(parameter.name)
        is_quoted = value in mentions.quotations(evidence.part.core)
        is_item = (
            parameter.role not in ("content", "flag") and isinstance(value, str | int | float) and len(str(value)) < 60
        )
        if not is_quoted and not is_item:
            continue
        others = " ".join(str(one) for name, one in first.items() if name != parameter.name)
        members = [one for one in _members(entry, parameter, value, evidence) if isinstance(one, str | int | float)]
        if any(mentions.occurs(one, others) for one in members):
            continue  # The call already takes several of them, as a route takes its two ends.
        calls = []
        for member in dict.fromkeys(members):
            try:
                calls.append(coerce(entry.spec.parameters, first | {parameter.name: member})[0])
            except BadArguments:
                continue
        if calls:
            return calls
    return [first]


def _members(entry: Entry, parameter: Parameter, value: Any, evidence: Evidence) -> list[Any]:
    part = evidence.part
    options = [str(one) for one in parameter.form.get("enum", [])]
    text = part.order if entry.kind == "acts" and value not in mentions.quotations(part.core) else part.request
    if isinstance(value, str) and len(held := [name for name in mentions.names(text) if name in value]) > 1:
        value = held[0] if lists.beside(held[0], text, []) == held and entry.kind == "looks" else value
    if members := lists.beside(numerals.show(value) if isinstance(value, float) else value, text, options):
        spelt = {option.replace("_", " ").casefold(): option for option in options}
        return [
            spelt.get(one.casefold(), one.replace(",", "") if parameter.role == "number" else one) for one in members
        ]
    rivals = [name for name in mentions.names(part.core) if not stems(name) <= entry.vocabulary]
    is_about_one = entry.kind == "looks" and sum(one.required for one in entry.parameters) == 1
    if is_about_one and words.COMPARES.search(part.core) and any(mentions.occurs(name, str(value)) for name in rivals):
        return rivals
    if words.EACH.search(part.order) and not mentions.occurs(value, part.request):
        listed = ((call, lists.fellows(value, call.result or "")) for call in evidence.finds)
        return next((_meant(members, call, entry, evidence) for call, members in listed if members), [])
    return []


def _meant(members: list[Any], call: Call, entry: Entry, evidence: Evidence) -> list[Any]:
    """Those on the rows that the part speaks of: "both the gas and the water bill" is not every bill."""
    rows = evidence.gist(call).splitlines()
    telling = stems(evidence.part.order) - entry.vocabulary - stems(asked(call))
    telling = {stem for stem in telling if not all(stem in stems(row) for row in rows)}
    theirs = [row for row in rows if telling & stems(row)] or rows
    return [one for one in members if any(mentions.occurs(one, row) for row in theirs)]


def _further_sets(entry: Entry, first: Arguments, evidence: Evidence, dialogue: Dialogue) -> Asking[list[Arguments]]:
    """More calls, for as long as each takes up figures or names that the request gives and no call has used."""
    calls = [first]
    while len(calls) < MOST_SETS and (left := _left_over(calls, evidence)):
        lead = "".join(f"Call: {call_text(entry.name, one)}\n" for one in calls)
        try:
            another = yield from fill(entry, evidence, dialogue, lead=lead)
        except Missing:
            break
        if _left_over([*calls, another], evidence) == left:
            break
        calls.append(another)
    return calls


def _left_over(calls: list[Arguments], evidence: Evidence) -> list[str]:
    request = evidence.part.request
    if evidence.calls or not _SEVERAL.search(request) or not any(calls):
        return []
    taken = " ".join(str(value) for one in calls for value in one.values())
    figures = [
        n for n in numerals.written(request) if not any(mentions.occurs(numerals.value(n) / d, taken) for d in (1, 100))
    ]
    return figures + [name for name in mentions.names(request) if not mentions.occurs(name, taken)]
