"""Answer a query with its rows, or with the reason that there are none."""

import contextlib
import re

import sqlalchemy as sa

from footwork.core.errors import ToolError
from footwork.core.text import shorten
from footwork.toolbox.sql.access import explained
from footwork.toolbox.sql.joins import from_clause
from footwork.toolbox.sql.method import method_of, sums_beside_count
from footwork.toolbox.sql.query import Query
from footwork.toolbox.sql.read_only import reader
from footwork.toolbox.sql.rows import Refused, Rows, TooSlow, as_result, table_asked_for
from footwork.toolbox.sql.samples import came_to_nothing, misspelt
from footwork.toolbox.sql.schema import Schema

MOST_PLACES = 3
_UNKNOWN_NAME = re.compile("no such (table|column)|does not exist|doesn't exist|Unknown column")
_AMBIGUOUS = re.compile(r"""ambiguous column name: (.+)|["']([^"']+)["'][\w ]* is ambiguous""")
_COLUMN = re.compile(r"""column:? ["']?(?:[^."']+\.)?"?(\w+)""")


def answer(url: sa.URL, statement: str, max_rows: int, seconds: float) -> str:
    with explained("read", url), reader(url, seconds) as database:
        schema = Schema(database)
        if (name := table_asked_for(statement)) is not None:
            return schema.of_table(name) or schema.overview()
        query = Query(statement, url.get_backend_name())
        try:
            try:
                rows = database.fetch(statement, max_rows + 1)
            except Refused:
                # A model leaves the quotes off a name with a space, and does so again after the error.
                if (quoted := schema.with_quotes(statement)) == statement:
                    raise
                query, rows = Query(quoted, query.dialect), database.fetch(quoted, max_rows + 1)
        except TooSlow:
            raise ToolError(f"The query was stopped after {seconds:g} s. Ask for less, with WHERE or LIMIT.") from None
        except Refused as refusal:
            reason = shorten(str(refusal), 300).rstrip(".")
            raise ToolError(f"The database says: {reason}. {_advice(schema, query, reason)}") from None
        sums = sums_beside_count(query, lambda: schema.quantities(query), lambda other: database.fetch(other, 4))
        return as_result(rows, max_rows, _notes(rows, query, schema), [*method_of(query, rows), *sums])


def _notes(rows: Rows, query: Query, schema: Schema) -> list[str]:
    """The rows are in hand, so a note that cannot be made is left out."""
    with contextlib.suppress(sa.exc.SQLAlchemyError, Refused, TooSlow):
        if came_to_nothing(rows) and query.compared_texts():
            return misspelt(query, (pair for name in schema.used_by(query) for pair in schema.sample(name).items()))
    return []


def _advice(schema: Schema, query: Query, reason: str) -> str:
    if "user-defined function" in reason:
        return "YEAR, MONTH and DAY need dates like 2024-03-05, and this column has others. Use LIKE or substr."
    if ambiguous := _AMBIGUOUS.search(reason):
        column, used = ambiguous[1] or ambiguous[2], schema.used_by(query)
        places = " or ".join(table for table in schema.with_column(column) if table in used) or "its table"
        return f"Before each {column}, put {places} (or the alias, if it has one) and a dot."
    if not _UNKNOWN_NAME.search(reason):
        return "Write it another way, as one SELECT. This tool only reads."
    column = _COLUMN.search(reason)
    if column and (tables := schema.with_column(column[1])):
        return _where_to_find(column[1], tables, schema.used_by(query), schema)
    return "Text goes in single quotes. " * ('"' in query.statement) + schema.overview(query.statement)


def _where_to_find(column: str, tables: list[str], used: list[str], schema: Schema) -> str:
    """If the query already has a table with the column, what it lacks is the way from there to its other tables."""
    in_use = [name for name in tables if name in used]
    tables = (in_use or tables)[:MOST_PLACES]
    way = from_clause(schema, [*used, tables[0]])
    # The clause comes last, or a small model would copy the lines after it into its query.
    how = f"Select FROM there, or keep your SELECT and change its tables to: {way}" if way else "Select FROM there."
    return "\n".join([f"{column} is in {' and '.join(tables)}:", *filter(None, map(schema.of_table, tables)), how])
