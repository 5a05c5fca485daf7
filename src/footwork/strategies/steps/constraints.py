"""Constrain a look-up's arguments when the model makes up a name or a filter.

It may translate a name, or copy one from the examples. Made to choose among the words it was given, it cannot.
"""

import re
from dataclasses import replace

from footwork.core.origins import find, values
from footwork.core.rows import occurs_in, rows_of
from footwork.core.state import State
from footwork.core.text import as_json, folded, is_prose, terms
from footwork.core.tools import ToolSpec
from footwork.guard.sources import is_time_in, said_by_user
from footwork.reading import Proposal

LONGEST_REQUEST, MOST_WORDS, MOST_CHARACTERS, MOST_CELLS = 300, 4, 10, 200
_UNIT = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
"""A word, or one character of a script that puts no space between words."""


def narrowed(spec: ToolSpec, call: Proposal, state: State) -> ToolSpec | None:
    """The look-up's spec with an enum of known words for each made-up name, or None if there is no such name.

    Only its first use is narrowed. If the user's own word finds nothing, a translation may be just what is needed.
    """
    if any(one.name == spec.name and not one.problem for one in state.turn.calls):
        return None
    results = [one.result or "" for turn in state.turns[-4:] for one in turn.calls if one.status == "ok"]
    tasks = [text for turn in state.turns[-4:] for text in (turn.task, turn.agent_text)]
    known = folded(
        "\n".join(
            [
                state.setup.guidance,
                state.setup.recalled,
                said_by_user(state),
                *tasks,
                *results,
                spec.description,
                as_json(spec.parameters),
            ]
        )
    )
    made_up = [
        name
        for name, value in values(spec, call.arguments)
        if value == call.arguments[name] and is_name(value) and not any(term in known for term in terms(str(value)))
    ]
    cells = [cell for result in results for row in rows_of(result) for cell in row.cells if is_name(cell)]
    offered = list(dict.fromkeys([*_spans(state.turn.request[:LONGEST_REQUEST]), *cells[-MOST_CELLS:]]))
    if not (made_up and offered):
        return None
    properties = spec.properties | {name: {"enum": offered} for name in made_up}
    return replace(spec, parameters=spec.parameters | {"properties": properties})


def widened(spec: ToolSpec, state: State) -> ToolSpec:
    """The spec without the optional filters that the model added itself, if this look-up has just found nothing."""
    said = said_by_user(state)
    for last in [call for call in state.turn.calls if not call.problem][-1:]:
        if last.name == spec.name and last.found_nothing:
            given = {name: as_json(value).strip('"') for name, value in spec.without_defaults(last.arguments).items()}
            own = {name for name, text in given.items() if not (occurs_in(text, said) or is_time_in(text, said))}
            own = {name for name in own - set(spec.required) if not find(given[name], state)}
            if own and own != given.keys():
                kept = {name: part for name, part in spec.properties.items() if name not in own}
                return replace(spec, parameters=spec.parameters | {"properties": kept})
    return spec


def is_name(value: object) -> bool:
    """Whether it is a few words with no digit. Dates, amounts and queries are the model's to write."""
    return isinstance(value, str) and bool(terms(value)) and not is_prose(value) and not any(map(str.isdigit, value))


def _spans(request: str) -> list[str]:
    """Each run of a few words, or of a few Chinese characters, that crosses no punctuation."""
    spans = []
    for clause in re.split(r"[^\w '’.&-]+|\. ", request):
        units = list(_UNIT.finditer(clause))
        for at, first in enumerate(units):
            stretches = (clause[first.start() : last.end()] for last in units[at : at + MOST_CHARACTERS])
            spans += [span for span in stretches if len(span.split()) <= MOST_WORDS]
    return spans
