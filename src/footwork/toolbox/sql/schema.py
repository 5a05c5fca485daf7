"""Describe tables and views in a line each, with names quoted as a query must write them."""

import contextlib
import functools
import re
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple

import sqlalchemy as sa
import sqlglot
from sqlalchemy.engine.interfaces import ReflectedColumn

from footwork.core.mask import is_secret
from footwork.toolbox.sql.overview import described, likeness
from footwork.toolbox.sql.query import Query
from footwork.toolbox.sql.read_only import Reader
from footwork.toolbox.sql.rows import Refused, TooSlow
from footwork.toolbox.sql.samples import as_comment

SAMPLED_ROWS = 5000
MOST_COMPARED = 300
"""In a database with more tables, they are compared with a task by their names alone."""


class Link(NamedTuple):
    """A foreign key's column, and where it leads."""

    column: str
    table: str
    target: str
    is_whole: bool
    """False if the key has other columns too."""

    def join_from(self, table: str) -> str:
        return f"JOIN {self.table} ON {table}.{self.column} = {self.table}.{self.target}"


class Schema:
    def __init__(self, database: Reader) -> None:
        self._fetch, self._inspector = database.fetch, sa.inspect(database.connection)
        self._dialect = database.connection.dialect
        self._links: dict[str, list[Link]] = {}
        self.samples: dict[str, dict[str, list[str]]] = {}
        """Of each table that has been sampled, the texts in each column."""

    def overview(self, about: str = "") -> str:
        """Every table with its columns. Where that would be long, those that have most to do with `about`."""
        if not self._tables:
            return "The database has no tables."
        names = self._ranked(about) if about else self._tables
        return described(f"Tables ({self._dialect.name})", names, self._line)

    def introduction(self, task: str) -> str:
        """An overview with sample values. A view is only named, unless the task names it or there are only views."""
        ranked = self._ranked(task)
        names = [name for name in ranked if name not in self._views or bare(name) in task.casefold()] or ranked
        if not names:
            return self.overview()
        title, others = f"Tables ({self._dialect.name})", sorted(set(ranked) - set(names))
        return described(title, names, lambda name: self._line(name, samples=True), others)

    @functools.cached_property
    def table_names(self) -> list[str]:
        """Without the views."""
        return [name for name in self._tables if name not in self._views]

    def used_by(self, query: Query) -> list[str]:
        written = {name for name, _ in query.tables()}
        return [name for name in self._tables if bare(name) in written]

    def with_quotes(self, statement: str) -> str:
        """`statement` with quotes around each table's name that has a space and lacks them."""
        spaced = {bare(name): name for name in sorted(self._tables, key=len, reverse=True) if " " in name}
        with contextlib.suppress(sqlglot.errors.TokenError):
            for token in reversed(sqlglot.tokenize(statement, "sqlite")):
                before, rest = statement[: token.start], statement[token.start :]
                if found := next((one for one in spaced if rest[: len(one)].casefold() == one), None):
                    statement = before + spaced[found] + rest[len(found) :]
        return statement

    def quantities(self, query: Query) -> list[tuple[str, str]]:
        """The columns of whole numbers that are no keys, in the query's tables that none of its others refers to."""
        used, found = self.used_by(query), []
        referred = {link.table for name in used for link in self.links(name) if link.table != name}
        for name in (name for name in used if name not in referred):
            keys = {*self.primary_key(name), *(link.column for link in self.links(name))}
            whole = (one["name"] for one in self._columns(name) if isinstance(one["type"], sa.Integer))
            found += [(name, one) for one in whole if self._quote(one) not in keys and not is_secret(one)]
        return found

    def sample(self, table: str) -> dict[str, list[str]]:
        """The different texts in each column of the first rows, apart from columns with the name of a secret."""
        shown = [self._quote(one["name"]) for one in self._columns(table) if not is_secret(one["name"])]
        try:
            rows = self._fetch(f"select {', '.join(shown)} from {table}", SAMPLED_ROWS).values
        except (Refused, TooSlow):
            return {}
        texts = ([row[at] for row in rows if isinstance(row[at], str) and row[at]] for at in range(len(shown)))
        self.samples[table] = {column: list(dict.fromkeys(some)) for column, some in zip(shown, texts, strict=True)}
        return self.samples[table]

    def links(self, name: str) -> list[Link]:
        """Those that lead to a table that is there. SQLite lets a key name one that is not, or name it in any case."""
        if name in self._links:
            return self._links[name]
        links = []
        with _quietly():
            keys = self._inspector.get_foreign_keys(*self._tables[name])
        for key in keys:
            table = self._name(key["referred_table"], key["referred_schema"])
            if table not in self._tables:
                table = next((one for one in self._tables if bare(one) == bare(table)), "")
            pairs = list(zip(key["constrained_columns"], key["referred_columns"], strict=False))
            links += [Link(self._quote(column), table, self._quote(to), len(pairs) == 1) for column, to in pairs]
        self._links[name] = [link for link in links if link.table]
        return self._links[name]

    def primary_key(self, name: str) -> list[str]:
        with _quietly():
            key = self._inspector.get_pk_constraint(*self._tables[name])
        return list(map(self._quote, key["constrained_columns"]))

    def with_column(self, written: str) -> list[str]:
        """The tables, and not the views, that have a column of this name."""
        tables = self.table_names[:MOST_COMPARED]
        columns = {name: self._columns(name) for name in tables}
        return [name for name in tables if any(bare(one["name"]) == bare(written) for one in columns[name])]

    def of_table(self, written: str) -> str | None:
        return "\n".join(self._line(one) for one in self._tables if bare(one) == bare(written)) or None

    def _ranked(self, about: str) -> list[str]:
        """A join needs the tables on the way too, so each passes some of its score to those that it is linked with.

        Views come last. Their names match a task well, but a sum over one counts each row as often as it was joined.
        """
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
        return sorted(scores, key=lambda name: (name in self._views, -scores[name]))

    @functools.cached_property
    def _tables(self) -> dict[str, tuple[str, str | None]]:
        """Each table or view and its schema, under the name that a query would use."""
        found = self._listed(self._inspector.get_table_names) | self._views
        if self._dialect.name == "sqlite":  # A full-text or spatial index keeps its own tables.
            shadows = {row[1] for row in self._fetch("pragma table_list", 100_000).values if row[2] == "shadow"}
            found = {name: place for name, place in found.items() if place[0] not in shadows}
        return dict(sorted(found.items(), key=lambda item: (item[1][1] or "", item[1][0])))

    @functools.cached_property
    def _views(self) -> dict[str, tuple[str, str | None]]:
        stored = self._listed(self._inspector.get_materialized_view_names) if self._dialect.name == "postgresql" else {}
        return self._listed(self._inspector.get_view_names) | stored

    def _listed(self, names_in: Callable[[str | None], list[str]]) -> dict[str, tuple[str, str | None]]:
        # What MySQL calls schemas are the server's other databases.
        schemas = self._inspector.get_schema_names() if self._dialect.name == "postgresql" else []
        others = sorted(set(schemas) - {self._inspector.default_schema_name, "information_schema"})
        return {self._name(table, schema): (table, schema) for schema in (None, *others) for table in names_in(schema)}

    def _columns(self, name: str) -> list[ReflectedColumn]:
        with _quietly():
            return self._inspector.get_columns(*self._tables[name])

    def _line(self, name: str, *, samples: bool = False) -> str:
        try:
            columns = self._columns(name)
        except sa.exc.OperationalError as error:  # SQLite keeps a view whose table is gone.
            return f"{name} cannot be read: {error.orig}"
        primary = self.primary_key(name)
        references = {link.column: f"REFERENCES {link.table}({link.target})" for link in self.links(name)}
        values = self.sample(name) if samples else {}
        parts = []
        for column in columns:
            own, kind = self._quote(column["name"]), self._type(column["type"])
            key, reference = "PRIMARY KEY" * (primary == [own]), references.get(own)
            comment = "" if reference else as_comment(values.get(own, []))
            if samples:  # A value or a key says more than the type, and every token costs time.
                kind = "" if reference or comment else re.sub(r"\(\d.*", "", kind)
            words = (own, kind, key, reference, f"/* {column['comment']} */" if column.get("comment") else comment)
            parts.append(" ".join(filter(None, words)))
        parts += [f"PRIMARY KEY ({', '.join(primary)})"] if len(primary) > 1 else []
        return f"{name}({', '.join(parts)})"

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


def _quietly() -> AbstractContextManager[None]:
    """SQLAlchemy warns of types such as SMALLINT(6), which it reads well enough."""
    return warnings.catch_warnings(action="ignore", category=sa.exc.SAWarning)


def bare(name: str) -> str:
    """Without quotes or capitals, so that two spellings of a name can be compared."""
    return re.sub(r"""["'`\[\]]""", "", name).casefold()
