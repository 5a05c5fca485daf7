"""Find the table in a CSV file, whatever its separator and whatever stands above it."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from footwork.batch.lines import MAX_LINE
from footwork.batch.template import Template
from footwork.core.errors import SetupError

SEPARATORS = ",;\t|，"
MAX_TITLE_LINES = 30
_NO_SEPARATOR = "\x00"


@dataclass(frozen=True)
class Header:
    columns: list[str]
    separator: str
    above: int
    """Lines."""
    height: int
    is_spaced: bool
    """A space follows each separator, and so is no part of a cell."""


def read_sheet(lines: Iterator[str], path: Path, template: Template) -> tuple[Header, Iterator[tuple[int, list[str]]]]:
    """The header, and each row that has anything in it, with its line number."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    top = list(itertools.islice(lines, MAX_TITLE_LINES + 2))
    header = _header(top, path, template)
    return header, _rows(itertools.chain(top[header.above + header.height :], lines), header, path)


def _header(top: list[str], path: Path, template: Template) -> Header:
    """The first line with the columns that the task needs, or else the line that looks most like a header."""

    def found(header: Header) -> list[bool]:
        return [bool(places) for places in template.places(header.columns).values()]

    def likeness(header: Header) -> tuple[int, int]:
        return sum(found(header)), len(header.columns) - any('"' in column for column in header.columns)

    filled = [above for above, line in enumerate(top) if re.search(r"[^\s,;|\"]", line)]
    readings = [max((_split(top, above, one) for one in SEPARATORS), key=likeness) for above in filled]
    if not readings:
        raise SetupError(f"{path} is empty. Write a header, such as prompt, with a task on each line below it.")
    if top[filled[0]].startswith("```"):
        raise SetupError(f"{path}, line {filled[0] + 1}: this is not CSV. Remove the lines of backticks.")
    for before, header, after in zip([None, *readings], readings, [*readings[1:], None], strict=False):
        # A title may be the very name of a column, and so may a cell far below a header that lacks it.
        is_title = after and all(found(after)) and _width(header) == 1 < _width(after)
        is_data = before and before.above + before.height == header.above and 1 < _width(header) <= _width(before)
        if all(found(header)) and not is_title and not is_data:
            return header
    best = max(readings, key=lambda one: (not all(found(one)), sum(found(one)), min(_width(one), 2)))
    template.bind(best.columns, f"{path}, line {best.above + 1}")
    return best


def _split(top: list[str], above: int, separator: str) -> Header:
    reader = csv.reader(top[above:], delimiter=separator, skipinitialspace=True)
    try:
        columns = next(reader)
    except csv.Error:
        columns = []
    # In a plain list of tasks, a comma is only a comma.
    return Header(
        columns, separator if len(columns) > 1 else _NO_SEPARATOR, above, reader.line_num, f"{separator} " in top[above]
    )


def _width(header: Header) -> int:
    return sum(1 for column in header.columns if column.strip())


def _rows(lines: Iterable[str], header: Header, path: Path) -> Iterator[tuple[int, list[str]]]:
    record: list[str] = []

    def remembered() -> Iterator[str]:
        for text in lines:
            record.append(text)
            yield text

    reader = csv.reader(remembered(), delimiter=header.separator, skipinitialspace=True, strict=True)
    width = len(header.columns)
    while True:
        line = header.above + header.height + reader.line_num + 1
        record.clear()
        try:
            if (cells := next(reader, None)) is None:
                return
        except csv.Error as error:
            raise SetupError(
                f"{path}, line {line}: a cell opens with a quote and does not end with one. Put the whole cell in "
                'quotes, and write each quote inside it as "".'
            ) from error
        if _are_whole_rows(record, header):
            raise SetupError(
                f"{path}, line {line}: a quote opens a cell that takes in {len(record) - 1} more lines, which look "
                'like rows. Put that cell in quotes and write its own quote as "", or use JSON Lines.'
            )
        if not header.is_spaced:
            cells = _with_leading_spaces(record, header.separator, cells)
        if any(cell.strip() for cell in cells[width:]):
            raise SetupError(
                f"{path}, line {line} has {len(cells)} cells, and the header {width}. Put quotes around a cell "
                f"that holds {header.separator!r}, or give the extra column a name."
            )
        if any(cell.strip() for cell in cells) and cells != header.columns:  # Joined files repeat their header.
            yield line, cells[:width] + [""] * (width - len(cells))


def _are_whole_rows(record: list[str], header: Header) -> bool:
    """A file that was not written as CSV may have a stray quote, which an inch mark further down then closes."""
    separators = len(header.columns) - 1
    is_telling = len(record) > (1 if header.separator == "\t" else 2) and separators > 0
    return is_telling and all(text.count(header.separator) == separators for text in record)


def _with_leading_spaces(record: list[str], separator: str, cells: list[str]) -> list[str]:
    spaced = next(csv.reader(record, delimiter=separator), [])
    return spaced if [cell.lstrip(" ") for cell in spaced] == [cell.lstrip(" ") for cell in cells] else cells
