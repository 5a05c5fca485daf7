"""What a model is told of a database before its first step: the tables, and where the task's words stand in them."""

import sqlalchemy as sa

from footwork.core.text import as_json
from footwork.toolbox.sql.access import explained
from footwork.toolbox.sql.joins import from_clause
from footwork.toolbox.sql.read_only import reader
from footwork.toolbox.sql.samples import for_the_task, mentioned
from footwork.toolbox.sql.schema import Schema

ADVICE = (
    "Use it for every question about these tables, with one SELECT that gives the answer. JOIN on the keys, and for "
    "a ranking use COUNT or SUM with GROUP BY, ORDER BY and LIMIT. COUNT only counts rows: for units or money, SUM "
    "their column. Write values as they stand below, in their language."
)
SECONDS = 2
"""For each query that samples a table."""


def brief_for(url: sa.URL, task: str) -> str:
    with explained("read", url), reader(url, SECONDS) as database:
        schema = Schema(database)
        tables = schema.introduction(task)
        first = [f"SELECT * FROM {name} LIMIT 1" for name in sorted(schema.samples)[:1]]
        calls = [f"To see a row:\nsql {as_json({'query': query})}" for query in first]
        found = mentioned(task, schema.samples)
        joined = from_clause(schema, list(found))
        return "\n".join([ADVICE, tables, *calls]) + for_the_task(found, [f"Use: {joined}"] if joined else [])
