"""A file of tasks, read one row at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from footwork._support.encoding import checked_encoding
from footwork._support.textfiles import json_values
from footwork.batch.lines import guess_encoding, lines_of
from footwork.batch.sheets import read_sheet
from footwork.batch.template import Template
from footwork.core.errors import SetupError
from footwork.runtime.submission import checked_task

JSON_LINES = (".jsonl", ".ndjson", ".json")
MAX_COLUMNS = 16_000

Cells = list[tuple[int, Any]]
"""Each value with the number of its column. A line of JSON need not have them all."""


@dataclass(frozen=True)
class Row:
    line: int
    task: str
    """Empty if the row has none."""
    cells: Cells


class TasksFile:
    """`columns` and `notes` are whole once `rows` has been read to its end."""

    def __init__(self, path: Path, template: Template, encoding: str | None = None) -> None:
        guess = guess_encoding(path)
        self.path, self._template, self._encoding = path, template, checked_encoding(encoding) or guess
        self.columns: list[str] = []
        self.notes: list[str] = []
        if not (encoding or guess.startswith("utf")):
            self.notes.append(f"{path} is read as {guess}; if that is wrong, name its --encoding")

    def rows(self) -> Iterator[Row]:
        lines = lines_of(self.path, self._encoding)
        for row in self._objects(lines) if self._is_json() else self._table(lines):
            if len(self.columns) > MAX_COLUMNS:
                raise SetupError(f"{self._at(row.line)}: there are over {MAX_COLUMNS:,} columns. Keep those you need.")
            yield row

    def _is_json(self) -> bool:
        if self.path.suffix.lower() in JSON_LINES:
            return True
        first = next(filter(str.strip, lines_of(self.path, self._encoding)), "")
        return first.lstrip().startswith('{"')

    def _table(self, lines: Iterator[str]) -> Iterator[Row]:
        header, rows = read_sheet(lines, self.path, self._template)
        self.columns, places = header.columns, self._template.bind(header.columns, self._at(header.above + 1))
        if header.above:
            self.notes.append(f"the header is on line {header.above + 1}, and what is above it is left out")
        for line, cells in rows:
            yield Row(line, self._task(line, places, cells), list(enumerate(cells)))

    def _objects(self, lines: Iterator[str]) -> Iterator[Row]:
        numbers: dict[str, int] = {}
        for line, value in json_values(lines, self.path):
            if not isinstance(value, dict):
                raise SetupError(f'{self._at(line)}: write one object on each line, such as {{"prompt": "Hello"}}.')
            for key in value:
                if key not in numbers:
                    numbers[key] = len(self.columns)
                    self.columns.append(key)
            task = self._task(line, self._template.bind(list(value), self._at(line)), list(value.values()))
            yield Row(line, task, [(numbers[key], cell) for key, cell in value.items()])

    def _task(self, line: int, places: dict[str, int], cells: list[Any]) -> str:
        task = self._template.fill({name: cells[at] for name, at in places.items()})
        try:
            return task and checked_task(task)
        except SetupError as error:
            raise SetupError(f"{self._at(line)}: {error}") from error

    def _at(self, line: int) -> str:
        return f"{self.path}, line {line}"
