"""Whether a value that the model wrote has a source. One that has none never reaches a tool."""

import re
from dataclasses import replace
from typing import Any

from footwork.strategies.steps.arguments.blank import ABSENT, Blank
from footwork.strategies.steps.arguments.candidates import candidates
from footwork.strategies.steps.arguments.choices import mentioned
from footwork.strategies.steps.language import mentions, moments, words
from footwork.strategies.steps.language.stems import spaced, stems

_LONG_NUMBER = re.compile(r"(?<![\d:.,-])\d{3,15}(?![\d:,.-]\d)")


def grounded(blank: Blank, value: Any) -> bool:
    parameter, known = blank.parameter, blank.evidence.text
    if value is ABSENT or value in ("", None, [], {}):
        return False
    if parameter.role in ("choice", "flag", "expression"):
        return True
    if (named := mentioned(parameter, blank.said)) and all(leaf in named for leaf in _leaves(value)):
        return True
    if parameter.role == "path" and len(str(value).split()) > 3:
        return False
    if (listed := candidates(blank)) is not None:
        return value in listed
    if parameter.role == "object" and isinstance(value, dict):
        fields = (field for field in parameter.fields if field.name in value)
        return all(grounded(replace(blank, parameter=field), value[field.name]) for field in fields)
    if not isinstance(value, str):
        leaves = [
            leaf == 1 or mentions.occurs(leaf, known) or _is_reworded(str(leaf), known) for leaf in _leaves(value)
        ]
        if not parameter.required and not blank.spare(list(map(str, _leaves(value)))):
            return False
        return all(leaves) if blank.acts or not parameter.required else any(leaves)
    is_prose = parameter.role == "content" or (blank.acts and re.search("subject|title", parameter.name))
    if is_prose and parameter.required:
        return all(mentions.occurs(int(number), known) for number in _LONG_NUMBER.findall(value))
    if parameter.role == "moment" and not mentions.occurs(value, known):
        years = re.findall(r"\d{4}", value)
        dated = moments.DATE.search(known) or moments.times(known) or years
        return bool(dated) and (all(year in known for year in years) or (parameter.required and not blank.acts))
    if blank.acts and parameter.is_a_person:
        return _is_addressee(value, blank)
    foreign_labels = blank.evidence.catalogue.labels - set(blank.entry.gist.lower().split())
    found = re.fullmatch(r"(\w+) #?\d+", value)
    if found and found[1].lower() in foreign_labels and not blank.entry.searches and not blank.acts:
        return False  # "Order 41" is for the tool that takes an order.
    if parameter.is_a_person and value.lower() in blank.evidence.catalogue.options:
        return False
    if stems(value) and stems(value) <= stems(spaced(parameter.name)) and not blank.entry.searches:
        return False  # It only repeats the question.
    if parameter.required and not blank.acts:
        if value in blank.used:
            return False
        # A look-up may go by a code or a translation, as AAPL for Apple.
        return (
            (value.isupper() and value.isalpha())
            or blank.evidence.zh
            or 0 < len(stems(value)) <= 2 * len(stems(value) & stems(known))
            or mentions.occurs(value, known)
        )
    if any(value.lower() in one.form.get("enum", []) for one in blank.entry.parameters):
        return False
    where = known if parameter.required else "\n".join([blank.part.text, *blank.among])
    return bool(blank.spare([value])) and (mentions.occurs(value, where) or _is_reworded(value, where))


def _is_reworded(value: str, known: str) -> bool:
    return bool(stems(value)) and stems(value) <= stems(known) and "_" not in value


def _is_addressee(value: str, blank: Blank) -> bool:
    """Whether the order names them, or a result does. "My landlord" is no name, and nor is a word of the message."""
    part = blank.part
    for rows in (blank.evidence.gist(call).splitlines() for call in blank.evidence.finds):
        theirs = [row for row in rows if mentions.occurs(value, row)]
        is_described = any(stems(part.order) - blank.entry.vocabulary & stems(row) for row in theirs)
        if theirs and (len(rows) == 1 or is_described or words.EACH.search(part.order)):
            return True
    if not stems(value) - blank.entry.vocabulary and not re.search(r"\d", value):
        return False
    if re.search(r"(?i)\b(?:him|her|them)\b", part.order):
        where = " ".join(turn.task for turn in blank.evidence.state.turns[-2:])
    else:
        where = part.request.replace(part.dictated or "\0", "")
    is_a_relation = re.search(rf"(?i)\b(?:my|our) {re.escape(value.split()[-1])}\b(?! (?-i:[A-Z]))", where)
    return mentions.occurs(value, where) and not is_a_relation


def _leaves(value: Any) -> list[Any]:
    if isinstance(value, dict | list):
        return [leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in _leaves(item)]
    return [] if isinstance(value, bool) else [value]
