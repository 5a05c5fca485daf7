"""Events as JSON, for journals and exports."""

import dataclasses
import functools
import json
import types
import typing
from collections.abc import Callable
from enum import Enum
from typing import Any, TypeVar

from footwork.core import events as e
from footwork.core.errors import JournalError
from footwork.journal.upgrade import file_named_in, upgrade

T = TypeVar("T")
_KINDS = {kind.__name__: kind for kind in e.Event.__subclasses__()}


def encode(event: e.Event) -> str:
    """An event as JSON, in the form that journals and exports store."""
    fields = _fields(event)
    if isinstance(event, e.Finished) and file_named_in(event.result):
        fields["files"] = event.files  # Even if there are none, or it would be read as an older event.
    return dumps({"type": type(event).__name__} | fields)


def decode(text: str) -> e.Event:
    """The event that `encode` wrote. Raises `JournalError` if it is damaged, or from a newer version."""
    try:
        data = json.loads(text)
        kind = data.pop("type")
        if kind not in _KINDS:
            raise JournalError(f"This run has a {kind!r} event, from a newer Footwork. Upgrade to open it.")
        upgrade(kind, data)
        return build(_KINDS[kind], data)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise JournalError(f"An event is damaged ({type(error).__name__}: {error}).") from error


def dumps(value: object) -> str:
    """JSON for any of the core's dataclasses. Fields at their defaults are left out."""
    text = json.dumps(value, default=_fields, ensure_ascii=False, separators=(",", ":"))
    try:
        text.encode()
    except UnicodeEncodeError:  # A file name can hold half a character, and only an escape keeps it.
        return json.dumps(value, default=_fields, separators=(",", ":"))
    return text


def build(kind: type[T], data: dict[str, Any]) -> T:
    """The dataclass that `dumps` made `data` of."""
    makers = _makers(kind)  # type: ignore[arg-type]
    if unknown := data.keys() - makers.keys():
        raise JournalError(f"This run has a {min(unknown)!r} field, from a newer Footwork. Upgrade to open it.")
    return kind(**{key: makers[key](value) for key, value in data.items() if key in makers})


def _fields(value: Any) -> dict[str, Any]:
    defaults = _defaults(type(value))  # type: ignore[arg-type]
    return {key: item for key, item in vars(value).items() if key not in defaults or item != defaults[key]}


@functools.cache
def _defaults(kind: Any) -> dict[str, Any]:
    """Only the empty ones, which no later version will have a reason to change."""
    missing = dataclasses.MISSING
    fields = dataclasses.fields(kind)
    defaults = {one.name: one.default if one.default_factory is missing else one.default_factory() for one in fields}
    return {name: value for name, value in defaults.items() if not value}


@functools.cache
def _makers(kind: Any) -> dict[str, Callable[[Any], Any]]:
    return {name: _maker(hint) for name, hint in typing.get_type_hints(kind).items()}


def _maker(hint: Any) -> Callable[[Any], Any]:
    origin = typing.get_origin(hint)
    if origin in (tuple, types.UnionType):
        inner = _maker(typing.get_args(hint)[0])
        return (lambda items: tuple(map(inner, items))) if origin is tuple else (lambda one: one and inner(one))
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return functools.partial(build, hint)
    return hint if isinstance(hint, type) and issubclass(hint, Enum) else lambda value: value
