"""From what a tool returns to the text that a model reads."""

import contextlib
import re
from collections.abc import Iterable
from typing import Any, Literal, Self

from footwork.core.findings import Finding
from footwork.core.text import as_json, well_formed

_EMPTY_JSON = re.compile(r'|null|\[\]|\{\}|\{"\w+": ?\[\](, ?"\w+": ?(0|0\.0|null))*\}')
"""Many services wrap their list, as in {"emails": [], "total": 0}."""


class Result(str):
    """A tool's text, with what Footwork should know about it. It is a `str`, so the tool's other callers see no change.

    Args:
        text: What the model reads.
        empty: The tool found nothing, though the text says so in words. An empty list needs no such mark.
        files: The files that the tool wrote, by their names in the working folder.
        sources: The places that the text quotes, such as "lease.pdf, page 2", each as it stands before its passage.
        notes: What the text says was left out, stacked or rescaled. The user is shown them under the answer.
        method: How its figures were got. A run adds this to the text for the model, and shows it before the notes.
    """

    empty: bool
    files: tuple[str, ...]
    sources: tuple[str, ...]
    notes: tuple[Finding, ...]
    method: tuple[Finding, ...]

    def __new__(
        cls,
        text: str,
        *,
        empty: bool = False,
        files: Iterable[str] = (),
        sources: Iterable[str] = (),
        notes: Iterable[Finding] = (),
        method: Iterable[Finding] = (),
    ) -> Self:
        result = super().__new__(cls, well_formed(text))
        result.empty, result.files, result.sources = empty, tuple(files), tuple(sources)
        result.notes, result.method = tuple(notes), tuple(method)
        return result


def with_notes(text: str, notes: Iterable[object]) -> str:
    """`text`, and then each note in brackets on a line of its own."""
    return "\n".join([text, *(f"({note})" for note in notes)])


def as_text(value: object) -> str:
    if value is None:
        return "Done."
    if isinstance(value, str):
        return well_formed("".join([value]))
    from pydantic_core import to_jsonable_python

    modes: tuple[Literal["utf8", "base64"], ...] = ("utf8", "base64")
    for mode in modes:
        with contextlib.suppress(Exception):  # The tool has run, so the call must finish however odd its result.
            plain = to_jsonable_python(_with_field_names(value), bytes_mode=mode, fallback=_plain)
            return well_formed(plain if isinstance(plain, str) else as_json(plain))
    return f"Done, but its result, a {type(value).__name__}, cannot be shown as text."


def is_empty_json(result: str) -> bool:
    return bool(_EMPTY_JSON.fullmatch(result.strip()))


def _with_field_names(value: Any) -> Any:
    """pydantic writes a named tuple, as a row often is, as a bare list."""
    if type(value) is list:
        return [_with_field_names(item) for item in value]
    return value._asdict() if hasattr(type(value), "_asdict") else value


def _plain(value: Any) -> Any:
    """For the types that pydantic does not know. The `str` of a table leaves rows out, and that of most objects all."""
    if hasattr(value, "to_csv"):  # pandas
        return value.to_csv()
    if hasattr(value, "to_dicts"):  # polars
        return value.to_dicts()
    if hasattr(value, "tolist"):  # numpy, torch
        return value.tolist()
    if hasattr(value, "keys") and hasattr(value, "__getitem__"):  # A database's row.
        return dict(value)
    if str(value) == object.__repr__(value):
        return {name: part for name, part in getattr(value, "__dict__", {}).items() if name[0] != "_"} or str(value)
    return str(value)
