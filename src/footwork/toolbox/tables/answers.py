"""Answer a query about spreadsheets, or say which tables there are."""

import re
from collections.abc import Iterable, Iterator

from sqlglot import exp

from footwork.core.errors import ToolError
from footwork.core.findings import Finding
from footwork.core.results import with_notes
from footwork.core.text import shorten, well_formed
from footwork.toolbox.sql.method import method_of, sums_beside_count
from footwork.toolbox.sql.overview import fitted
from footwork.toolbox.sql.query import Query
from footwork.toolbox.sql.rows import Refused, Rows, TooSlow, as_result, table_asked_for
from footwork.toolbox.sql.samples import as_comment, came_to_nothing, for_the_task, mentioned, misspelt
from footwork.toolbox.tables.catalog import Catalog
from footwork.toolbox.tables.columns import Column
from footwork.toolbox.tables.engine import WRITTEN, fetch, identifier
from footwork.toolbox.tables.examples import examples
from footwork.toolbox.tables.table import Stack, Table

MOST_DESCRIBED = 8
"""Files that are opened to say what there is. The others are only named."""
NO_TABLES = "There are no CSV or Excel files in the folder."
_AS_WRITTEN = f"With {WRITTEN}. before its name, a table has its totals too, and every cell as text, just as written."


def answer(catalog: Catalog, statement: str, max_rows: int, seconds: float) -> str:
    if not catalog.files:
        raise ToolError(f"{NO_TABLES} The user can name another in FOOTWORK_FILES_FOLDER.")
    if (wanted := table_asked_for(statement)) is not None:
        return well_formed(f"{overview(catalog, wanted)}\n{_AS_WRITTEN}")
    query, tables = _bound(catalog, statement)
    own = {name: table for name, table in tables.items() if "." not in name}
    columns = [one for table in own.values() for one in table.columns]
    notes = [note for table in own.values() for note in table.notes]

    def run(statement: str) -> Rows:
        return fetch(Query(statement, "duckdb"), tables, max_rows + 1, seconds)

    try:
        rows = run(query.statement)
    except TooSlow:
        raise ToolError(f"The query was stopped after {seconds:g} s. Ask for less, with WHERE or LIMIT.") from None
    except Refused as refusal:
        # The engine's own advice is to use ANY_VALUE, which gives a wrong answer and no error.
        reason = re.sub(r"(?s)Either add it to the GROUP BY.*", "Add a GROUP BY", str(refusal))
        if lacking := re.search(r'Referenced column "(.+?)" not found', reason):
            reason = f"There is no column {lacking[1]}. Write the query with the columns below"
        computed = query.taken_for_values()
        doubts = [str(one.doubt) for one in columns if one.doubt and one.name.casefold() in computed]
        advice = ["Compare it as text, such as with LIKE."] if doubts else []
        told = " ".join([f"{shorten(reason, 250).rstrip('.')}.", *doubts, *advice])
        raise ToolError(f"{told}\n{overview(catalog, statement)}") from None
    is_empty = came_to_nothing(rows)
    texts = ((identifier(one.name), one.values) for one in columns if not one.value)
    advice = misspelt(query, texts, any_case=True) if is_empty else []
    quantities = [(name, one.name) for name in own for one in own[name].columns if _is_quantity(one)]
    method = [*method_of(query, rows), *sums_beside_count(query, lambda: quantities, run)]
    return as_result(rows, max_rows, advice, method, [*_notes_on_columns(query, columns, is_empty), *notes])


def brief(catalog: Catalog, task: str) -> str:
    """The tables, example queries on the widest, and where the words of `task` stand in them."""
    tables, _ = _described(catalog, task)
    values = {
        identifier(name): {identifier(one.name): () if one.value else one.values for one in table.columns}
        for name, table in tables.items()
    }
    best = sorted(tables, key=lambda name: -len(tables[name].columns))[:1]
    lead = "Use it for every question about a CSV or Excel file, with one SELECT that gives the answer."
    shown = [line for name in best for line in examples(name, tables[name].columns)]
    return "\n".join([lead, overview(catalog, task), *shown]) + for_the_task(mentioned(task, values), [])


