"""The tables tool: SQL on the CSV and Excel files of one folder."""

from pathlib import Path
from typing import TYPE_CHECKING

from footwork.core.tools import Tool
from footwork.toolbox.files.place import Place
from footwork.toolbox.sql.rows import bare_statement, check_limits

if TYPE_CHECKING:
    from footwork.toolbox.tables.catalog import Catalog


def tables_tool(
    folder: str | Path | None = None,
    max_rows: int = 50,
    seconds: float = 30,
    encoding: str | None = None,
    only: list[str] | None = None,
) -> Tool[..., str]:
    """A tool that queries the spreadsheets in `folder`, showing `max_rows` at most and stopping after `seconds`.

    `folder`, `encoding` and `only` are as for `files_tool`, and have the same defaults.
    """
    check_limits(max_rows, seconds)
    place = Place(folder, encoding, only)

    def catalog() -> "Catalog":
        from footwork.toolbox.tables.catalog import Catalog

        return Catalog(place.folder(), place.encoding())

    def tables(query: str) -> str:
        """Count, add up or look up rows of a CSV or Excel file, with a SQL SELECT."""
        from footwork.toolbox.tables.answers import answer

        return answer(catalog(), bare_statement(query), max_rows, seconds)

    def brief(task: str) -> str:
        from footwork.toolbox.tables import answers

        found = catalog()
        return answers.brief(found, task) if found.files else ""

    return Tool(tables, read_only=True, timeout=seconds + 180, brief=brief)
