"""The results as CSV or a workbook that a spreadsheet opens safely, or as JSON Lines that keep each value's type."""

import csv
import json
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from footwork._support.terminal import inert
from footwork.batch.rows import Cells
from footwork.batch.template import cell_text, plain
from footwork.core import numbers
from footwork.core.errors import SetupError
from footwork.core.text import well_formed

ADDED = ("answer", "status", "run", "outcome")
MAX_CELL = 32_000
"""UTF-16 units. Excel cuts a cell of over 32,767, or spills it into the next row."""
MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384
"""Of a worksheet."""

Results = Iterable[tuple[Cells, Sequence[Any]]]

_FORMULA = re.compile(r"[\s\ufeff\u200b]*[-=+@－＝＋＠]|[\t\r]")
_INNER_FORMULA = re.compile(r'(?<=[;\n])(?=[ "]*(=|[-+@][^;\n]*(\w\(|\|)))')
"""Where a spreadsheet that expects semicolons would begin a cell with a formula."""
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]*|-?(0|[1-9][0-9]*)\.[0-9]*[1-9]")
_NUMBER = re.compile(r"[-+][0-9]+([.,][0-9]+)*([eE][-+]?[0-9]+)?%?")


def added_columns(columns: Sequence[str]) -> list[str]:
    """The names of the columns that a batch adds. The input's own columns keep theirs."""
    taken = set(map(plain, columns))
    return [_unused(name, taken) for name in ADDED]


def write_csv(path: Path, columns: Sequence[str], results: Results) -> None:
    # Without the BOM, Excel takes the text for the system's code page.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = _spreadsheet_rows(columns, results)
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(map(_harmless, row) for row in rows)


def write_xlsx(path: Path, columns: Sequence[str], results: Results) -> None:
    """No cell is a formula. One is a number only if Excel then shows the same digits."""
    import xlsxwriter

    with path.open("wb") as file, xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": path.parent}) as book:
        sheet = book.add_worksheet("results")
        for number, row in enumerate(_spreadsheet_rows(columns, results)):
            if number >= MAX_ROWS or len(row) > MAX_COLUMNS:
                raise SetupError(
                    "The results do not fit a worksheet. No answer is lost: give -o a .csv or .jsonl file."
                )
            for at, cell in enumerate(row):
                if number and len(cell) < 12 and _PLAIN_NUMBER.fullmatch(cell):
                    sheet.write_number(number, at, float(cell))
                elif cell.startswith("<r>"):  # The library would take it for its own markup.
                    sheet.write_rich_string(number, at, cell[0], cell[1], cell[2:])
                elif cell:
                    sheet.write_string(number, at, cell)


def write_json_lines(path: Path, columns: Sequence[str], results: Results) -> None:
    taken: set[str] = set()
    keys, added_keys = [_unused(name, taken) for name in columns], added_columns(columns)
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        for cells, added in results:
            row = {keys[at]: cell for at, cell in cells} | dict(zip(added_keys, added, strict=True))
            line = numbers.dumps(row)
            # Some readers take these for the end of a line.
            file.write(re.sub("[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", line) + "\n")


def _unused(name: str, taken: set[str]) -> str:
    """`name`, numbered if need be. It is then taken."""
    free, number = name, 1
    while free in taken:
        free = f"{name}_{(number := number + 1)}"
    taken.add(free)
    return free


def _spreadsheet_rows(columns: Sequence[str], results: Results) -> Iterator[list[str]]:
    """The header and the rows. A text too long for a cell goes on in columns at the end, such as "answer (2)"."""
    names = [*columns, *added_columns(columns)]
    counts = [1] * len(names)
    with tempfile.TemporaryFile("w+", encoding="ascii") as spool:  # The header is known only after the last row.
        for cells, added in results:
            row = [_pieces(cell) for cell in (*map(dict(cells).get, range(len(columns))), *added)]
            counts[: len(row)] = map(max, counts, map(len, row))
            print(json.dumps(row), file=spool)
        further = [(at, piece) for at, count in enumerate(counts) for piece in range(1, count)]
        yield [*map(inert, names), *(inert(f"{names[at]} ({piece + 1})") for at, piece in further)]
        spool.seek(0)
        for row in map(json.loads, spool):
            yield [pieces[0] for pieces in row] + ["".join(row[at][piece : piece + 1]) for at, piece in further]


def _pieces(cell: Any) -> list[str]:
    text = inert(well_formed(cell_text(cell)))
    size = MAX_CELL if max(text, default="") <= "\uffff" else MAX_CELL // 2
    return [text[at : at + size] for at in range(0, len(text) or 1, size)]


def _harmless(text: str) -> str:
    defused = _INNER_FORMULA.sub("'", text)
    return f"'{defused}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else defused
