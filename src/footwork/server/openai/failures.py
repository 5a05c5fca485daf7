"""Tell which of a client's tool results are failures.

OpenAI's protocol has no field for this, so it is known by the words that frameworks write. Without it, an effect that
failed would count as made, and a second attempt would be refused as a repeat.
"""

import re

from footwork.core.results import as_text
from footwork.core.text import json_object
from footwork.runtime.history import ChatMessage, text_of

_OPENINGS = re.compile(r"Error: |Error (invoking|executing) tool |An error occurred while |Encountered error: ")
_ENDINGS = ("Fix the errors and try again.", "Please fix your mistakes.", "Please fix the error and try again.")


def marked(message: ChatMessage, *, tidy: bool) -> ChatMessage:
    """A tool's message with `is_error` set. With `tidy`, it is worded as a tool of Footwork's own would have it."""
    if message.role != "tool":
        return message
    result = text_of(message)
    is_error = message.is_error or _is_failure(result)
    if tidy and is_error:
        result = _tidy_failure(result)
    elif tidy and result in ("", "null"):
        result = as_text(None)
    return message.model_copy(update={"content": result, "is_error": is_error})


def _is_failure(result: str) -> bool:
    return bool(_wrapped_error(result) or _OPENINGS.match(result)) or result.rstrip().endswith(_ENDINGS)


def _tidy_failure(result: str) -> str:
    if error := _wrapped_error(result):
        result = as_text(error)
    for ending in _ENDINGS:
        result = result.rstrip().removesuffix(ending)
    return f"Error: {result.removeprefix('Error:').strip()}"


def _wrapped_error(result: str) -> object:
    """The value in a result of the form {"error": ...}, or None."""
    wrapped = json_object(result)
    return wrapped["error"] if list(wrapped) == ["error"] else None
