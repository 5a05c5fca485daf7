"""Find the header that has the task's columns, whatever stands above it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from footwork._support.sheets import Row, Sheet
from footwork.batch.template import Template
from footwork.core.errors import SetupError, Unreadable

MAX_TITLE_LINES = 30


class Header(NamedTuple):
    sheet: Sheet
    line: int
    columns: list[str]

    @property
    def width(self) -> int:
        return sum(1 for column in self.columns if column.strip())

    def rows(self) -> Iterator[Row]:
        """Those below it that have anything in them, each as wide as it is."""
        width = len(self.columns)
        for line, cells in self.sheet.rows():
            if line > self.line and any(map(str.strip, cells[width:])):
                raise Unreadable(
                    f"at line {line} has {len(cells)} cells, and the header {width}. Put quotes around a cell that "
                    f"holds {self.sheet.separator!r}, or give the extra column a name."
                )
            if line > self.line and any(map(str.strip, cells)) and cells != self.columns:  # Joined files repeat it.
                yield line, cells[:width] + [""] * (width - len(cells))


def header_among(sheets: Iterable[Sheet], path: Path, template: Template) -> Header:
    """The first header with the columns that the task needs. If none has them, the error names the likeliest."""

    def found(header: Header) -> list[bool]:
        return [bool(places) for places in template.places(header.columns).values()]

    lines: list[Header] = []
    for sheet in sheets:
        top = list(_top(sheet))
        if top and top[0].columns[0].startswith("```"):
            raise SetupError(f"{path}, line {top[0].line}: this is not CSV. Remove the lines of backticks.")
        for before, header, after in zip([None, *top], top, [*top[1:], None], strict=False):
            # A title may be the very name of a column, and so may a cell far below a header that lacks it.
            is_title = after and all(found(after)) and header.width == 1 < after.width
            is_data = before and before.line + 1 == header.line and 1 < header.width <= before.width
            if all(found(header)) and not is_title and not is_data:
                return header
        lines += top
    if not lines:
        raise SetupError(f"{path} is empty. Write a header, such as prompt, with a task on each line below it.")
    best = max(lines, key=lambda one: (not all(found(one)), sum(found(one)), min(one.width, 2)))
    template.bind(best.columns, f"{path}, line {best.line}")
    return best


def _top(sheet: Sheet) -> Iterator[Header]:
    """A fault is passed over here: it may come of the wrong separator, and else `Header.rows` meets it again."""
    with suppress(Unreadable):
        for line, cells in islice(sheet.rows(), MAX_TITLE_LINES + 2):
            if any(map(str.strip, cells)):
                yield Header(sheet, line, cells)
