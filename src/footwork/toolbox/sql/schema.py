"""Describe tables and views in a line each, with names quoted as a query must write them."""

import functools

import sqlalchemy as sa

from footwork.core.text import tokens

OVERVIEW_TOKENS = 1000


class Schema:
    def __init__(self, connection: sa.Connection) -> None:
        self._inspector = sa.inspect(connection)
        self._dialect = connection.dialect
        self._quote = connection.dialect.identifier_preparer.quote

    def overview(self) -> str:
        """Every table with its columns, or only the names where that would be long."""
        if not self._tables:
            return "The database has no tables."
        text = f"Tables ({self._dialect.name}):"
        for name in self._tables:
            text += f"\n{self._line(name)}"
            if tokens(text) > OVERVIEW_TOKENS:
                names = ", ".join(self._tables)
                return f"Tables ({self._dialect.name}; send one's name as the query to see its columns): {names}"
        return text

    def of_table(self, written: str) -> str | None:
        wanted = written.replace('"', "").casefold()
        return "\n".join(self._line(one) for one in self._tables if one.replace('"', "").casefold() == wanted) or None

    @functools.cached_property
    def _tables(self) -> dict[str, tuple[str, str | None]]:
        """Each table and its schema, under the name that a query would use."""
        inspector = self._inspector
        listers = [inspector.get_table_names, inspector.get_view_names]
        if self._dialect.name == "postgresql":
            listers.append(inspector.get_materialized_view_names)
        others = sorted(
            set(inspector.get_schema_names()) - {inspector.default_schema_name, "information_schema", "main"}
        )
        return {
            self._name(table, schema): (table, schema)
            for schema in (None, *others)
            for table in sorted(table for lister in listers for table in lister(schema))
        }

    def _line(self, name: str) -> str:
        place = self._tables[name]
        try:
            columns = self._inspector.get_columns(*place)
        except sa.exc.OperationalError as error:  # SQLite keeps a view whose table is gone.
            return f"{name} cannot be read: {error.orig}"
        primary = self._inspector.get_pk_constraint(*place)["constrained_columns"]
        references = {
            column: f"REFERENCES {self._name(key['referred_table'], key['referred_schema'])}({self._quote(target)})"
            for key in self._inspector.get_foreign_keys(*place)
            for column, target in zip(key["constrained_columns"], key["referred_columns"], strict=False)
        }
        described = []
        for column in columns:
            own = column["name"]
            key = "PRIMARY KEY" if primary == [own] else ""
            comment = f"/* {column['comment']} */" if column.get("comment") else ""
            words = (self._quote(own), self._type(column["type"]), key, references.get(own), comment)
            described.append(" ".join(filter(None, words)))
        return f"{name}({', '.join(described)})"

    def _type(self, kind: sa.types.TypeEngine[object]) -> str:
        if isinstance(kind, sa.Enum):
            return f"ENUM({', '.join(map(repr, kind.enums))})"
        try:
            return kind.compile(self._dialect)
        except sa.exc.CompileError:  # The column has no type, or one that SQLAlchemy does not know.
            return ""

    def _name(self, table: str, schema: str | None) -> str:
        return ".".join(self._quote(part) for part in (schema, table) if part)
