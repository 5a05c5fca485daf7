"""Keep a tool that needs approval from being run, unapproved, through another tool that wraps or calls it."""

import functools
from collections.abc import Iterator
from contextvars import ContextVar

from footwork.core.errors import ToolError

unapproved_call: ContextVar[tuple[str, object] | None] = ContextVar("unapproved_call", default=None)
"""The name and the function of the running tool, if nobody approved the call."""
MOST_LAYERS = 200


def refuse_if_unapproved(tool: object, name: str) -> None:
    """Stop a tool that needs approval within an unapproved call, unless that call's tool decorates it.

    A decorator takes on the tool's rule, or is given its own, so that rule has been applied already.
    """
    if running := unapproved_call.get():
        caller, function = running
        if not any(one is tool for one in wrapped_by(function)):
            raise ToolError(f"{name} needs approval, so {caller} cannot call it. Give {caller} approval=True.")


def wrapped_by(function: object) -> Iterator[object]:
    """Each function beneath `function`'s decorators and partials, outermost first."""
    for _ in range(MOST_LAYERS):
        function = function.func if isinstance(function, functools.partial) else getattr(function, "__wrapped__", None)
        if function is None:
            return
        yield function
