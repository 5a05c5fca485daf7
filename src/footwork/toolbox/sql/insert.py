"""Insert a text as a new row, making the table if there is none."""

from typing import Any

import sqlalchemy as sa

from footwork.core.errors import ToolError
from footwork.toolbox.sql.access import engine_for, explained


def insert(url: sa.URL, table: str, column: str, text: str) -> None:
    with explained("save to", url):
        engine = engine_for(url)
        _ensure_table(engine, table, column)
        with engine.begin() as connection:
            target = sa.table(table, sa.column(_stored_name(connection, table, column), sa.UnicodeText))
            connection.execute(target.insert().values((text,)))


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
