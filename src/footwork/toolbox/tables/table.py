"""A sheet as a table that the engine can read: the file itself if it is clean, or else a clean copy."""

import csv
import functools
import os
import re
import tempfile
import weakref
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice
from pathlib import Path

from footwork.core.text import shorten
from footwork.toolbox.files.pages import Unreadable
from footwork.toolbox.sql.samples import as_comment
from footwork.toolbox.tables.columns import Column, Survey, judged
from footwork.toolbox.tables.layout import MAY_BE_TOTAL, Layout, Row
from footwork.toolbox.tables.sheets import Sheet

SAMPLE_ROWS = 500
"""If a file's first so many rows are clean, the engine reads it as it is, and checks each later cell itself."""
SHEET = "sheet"
_CHUNK = 20_000
_TAIL = 3
"""Only among so many last rows can one with no label be a total."""


class Table:
    def __init__(self, file: Path, sheet: Sheet, *, may_sample: bool) -> None:
        self.sheet, self.notes = sheet.name, [sheet.note] if sheet.note else []
        self.is_sampled = may_sample and self._use_as_it_is(file, sheet)
        if not self.is_sampled:
            self._use_a_copy(sheet)

    def _use_as_it_is(self, file: Path, sheet: Sheet) -> bool:
        # The engine takes a path with one of these for a pattern.
        if (
            not sheet.utf8
            or not sheet.separator.isascii()
            or set(str(file)) & set("*?[")
            or not str(file).isprintable()
        ):
            return False
        layout = Layout(sheet.rows())
        sample = list(islice(layout.rows(), SAMPLE_ROWS))
        if len(sample) < SAMPLE_ROWS or not layout.has_header or layout.header_line > 1:
            return False
        last_line = sheet.utf8[-1000:].rstrip().rpartition(b"\n")[2].decode(errors="replace")
        cells = [*last_line.split(sheet.separator), *(cell for row in sample for cell in row)]
        if layout.left_out or last_line.endswith(sheet.separator) or any(map(_may_be_total, cells)):
            return False
        self.path, self.separator, self.has_header = str(file), sheet.separator, True
        self.columns = _surveyed(layout, sample, sheet.separator)
        return all(one.plain(cell) == cell for row in sample for one, cell in zip(self.columns, row, strict=True))

    def _use_a_copy(self, sheet: Sheet) -> None:
        layout = Layout(sheet.rows())
        self.columns = _surveyed(layout, layout.rows(), sheet.separator)
        if sheet.separator and layout.has_header and len(layout.names) > layout.named_width:
            raise Unreadable("has rows with more cells than its header. Put quotes around each cell with a comma.")
        descriptor, self.path = tempfile.mkstemp(".csv", "footwork-")
        weakref.finalize(self, os.remove, self.path)
        self.separator, self.has_header = ",", False
        left_out, doubtful = layout.left_out, list[str]()
        with os.fdopen(descriptor, "w", encoding="utf-8", errors="replace", newline="") as copy:
            rows = _plain(Layout(sheet.rows()).rows(), self.columns)
            csv.writer(copy, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(
                _without_totals(rows, self.columns, left_out, doubtful)
            )
        if not layout.has_header:
            self.notes.append("It has no header, so its columns are numbered.")
        self.notes += [f"The row of {label} is counted, as it is not the sum of those above it." for label in doubtful]
        if left_out:
            more = f" and {len(left_out) - 3} more" if len(left_out) > 3 else ""
            self.notes.append(f"Left out, as totals or notes: {', '.join(left_out[:3])}{more}.")


class Stack:
    """A workbook's sheets one under the other, where all have the same columns, as with a sheet for each month."""

    is_sampled = False

    def __init__(self, parts: Sequence[Table]) -> None:
        self.parts = parts
        sheets = tuple(part.sheet for part in parts)
        self.columns = [*parts[0].columns, Column(SHEET, remark=as_comment(sheets), values=sheets)]
        self.notes = list(dict.fromkeys(note for part in parts for note in part.notes))
        self.notes.append(f"This table has the rows of every sheet: {shorten(', '.join(sheets), 120)}.")

    @staticmethod
    def suits(parts: Sequence[Table]) -> bool:
        layouts = {
            tuple((one.name, bool(one.notation), one.is_date, one.doubt) for one in part.columns) for part in parts
        }
        return len(layouts) == 1 and all(one.name.casefold() != SHEET for one in parts[0].columns)


def _surveyed(layout: Layout, rows: Iterable[Row], separator: str) -> list[Column]:
    surveys = [Survey(name) for name in layout.names]
    for chunk in _chunks(rows):
        for survey, cells in zip(surveys, zip(*chunk, strict=True), strict=True):
            survey.add(cells)
    return judged(surveys, separator)


def _plain(rows: Iterable[Row], columns: Sequence[Column]) -> Iterator[Sequence[str]]:
    for chunk in _chunks(rows):
        converted = []
        for column, cells in zip(columns, zip(*chunk, strict=True), strict=True):
            plain = {cell: column.plain(cell) for cell in set(cells)}
            converted.append([plain[cell] for cell in cells])
        yield from zip(*converted, strict=True)


def _without_totals(
    rows: Iterator[Sequence[str]], columns: Sequence[Column], left_out: list[str], doubtful: list[str]
) -> Iterator[Sequence[str]]:
    """A row that may be a total is one if a number in it is the sum of those above it, or of those since the last."""
    numeric = [at for at, one in enumerate(columns) if one.notation and not one.is_date]
    whole, recent, largest = (dict.fromkeys(numeric, Decimal(0)) for _ in range(3))
    ends_in_totals = False
    for count, (row, rows_left) in enumerate(_with_rows_left(rows)):
        values = {at: Decimal(row[at]) for at in numeric if row[at]}
        label = next(filter(_may_be_total, row), "")
        is_bare = rows_left < _TAIL and count > 1 and not row[0] and 0 < len(values) == sum(map(bool, row))
        sums = [bool(value) and value in (whole[at], recent[at]) for at, value in values.items()]
        # Before the last row, one number with no label may add up by chance. Averages may stand under the totals.
        ends_in_totals = is_bare and (ends_in_totals or (all(sums) if rows_left else any(sums)))
        if ends_in_totals or (label and any(sums)):
            left_out.append(f"the row of {shorten(label, 24)}" if label else "a row with no label")
            recent = dict.fromkeys(numeric, Decimal(0))
            continue
        # A total is as a rule larger than each of its parts. "Total Corn Flakes" among cereals is not.
        is_largest = sum(abs(value) > largest[at] for at, value in values.items()) * 2 >= len(values) > 0
        doubtful += [shorten(label, 24)] if label and is_largest and not doubtful else []
        for at, value in values.items():
            largest[at] = max(largest[at], abs(value))
            whole[at] += value
            recent[at] += value
        yield row


def _with_rows_left(rows: Iterator[Sequence[str]]) -> Iterator[tuple[Sequence[str], int]]:
    """Each row, and how many follow it, up to `_TAIL`."""
    waiting = deque(islice(rows, _TAIL))
    while waiting:
        waiting.extend(islice(rows, 1))
        yield waiting.popleft(), len(waiting)


@functools.lru_cache(4096)
def _may_be_total(cell: str) -> bool:
    return len(cell) < 45 and bool(re.search(MAY_BE_TOTAL, cell))


def _chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    source = iter(rows)
    while chunk := list(islice(source, _CHUNK)):
        yield chunk
