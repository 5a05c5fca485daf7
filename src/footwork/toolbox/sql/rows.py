"""What the `sql` and `tables` tools share: a statement as a model writes it, and rows as a model reads them."""

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from footwork._support.sheets.formats import shown
from footwork.core.errors import ToolError
from footwork.core.findings import Finding
from footwork.core.results import Result, as_text, with_notes
from footwork.core.rules import positive_number, whole_number
from footwork.core.text import well_formed

LONGEST_CELL = 2000
_FENCED = re.compile(r"```(?:\w*sql\w*|postgres)?(.*)```", re.DOTALL | re.IGNORECASE)
# How other databases' shells are asked for the schema, which models have learnt.
_ASKS_FOR_SCHEMA = re.compile(r"(?i)(?:show tables|\.tables|\.schema|\\dt?|describe|desc)(?:\s+|$)")
_ONLY_A_NAME = re.compile(r"""(?i)(?!select\W)(?:"[^"]*"|`[^`]*`|\[[^]]*\]|[^\s"`\[])*""")
_ESCAPES = str.maketrans({"\n": "\\n", "\r": "\\r", "|": "\\|"})


class Rows(NamedTuple):
    columns: list[str]
    values: Sequence[Sequence[Any]]


class Refused(Exception):
    """The database would not run the statement."""


class TooSlow(Exception):
    """The database stopped the statement at the time limit."""


def check_limits(max_rows: int, seconds: float) -> None:
    whole_number(1, 100_000).check("max_rows", max_rows)
    positive_number("seconds", 3600).check("seconds", seconds)


def bare_statement(query: str) -> str:
    if "\0" in query:
        raise ToolError("The query holds a NUL character. Write it again without.")
    fenced = _FENCED.fullmatch(query.strip())
    return well_formed(fenced[1] if fenced else query).strip().rstrip(";； \n")


def table_asked_for(statement: str) -> str | None:
    """If it asks for the schema: the table's name, or "" for all."""
    if asked := _ASKS_FOR_SCHEMA.match(statement):
        return statement[asked.end() :]
    return statement if _ONLY_A_NAME.fullmatch(statement) else None


def as_result(
    rows: Rows, max_rows: int, advice: Sequence[str], method: Sequence[Finding], notes: Sequence[Finding] = ()
) -> Result:
    """The rows, then `advice` for the model alone, then `notes`. Over no rows a sum is NULL, and a count is 0."""
    cells = [cell for row in rows.values[:2] for cell in row]
    is_empty = cells in ([], [None]) or (cells == [0] and bool(advice))
    notes = list({str(note): note for note in notes}.values())
    text = with_notes(_as_lines(rows, max_rows), [*advice, *notes])
    return Result(text, empty=is_empty, notes=notes, method=method)


def _as_lines(rows: Rows, max_rows: int) -> str:
    if not rows.values:
        return "No rows."
    lines = [" | ".join(map(_cell, row)) for row in (rows.columns, *rows.values[:max_rows])]
    if len(rows.values) > max_rows:
        lines.append(f"(Only the first {max_rows} rows are shown. Use COUNT, WHERE or OFFSET for the rest.)")
    return "\n".join(lines)


def _cell(value: object) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, bytes):
        return f"[{len(value)} bytes]"
    text = as_text(value) if isinstance(value, list | dict) else str(value)
    if isinstance(value, timedelta):  # Python would write 90 minutes below zero as "-1 day, 22:30:00".
        text = shown(value)
    cut = f"[… {len(text) - LONGEST_CELL} more characters]" if len(text) > LONGEST_CELL else ""
    return text[:LONGEST_CELL].translate(_ESCAPES) + cut
