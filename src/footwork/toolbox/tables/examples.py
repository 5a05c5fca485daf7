"""Example queries on the user's own table, each with the question that it answers."""

from collections.abc import Iterator, Sequence

from footwork.core.text import as_json
from footwork.toolbox.sql.samples import short_one
from footwork.toolbox.tables.columns import Column
from footwork.toolbox.tables.engine import identifier

MOST_SUMS = 5


def examples(name: str, columns: Sequence[Column]) -> Iterator[str]:
    """They are whole calls: shown bare SQL, a small model sends a file's name as its query."""
    for purpose, query in _queries(identifier(name), columns):
        yield f"To find {purpose}:\ntables {as_json({'query': query})}"


def _queries(table: str, columns: Sequence[Column]) -> Iterator[tuple[str, str]]:
    """They hold no placeholder, which would be copied as it stands."""
    groups = sorted(
        (one for one in columns if not one.value and one.values), key=lambda one: (len(one.values) < 2, len(one.values))
    )
    dates = [identifier(one.name) for one in columns if one.type in ("DATE", "TIMESTAMP")]
    numbers = [identifier(one.name) for one in columns if one.is_number]
    measure, total = (numbers[-1], f"SUM({numbers[-1]})") if numbers else ("rows", "COUNT(*)")
    if numbers:
        yield f"the row with the highest {measure}", f"SELECT * FROM {table} ORDER BY {measure} DESC LIMIT 1"
    if groups:
        group, value = identifier(groups[0].name), short_one(groups[0].values)
        ranking = f"SELECT {group}, {total} FROM {table} GROUP BY {group} ORDER BY 2 DESC LIMIT 1"
        yield f"the {group} with the most {measure}", ranking
        totals = ", ".join([*(f"SUM({one})" for one in numbers[-MOST_SUMS:]), "COUNT(*) AS row_count"])
        if value:
            yield f"how many or how much there is of {value}", f"SELECT {totals} FROM {table} WHERE {group} = {value}"
    if dates:
        yield "the total for July", f"SELECT {total} FROM {table} WHERE month({dates[0]}) = 7"
        yield "the total for 2021", f"SELECT {total} FROM {table} WHERE year({dates[0]}) = 2021"
