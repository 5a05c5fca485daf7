"""Keep secrets out of a lesson, which is committed, and shown to every later model."""

import contextlib
import json
import os
from dataclasses import replace
from typing import Any

from footwork.core.lesson import Lesson
from footwork.core.mask import HIDDEN, Mask, secrets_in
from footwork.models.secrecy import secrets_in_environment


def masked(lesson: Lesson) -> Lesson:
    """A secret that is found in one place is hidden in all, such as the answer that repeats it."""
    parts = [lesson.task, lesson.answer, *([call.arguments, _parsed(call.result)] for call in lesson.calls)]
    mask = Mask([*secrets_in_environment(os.environ), *secrets_in(parts)])
    calls = (replace(one, arguments=_hidden(one.arguments, mask), result=mask.hide(one.result)) for one in lesson.calls)
    return replace(lesson, task=mask.hide(lesson.task), calls=tuple(calls), answer=mask.hide(lesson.answer))


def _parsed(result: str) -> Any:
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(result)
    return result


def _hidden(value: Any, mask: Mask) -> Any:
    """A secret number becomes 0, which still fits its parameter."""
    if isinstance(value, dict):
        return {name: _hidden(part, mask) for name, part in value.items()}
    if isinstance(value, list):
        return [_hidden(part, mask) for part in value]
    if type(value) is int and mask.hide(str(value)) == HIDDEN:
        return 0
    return mask.hide(value) if isinstance(value, str) else value
