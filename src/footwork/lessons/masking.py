"""Keep secrets out of a lesson, which is committed, and shown to every later model."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from footwork.core.lesson import Lesson
from footwork.core.mask import HIDDEN, SCHEME, SECRET_NAME, Mask, is_secret, secrets_by_form, without_scheme
from footwork.models.secrecy import secrets_in_environment

_FORMS = [
    # After a secret's name: in quotes, in a tag, in a URL, bare, and in a sentence if it has a digit.
    rf"""(?i){SECRET_NAME}["']?\s*[:=：]\s*(?:"((?:[^"\\]|\\.){{1,4000}})"|'([^']{{1,4000}})')""",
    rf"(?i)<\w{{0,30}}{SECRET_NAME}>([^<]{{1,4000}})<",
    rf"(?i)[?&]\w{{0,30}}{SECRET_NAME}=([^&\s\"']+)",
    rf"""(?i){SECRET_NAME}["']?\s*(?:[:：]|=(?!\S*&\w+=))\s*(?:{SCHEME})?+(?!null\b|none\b|true\b|false\b)"""
    r"""([^\s"'\[{，。][^\s,，。]{3,})""",
    rf"(?i){SECRET_NAME}(?: is |\s*[是为]\s*)(?=[!-~]{{0,100}}\d)([!-~]{{4,}})",
]
_PAIR = re.compile(r"""\b([\w-]{1,64})["']? ?[:=] ?["']?([\w+/=.-]{15,}[\w=])""", re.ASCII)


def masked(lesson: Lesson) -> Lesson:
    """A secret that is found in one place is hidden in all, such as the answer that repeats it."""
    parts = [lesson.task, lesson.answer, *([call.arguments, _parsed(call.result)] for call in lesson.calls)]
    mask = Mask([*secrets_in_environment(os.environ), *_secrets_in(parts)])
    calls = (replace(one, arguments=_hidden(one.arguments, mask), result=mask.hide(one.result)) for one in lesson.calls)
    return replace(lesson, task=mask.hide(lesson.task), calls=tuple(calls), answer=mask.hide(lesson.answer))


def _secrets_in(value: Any, name: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _secrets_in(part, name if is_secret(name, in_data=True) else key)
    elif isinstance(value, list):
        for part in value:
            yield from _secrets_in(part, name)
    elif value not in (None, True, False, HIDDEN) and is_secret(name, value, in_data=True):
        yield from (without_scheme(str(value)), json.dumps(str(value), ensure_ascii=False)[1:-1])
    elif isinstance(value, str):
        yield from secrets_by_form(value)
        yield from (text for key, text in _PAIR.findall(value) if is_secret(key, text, in_data=True))
        for found in (found for form in _FORMS for found in re.finditer(form, value, re.ASCII)):
            yield next(filter(None, found.groups())).rstrip(".,;)}")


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
