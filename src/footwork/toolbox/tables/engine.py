"""Run one SELECT on DuckDB, which can reach the tables' own files and nothing else."""

import functools
import re
import threading
from collections.abc import Mapping

import duckdb

from footwork.toolbox.sql.rows import Refused, Rows, TooSlow
from footwork.toolbox.tables.columns import Column
from footwork.toolbox.tables.table import Table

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


def fetch(statement: str, tables: Mapping[str, Table], count: int, seconds: float) -> Rows:
    with duckdb.connect(config=dict(_SETTINGS)) as connection:
        stop = threading.Timer(seconds, connection.interrupt)
        try:
            connection.execute(f"set allowed_paths = [{', '.join(_text(one.path) for one in tables.values())}]")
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


def _reading(table: Table) -> str:
    values = ", ".join(f"{_value(f'c{at}', one)} as {_quoted(one.name)}" for at, one in enumerate(table.columns))
    types = ", ".join(f"c{at}: 'VARCHAR'" for at in range(len(table.columns)))
    options = f"""delim = {_text(table.separator)}, header = {table.has_header}, quote = '"', escape = '"'"""
    return f"select {values} from read_csv({_text(table.path)}, columns = {{{types}}}, auto_detect = false, {options})"


def _value(cell: str, column: Column) -> str:
    """A bare cast would round 1.5 to a whole number, and take 007 for 7."""
    if not column.pattern:
        return cell
    fits = f"{cell} is null or regexp_full_match({cell}, {_text(column.pattern)})"
    return f"case when {fits} then {cell}::{column.type} else error({_text(_MISFIT)}) end"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"
