"""A file of tasks, read one row at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from footwork._support.encoding import checked_encoding
from footwork._support.sheets import is_workbook
from footwork._support.sheets.delimited import NO_SEPARATOR, SEPARATORS, delimited
from footwork._support.sheets.lines import TextFile
from footwork._support.sheets.sheet import UnsavedFormula
from footwork._support.sheets.workbooks import worksheets
from footwork._support.textfiles import json_values
from footwork.batch.sheets import Header, header_among
from footwork.batch.template import Template
from footwork.core.errors import SetupError, Unreadable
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
        self.path, self._template = path, template
        self.columns: list[str] = []
        self.notes: list[str] = []
        with self._explained():
            if path.exists() and not path.is_file():
                raise Unreadable("is a folder or a pipe. Name a CSV, Excel or JSON Lines file.")
            self._text = None if is_workbook(path) else TextFile(path, checked_encoding(encoding))
        if self._text and not (encoding or self._text.encoding.startswith("utf")):
            self.notes.append(f"{path} is read as {self._text.encoding}; if that is wrong, name its --encoding")

    @property
    def results_path(self) -> Path:
        """Where its results go, unless the user says."""
        return self.path.with_name(f"{self.path.stem}-results{'.csv' if self._text else '.xlsx'}")

    def rows(self) -> Iterator[Row]:
        with self._explained():
            for row in self._objects(self._text.lines()) if self._text and self._is_json(self._text) else self._table():
                if len(self.columns) > MAX_COLUMNS:
                    raise Unreadable(f"has over {MAX_COLUMNS:,} columns. Keep those that you need.")
                yield row

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Unreadable as reason:
            raise SetupError(f"{self.path} {reason}") from reason
        except OSError as error:
            raise SetupError(f"Cannot read {self.path}: {error.strerror}. Check the path.") from error

    def _is_json(self, text: TextFile) -> bool:
        first = next(filter(str.strip, text.lines()), "")
        return self.path.suffix.lower() in JSON_LINES or first.lstrip().startswith('{"')

    def _table(self) -> Iterator[Row]:
        header = self._header()
        self.columns, places = header.columns, self._template.bind(header.columns, self._at(header.line))
        if header.line > 1:
            self.notes.append(f"the header is on line {header.line}, and what is above it is left out")
        if hidden := header.sheet.hidden_rows | header.sheet.folded_rows:
            self.notes.append("rows that are hidden in the workbook are skipped")
        for line, cells in header.rows():
            if line not in hidden and any(isinstance(cells[at], UnsavedFormula) for at in places.values()):
                raise Unreadable(f"at line {line} has a formula with no saved value. Open it in Excel, and save it.")
            yield Row(line, "" if line in hidden else self._task(line, places, cells), list(enumerate(cells)))

    def _header(self) -> Header:
        if not (text := self._text):
            sheets = [one for one in worksheets(self.path) if not one.is_hidden]
            header = header_among(sheets, self.path, self._template)
            self.notes += [f"of the workbook's sheets, only {header.sheet.name} is read"] if len(sheets) > 1 else []
            return header
        header = header_among((delimited(text, one) for one in (None, *SEPARATORS)), self.path, self._template)
        return header if len(header.columns) > 1 else header._replace(sheet=delimited(text, NO_SEPARATOR))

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