def overview(catalog: Catalog, about: str) -> str:
    tables, others = _described(catalog, about)
    lines = {identifier(name): _line(name, table) for name, table in tables.items()}
    return "\n".join([fitted("Tables (DuckDB)", lines, about, others=others), *catalog.faults.values()])


def _described(catalog: Catalog, about: str) -> tuple[dict[str, Table | Stack], list[str]]:
    """The tables of the files that `about` names, or else of the first few, and the names of the rest."""
    files = (catalog.named_in(about) or list(catalog.files))[:MOST_DESCRIBED]
    tables = {name: table for file in files for name, table in catalog.tables(file).items()}
    stacked = [part for table in tables.values() if isinstance(table, Stack) for part in table.parts]
    sheets = [name for name, table in tables.items() if table in stacked]  # Their stack's line says it all.
    others = [identifier(name) for name in [*sheets, *catalog.files] if name not in files]
    return {name: table for name, table in tables.items() if name not in sheets}, others


def _bound(catalog: Catalog, statement: str) -> tuple[Query, dict[str, Table | Stack]]:
    """The query with a table's name in place of each file's, and those tables."""
    query, tables = Query(statement, "duckdb"), {}
    if has_backticks := "`" in statement and not query.tables():
        query = Query(statement, "mysql")
    for written, node in query.tables():
        schema = f"{WRITTEN}." if written.startswith(f"{WRITTEN}.") else ""
        name, table = catalog.find(written.removeprefix(schema))
        if table:
            tables[schema + name] = table
        if table and (has_backticks or schema + name != written):
            node.set("this", exp.to_identifier(name, quoted=True))
            node.set("db", exp.to_identifier(WRITTEN) if schema else None)
            statement = query.tree.sql("duckdb")
    return Query(statement, "duckdb"), tables


def _notes_on_columns(query: Query, columns: Iterable[Column], found_nothing: bool) -> Iterator[Finding]:
    """A doubt is told only where it bears on the result, and a conversion only where it was made."""
    computed, compared = query.taken_for_values(), {name for name, _ in query.compared_texts()}
    for column in columns:
        name = column.name.casefold()
        if column.doubt:
            sorts_well = all(map(str.isdigit, column.values)) and len(set(map(len, column.values))) == 1
            is_unsaved = column.doubt.code == "unsaved_formula" and query.shows(name)
            may_have_missed = found_nothing and name in compared and column.doubt.code != "not_a_number"
            yield from [column.doubt] if (name in computed and not sorts_well) or is_unsaved or may_have_missed else []
        elif column.may_be_label and name not in computed:
            yield from [column.finding("as_written", column.values[0])] if name in compared else []
        elif column.notes and query.shows(name):
            yield from column.notes


def _is_quantity(column: Column) -> bool:
    """Whether it has bare whole numbers, which do not just number the rows."""
    first = [int(value) for value in column.values[:4] if value.isascii() and value.isdigit()]
    is_serial = len(first) == 4 and first == list(range(first[0], first[0] + 4))
    return column.type == "BIGINT" and not column.unit and not is_serial


def _line(name: str, table: Table | Stack) -> str:
    parts = (" ".join(filter(None, (identifier(one.name), one.type, _remark(one)))) for one in table.columns)
    above = [note for note in table.notes if note.code == "above_header"][-2:]
    return with_notes(f"{identifier(name)}({', '.join(parts)})", above)


def _remark(column: Column) -> str:
    if column.unit == "%":
        return "/* 0.15 stands for 15% */"
    if column.unit:
        return f"/* in {column.unit} */"
    if column.type == "INTERVAL":
        return f"/* add up with to_seconds(SUM(epoch({identifier(column.name)}))) */"
    return "" if column.value else as_comment(column.values[:11]) or "/* empty */"
