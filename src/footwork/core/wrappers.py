"""A tool's approval holds for any tool that wraps it."""

import functools
from collections.abc import Iterator
from contextvars import ContextVar

unapproved_call: ContextVar[str] = ContextVar("unapproved_call", default="")
"""The name of the tool that is running, if nobody was asked about it. It may then call no tool that needs approval."""
MOST_LAYERS = 200


def wrapped_by(function: object) -> Iterator[object]:
    """What a decorator or a partial wraps, and what that wraps in turn. Their arguments are the same as its own."""
    for _ in range(MOST_LAYERS):
        function = function.func if isinstance(function, functools.partial) else getattr(function, "__wrapped__", None)
        if function is None:
            return
        yield function
