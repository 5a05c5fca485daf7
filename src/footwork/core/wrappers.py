"""A tool's approval holds for any tool that wraps it."""

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from types import CodeType
from typing import Any

Approval = bool | Callable[..., object]
unapproved_call: ContextVar[str] = ContextVar("unapproved_call", default="")
"""The name of the tool that is running, if nobody was asked about it. It stops what `approval_within` cannot see."""
_MOST_LOOKED_AT = 200


def approval_within(function: object, approval_of: Callable[[object], Approval | None]) -> Approval:
    """That of the tools which `function` leads to. `approval_of` gives a tool's, and None for anything else."""
    inner = function
    for _ in range(_MOST_LOOKED_AT):  # Through a decorator or a partial, the arguments are the same, and so is a rule.
        inner = getattr(inner, "__wrapped__", None) or (inner.func if isinstance(inner, functools.partial) else None)
        if inner is None or approval_of(inner) is not None:
            break
    if inner is not None and (approval := approval_of(inner)):
        return approval
    seen, waiting = set[int](), [function]
    while waiting and len(seen) < _MOST_LOOKED_AT:
        one = waiting.pop(0)
        if approval_of(one):
            return True
        if id(one) not in seen and approval_of(one) is None:
            seen.add(id(one))
            waiting += filter(callable, _reached_by(one))
    return False


def _reached_by(function: Any) -> Iterator[object]:
    if isinstance(function, functools.partial):
        yield from (function.func, *function.args, *function.keywords.values())
    elif inspect.ismethod(function):
        yield from _named_in(function.__func__, function.__self__)
    elif inspect.isfunction(function):
        yield from _named_in(function)
    elif not inspect.isclass(function):
        yield from getattr(function, "__dict__", {}).values()
        yield from _named_in(type(function).__call__, function)


def _named_in(function: Any, *owners: object) -> Iterator[object]:
    """What its code names: a variable around it, a global, or an attribute of one of those or of its `self`."""
    if not inspect.isfunction(function):
        return
    names, held = _names(function.__code__), list(owners)
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # It is still empty.
            held.append(cell.cell_contents)
    held += [function.__globals__[name] for name in names if name in function.__globals__]
    held += [inspect.getattr_static(owner, name, None) for owner in list(held) for name in names]
    # Another module's functions are a library's, unless one was handed in.
    yield from (one for one in held if not inspect.isfunction(one) or _is_near(one, function))


def _is_near(other: Any, function: Any) -> bool:
    return other.__globals__ is function.__globals__ or bool(other.__closure__ or function.__closure__)


def _names(code: CodeType) -> set[str]:
    nested = (_names(one) for one in code.co_consts if isinstance(one, CodeType))
    return set(code.co_names).union(*nested)
