"""The cells of a CSV file, whatever its separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from footwork._support.sheets.lines import MAX_LINE, TextFile
from footwork._support.sheets.sheet import Row, Sheet
from footwork.core.errors import Unreadable

SEPARATORS = ",;\t|，"
NO_SEPARATOR = "\0"
"""For a plain list, in which a comma is only a comma."""
_STATED = re.compile(r'"?sep=(.)"?[\s,;]*')


def delimited(file: TextFile, separator: str | None = None) -> Sheet:
    """Without `separator`, it is the one that the file states, or else the one that cuts its first lines most alike."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    top = list(islice(file.lines(), 50))
    stated = _STATED.fullmatch("".join(top[:1]))
    mark = separator or (stated[1] if stated else max(SEPARATORS, key=lambda one: _regularity(top, one)))
    is_spaced = bool(re.search(rf'{re.escape(mark)} +"[^",]', "".join(top)))

    def rows() -> Iterator[Row]:
        reader, line = csv.reader(file.lines(), delimiter=mark, skipinitialspace=is_spaced, strict=True), 1
        try:
            for cells in reader:
                if reader.line_num > line:
                    _refuse_swallowed_rows(cells, mark, line)
                yield line, [] if stated and line == 1 else cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise Unreadable(
                f"at line {line} has a cell that opens with a quote and does not end with one. Put the whole cell in "
                'quotes, and write each quote inside it as "".'
            ) from error

    return Sheet("", rows, mark, None if is_spaced else file.blocks)


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines it cuts into the same number of cells, and into how many."""
    try:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return 0, 0
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))


def _refuse_swallowed_rows(cells: list[str], separator: str, line: int) -> None:
    """A file that was not written as CSV may have a stray quote, which an inch mark further down then closes."""
    lines = separator.join(cells).split("\n")
    is_telling = len(lines) > (1 if separator == "\t" else 2) and len(cells) > 1
    if is_telling and all(text.count(separator) == len(cells) - 1 for text in lines):
        raise Unreadable(
            f"at line {line} has a quote that opens a cell and takes in {len(lines) - 1} more lines, which look like "
            'rows. Put that cell in quotes, and write its own quote as "".'
        )
