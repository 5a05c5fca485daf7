"""Connections on which the database itself refuses to write or to run long."""

import math
import re
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from footwork.core.errors import ToolError
from footwork.toolbox.sql.access import engine_for
from footwork.toolbox.sql.quotes import with_strict_names
from footwork.toolbox.sql.rows import Refused, Rows, TooSlow

_MYSQL_TIMEOUTS = (1969, 3024, 2013)
_DATE_PARTS = {"year": 1, "month": 2, "day": 3}
_LONGEST_VALUE = 20_000_000
# Other pragmas can change settings of the whole process.
_READING_PRAGMAS = {
    *("table_info", "table_xinfo", "table_list", "foreign_key_list", "database_list"),
    *("index_list", "index_info", "index_xinfo", "data_version", "read_uncommitted"),
}
_SERVER_FUNCTIONS = """
    select proname from pg_proc join pg_language on pg_language.oid = prolang
    where proname = any(%s) and provolatile = 'v' and lanname in ('internal', 'c')
    and not 'internal'::regtype = any(proargtypes)
    and proname !~ '^(random.*|gen_random_uuid|clock_timestamp|timeofday|pg_sleep|pg_.*_size)$'
"""
"""Of these names, the native functions that reach beyond the data. A read-only transaction would allow them."""


class Reader(NamedTuple):
    connection: sa.Connection
    fetch: Callable[[str, int], Rows]
    """The first so many rows of one statement."""


def reader(url: sa.URL, seconds: float) -> AbstractContextManager[Reader]:
    """A new connection, so that nothing one query sets can reach the next."""
    match url.get_backend_name():
        case "sqlite":
            return _sqlite(Path(str(url.database).removeprefix("file:")).expanduser().absolute(), seconds)
        case "postgresql":
            return _postgresql(url, seconds)
        case "mysql" | "mariadb":
            return _mysql(url, seconds)
        case other:
            raise ToolError(f"The sql tool cannot keep {other} read-only. Give it SQLite, PostgreSQL or MySQL.")


@contextmanager
def _sqlite(file: Path, seconds: float) -> Iterator[Reader]:
    if not file.is_file():
        raise ToolError(f"There is no database at {file}. The user can name one in FOOTWORK_SQL_URL.")
    deadline = time.monotonic() + seconds

    def connect() -> sqlite3.Connection:
        raw = sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True, timeout=seconds)
        raw.text_factory = lambda data: data.decode(errors="replace")
        raw.execute("PRAGMA query_only = ON")
        raw.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        raw.set_authorizer(_authorize)
        for name, part in _DATE_PARTS.items():
            raw.create_function(name, 1, partial(_date_part, part), deterministic=True)
        raw.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
        return raw

    def fetch(statement: str, count: int) -> Rows:
        try:
            with closing(connection.connection.cursor()) as cursor:
                if '"' in statement and not statement.lower().startswith("explain"):
                    cursor.execute(f"explain {with_strict_names(statement, _columns(cursor))}")
                cursor.execute(statement)
                return Rows([column[0] for column in cursor.description or ()], cursor.fetchmany(count))
        except sqlite3.Error as error:
            interrupted = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT
            raise (TooSlow if interrupted else Refused)(str(error)) from None

    log = Path(f"{file}-wal")
    had_log = log.exists()
    try:
        with sa.create_engine("sqlite://", creator=connect, poolclass=sa.NullPool).connect() as connection:
            yield Reader(connection, fetch)
    finally:
        if log.exists() and not had_log:  # A read-only connection makes -wal and -shm files, and cannot remove them.
            with suppress(sqlite3.Error), closing(sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True)) as last:
                last.execute("pragma schema_version")


def _date_part(part: int, value: object) -> int | None:
    """Models write YEAR(day) whatever the database. A date of another form is an error, and not a silent miss."""
    if value is None or value == "":
        return None
    if not (date := re.match(r"(\d{4})[-/](\d\d?)[-/](\d\d?)", str(value))):
        raise ValueError(value)
    return int(date[part])


def _columns(cursor: Any) -> set[str]:
    names = (
        "select lower(c.name) from sqlite_master t, pragma_table_info(t.name) c where t.type = 'table' and t.rootpage"
    )
    return {name for (name,) in cursor.execute(names)}


