"""Describe tables and views in a line each, with names quoted as a query must write them."""

import functools
import re

import sqlalchemy as sa

from footwork.toolbox.sql.overview import described, likeness
from footwork.toolbox.sql.read_only import Reader
from footwork.toolbox.sql.rows import Refused, TooSlow
from footwork.toolbox.sql.samples import as_comment, mentioned

SAMPLED_ROWS = 5000
MOST_COMPARED = 300
"""In a database with more tables, they are compared with a task by their names alone."""
_PRIVATE = re.compile("pass|pwd|secret|token|key|hash|salt|密", re.IGNORECASE)


class Schema:
    def __init__(self, database: Reader) -> None:
        self._fetch, self._inspector = database.fetch, sa.inspect(database.connection)
        self._dialect = database.connection.dialect
        self._values: dict[str, list[str]] = {}
        """Of each text column that has been sampled, by its table and name."""

    def overview(self, about: str = "", *, samples: bool = False) -> str:
        """Every table with its columns. Where that would be long, those that have most to do with `about`."""
        if not self._tables:
            return "The database has no tables."
        names = self._ranked(about) if about else self._tables
        text = described(f"Tables ({self._dialect.name})", names, lambda name: self._line(name, samples=samples))
        return "\n".join(filter(None, [text, mentioned(about, self._values)]))

    def examples(self, about: str) -> list[tuple[str, str]]:
        """What a query is for, and the query, on a table that has much to do with `about`. A view has no key."""
        best = sorted(self._ranked(about)[:5], key=lambda name: "PRIMARY KEY" not in self._line(name))
        return [(f"count the rows of {name}", f"SELECT COUNT(*) FROM {name}") for name in best[:1]]

    def of_table(self, written: str) -> str | None:
        return "\n".join(self._line(one) for one in self._tables if _bare(one) == _bare(written)) or None

    def _ranked(self, about: str) -> list[str]:
        """A join needs the tables on the way too, so each passes some of its score to those that it is linked with."""
        if len(self._tables) > MOST_COMPARED:
            scores = likeness({name: name for name in self._tables}, about)
            return sorted(scores, key=lambda name: -scores[name])
        lines = {name: self._line(name) for name in self._tables}
        own = likeness({name: re.sub(r"REFERENCES \S+|\b[A-Z]{3,}\b", "", line) for name, line in lines.items()}, about)
        scores = dict(own)
        for name, line in lines.items():
            for other in {*re.findall(r"REFERENCES (.+?)\(", line)} & own.keys() - {name}:
                scores[name] += own[other] / 4
                scores[other] += own[name] / 4
        return sorted(scores, key=lambda name: -scores[name])

    @functools.cached_property
    def _tables(self) -> dict[str, tuple[str, str | None]]:
        """Each table and its schema, under the name that a query would use."""
        inspector = self._inspector
        listers = [inspector.get_table_names, inspector.get_view_names]
        if self._dialect.name == "postgresql":
            listers.append(inspector.get_materialized_view_names)
        # What MySQL calls schemas are the server's other databases.
        schemas = inspector.get_schema_names() if self._dialect.name == "postgresql" else []
        others = sorted(set(schemas) - {inspector.default_schema_name, "information_schema"})
        return {
            self._name(table, schema): (table, schema)
            for schema in (None, *others)
            for table in sorted(table for lister in listers for table in lister(schema))
        }

    def _line(self, name: str, *, samples: bool = False) -> str:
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
        values = self._samples(name, [column["name"] for column in columns]) if samples else {}
        parts = []
        for column in columns:
            own = column["name"]
            key = "PRIMARY KEY" if primary == [own] else ""
            comment = f"/* {column['comment']} */" if column.get("comment") else values.get(own)
            kind = self._type(column["type"])
            kind = re.sub(r"^N?(VAR)?CHAR\(\d+\)", "TEXT", kind) if samples else kind
            words = (self._quote(own), kind, key, references.get(own), comment)
            parts.append(" ".join(filter(None, words)))
        parts += [f"PRIMARY KEY ({', '.join(map(self._quote, primary))})"] if len(primary) > 1 else []
        return f"{name}({', '.join(parts)})"

    def _samples(self, table: str, columns: list[str]) -> dict[str, str]:
        """Of the columns that hold text, apart from those with the name of a secret."""
        shown = [column for column in columns if not _PRIVATE.search(column)]
        try:
            rows = self._fetch(f"select {', '.join(map(self._quote, shown))} from {table}", SAMPLED_ROWS).values
        except (Refused, TooSlow):
            return {}
        texts = ([row[at] for row in rows if isinstance(row[at], str) and row[at]] for at in range(len(shown)))
        values = {column: list(dict.fromkeys(some)) for column, some in zip(shown, texts, strict=True)}
        self._values |= {f"{table}.{self._quote(column)}": some for column, some in values.items()}
        return {column: as_comment(some) for column, some in values.items()}

    def _type(self, kind: sa.types.TypeEngine[object]) -> str:
        if isinstance(kind, sa.Enum):
            return f"ENUM({', '.join(map(repr, kind.enums))})"
        try:
            return kind.compile(self._dialect).partition(" COLLATE")[0]
        except sa.exc.CompileError:  # The column has no type, or one that SQLAlchemy does not know.
            return ""

    def _quote(self, name: str) -> str:
        """Only PostgreSQL needs quotes to keep capitals, and they cost a model tokens to read and to write."""
        quote = self._dialect.identifier_preparer.quote
        return name if self._dialect.name != "postgresql" and quote(name.lower()) == name.lower() else quote(name)

    def _name(self, table: str, schema: str | None) -> str:
        return ".".join(self._quote(part) for part in (schema, table) if part)


def _bare(name: str) -> str:
    return re.sub(r"""["'`\[\]]""", "", name).casefold()
