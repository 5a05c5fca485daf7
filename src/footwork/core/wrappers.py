"""Keep a tool that needs approval from being run, unapproved, through another tool that wraps or calls it."""

import functools
from collections.abc import Iterator
from contextvars import ContextVar

unapproved_call: ContextVar[str] = ContextVar("unapproved_call", default="")
"""The name of the running tool, if nobody approved the call. It may then call no tool that needs approval."""
MOST_LAYERS = 200


def wrapped_by(function: object) -> Iterator[object]:
    """Each function beneath `function`'s decorators and partials, outermost first."""
    for _ in range(MOST_LAYERS):
        function = function.func if isinstance(function, functools.partial) else getattr(function, "__wrapped__", None)
        if function is None:
            return
        yield function
