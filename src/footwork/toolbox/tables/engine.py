"""Run one SELECT on DuckDB, which can reach the tables' own files and nothing else."""

import functools
import re
import threading
from collections.abc import Mapping

import duckdb

from footwork.toolbox.sql.rows import Refused, Rows, TooSlow
from footwork.toolbox.tables.columns import Column
from footwork.toolbox.tables.layout import MAY_BE_TOTAL
from footwork.toolbox.tables.table import SHEET, Stack, Table

_MISFIT = "footwork: a cell does not fit its column"
_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "memory_limit": "800MB",
    "temp_directory": "",
    "default_collation": "nocase",  # As in a spreadsheet.
}


class NotClean(Exception):
    """A file whose first rows were clean has a later one that is not."""


def fetch(statement: str, tables: Mapping[str, Table | Stack], count: int, seconds: float) -> Rows:
    with duckdb.connect(config=dict(_SETTINGS)) as connection:
        stop = threading.Timer(seconds, connection.interrupt)
        try:
            paths = (_text(one.path) for one in tables.values() if isinstance(one, Table))
            connection.execute(f"set allowed_paths = [{', '.join(paths)}]")
            connection.execute("set enable_external_access = false; set lock_configuration = true")
            for name, table in tables.items():
                connection.execute(f"create view {_quoted(name)} as {_reading(table)}")
            # Any other statement, such as COPY, could write to an allowed path.
            parsed = connection.extract_statements(statement)
            if [one.type for one in parsed] != [duckdb.StatementType.SELECT]:
                raise Refused("This tool only reads: send one SELECT")
            stop.start()
            cursor = connection.execute(parsed[0])
            return Rows([column[0] for column in cursor.description], cursor.fetchmany(count))
        except duckdb.InterruptException:
            raise TooSlow from None
        except duckdb.Error as error:
            is_of_a_file = _MISFIT in str(error) or "CSV" in str(error) or isinstance(error, duckdb.ConversionException)
            if is_of_a_file and any(table.is_sampled for table in tables.values()):
                raise NotClean from None
            raise Refused(re.split(r"\n\n|\n\tCandidate functions", str(error))[0]) from None
        finally:
            stop.cancel()


def identifier(name: str) -> str:
    """As a query must write it."""
    return name if re.fullmatch(r"[^\W\d]\w*", name) and name.lower() not in _keywords() else _quoted(name)


@functools.cache
def _keywords() -> set[str]:
    with duckdb.connect() as connection:
        query = "select keyword_name from duckdb_keywords() where keyword_category in ('reserved', 'type_function')"
        return {word for (word,) in connection.execute(query).fetchall()}


def _reading(table: Table | Stack) -> str:
    if isinstance(table, Stack):
        parts = (f"select *, {_text(part.sheet)} as {SHEET} from ({_reading(part)})" for part in table.parts)
        return " union all ".join(parts)
    cells = [(f"c{at}", column) for at, column in enumerate(table.columns)]
    values = ", ".join(f"{_value(cell, one, checked=table.is_sampled)} as {_quoted(one.name)}" for cell, one in cells)
    types = ", ".join(f"c{at}: 'VARCHAR'" for at in range(len(table.columns)))
    options = f"""delim = {_text(table.separator)}, header = {table.has_header}, quote = '"', escape = '"'"""
    options += "" if table.is_sampled else r", new_line = '\n'"
    source = f"read_csv({_text(table.path)}, columns = {{{types}}}, auto_detect = false, {options})"
    if not table.is_sampled:
        return f"select {values} from {source}"
    # An empty row, a total and a repeated header all show in the first cell, whichever columns the query uses.
    first = table.columns[0]
    is_row = (
        "ascii(c0) between ascii('-') and ascii('9')"
        if first.pattern
        else f"not regexp_matches(c0, {_text(MAY_BE_TOTAL)})"
    )
    is_row += f" and encode(c0) != encode({_text(first.name)})"
    return f"select {values} from {source} where {_only_if(is_row, 'true')}"


def _value(cell: str, column: Column, *, checked: bool) -> str:
    """A bare cast would round 1.5 to a whole number, and take 007 for 7."""
    fits = f"regexp_full_match({cell}, {_text(column.pattern)})" if column.pattern else f"{cell} = trim({cell})"
    value = f"{cell}::{column.type}"
    return _only_if(f"{cell} is null or {fits}", value) if checked else value


def _only_if(condition: str, value: str) -> str:
    return f"case when {condition} then {value} else error({_text(_MISFIT)}) end"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"
