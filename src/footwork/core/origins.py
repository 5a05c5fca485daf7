"""Trace each argument of a call to the result row that it was taken from."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from footwork.core.findings import Origin
from footwork.core.rows import Row, rows_of, rows_with
from footwork.core.state import State
from footwork.core.text import is_prose, shorten, terms
from footwork.core.tools import ToolSpec
from footwork.core.turn import Call

MOST_SHOWN = 5
"""How many other rows a person is shown beside the chosen one. Those most like the request go first."""
MOST_TRACED = 20
"""The most values of one call whose rows are shown."""
RECENT_TURNS = 4


@dataclass(frozen=True)
class Found:
    """Where a value was found: the earlier call, and the row of its result."""

    call: Call
    row: Row
    others: list[Row]
    """The other rows that the same tool has given, any of which the model could have taken."""


def find(value: str, state: State, *, before: Call | None = None) -> Found | None:
    """Find `value` in the latest result that has it. A call that was given `value` itself is the last resort."""
    calls = [call for turn in state.turns[-RECENT_TURNS:] for call in turn.calls]
    calls = [call for call in calls[: calls.index(before) if before else None] if call.status == "ok"]
    calls.reverse()
    for call in sorted(calls, key=lambda call: value in map(str, call.arguments.values())):
        having, rows = rows_with(value, call.result or "")
        if having:
            for other in calls:
                if other.name == call.name and other.result != call.result and not other.found_nothing:
                    rows += rows_of(other.result or "")
            # Rows that agree on the value, as all the orders of one customer do, leave nothing to choose.
            return Found(call, having[0], [row for row in dict.fromkeys(rows) if not row.has(value)])
    return None


def origins_of(call: Call, state: State) -> tuple[Origin, ...]:
    """The source row of each argument that has one. Each row is listed once, under its first argument."""
    origins: dict[Row, Origin] = {}
    short = [(name, value) for name, value in values(state.spec(call.name), call.arguments) if not is_prose(value)]
    asked = terms(state.turn.request)
    for name, value in short[:MOST_TRACED]:
        text = as_written(value)
        if (found := find(text, state)) and (isinstance(value, str) or text in found.row.cells):
            lines = (row.line() for row in found.others)
            others = tuple(heapq.nlargest(MOST_SHOWN, lines, key=lambda line: len(terms(line) & asked)))
            origin = Origin(name, shorten(text, 100), found.row.line(text), others, len(found.others) + 1)
            origins.setdefault(found.row, origin)
    return tuple(origins.values())


def as_written(value: str | int | float) -> str:
    """A value as a person or a result would write it: 63, and not 63.0."""
    return value if isinstance(value, str) else str(value).removesuffix(".0")


def values(spec: ToolSpec, arguments: dict[str, Any]) -> Iterator[tuple[str, str | int | float]]:
    """Each text or number in `arguments`, with its parameter. Defaults and enum choices are skipped."""
    properties = spec.properties
    for name, value in arguments.items():
        schema = properties.get(name, {})
        if value != schema.get("default"):
            offered = list(_choices(schema))
            yield from ((name, leaf) for leaf in _leaves(value) if leaf not in offered)


def _leaves(value: Any) -> Iterator[str | int | float]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
    elif value is not None and not isinstance(value, bool):
        yield value


def _choices(schema: Any) -> Iterator[Any]:
    if isinstance(schema, dict | list):
        for key, part in schema.items() if isinstance(schema, dict) else enumerate(schema):
            yield from _leaves(part) if key in ("enum", "const") else _choices(part)
