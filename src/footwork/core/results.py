"""Convert what a tool returns to the text that a model reads."""

import contextlib
import dataclasses
import re
from collections.abc import Iterable, Mapping
from typing import Any, Self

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
        images: The content of picture files. A model that can see is shown them, and any other gets their text.
    """

    empty: bool
    files: tuple[str, ...]
    sources: tuple[str, ...]
    notes: tuple[Finding, ...]
    method: tuple[Finding, ...]
    images: tuple[bytes, ...]

    def __new__(
        cls,
        text: str,
        *,
        empty: bool = False,
        files: Iterable[str] = (),
        sources: Iterable[str] = (),
        notes: Iterable[Finding] = (),
        method: Iterable[Finding] = (),
        images: Iterable[bytes] = (),
    ) -> Self:
        result = super().__new__(cls, well_formed(text))
        result.empty, result.files, result.sources = empty, tuple(files), tuple(sources)
        result.notes, result.method, result.images = tuple(notes), tuple(method), tuple(images)
        return result


def with_notes(text: str, notes: Iterable[object]) -> str:
    """`text`, and then each note in brackets on a line of its own."""
    return "\n".join([text, *(f"({note})" for note in notes)])


def as_text(value: object) -> str:
    """What a tool returned, as the text that a model reads. None becomes "Done.", and data becomes JSON."""
    if value is None:
        return "Done."
    if isinstance(value, str):
        return well_formed("".join([value]))
    with contextlib.suppress(Exception):  # The tool has run, so the call must finish however odd its result.
        plain = _jsonable(value, {})
        return well_formed(plain if isinstance(plain, str) else as_json(plain))
    return f"Done, but its result, a {type(value).__name__}, cannot be shown as text."


def is_empty_json(result: str) -> bool:
    """Whether a result is JSON that holds nothing, such as []."""
    return bool(_EMPTY_JSON.fullmatch(result.strip()))


def _jsonable(value: Any, opened: dict[int, Any]) -> Any:
    """Convert `value` to JSON types. If that fails as a whole, convert each part separately."""
    from pydantic_core import to_jsonable_python

    with contextlib.suppress(Exception):
        return to_jsonable_python(_with_field_names(value), fallback=_plain)
    if isinstance(value, str | bytes | bytearray):
        return value if isinstance(value, str) else to_jsonable_python(value, bytes_mode="base64")
    if id(value) in opened:  # It may contain itself.
        return "(as above)"
    opened[id(value)] = value
    try:
        parts = _parts(value)
    except Exception:
        return f"(a {type(value).__name__} that cannot be shown)"
    if isinstance(parts, Mapping):
        return {str(_jsonable(key, opened)): _jsonable(part, opened) for key, part in parts.items()}
    return [_jsonable(item, opened) for item in parts] if isinstance(parts, list) else parts


def _parts(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "_asdict"):
        return value._asdict()
    if hasattr(value, "model_dump"):
        return value.model_dump()
    return list(value) if isinstance(value, list | tuple | set | frozenset) else _plain(value)


def _with_field_names(value: Any) -> Any:
    """Turn named tuples into dicts, as pydantic would write them as bare lists."""
    if type(value) in (list, tuple):
        return [_with_field_names(item) for item in value]
    if type(value) is dict:
        return {key: _with_field_names(part) for key, part in value.items()}
    return value._asdict() if hasattr(type(value), "_asdict") else value


def _plain(value: Any) -> Any:
    """Convert a type that pydantic does not know. `str` is the last resort, as it drops most of the content."""
    if hasattr(value, "to_csv"):  # pandas
        return value.to_csv()
    if hasattr(value, "to_dicts"):  # polars
        return value.to_dicts()
    if hasattr(value, "tolist"):  # numpy, torch
        return value.tolist()
    if hasattr(value, "keys") and hasattr(value, "__getitem__"):  # A database's row.
        return dict(value)
    if str(value) == object.__repr__(value):
        names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
        return {name: getattr(value, name, None) for name in names if name[0] != "_"} or str(value)
    return str(value)
