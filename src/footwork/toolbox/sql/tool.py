"""The sql tool: a database's schema, and the answers to queries that only read."""

import os
import re

from footwork.core.errors import SetupError
from footwork.core.text import well_formed
from footwork.core.tools import Tool

_FENCED = re.compile(r"```(?:\w*sql\w*|postgres)?(.*)```", re.DOTALL | re.IGNORECASE)


def sql_tool(url: str | None = None, max_rows: int = 50, seconds: float = 10) -> Tool[..., str]:
    """A tool that reads a SQLite or PostgreSQL database, showing `max_rows` at most and stopping after `seconds`.

    Without `url` it uses FOOTWORK_SQL_URL, or else the database that the `database` tool saves to.
    """
    if not (isinstance(max_rows, int) and 1 <= max_rows <= 100_000):
        raise SetupError(f"max_rows must be a whole number from 1 to 100,000, not {max_rows!r}.")
    if not (isinstance(seconds, int | float) and 0 < seconds <= 3600):
        raise SetupError(f"seconds must be above 0 and at most 3,600, not {seconds!r}.")

    def sql(query: str = "") -> str:
        """Run a SQL SELECT on the database, or list its tables if there is no query."""
        from footwork.toolbox.sql.access import parse_url
        from footwork.toolbox.sql.answers import answer

        address = parse_url(url or os.environ.get("FOOTWORK_SQL_URL") or os.environ.get("FOOTWORK_DATABASE_URL"))
        fenced = _FENCED.fullmatch(query.strip())
        statement = well_formed(fenced[1] if fenced else query).strip().rstrip(";； \n")
        return answer(address, statement, max_rows, seconds)

    return Tool(sql, read_only=True)
