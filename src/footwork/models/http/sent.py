"""Hand the body of a request, as its provider built it, to the run that records it."""

import contextlib
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from typing import Any

_body: ContextVar[dict[str, Any] | None] = ContextVar("body", default=None)


@contextlib.contextmanager
def last_body() -> Iterator[dict[str, Any]]:
    """A dict that holds the last body to be sent inside this block. It stays empty for a model with no server."""
    body: dict[str, Any] = {}
    token = _body.set(body)
    try:
        yield body
    finally:
        with contextlib.suppress(ValueError):  # A task that was left behind is closed from elsewhere.
            _body.reset(token)


def note_body(body: Mapping[str, Any]) -> None:
    if (wanted := _body.get()) is not None:
        wanted.clear()
        wanted.update(body)
