"""From a row's cells to its task."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from footwork.core import numbers
from footwork.core.errors import SetupError
from footwork.core.text import folded

USUAL_COLUMNS = ("prompt", "task", "question", "提示词", "任务", "问题")

_PLACE = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")


class Template:
    """Text with a {column} wherever a cell goes. With neither argument, the task is in one of the usual columns."""

    def __init__(self, text: str | None = None, column: str | None = None) -> None:
        if text is not None and column is not None:
            raise SetupError("Give --column or --template, not both.")
        self._text = text
        self._names = [column] if column else list(dict.fromkeys(filter(None, _PLACE.findall(text or ""))))
        if text is not None and not self._names:
            raise SetupError('The template names no column. Put one in braces, as in "Translate {text}".')

    def places(self, columns: Sequence[str]) -> dict[str, list[int]]:
        """Where each column that the task needs is among `columns`."""
        if self._names:
            return {name: _matching(name, columns) for name in self._names}
        return next(({name: found} for name in USUAL_COLUMNS if (found := _matching(name, columns))), {"prompt": []})

    def bind(self, columns: Sequence[str], where: str) -> dict[str, int]:
        """Like `places`, but raises unless each is there exactly once."""
        places = self.places(columns)
        usual = [name for name in USUAL_COLUMNS if not self._names and _matching(name, columns)]
        if len(usual) > 1 and usual[0] != "prompt":
            raise SetupError(
                f"{where}: {usual[0]!r} and {usual[1]!r} could each hold the task. Name one with --column."
            )
        for name, found in places.items():
            if len(found) > 1:
                raise SetupError(f"{where}: {len(found)} columns are named {name!r}. Rename all but one.")
            if not found:
                seen = ", ".join(repr(column[:40]) for column in columns[:12]) or "nothing"
                raise SetupError(f"{where}: there is no column {name!r}, only {seen}. {self._advice()}")
        return {name: found[0] for name, found in places.items()}

    def fill(self, cells: Mapping[str, Any]) -> str:
        """The task, or "" if every cell that it needs is empty. A cell's own braces stay as they are."""
        texts = {name: cell_text(cell).strip() for name, cell in cells.items()}
        if self._text is None or not any(texts.values()):
            return "".join(texts.values())
        return _PLACE.sub(lambda found: texts[found[1]] if found[1] else found[0][0], self._text)

    def split(self, task: str) -> tuple[str, str]:
        """A row's task as the request and its material: the cells that end the template, after a blank line."""
        words, gap, rest = (self._text or "").partition("\n\n")
        cells = task.removeprefix(words + gap)
        is_material = words.strip() and rest.rstrip().endswith("}") and "{" not in words and cells.strip()
        return (words, cells) if is_material else (task, "")

    def _advice(self) -> str:
        if self._text is not None:
            return "Correct the template. For a plain brace, write {{ or }}."
        return "Name the tasks' column with --column, or build them with --template. A CSV file needs a header."


def cell_text(cell: Any) -> str:
    return cell if isinstance(cell, str) else "" if cell is None else numbers.dumps(cell)


def _matching(name: str, columns: Sequence[str]) -> list[int]:
    exact = [at for at, column in enumerate(columns) if column == name]
    return exact or [at for at, column in enumerate(columns) if plain(column) == plain(name)]


def plain(name: str) -> str:
    """Equal for names that a person would read as the same."""
    return folded(name).strip()
