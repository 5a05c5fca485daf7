"""The sql tool: a database's schema, and the answers to queries that only read."""

import os
from typing import TYPE_CHECKING

from footwork.core.tools import Tool
from footwork.toolbox.sql.rows import bare_statement, check_limits

if TYPE_CHECKING:
    from sqlalchemy import URL


def sql_tool(url: str | None = None, max_rows: int = 50, seconds: float = 10) -> Tool[..., str]:
    """A tool that reads SQLite, PostgreSQL, MySQL or MariaDB, showing `max_rows` at most and stopping after `seconds`.

    Without `url` it uses FOOTWORK_SQL_URL, or else the database that the `database` tool saves to.
    """
    check_limits(max_rows, seconds)

    def address() -> "URL":
        from footwork.toolbox.sql.access import parse_url

        return parse_url(url or os.environ.get("FOOTWORK_SQL_URL") or os.environ.get("FOOTWORK_DATABASE_URL"))

    def sql(query: str = "") -> str:
        """Run a SQL SELECT on the database, or list its tables if there is no query."""
        from footwork.toolbox.sql.answers import answer

        return answer(address(), bare_statement(query), max_rows, seconds)

    def brief(task: str) -> str:
        from footwork.toolbox.sql.brief import brief_for

        return brief_for(address(), task)

    return Tool(sql, read_only=True, brief=brief)
