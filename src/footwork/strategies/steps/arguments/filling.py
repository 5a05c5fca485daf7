"""Write a call one argument at a time."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from footwork.core.arguments import BadArguments, coerce
from footwork.core.strategy import Asking
from footwork.core.text import as_json
from footwork.strategies.steps.arguments import choices, optional, writing
from footwork.strategies.steps.arguments.blank import ABSENT, Blank, Missing
from footwork.strategies.steps.arguments.candidates import candidates
from footwork.strategies.steps.arguments.exact import exact
from footwork.strategies.steps.arguments.grounding import grounded
from footwork.strategies.steps.catalogue import Entry
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence
from footwork.strategies.steps.parameters import Parameter

Arguments = dict[str, Any]

_WRITERS: dict[str, Callable[[Blank], Asking[Any]]] = {
    "choice": choices.option,
    "flag": choices.flag,
    "expression": writing.expression,
    "list": writing.shaped,
    "any": writing.shaped,
}


def lacking(entry: Entry, evidence: Evidence, dialogue: Dialogue) -> Parameter | None:
    """The first argument that the call needs and for which there is plainly nothing to go on."""
    for parameter in entry.parameters:
        blank = Blank(entry, parameter, evidence, dialogue)
        if (parameter.required or optional.is_for_someone_else(blank)) and candidates(blank) == []:
            return parameter
    return None


def fill(
    entry: Entry, evidence: Evidence, dialogue: Dialogue, *, among: Sequence[str] = (), lead: str = ""
) -> Asking[Arguments]:
    """The arguments, checked against the schema. Raises `Missing`."""
    if not entry.parameters:
        return {}
    if entry.spec.agent:  # It reads requests as well as this one does.
        return {entry.parameters[0].name: evidence.part.text}
    first = Blank(entry, entry.parameters[0], evidence, dialogue, f"{lead}Call: {entry.name}(", among=tuple(among))
    first = replace(first, said=(yield from choices.in_the_tools_words(entry, evidence, dialogue)))
    if dialogue.abilities.grammar:
        arguments = yield from _fields(first, entry.parameters, "{}=", ")")
    else:
        arguments = yield from _all_at_once(first)
    try:
        return coerce(entry.spec.parameters, arguments)[0]
    except BadArguments as error:
        name = re.split(r"\W", str(error))[0]
        raise Missing(next((one for one in entry.parameters if one.name == name), first.parameter)) from error


def _fields(blank: Blank, parameters: list[Parameter], key: str, end: str) -> Asking[Arguments]:
    values: Arguments = {}
    left = list(parameters)
    while parameter := (yield from _next(blank, left, next_key := f", {key}" if values else key, end)):
        left.remove(parameter)
        opening = next_key.format(parameter.name)
        value = yield from _value(replace(blank, parameter=parameter, lead=blank.lead + opening))
        if value is not ABSENT:
            values[parameter.name] = value
            written = as_json(value[:60] if isinstance(value, str) else value)
            among = () if parameter.role == "text" else blank.among
            blank = replace(blank, lead=blank.lead + opening + written, used=(*blank.used, str(value)), among=among)
        elif parameter.required:
            raise Missing(parameter)
    return values


def _next(blank: Blank, left: list[Parameter], key: str, end: str) -> Asking[Parameter | None]:
    """The required arguments in order, and then whichever of the wanted ones the model would write next."""
    if not left or left[0].required:
        return left[0] if left else None
    wants = [(one, optional.want(replace(blank, parameter=one))) for one in left]
    sure = [one for one, want in wants if want == "yes"]
    offered = sure or [one for one, want in wants if want == "maybe"]
    options = [key.format(one.name) for one in offered] + ([] if sure else [end])
    return [*offered, None][(yield from blank.dialogue.pick(blank.lead, options))]


def _value(blank: Blank) -> Asking[Any]:
    if (value := exact(blank)) is not ABSENT:
        return value
    if (listed := candidates(blank)) is not None:
        return (yield from blank.pick([one for one in listed if str(one) in blank.among] or listed))
    if blank.parameter.role == "object":
        try:
            inside = replace(blank, lead=blank.lead + "{")
            return (yield from _fields(inside, blank.parameter.fields, '"{}": ', "}")) or ABSENT
        except Missing:
            return ABSENT
    value = yield from _WRITERS.get(blank.parameter.role, writing.text)(blank)
    if not grounded(blank, value) and blank.parameter.role == "text" and blank.parameter.required:
        value = yield from writing.copy(blank, value)
    return value if grounded(blank, value) else ABSENT


def _all_at_once(blank: Blank) -> Asking[Arguments]:
    """For a model that cannot go on from half a reply. What it writes passes the same checks."""
    values: Arguments = {}
    written: Arguments | None = None
    for parameter in blank.entry.parameters:
        blank = replace(blank, parameter=parameter, used=tuple(map(str, values.values())))
        if not parameter.required and optional.want(blank) == "no":
            continue
        listed = candidates(blank) or (list(blank.among) if parameter.role == "text" else [])
        if (value := exact(blank)) is ABSENT and len(listed) == 1:
            value = listed[0]
        elif value is ABSENT:
            if written is None:
                spec = blank.entry.spec
                written = yield from blank.dialogue.fill_in(f"Give the arguments for {spec.name}.", spec.parameters)
            if not grounded(blank, value := written.get(parameter.name)):
                continue
        values[parameter.name] = value
    return values
