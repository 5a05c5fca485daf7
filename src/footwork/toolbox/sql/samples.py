"""A few of a column's values, so that a model spells them as the data does."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from footwork.core.text import shared_words, shorten
from footwork.core.tools import FOR_THIS_REQUEST
from footwork.toolbox.sql.query import Query
from footwork.toolbox.sql.rows import Rows

MOST_CHOICES, CHOICES_LENGTH = 10, 100
"""A column with no more different values than this, and no more characters in them, has them all shown."""
MOST_MENTIONED, MOST_CATEGORIES = 4, 50
LONGEST_SHOWN = 24
"""Too few characters to hold an order, as the model sees these values before it plans."""
MOST_KNOWN = 500
"""A column with more different values than this in its sample may well have others."""


def as_comment(values: Sequence[str]) -> str:
    are_few = len(values) <= MOST_CHOICES and sum(map(len, values)) <= CHOICES_LENGTH
    are_figures = len(values) > 3 and all(value[:1].isdigit() for value in values)
    shown = values if are_few and not are_figures else values[:1]
    quoted = [literal(shorten(value, LONGEST_SHOWN)).replace("*/", "* /") for value in shown]
    return f"/* {', '.join(quoted)}{', …' * (len(shown) < len(values))} */" if values else ""


def literal(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def short_one(texts: Sequence[str]) -> str:
    """One that can be shown whole, for an example query. A cut one would match no row."""
    return next((literal(text) for text in texts if shorten(text, LONGEST_SHOWN) == text), "")


def mentioned(task: str, tables: Mapping[str, Mapping[str, Sequence[str]]]) -> dict[str, list[str]]:
    """For each table that has words of the task: the conditions that find such values, and such columns' names."""
    task, found = task[:2000], {}
    for table, columns in tables.items():
        named = [column for column in columns if shared_words(task, column) and not _key(column).endswith("_id")]
        said = [*_conditions(task, columns), *named][:MOST_MENTIONED]
        if said or shared_words(task, table):
            found[table] = said
    return dict(sorted(found.items(), key=lambda item: -len(item[1]))[:MOST_MENTIONED])


def for_the_task(found: Mapping[str, Sequence[str]], advice: Iterable[str]) -> str:
    """The end of a brief: a line on what is `mentioned`, and then any advice."""
    places = [f"{table}.{one}".rstrip(".") for table, said in found.items() for one in said or [""]]
    return FOR_THIS_REQUEST + "\n".join([f"It has {'; '.join(places)}", *advice]) if found else ""


def came_to_nothing(rows: Rows) -> bool:
    """Over no rows, a sum is NULL and a count is 0."""
    return len(rows.values) < 2 and not any(cell for row in rows.values for cell in row)


def misspelt(query: Query, columns: Iterable[tuple[str, Sequence[str]]], *, any_case: bool = False) -> list[str]:
    """A note for each text that `query` looks for in a column that was not seen to have it."""
    known, columns = defaultdict[str, list[str]](list), list(columns)
    for name, values in columns:
        known[_key(name)] += values
    notes = []
    for key, wanted in query.compared_texts()[:MOST_MENTIONED]:
        name, values = next((name for name, _ in columns if _key(name) == key), key), known[key]
        is_there = wanted.casefold() in map(str.casefold, values) if any_case else wanted in values
        if is_there or len(values) >= MOST_KNOWN:
            continue
        missing = f"{name} may have no {literal(shorten(wanted, 60))}."
        words = wanted.casefold().split()  # In any order, as in "Byron, Ada".
        holding = [value for value in values if all(word in value.casefold() for word in words)]
        near = holding or difflib.get_close_matches(wanted[:100], values, MOST_CHOICES)
        others = {column: texts for column, texts in columns if _key(column) != _key(name)}
        if not near and (elsewhere := _conditions(wanted, others)):
            notes.append(f"{missing} Try: {elsewhere[0]}")
        elif near := near or (values if len(values) <= MOST_CATEGORIES else []):
            shown = ", ".join(literal(shorten(value, 60)) for value in list(dict.fromkeys(near))[:MOST_CHOICES])
            notes.append(f"{missing} It has values such as {shown}.")
    return notes


def _key(column: str) -> str:
    return column.strip('"`').casefold()


def _conditions(text: str, columns: Mapping[str, Sequence[str]]) -> list[str]:
    """For each value that stands in `text`, the condition that finds it. The longest come first."""
    found = [(value, column) for column, values in columns.items() for value in _standing_in(text[:2000], values)]
    longest = [one for one in found if not any(one[0] in other != one[0] for other, _ in found)]
    longest.sort(key=lambda one: -len(one[0]))
    conditions = [f"{column} = {literal(value)}" for value, column in longest[:MOST_MENTIONED]]
    for column, values in columns.items():
        if all(column != one for _, one in found) and (value := _named_in_part(text, values)):
            start = value[:LONGEST_SHOWN]
            if start == value:
                conditions.append(f"{column} = {literal(value)}")
            elif sum(other.startswith(start) for other in values) == 1:
                conditions.append(f"{column} LIKE {literal(start + '%')}")
    return conditions


def _named_in_part(text: str, values: Sequence[str]) -> str | None:
    """The one category that shares more words with `text` than any other, as a firm does with its short name.

    A phrase such as "Invoice cancelled" is no name, so its last word has to be among them.
    """
    counts = {value: len(shared_words(text, value)) for value in values} if len(values) <= MOST_CATEGORIES else {}
    most = max(counts.values(), default=0)
    best = [value for value, count in counts.items() if count == most]
    if not most or len(best) > 1:
        return None
    last = best[0].split()[-1]
    return None if last.isascii() and last.islower() and not shared_words(text, last) else best[0]


def _standing_in(task: str, values: Sequence[str]) -> Iterator[str]:
    """A category counts in any case, and with an ending. Among many names, some are everyday words, so those do not."""
    is_category, folded = len(values) <= MOST_CATEGORIES, task.casefold()
    for value in values:
        if len(value) < (3 if value.isascii() else 2) or value.isdigit() or value.casefold() not in folded:
            continue
        ending = "[a-z]{0,2}" if is_category and len(value) > 3 else ""
        whole_words = rf"(?<![A-Za-z0-9]){re.escape(value)}{ending}(?![A-Za-z0-9])"
        if re.search(whole_words, task, re.IGNORECASE if is_category else 0):
            yield value
