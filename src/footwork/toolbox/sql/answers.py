"""Answer a query with its rows, or with the reason that there are none."""

import re

import sqlalchemy as sa

from footwork.core.errors import ToolError
from footwork.core.text import as_json, shorten
from footwork.toolbox.sql.access import explained
from footwork.toolbox.sql.read_only import reader
from footwork.toolbox.sql.rows import Refused, TooSlow, as_lines, table_asked_for
from footwork.toolbox.sql.schema import Schema

ADVICE = (
    "Use it for every question about these tables, with one SELECT that gives the answer. JOIN on the keys, and for "
    "a ranking use COUNT or SUM with GROUP BY, ORDER BY and LIMIT."
)
REMINDER = "The rows are not shown here. For any name, number or other fact in them, look up with: sql"
BRIEF_SECONDS = 2
"""For each query that samples a table."""
_UNKNOWN_NAME = re.compile("no such (table|column)|does not exist|doesn't exist|Unknown column")


def answer(url: sa.URL, statement: str, max_rows: int, seconds: float) -> str:
    with explained("read", url), reader(url, seconds) as database:
        schema = Schema(database)
        if (name := table_asked_for(statement)) is not None:
            return schema.of_table(name) or schema.overview()
        try:
            return as_lines(database.fetch(statement, max_rows + 1), max_rows)
        except TooSlow:
            raise ToolError(f"The query was stopped after {seconds:g} s. Ask for less, with WHERE or LIMIT.") from None
        except Refused as refusal:
            reason = shorten(str(refusal), 300).rstrip(".")
            is_name = _UNKNOWN_NAME.search(reason)
            advice = schema.overview(statement) if is_name else "This tool only reads: send one SELECT."
            quoting = "Text goes in single quotes. " if is_name and '"' in statement else ""
            raise ToolError(f"The database says: {reason}. {quoting}{advice}") from None


def brief(url: sa.URL, task: str) -> str:
    with explained("read", url), reader(url, BRIEF_SECONDS) as database:
        schema = Schema(database)
        overview = schema.overview(task, samples=True)
        # After a long schema, a small model has forgotten that it has the tool, and makes the answer up.
        calls = (f"To {purpose}:\nsql {as_json({'query': query})}" for purpose, query in schema.examples(task))
        return "\n".join([ADVICE, overview, *calls, REMINDER])
