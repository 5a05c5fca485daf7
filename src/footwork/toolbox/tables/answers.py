"""Answer a query about spreadsheets, or say which tables there are."""

import re
from collections.abc import Mapping

from footwork.core.errors import ToolError
from footwork.core.text import shorten, well_formed
from footwork.toolbox.sql.overview import fitted
from footwork.toolbox.sql.rows import Refused, TooSlow, as_result, table_asked_for
from footwork.toolbox.sql.samples import came_to_nothing, mentioned, misspelt
from footwork.toolbox.tables import engine
from footwork.toolbox.tables.catalog import Catalog
from footwork.toolbox.tables.examples import examples
from footwork.toolbox.tables.table import Stack, Table

MOST_DESCRIBED = 8
"""Files that are opened to say what there is. The others are only named."""
NO_TABLES = "There are no CSV or Excel files in the folder."


def answer(catalog: Catalog, statement: str, max_rows: int, seconds: float) -> str:
    if not catalog.files:
        raise ToolError(f"{NO_TABLES} The user can name another in FOOTWORK_FILES_FOLDER.")
    if (wanted := table_asked_for(statement)) is not None:
        return well_formed(overview(catalog, wanted))
    # A column may have the name of a file that has nothing to do with the query.
    names = catalog.named_in(" ".join(re.split(r"(?i)\bfrom\b", statement)[1:]))
    for name in names:
        file = re.escape(catalog.file_name(name))
        statement = re.sub(rf"""(?i)\b(from|join)\s+['"`]?{file}['"`]?""", rf"\1 {engine.identifier(name)}", statement)
    tables, faults = _opened(catalog, names, may_sample=True)
    try:
        try:
            rows = engine.fetch(statement, tables, max_rows + 1, seconds)
        except engine.NotClean:
            tables, faults = _opened(catalog, names, may_sample=False)
            rows = engine.fetch(statement, tables, max_rows + 1, seconds)
    except TooSlow:
        raise ToolError(f"The query was stopped after {seconds:g} s. Ask for less, with WHERE or LIMIT.") from None
    except Refused as refusal:
        # The engine's own advice is to use ANY_VALUE, which gives a wrong answer and no error.
        reason = re.sub(r"(?s)Either add it to the GROUP BY.*", "Add a GROUP BY", str(refusal))
        told = faults[0] if faults else f"{shorten(reason, 250).rstrip('.')}."
        raise ToolError("\n".join([told, *_remarks(statement, tables), overview(catalog, statement)])) from None
    values = ((engine.identifier(one.name), one.values) for table in tables.values() for one in table.columns)
    notes = misspelt(statement, values, any_case=True) if came_to_nothing(rows) else []
    return as_result(rows, max_rows, [*notes, *_remarks(statement, tables)])


def brief(catalog: Catalog, task: str) -> str:
    """A small model writes far better SQL after a few examples on the very table."""
    names = (catalog.named_in(task) or list(catalog.files))[:1]
    tables, _ = _opened(catalog, names, may_sample=True)
    lead = "Use it for every question about a CSV or Excel file, with one SELECT that gives the answer."
    shown = [line for name, table in list(tables.items())[:1] for line in examples(name, table.columns)]
    values = {engine.identifier(one.name): one.values for table in tables.values() for one in table.columns}
    return "\n".join([lead, overview(catalog, task), *shown]) + mentioned(task, values)


def overview(catalog: Catalog, about: str) -> str:
    """The tables of the files that `about` names, or else of the first few."""
    described = (catalog.named_in(about) or list(catalog.files))[:MOST_DESCRIBED]
    tables, faults = _opened(catalog, described, may_sample=True)
    stacked = [part for table in tables.values() if isinstance(table, Stack) for part in table.parts]
    sheets = [name for name, table in tables.items() if table in stacked]  # Their stack's line says it all.
    lines = {engine.identifier(name): _line(name, table) for name, table in tables.items() if name not in sheets}
    others = [engine.identifier(name) for name in [*sheets, *catalog.files] if name not in described]
    return "\n".join([fitted("Tables (DuckDB)", lines, about, others=others), *faults])


def _opened(catalog: Catalog, names: list[str], *, may_sample: bool) -> tuple[dict[str, Table | Stack], list[str]]:
    tables, faults = dict[str, Table | Stack](), []
    for name in names:
        try:
            tables |= catalog.tables(name, may_sample=may_sample)
        except ToolError as error:
            faults.append(str(error))
    return tables, faults


def _line(name: str, table: Table | Stack) -> str:
    parts = ((engine.identifier(one.name), one.type.partition("(")[0], one.remark) for one in table.columns)
    return f"{engine.identifier(name)}({', '.join(' '.join(filter(None, part)) for part in parts)})"


def _remarks(statement: str, tables: Mapping[str, Table | Stack]) -> list[str]:
    """What was left out of the tables that it uses, and the doubts about its columns."""
    text = statement.casefold()
    has_all = bool(re.search(r"(select|,|\.)\s*\*", text))
    used = [table for name, table in tables.items() if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)]
    doubts = [
        one.doubt for table in used for one in table.columns if one.doubt and (has_all or one.name.casefold() in text)
    ]
    return [f"({remark})" for remark in [*doubts, *(note for table in used for note in table.notes)]]
