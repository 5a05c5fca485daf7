"""Example queries on the user's own table, each with the question that it answers."""

from collections.abc import Iterator, Sequence

from footwork.core.text import shorten
from footwork.toolbox.sql.samples import literal
from footwork.toolbox.tables.columns import Column
from footwork.toolbox.tables.engine import identifier


def examples(name: str, columns: Sequence[Column]) -> Iterator[str]:
    """They hold no placeholder, which a small model would copy as it stands."""
    table, usable = identifier(name), [one for one in columns if not one.doubt]
    groups = sorted((one for one in usable if one.values), key=lambda one: (len(one.values) < 2, len(one.values)))
    dates = [identifier(one.name) for one in usable if one.is_date]
    numbers = [identifier(one.name) for one in usable if one.notation and not one.is_date]
    measure, total = (numbers[-1], f"SUM({numbers[-1]})") if numbers else ("rows", "COUNT(*)")
    if numbers:
        yield f"The row with the highest {measure}: SELECT * FROM {table} ORDER BY {measure} DESC LIMIT 1"
    if groups:
        group, value = identifier(groups[0].name), literal(shorten(groups[0].values[0], 24))
        ranking = f"SELECT {group}, {total} FROM {table} GROUP BY {group} ORDER BY 2 DESC LIMIT 1"
        yield f"The {group} with the most {measure} in all: {ranking}"
        totals = f"SELECT {_totals(numbers)} FROM {table} WHERE {group} = {value}"
        yield f"How many rows, and how much in all, for {value}: {totals}"
    if dates:
        yield f"The same for July: SELECT {_totals(numbers)} FROM {table} WHERE month({dates[0]}) = 7"


def _totals(numbers: list[str]) -> str:
    return ", ".join(["COUNT(*) AS row_count", *(f"SUM({one})" for one in numbers[-2:])])
