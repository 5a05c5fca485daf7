"""From a model's or a person's text to calls or an answer. Nothing in this package does I/O.

The reader compiles many patterns, so it is imported on first use rather than at start-up.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from footwork.core.tools import ToolSpec
from footwork.reading.result import Problem, Proposal, Reading

__all__ = ["Problem", "Proposal", "Reading", "read", "read_call", "read_value"]


def read(text: str, tools: Sequence[ToolSpec]) -> Reading:
    """What `text` says: calls, an answer, or a problem for its writer to fix. Never raises."""
    from footwork.reading.reader import read_reply

    return read_reply(text, tools)


def read_call(name: str, arguments: str | Mapping[str, Any], tools: Sequence[ToolSpec]) -> Proposal | Problem:
    """One native call, whose arguments are raw JSON text or an object. Never raises."""
    from footwork.reading.reader import read_native_call

    return read_native_call(name, arguments, tools)


def read_value(text: str) -> Any:
    """The JSON or Python literal that `text` holds, alone or in a code fence. Raises `ValueError`."""
    from footwork.reading.values import Scanner

    return Scanner(text).whole()
