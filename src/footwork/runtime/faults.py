"""Interpret a tool's exception: its message for the model, and whether the call may have taken effect."""

import os
import re
from collections.abc import Iterator

from footwork.core.errors import CutOff, Retry, ToolError
from footwork.core.mask import Mask, secrets_by_form
from footwork.core.text import shorten, well_formed
from footwork.models.secrecy import secrets_in_environment

# HTTP and database libraries have their own error classes, so match those by name.
_NO_ANSWER = re.compile(r"Timeout|TimedOut|Disconnected|IncompleteRead|ReadError|RemoteProtocolError|ChunkedEncoding")
_NEVER_SENT = re.compile(r"ConnectTimeout|PoolTimeout|ConnectionTimeout")
_CUT_SHORT = (CutOff, ConnectionResetError, ConnectionAbortedError, BrokenPipeError, KeyboardInterrupt)
_KILLED_IN_A_SHELL = (129, 130, 137, 143, 0xC000013A)
"""How a shell, or Windows, reports that a signal ended its command."""


def may_have_acted(error: BaseException) -> bool:
    """Whether the call was cut short, so that not even the tool knows how far it got."""
    if isinstance(error, Retry) or _is_named(error, _NEVER_SENT):
        return False
    status = getattr(error, "returncode", None)
    was_killed = isinstance(status, int) and (status < 0 or status in _KILLED_IN_A_SHELL)
    is_cancelled = type(error).__name__ == "CancelledError"
    if isinstance(error, _CUT_SHORT) or _is_named(error, _NO_ANSWER) or was_killed or is_cancelled:
        return True
    return any(map(may_have_acted, _causes(error)))


def is_of_a_child_process(error: BaseException) -> bool:
    return hasattr(error, "returncode") or any(map(is_of_a_child_process, _causes(error)))


def in_words(error: BaseException) -> str:
    """An exception as one short text for the model."""
    if isinstance(error, BaseExceptionGroup):
        return shorten("; ".join(dict.fromkeys(map(in_words, error.exceptions))), 600)
    try:
        text = str(error)
    except Exception:  # Its __str__ is the user's code too.
        text = ", ".join(map(repr, error.args))
    text = without_keys(text)
    if isinstance(error, Retry):
        return well_formed(f"{shorten(text, 600)}\nNothing was done. Make the call again.")
    return well_formed(shorten(text if isinstance(error, ToolError) else f"{type(error).__name__}: {text}", 600))


def without_keys(text: str) -> str:
    """Mask the secrets in an error's text, which often quotes a URL or a header with a key in it."""
    return Mask([*secrets_in_environment(os.environ), *secrets_by_form(text)]).hide(text)


def _is_named(error: BaseException, pattern: re.Pattern[str]) -> bool:
    return any(pattern.search(kind.__name__) for kind in type(error).__mro__)


def _causes(error: BaseException) -> Iterator[BaseException]:
    """The exceptions that a traceback would show beneath this one."""
    if isinstance(error, BaseExceptionGroup):
        yield from error.exceptions
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    if cause and cause is not error:
        yield cause
