"""Insert a row through SQLAlchemy, with errors that say what to fix and never show a password.

Errors here are raised `from None`: a run keeps tracebacks, and a driver's own message may quote the URL.
"""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus

import sqlalchemy as sa

from footwork.core.errors import ToolError
from footwork.core.text import shorten

_PACKAGES = {
    "psycopg": '"psycopg[binary]"',
    "psycopg2": "psycopg2-binary",
    "mysqldb": "mysqlclient",
    "mysqlconnector": "mysql-connector-python",
    "mariadbconnector": "mariadb",
}
_SECRET_KEY = re.compile("pass|pwd|secret|token|key|odbc_connect", re.IGNORECASE)


def sqlite_url(file: Path) -> sa.URL:
    return sa.URL.create("sqlite", database=str(file))


def parse_url(written: str) -> sa.URL:
    try:
        url = sa.make_url(written)
    except (sa.exc.ArgumentError, ValueError):
        raise ToolError(
            "The database URL cannot be read. Write it as sqlite:///file.db or postgresql://user:password@host/name."
        ) from None
    if "@" in (url.host or ""):
        raise ToolError("The database URL has a second @. In a password, write it as %40.")
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise ToolError("A database in memory would lose the text. Name a file, as in sqlite:///file.db.")
    # Hosting services hand out postgres:// URLs, which SQLAlchemy does not accept.
    return url.set(drivername="postgresql") if url.drivername == "postgres" else url


def insert(url: sa.URL, table: str, column: str, text: str) -> None:
    try:
        engine = _engine(url)
        _ensure_table(engine, table, column)
        with engine.begin() as connection:
            target = sa.table(table, sa.column(_stored_name(connection, table, column), sa.UnicodeText))
            connection.execute(target.insert().values((text,)))
    except (sa.exc.SQLAlchemyError, ValueError) as error:
        reason = _without_secrets(str(getattr(error, "orig", None) or error), url)
        place = url.set(query={}).render_as_string(hide_password=True)
        raise ToolError(f"Cannot save to {place}: {shorten(reason, 300)}") from None


def _engine(url: sa.URL) -> sa.Engine:
    try:
        if url.get_dialect().is_async:
            raise ToolError(f"{url.drivername} is an async driver. Start the URL with {url.get_backend_name()}://.")
        # No pool: calls are rare, and an idle connection would hold the file or go stale.
        return sa.create_engine(url, poolclass=sa.NullPool, hide_parameters=True)
    except sa.exc.NoSuchModuleError:
        raise ToolError(
            f"SQLAlchemy knows no database {url.drivername!r}. Check the URL, or install that dialect."
        ) from None
    except ImportError:
        driver = url.get_driver_name()
        raise ToolError(f"The database driver is missing. Run: pip install {_PACKAGES.get(driver, driver)}") from None


def _ensure_table(engine: sa.Engine, table: str, column: str) -> None:
    columns: list[sa.Column[Any]] = [
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(column, sa.UnicodeText, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.func.now()),
    ]
    # The user's column wins if it is itself named id or created_at.
    columns = [one for one in columns if one is columns[1] or one.name != column.lower()]
    with engine.connect() as connection:
        try:
            sa.Table(table, sa.MetaData(), *columns).create(connection, checkfirst=True)
            connection.commit()
        except sa.exc.DBAPIError:
            # Another thread or process may have made it between the check and the creation.
            connection.rollback()
            if not sa.inspect(connection).has_table(table):
                raise


def _stored_name(connection: sa.Connection, table: str, column: str) -> str:
    """The name of `column` in the table's own upper and lower case."""
    names = [one["name"] for one in sa.inspect(connection).get_columns(table)]
    for name in sorted(names, key=lambda name: name != column):
        if name.lower() == column.lower():
            return name
    raise ToolError(
        f"Table {table} has no column {column!r}, only {', '.join(names)}. Choose one with database_tool(column=...)."
    )


def _without_secrets(message: str, url: sa.URL) -> str:
    in_query = (value for key, values in url.normalized_query.items() if _SECRET_KEY.search(key) for value in values)
    for secret in filter(None, (url.password, *in_query)):
        for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
            message = message.replace(spelling, "***")
    return message
