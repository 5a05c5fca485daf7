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
    return Header(columns, separator if len(columns) > 1 else _NO_SEPARATOR, above, reader.line_num)


def _width(header: Header) -> int:
    return sum(1 for column in header.columns if column.strip())


def _rows(lines: Iterable[str], header: Header, path: Path) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    width = len(header.columns)
    while True:
        line = header.above + header.height + reader.line_num + 1
        try:
            if (cells := next(reader, None)) is None:
                return
        except csv.Error as error:
            raise SetupError(
                f"{path}, line {line}: a cell opens with a quote and does not end with one. Put the whole cell in "
                'quotes, and write each quote inside it as "".'
            ) from error
        if any(cell.strip() for cell in cells[width:]):
            raise SetupError(
                f"{path}, line {line} has {len(cells)} cells, and the header {width}. Put quotes around a cell "
                f"that holds {header.separator!r}, or give the extra column a name."
            )
        if any(cell.strip() for cell in cells) and cells != header.columns:  # Joined files repeat their header.
            yield line, cells[:width] + [""] * (width - len(cells))
