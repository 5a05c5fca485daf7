"""Reach a database through SQLAlchemy, with errors that say what to fix and never show a password.

Errors here are raised `from None`: a run keeps tracebacks, and a driver's own message may quote the URL.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from footwork.core.errors import ToolError
from footwork.core.mask import Mask, is_secret
from footwork.core.text import shorten

_PACKAGES = {
    "psycopg": "'footwork[postgres]'",
    "pymysql": "'footwork[mysql]'",
    "psycopg2": "psycopg2-binary",
    "mysqldb": "mysqlclient",
    "mysqlconnector": "mysql-connector-python",
    "mariadbconnector": "mariadb",
}


def parse_url(written: str | None) -> sa.URL:
    """With nothing written, it is `responses.db` in the working folder."""
    if not written:
        return sa.URL.create("sqlite", database=str(Path.cwd() / "responses.db"))
    try:
        url = sa.make_url(written)
    except (sa.exc.ArgumentError, ValueError):
        raise ToolError(
            "The database URL cannot be read. Write it as sqlite:///file.db or postgresql://user:password@host/name."
        ) from None
    if "@" in (url.host or ""):
        raise ToolError("The database URL has a second @. In a password, write it as %40.")
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise ToolError("A database in memory is gone after each call. Name a file, as in sqlite:///file.db.")
    # Hosting services hand out postgres:// URLs, which SQLAlchemy does not accept.
    if url.drivername in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
    if url.drivername == "postgresql+psycopg":
        url = url.set(query={"connect_timeout": "10", **url.query})
    return url


@contextmanager
def explained(doing: str, url: sa.URL) -> Iterator[None]:
    """Turn a database's failure into "Cannot `doing` `url`", and why."""
    try:
        yield
    except (sa.exc.SQLAlchemyError, ValueError) as error:
        reason = _without_secrets(str(getattr(error, "orig", None) or error), url)
        place = url.set(query={}).render_as_string(hide_password=True)
        raise ToolError(f"Cannot {doing} {place}: {shorten(reason, 300)}") from None


def engine_for(url: sa.URL) -> sa.Engine:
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


def _without_secrets(message: str, url: sa.URL) -> str:
    in_query = (value for key, values in url.normalized_query.items() if is_secret(key) for value in values)
    return Mask([url.password or "", *in_query]).hide(message)
