"""Run one SELECT on DuckDB, which can reach the tables' temporary copies and nothing else."""

import functools
import re
import threading
from collections.abc import Mapping

import duckdb
from sqlglot import exp

from footwork.toolbox.sql.query import Query
from footwork.toolbox.sql.rows import Refused, Rows, TooSlow
from footwork.toolbox.sql.samples import literal
from footwork.toolbox.tables.table import Stack, Table, quoted

WRITTEN = "written"
"""The schema that has each table with its totals, and with every cell as text."""
_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "ieee_floating_point_ops": False,  # So that a division by zero is an error, and not "inf".
    "memory_limit": "800MB",
    "temp_directory": "",
    "default_collation": "nocase",  # As in a spreadsheet.
}


def fetch(query: Query, tables: Mapping[str, Table | Stack], count: int, seconds: float) -> Rows:
    with duckdb.connect(config=dict(_SETTINGS)) as connection:
        stop = threading.Timer(seconds, connection.interrupt)
        try:
            paths = (literal(path) for table in tables.values() for path in table.paths)
            connection.execute(f"set allowed_paths = [{', '.join(paths)}]; create schema {WRITTEN}")
            connection.execute("set enable_external_access = false; set lock_configuration = true")
            for name, table in tables.items():
                if name.startswith(f"{WRITTEN}."):
                    connection.execute(
                        f"create view {WRITTEN}.{quoted(name.partition('.')[2])} as {table.select_as_written()}"
                    )
                else:
                    connection.execute(f"create view {quoted(name)} as {table.select(query)}")
            # Any other statement, such as COPY, could write to an allowed path. DuckDB runs a PIVOT as several.
            parsed = connection.extract_statements(query.statement)
            kinds = {duckdb.StatementType.SELECT, *([duckdb.StatementType.MULTI] if query.tree.find(exp.Pivot) else [])}
            is_a_query = isinstance(query.tree, exp.Query | exp.Pivot | exp.Summarize | exp.Describe)
            if not is_a_query or len(parsed) != 1 or parsed[0].type not in kinds:
                raise Refused("This tool only reads: send one SELECT, in standard SQL")
            stop.start()
            cursor = connection.execute(query.statement)
            return Rows([column[0] for column in cursor.description], cursor.fetchmany(count))
        except duckdb.InterruptException:
            raise TooSlow from None
        except duckdb.Error as error:
            raise Refused(re.split(r"\n\n|\n\tCandidate functions", str(error))[0]) from None
        finally:
            stop.cancel()


def identifier(name: str) -> str:
    """As a query must write it."""
    return name if re.fullmatch(r"[^\W\d]\w*", name) and name.lower() not in _keywords() else quoted(name)


@functools.cache
def _keywords() -> set[str]:
    with duckdb.connect() as connection:
        query = "select keyword_name from duckdb_keywords() where keyword_category in ('reserved', 'type_function')"
        return {word for (word,) in connection.execute(query).fetchall()}
