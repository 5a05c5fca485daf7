"""The results as CSV that a spreadsheet opens safely, or as JSON Lines that keep every value as it is."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from footwork._support.terminal import inert
from footwork.batch.rows import Cells
from footwork.batch.template import cell_text, plain
from footwork.core import numbers

ADDED = ("answer", "status", "run", "outcome")
MAX_CELL = 32_000
"""UTF-16 units. Excel spills a cell of over 32,767 into the next row, where its rest could pass for a formula."""

Results = Iterable[tuple[Cells, Sequence[Any]]]

_FORMULA = re.compile(r"[\s\ufeff\u200b]*[-=+@－＝＋＠]|[\t\r]")
_NUMBER = re.compile(r"[-+][0-9]+([.,][0-9]+)*([eE][-+]?[0-9]+)?%?")


def added_columns(columns: Sequence[str]) -> list[str]:
    """The names of the columns that a batch adds. The input's own columns keep theirs."""
    taken = set(map(plain, columns))
    return [_unused(name, taken) for name in ADDED]


def write_csv(path: Path, columns: Sequence[str], results: Results) -> None:
    # Without the BOM, Excel takes the text for the system's code page.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(map(_harmless, [*columns, *added_columns(columns)]))
        for cells, added in results:
            writer.writerow(map(_harmless, [*map(dict(cells).get, range(len(columns))), *added]))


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


def _harmless(cell: Any) -> str:
    text = inert(cell_text(cell))
    if len(text) > MAX_CELL // 2 and len(units := text.encode("utf-16-le", "replace")) > 2 * MAX_CELL:
        kept = units[: 2 * MAX_CELL].decode("utf-16-le", "ignore")
        text = f"{kept} [cut to fit a spreadsheet's cell; results in a .jsonl file are whole]"
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
