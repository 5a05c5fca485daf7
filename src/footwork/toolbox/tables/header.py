"""Find a sheet's header below any title, and name the columns."""

import re
import statistics
from collections import Counter
from itertools import islice
from typing import NamedTuple

from footwork._support.sheets import Row, Sheet
from footwork.core.errors import Unreadable
from footwork.core.text import shorten
from footwork.toolbox.tables.cells import date_formats, is_figure, tidy

MOST_COLUMNS = 1000
_MOST_TITLE_ROWS = 30


class Header(NamedTuple):
    cells: list[str]
    """Of its last row. All are empty if the sheet has no header."""
    names: list[str]
    above: list[str]
    """The lines above it, such as a title or a unit."""
    first_row: int
    """The number of the first row below it."""


def header_of(sheet: Sheet) -> Header:
    seen = (row for row in sheet.rows() if row[0] not in sheet.hidden_rows and not _is_blank(row[1]))
    top = [(number, _tidied(cells)) for number, cells in islice(seen, _MOST_TITLE_ROWS + 20)]
    if not top:
        raise Unreadable("is empty.")
    at = _place_of_header(top)
    if at and top[at - 1][0] + 1 == top[at][0] and _is_header_with_gaps([row for _, row in top[at - 1 : at + 2]]):
        at -= 1
    number, cells = top[at]
    if _is_data([cells for _, cells in top[at : at + 2]]):
        cells = [""] * max(len(row) for _, row in top[at:])
        return Header(cells, _names([cells]), _lines(top[:at]), number)
    start = at
    while start and top[start - 1][0] == top[start][0] - 1 and _needs_upper_row(top[start - 1][1], top[start : at + 1]):
        start -= 1
    names = _names([row for _, row in top[start : at + 1]])
    return Header(cells, names, _lines(top[:start]), top[at + 1][0] if top[at + 1 :] else number + 1)


def _is_blank(cells: list[str]) -> bool:
    """A table that was copied from a chat keeps the backticks around it."""
    return not any(map(tidy, filter(None, cells))) or (len(cells) == 1 and cells[0].startswith("```"))


def _tidied(cells: list[str]) -> list[str]:
    if any(cells[MOST_COLUMNS:]):
        raise Unreadable(f"has over {MOST_COLUMNS:,} columns. Keep those that you need.")
    return [cell if cell.isalnum() and cell.isascii() else tidy(cell) for cell in cells[:MOST_COLUMNS]]


def _kinds(cells: list[str]) -> list[str]:
    """Of the first few, which is enough to tell a header from a row."""
    return ["number" if is_figure(cell) else "date" if date_formats(cell) else cell and "text" for cell in cells[:40]]


def _place_of_header(top: list[Row]) -> int:
    """The first row that is as full as most. An index column may have no name, and a title may hold a date."""
    rows = [cells for _, cells in top]
    usual = statistics.median_high(sum(map(bool, row)) for row in rows)
    full = [at for at, row in enumerate(rows[:_MOST_TITLE_ROWS]) if sum(map(bool, row[1:])) >= usual - 1]
    full = [at for at in full if usual > 1 or _extent(rows[at]) == max(map(_extent, rows))] or [0]
    worded = [at for at in full if set(_kinds(rows[at])) <= {"text", ""}]
    # Rows of words may stand above it too, so it is the last before the first that has figures.
    figured = next((at for at in full if worded and at > worded[0] and at not in worded), None)
    last = max((at for at in worded if figured and at < figured), default=None)
    if last is None or full.index(last) >= 3:
        return full[0]
    # A first row of data may happen to have no figures. A header has a gap above it, or is the first with words.
    has_gap = last and top[last][0] > top[last - 1][0] + 1
    return last if has_gap or _is_upper_row(rows[worded[0]], rows[last]) else worded[0]


def _is_upper_row(upper: list[str], lower: list[str]) -> bool:
    """Whether it heads groups of columns: it has a gap to the right of a name, where the row below has none."""
    return any(upper[at - 1] and not upper[at] and lower[at] for at in range(2, min(len(upper), len(lower))))


def _is_header_with_gaps(rows: list[list[str]]) -> bool:
    """Whether the first names most columns, up to the last, and the next two are alike."""
    first, *below = map(_kinds, rows)
    is_mostly_words = set(first) == {"text", ""} and first.count("text") * 2 > len(first)
    is_title_or_group = re.search("[:：]", "".join(rows[0])) or set(rows[0]) & set(rows[1])
    is_as_wide = _extent(rows[0]) == _extent(rows[1])
    return is_mostly_words and is_as_wide and below == [below[0]] * 2 and not is_title_or_group


def _is_data(rows: list[list[str]]) -> bool:
    """Whether the first has figures just where the next has. Years may head columns of numbers."""
    kinds = list(map(_kinds, rows))
    figures = [cell for cell, kind in zip(rows[0], kinds[0], strict=False) if kind in ("number", "date")]
    return len(rows) == 2 and kinds[0] == kinds[1] and not all(re.fullmatch(r"(19|20)\d\d", cell) for cell in figures)


def _needs_upper_row(upper: list[str], header: list[Row]) -> bool:
    """Whether `upper` is no title, and the rows below it leave some column without a name of its own."""
    labels = _labels([cells for _, cells in header])
    is_unnamed = any(over and not label for over, label in zip(upper, labels, strict=False))
    is_merged_down = any(over and over == cell for over, cell in zip(upper, header[0][1], strict=False))
    is_named_twice = any(count > 1 for count in Counter(filter(None, labels)).values())
    return any(upper[1:]) and (is_unnamed or is_merged_down or is_named_twice)


def _labels(rows: list[list[str]]) -> list[str]:
    """A cell of an upper row also heads the columns to its right, across which it is merged."""
    *uppers, own = rows
    labels, groups = [], [""] * len(uppers)
    for at, cell in enumerate(own):
        for level, upper in enumerate(uppers):
            if over := "".join(upper[at : at + 1]):
                groups[level:] = [over] + [""] * (len(uppers) - level - 1)
        is_named = cell or any("".join(upper[at : at + 1]) for upper in uppers)
        labels.append(" ".join(dict.fromkeys(filter(None, [*groups, cell]))) if is_named else "")
    return labels


def _names(rows: list[list[str]]) -> list[str]:
    names, used = [], Counter[str]()
    for at, label in enumerate(_labels(rows)):
        name = shorten(label, 60) or f"column{at + 1}"
        while used[name.casefold()]:
            used[name.casefold()] += 1
            name = f"{name}_{used[name.casefold()]}"
        used[name.casefold()] = 1
        names.append(name)
    return names


def _lines(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(shorten(" ".join(cells), 120) for _, cells in rows))


def _extent(row: list[str]) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)
