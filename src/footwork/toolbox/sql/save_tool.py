"""The database tool: one new row for each text."""

import os

from footwork.core.errors import SetupError, ToolError
from footwork.core.results import Result
from footwork.core.text import well_formed
from footwork.core.tools import Tool


def database_tool(url: str | None = None, table: str = "responses", column: str = "text") -> Tool[..., str]:
    """A tool that saves text in `column` of `table`, creating the table if there is none.

    `url` is any SQLAlchemy URL. Without it the tool uses FOOTWORK_DATABASE_URL, or else
    `responses.db` in the working folder, both as they are at the time of the call.
    """
    if not table or not column:
        raise SetupError("database_tool needs a name for both the table and the column.")

    def database(text: str) -> str:
        """Save text to the database."""
        from footwork.toolbox.sql.access import parse_url
        from footwork.toolbox.sql.insert import insert

        if not text.strip():
            raise ToolError("text is empty. Give the text to save.")
        configured = url or os.environ.get("FOOTWORK_DATABASE_URL")
        insert(parse_url(configured), table, column, well_formed(text))
        return f"Saved to table {table}." if configured else Result("Saved to responses.db.", files=["responses.db"])

    return Tool(database, additive=True)