def _authorize(action: int, subject: str | None, *_: str | None) -> int:
    # ATTACH, and VACUUM INTO through it, would reach other files even from a read-only connection.
    denied = action == sqlite3.SQLITE_ATTACH or (
        action == sqlite3.SQLITE_PRAGMA and str(subject).lower() not in _READING_PRAGMAS
    )
    return sqlite3.SQLITE_DENY if denied else sqlite3.SQLITE_OK


@contextmanager
def _postgresql(url: sa.URL, seconds: float) -> Iterator[Reader]:
    # Always psycopg 3: other drivers let through a second statement, which could end the read-only transaction.
    engine = engine_for(url.set(drivername="postgresql+psycopg"))
    import psycopg

    def fetch(statement: str, count: int) -> Rows:
        raw = connection.connection.driver_connection
        assert raw
        try:
            # A named cursor takes one query and no other command, and sends only the rows that are asked for.
            with raw.transaction(force_rollback=True), raw.cursor("footwork") as cursor:
                if 'u&"' in statement.lower():
                    raise Refused("a name that is spelt with escapes is not allowed")
                if found := raw.execute(_SERVER_FUNCTIONS, [re.findall(r"\w+", statement.lower())]).fetchone():
                    raise Refused(f"{found[0]} acts on the server, so a read-only query may not use it")
                cursor.execute(statement)
                return Rows([column.name for column in cursor.description or ()], cursor.fetchmany(count))
        except psycopg.errors.QueryCanceled:
            raise TooSlow from None
        except psycopg.Error as error:
            raise Refused(f"{error.diag.message_primary or error}. {error.diag.message_hint or ''}") from None

    with engine.connect() as connection:
        connection.exec_driver_sql("SET TRANSACTION READ ONLY")
        connection.exec_driver_sql(f"SET LOCAL statement_timeout = {math.ceil(seconds * 1000)}")
        yield Reader(connection, fetch)


@contextmanager
def _mysql(url: sa.URL, seconds: float) -> Iterator[Reader]:
    # Always PyMySQL, and none of the URL's flags: they could allow a second statement, or the reading of local files.
    options = {key: value for key, value in url.query.items() if key.startswith("ssl") or key == "unix_socket"}
    timeouts = {"connect_timeout": "10", "read_timeout": str(math.ceil(seconds) + 5)}
    engine = engine_for(url.set(drivername="mysql+pymysql", query={"charset": "utf8mb4", **timeouts, **options}))
    import pymysql

    def fetch(statement: str, count: int) -> Rows:
        try:
            with closing(connection.connection.cursor()) as cursor:
                # A read-only transaction does not stop SELECT INTO OUTFILE or SET GLOBAL. A subquery can be neither,
                # and is only parsed. Some comments are run as code, or lift the time limit.
                if re.search(r"/\*M?[!+]", statement):
                    raise Refused("a comment that the server would run is not allowed")
                if "load_file" in statement.lower():
                    raise Refused("load_file reads the server's files, so a read-only query may not use it")
                cursor.execute("prepare probe from %s", (f"select exists ({statement}\n) is null",))
                cursor.execute(f"set sql_select_limit = {count}")
                try:
                    cursor.execute(statement)
                    return Rows([column[0] for column in cursor.description or ()], cursor.fetchmany(count))
                finally:
                    if connection.connection.driver_connection.open:  # type: ignore[union-attr]
                        cursor.execute("set sql_select_limit = default")
        except pymysql.Error as error:
            raise (TooSlow if error.args[0] in _MYSQL_TIMEOUTS else Refused)(str(error.args[-1])) from None

    with engine.connect() as connection:
        is_mariadb = getattr(connection.dialect, "is_mariadb", False)
        limit = f"max_statement_time = {seconds}" if is_mariadb else f"max_execution_time = {math.ceil(seconds * 1000)}"
        connection.exec_driver_sql(f"SET SESSION {limit}")
        connection.exec_driver_sql("SET SESSION TRANSACTION READ ONLY")
        connection.rollback()
        yield Reader(connection, fetch)
