"""What a model is told of a database before its first step: the tables, example queries, and the task's own values."""

import re
from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from footwork.core.text import as_json
from footwork.toolbox.sql.access import explained
from footwork.toolbox.sql.read_only import reader
from footwork.toolbox.sql.samples import mentioned, short_one
from footwork.toolbox.sql.schema import Schema

ADVICE = (
    "Use it for every question about these tables, with one SELECT that gives the answer. JOIN on the keys, and for "
    "a ranking use COUNT or SUM with GROUP BY, ORDER BY and LIMIT. COUNT only counts rows: for units or money, SUM "
    "their column. Write values as they stand below, in their language."
)
REMINDER = "The rows are not shown here. For any name, number or other fact in them, look up with: sql"
SECONDS = 2
"""For each query that samples a table."""


def brief_for(url: sa.URL, task: str) -> str:
    with explained("read", url), reader(url, SECONDS) as database:
        schema = Schema(database)
        tables = schema.introduction(task)
        shown = sorted(name for name in schema.samples if f"\n{name}(" in tables)
        examples = _examples(schema, shown, is_sqlite=url.get_backend_name() == "sqlite") if shown else ()
        calls = (f"To {purpose}:\nsql {as_json({'query': query})}" for purpose, query in examples)
        # After a long schema, a small model has forgotten that it has the tool, and makes the answer up.
        return "\n".join([ADVICE, tables, *calls, REMINDER]) + mentioned(task, _values(schema))


def _examples(schema: Schema, tables: Sequence[str], *, is_sqlite: bool) -> Iterator[tuple[str, str]]:
    """What each is for, and the query. They do not depend on the task, so a model's cache serves the next too."""
    table = max(tables, key=lambda name: len(schema.links(name)))
    yield f"count the rows of {table}", f"SELECT COUNT(*) FROM {table}"
    for link in schema.links(table):
        if (
            not link.is_whole
            or link.table == table
            or link.table not in tables
            or not (label := _label(schema, link.table))
        ):
            continue
        column, value = f"{link.table}.{label}", short_one(schema.samples[link.table][label])
        joined = f"{table} {link.join_from(table)}"
        if value:
            yield f"count the {table} of {value}", f"SELECT COUNT(*) FROM {joined} WHERE {column} = {value}"
        when, where = _year(schema, table) if is_sqlite else ("", "")
        ranking = f"SELECT {column}, COUNT(*) FROM {joined}{where} GROUP BY 1 ORDER BY 2 DESC LIMIT 1"
        yield f"find which of the {link.table} had the most {table}{when}", ranking
        return


def _year(schema: Schema, table: str) -> tuple[str, str]:
    """A year in words and as a filter. SQLite keeps dates as text, so the schema does not say how to ask for one."""
    for column, texts in schema.samples[table].items():
        if texts and _are_dates(texts):
            return f" in {texts[0][:4]}", f" WHERE YEAR({table}.{column}) = {texts[0][:4]}"
    return "", ""


def _label(schema: Schema, table: str) -> str | None:
    """The first column of text that is no key and no date. As a rule it names the row."""
    keys = schema.primary_key(table)
    columns = (column for column, texts in schema.samples[table].items() if texts and not _are_dates(texts))
    return next((column for column in columns if column not in keys), None)


def _are_dates(texts: list[str]) -> bool:
    return all(re.match(r"\d{4}-\d\d-\d\d", text) for text in texts)


def _values(schema: Schema) -> dict[str, list[str]]:
    """A customer's name may stand in each of their orders too, but it is best looked up where it names the row."""
    labels = {table: _label(schema, table) for table in schema.samples}
    names = {text for table, label in labels.items() if label for text in schema.samples[table][label]}
    return {
        f"{table}.{column}": [text for text in texts if column == labels[table] or text not in names]
        for table, columns in schema.samples.items()
        for column, texts in columns.items()
    }
