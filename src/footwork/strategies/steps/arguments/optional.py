"""Which optional arguments a request asks for. A small model is too fond of them to be left alone with this."""

import re
from typing import Literal

from footwork.strategies.steps.arguments import choices
from footwork.strategies.steps.arguments.blank import ABSENT, Blank
from footwork.strategies.steps.arguments.candidates import candidates
from footwork.strategies.steps.arguments.exact import exact
from footwork.strategies.steps.language import mentions, numerals
from footwork.strategies.steps.language.stems import spaced, stems

Want = Literal["yes", "maybe", "no"]

_FOR_SOMEONE_ELSE = re.compile(
    r"(?i)^(?:remind\w*|send|tell|text|email|notify) (?!me\b|myself|us\b|an? )|提醒(?!我)[^，。：]|给(?!我)[^，]{1,6}发"
)


def want(blank: Blank) -> Want:
    """Whether to give the argument. The model settles a maybe."""
    parameter, request = blank.parameter, blank.part.request
    name = stems(spaced(parameter.name)) - blank.entry.title
    is_run_together = len(parameter.name) > 6 and parameter.name.lower() in request.lower().replace(" ", "")[:400]
    named = bool(name & stems(request) or (name and is_run_together))
    match parameter.role:
        case "choice":
            return "yes" if choices.mentioned(parameter, blank.said) else "no"
        case "flag":
            return "yes" if choices.is_flagged(blank) else "no"
        case "email" | "phone":
            spare = blank.spare(candidates(blank) or [])
            return "yes" if spare or is_for_someone_else(blank) else "no"
        case "number" | "identifier":
            spare = [numerals.show(one) if isinstance(one, float) else str(one) for one in candidates(blank) or []]
            spare = blank.spare(spare) if parameter.role == "identifier" else spare
            return "no" if not spare else "yes" if named or set(spare) & set(numerals.written(request)) else "maybe"
        case "path":
            return "no" if exact(blank) is ABSENT else "yes"
    if parameter.role == "list" and (listed := candidates(blank)) is not None:
        return "yes" if listed else "no"
    if (
        named
        or any(choices.mentioned(one, blank.said) for one in (parameter, *parameter.fields))
        or ((blank.acts or parameter.role == "moment") and exact(blank) is not ABSENT)
    ):
        return "yes"
    if not blank.acts:
        return "yes" if blank.among and not blank.used and parameter.role == "text" else "maybe"
    return "maybe" if blank.spare(mentions.particulars(blank.part.order)) else "no"


def is_for_someone_else(blank: Blank) -> bool:
    """Whether leaving out an optional recipient would send to the user what was meant for another."""
    addresses = [one for one in blank.entry.parameters if one.role in ("email", "phone")]
    return addresses == [blank.parameter] and bool(_FOR_SOMEONE_ELSE.search(blank.part.order))
