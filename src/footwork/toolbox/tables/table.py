"""A sheet as a table that the engine can read: the file itself if it is clean, or else a clean copy."""

import csv
import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice
from pathlib import Path

from footwork.toolbox.files.pages import Unreadable
from footwork.toolbox.tables.columns import Column, Survey, judged
from footwork.toolbox.tables.layout import Layout, Row
from footwork.toolbox.tables.sheets import Sheet

SAMPLE_ROWS = 500
"""If a file's first so many rows are clean, the engine reads it as it is, and checks each later cell itself."""
_CHUNK = 20_000


class Table:
    def __init__(self, file: Path, sheet: Sheet, *, may_sample: bool) -> None:
        self.sheet, self.notes = sheet.name, list[str]()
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
        left_out = layout.left_out
        with os.fdopen(descriptor, "w", encoding="utf-8", errors="replace", newline="") as copy:
            rows = _plain(Layout(sheet.rows()).rows(), self.columns)
            csv.writer(copy, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(
                _without_bare_total(rows, self.columns, left_out)
            )
        if not layout.has_header:
            self.notes.append("It has no header, so its columns are numbered.")
        if left_out:
            more = f" and {len(left_out) - 3} more" if len(left_out) > 3 else ""
            self.notes.append(f"Left out, as totals or notes: {', '.join(left_out[:3])}{more}.")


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


def _without_bare_total(
    rows: Iterator[Sequence[str]], columns: Sequence[Column], left_out: list[str]
) -> Iterator[Sequence[str]]:
    """A last row with no label is a total if it has only numbers, and each is the sum of those above it."""
    sums = {at: Decimal(0) for at, one in enumerate(columns) if one.notation and one.type not in ("DATE", "TIMESTAMP")}
    last, count = next(rows, None), 0
    for row in rows:
        assert last
        yield last
        for at in sums:
            sums[at] += Decimal(last[at] or 0)
        last, count = row, count + 1
    filled = [(at, cell) for at, cell in enumerate(last or ()) if cell]
    if last and count > 1 and not last[0] and all(at in sums and sums[at] == Decimal(cell) for at, cell in filled):
        left_out.append("the last row")
    elif last:
        yield last


def _chunks(rows: Iterable[Row]) -> Iterator[list[Row]]:
    source = iter(rows)
    while chunk := list(islice(source, _CHUNK)):
        yield chunk
