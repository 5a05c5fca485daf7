"""Put a query's rows, or the reason that there are none, into a few lines."""

import re

import sqlalchemy as sa

from footwork.core.errors import ToolError
from footwork.core.results import as_text
from footwork.core.text import shorten
from footwork.toolbox.sql.access import explained
from footwork.toolbox.sql.read_only import Refused, Rows, TooSlow, reader
from footwork.toolbox.sql.schema import Schema

LONGEST_CELL = 2000
# How other databases' shells are asked for the schema, which models have learnt.
_ASKS_FOR_SCHEMA = re.compile(r"(?i)(?:show tables|\.tables|\.schema|\\dt?|describe|desc)(?:\s+|$)")
_UNKNOWN_NAME = re.compile("no such (table|column)|does not exist")
_ESCAPES = str.maketrans({"\n": "\\n", "\r": "\\r", "|": "\\|"})


def answer(url: sa.URL, statement: str, max_rows: int, seconds: float) -> str:
    if "\0" in statement:
        raise ToolError("The query holds a NUL character. Write it again without.")
    with explained("read", url), reader(url, seconds) as database:
        schema = Schema(database.connection)
        if asked := _ASKS_FOR_SCHEMA.match(statement):
            return schema.of_table(statement[asked.end() :]) or schema.overview()
        if len(statement.split()) <= 1 and not re.match(r"(?i)select\W", statement):
            return schema.of_table(statement) or schema.overview()
        try:
            return _table(database.fetch(statement, max_rows + 1), max_rows)
        except TooSlow:
            raise ToolError(f"The query was stopped after {seconds:g} s. Ask for less, with WHERE or LIMIT.") from None
        except Refused as refusal:
            reason = shorten(str(refusal), 300).rstrip(".")
            advice = schema.overview() if _UNKNOWN_NAME.search(reason) else "This tool only reads: send one SELECT."
            raise ToolError(f"The database says: {reason}. {advice}") from None


def _table(rows: Rows, max_rows: int) -> str:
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
    cut = f"[… {len(text) - LONGEST_CELL} more characters]" if len(text) > LONGEST_CELL else ""
    return text[:LONGEST_CELL].translate(_ESCAPES) + cut
