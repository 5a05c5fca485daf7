"""Find the table among a sheet's rows: below any title, and without empty rows, totals and footnotes."""

import re
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from footwork.core.text import shorten
from footwork.toolbox.files.pages import Unreadable
from footwork.toolbox.tables.cells import kind_of

Row = list[str]
MOST_COLUMNS = 1000
_MOST_TITLE_ROWS = 30
_MOST_FOOTNOTES = 10
_TOTAL = re.compile(
    r"(?P<sure>(grand|sub)[ -]?totals?|.{0,30}[合总小共] *计|汇总)[:：]?"
    r"|(totals?|sum|summe|gesamt|总和|average|mean|平均值?):?",
    re.IGNORECASE,
)
MAY_BE_TOTAL = r"(?i)total|\bsum\b|[合总小共] *计|汇总"
"""A row with such a word anywhere is a total if it adds up."""


class Layout:
    """Reads rows once. `left_out` is complete when `rows` is."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._source = enumerate(rows, 1)
        top = list(islice((one for one in self._source if not _is_blank(one[1])), _MOST_TITLE_ROWS + 20))
        if not top:
            raise Unreadable("is empty.")
        at = _header_among([row for _, row in top], [line for line, _ in top])
        self.has_header = not _is_data([row for _, row in top[at : at + 2]])
        self._header, self._top = top[at][1], top[at + self.has_header :]
        self.header_line = top[at][0]
        width = max(_extent(row) for _, row in top[at:])
        if width > MOST_COLUMNS:
            raise Unreadable(f"has over {MOST_COLUMNS:,} columns. Keep those that you need.")
        above = top[at - 1][1] if at and top[at - 1][0] == self.header_line - 1 else []
        self.names = _names(self._header if self.has_header else [], above, width)
        self.named_width = _extent(self._header)
        self.left_out: list[str] = []

    def rows(self) -> Iterator[Row]:
        """Each as wide as `names`. A row that may be a total or a footnote waits until the next tells which it is."""
        width, waiting, previous, previous_line = len(self.names), list[tuple[int, Row]](), self._header, 0
        for line, row in chain(self._top, self._source):
            if self.has_header and row == self._header and waiting and not _total_label(waiting[-1][1]):
                raise Unreadable(f"has a second table, from row {waiting[-1][0]}. Give each table a sheet of its own.")
            if _is_blank(row) or (self.has_header and row == self._header):
                continue
            if any(row[width:]):
                raise Unreadable(f"has more cells in row {line} than columns. Put quotes around a cell with a comma.")
            row = row[:width] + [""] * (width - len(row))
            label = _total_label(row)
            if label and (label["sure"] or row.count("") > previous.count("")):
                self._leave_out(line, row)
                continue
            is_apart = bool(waiting) or line > previous_line + 1
            is_note = width > 1 and is_apart and previous_line and not any(row[1:]) and kind_of(row[0]) == "text"
            if (label or is_note) and len(waiting) < _MOST_FOOTNOTES:
                waiting.append((line, row))
                continue
            yield from (kept for _, kept in waiting)
            yield row
            waiting, previous, previous_line = [], row, line
        for line, row in waiting:
            self._leave_out(line, row)

    def _leave_out(self, line: int, row: Row) -> None:
        self.left_out.append(f"row {line} ({shorten(next(filter(None, row)), 24)})")


def _is_blank(row: Row) -> bool:
    """A table that was copied from a chat keeps the backticks around it."""
    return not any(row) or (len(row) == 1 and row[0].startswith("```"))


def _total_label(row: Row) -> re.Match[str] | None:
    """If the row has only such a label, and numbers."""
    first = row[0] or next(filter(None, row))
    label = _TOTAL.fullmatch(first) if len(first) < 45 else None
    others = [cell for cell in row if cell and cell not in (first, "-", "—")] if label else []
    return label if others and all(kind_of(cell) == "number" for cell in others) else None


def _header_among(rows: list[Row], lines: list[int]) -> int:
    """The first row that is as full as most. An index column may have no name, and a title may hold a date."""
    usual = statistics.median_high(sum(map(bool, row)) for row in rows)
    full = [at for at, row in enumerate(rows[:_MOST_TITLE_ROWS]) if sum(map(bool, row[1:])) >= usual - 1]
    full = [at for at in full if usual > 1 or _extent(rows[at]) == max(map(_extent, rows))] or [0]
    worded = [at for at in full if all(kind_of(cell) in ("text", "") for cell in rows[at])]
    # Rows of words may stand above it too, so it is the last before the first that has figures.
    figured = next((at for at in full if worded and at > worded[0] and at not in worded), None)
    last = max((at for at in worded if figured and at < figured), default=None)
    if last is None or full.index(last) >= 3:
        return full[0]
    # A first row of data may happen to have no figures. A header has a gap above it, or is the first with words.
    return last if last and lines[last] > lines[last - 1] + 1 else worded[0]


def _is_data(rows: list[Row]) -> bool:
    """Whether the first has numbers or dates just where the next has. Years may head columns of numbers."""
    kinds = [[kind_of(cell) for cell in row] for row in rows]
    values = [cell for cell in rows[0] if kind_of(cell) in ("number", "date")]
    return len(rows) == 2 and kinds[0] == kinds[1] and not all(re.fullmatch(r"(19|20)\d\d", cell) for cell in values)


def _extent(row: Row) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)


def _names(header: Row, above: Row, width: int) -> list[str]:
    names, used = [], Counter[str]()
    upper = above if sum(map(bool, above)) > 1 else []  # A header of two rows, and not a title.
    group = ""
    for at in range(width):
        own, over = "".join(header[at : at + 1]), "".join(upper[at : at + 1])
        group = over or group  # It is merged across the columns that it heads.
        name = shorten(f"{group} {own}" if own and header.count(own) > 1 else own or over, 60) or f"column{at + 1}"
        while used[name.casefold()]:
            used[name.casefold()] += 1
            name = f"{name}_{used[name.casefold()]}"
        used[name.casefold()] = 1
        names.append(name)
    return names
