"""Split a tool's result into rows, so that a value can be shown beside the row that it came from."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from footwork.core.text import folded, shorten

LONGEST_LINE = 200
"""The most characters of a row that a person is shown."""
MINUS = "[-−–]"
"""A pattern for the marks that people type as a minus sign."""


@dataclass(frozen=True)
class Row:
    """One record of a result: an object in JSON, an item of a list, or a line of text."""

    cells: tuple[str, ...]

    def has(self, value: str) -> bool:
        return any(occurs_in(value, cell) for cell in self.cells)

    def has_cell(self, value: str) -> bool:
        """Whether `value` is a whole cell, and not a part of some text that may name others too."""
        return folded(value) in map(folded, self.cells)

    def line(self, value: str = "") -> str:
        """The cells on one line, without the one that is `value`."""
        return shorten(", ".join(cell for cell in self.cells if cell != value), LONGEST_LINE)


def rows_with(value: str, result: str) -> tuple[list[Row], list[Row]]:
    """The rows of `result` that hold `value`, and all the rows that they were chosen from."""
    rows = rows_of(result)
    if len(rows) == 1 and (data := parsed(result)) is not None:
        # A lone record may hold lists, as a customer has orders. The choice was then made among their items.
        inner = [Row(tuple(_cells(item))) for items in _inner_lists(data) for item in items]
        rows = inner if len(inner) > 1 and any(row.has(value) for row in inner) else rows
    return [row for row in rows if row.has(value)], rows


def rows_of(result: str) -> list[Row]:
    """Split a result into rows: the objects of JSON, or the lines of other text."""
    data = parsed(result)
    if data is None:
        lines = [Row(tuple(line.strip().split(" | "))) for line in result.splitlines() if line.strip()]
        is_a_table = len(lines) > 1 and len(lines[0].cells) == len(lines[1].cells) > 1
        return lines[is_a_table:]  # Without its header.
    if isinstance(data, dict) and len(data) > 1 and all(isinstance(part, dict) for part in data.values()):
        return [Row((key, *_cells(part))) for key, part in data.items()]  # Records by their ids.
    return [Row(tuple(_cells(item))) for item in (data if isinstance(data, list) else [data])]


def occurs_in(value: str, text: str) -> bool:
    """Whether `text` has `value` as a whole word or number, ignoring case and character width."""
    value, text = folded(value).strip(), folded(text)
    if not value or value not in text:
        return False
    # 17 does not match in C17, 2026-04-17, 17:30 or 17.5, nor does a folder in a longer path.
    before = r"(?<![a-z0-9])(?<![a-z0-9][-./_@])(?<!\d:)" if value[0].isascii() else ""
    after = r"(?![-.:/]?\d)" if value[-1].isdigit() else r"(?![-./_@]?[a-z0-9])" * value[-1].isascii()
    if re.fullmatch(r"[\d.]+", value):  # Nor does it in -17, -$17, .17 or 17k.
        before += rf"(?<!\.)(?<!{MINUS})(?<!{MINUS}[$€£¥])"
        after += r"(?![a-z](?![a-z]))"
    return bool(re.search(before + re.escape(value) + after, text))


def parsed(result: str) -> Any:
    """The result as JSON with its numbers as written, or None if it is other text."""
    if not result.startswith(("{", "[")):
        return None
    try:
        return json.loads(result, parse_float=str, parse_int=str, parse_constant=str)
    except (ValueError, RecursionError):
        return None


def _inner_lists(data: Any) -> Iterator[list[Any]]:
    """The lists nested in a single record, including those within a one-item list."""
    waiting = [data]
    for part in waiting:
        if isinstance(part, list) and part is not data:
            yield part
        if isinstance(part, dict) or (isinstance(part, list) and len(part) == 1):
            waiting += part.values() if isinstance(part, dict) else part


def _cells(data: Any) -> Iterator[str]:
    """Each non-empty value in `data`, in order. A boolean keeps its key, as it means nothing alone."""
    waiting: list[tuple[str, Any]] = [("", data)]
    while waiting:
        key, part = waiting.pop()
        if isinstance(part, dict):
            waiting += reversed(part.items())
        elif isinstance(part, list):
            waiting += ((key, item) for item in reversed(part))
        elif isinstance(part, bool):
            yield f"{key}: {json.dumps(part)}".removeprefix(": ")
        elif part:
            yield part
