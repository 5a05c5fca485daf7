"""Keep secrets out of a lesson, which is committed, and shown to every later model."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from footwork.core.lesson import Lesson
from footwork.core.mask import HIDDEN, Mask
from footwork.models.secrecy import secrets_in_environment

_NAME = (
    r"(?:(?:api|access|private|secret)[_ -]?keys?|token|secrets?|passw(?:or)?ds?|passphrase|pwd|cookie|credentials?"
    r"|密码|口令|密钥)(?:_(?:base|confirmation|hash|value))?"
)
_FORMS = [
    # After a secret's name: in quotes, in a tag, in a URL, bare, and in a sentence if it has a digit.
    rf"""(?i){_NAME}["']?\s*[:=：]\s*(?:"((?:[^"\\]|\\.){{1,4000}})"|'([^']{{1,4000}})')""",
    rf"(?i)<\w{{0,30}}{_NAME}>([^<]{{1,4000}})<",
    rf"(?i)[?&]\w{{0,30}}{_NAME}=([^&\s\"']+)",
    rf"""(?i){_NAME}["']?\s*(?:[:：]|=(?!\S*&\w+=))\s*(?!null\b|none\b|true\b|false\b)([^\s"'\[{{，。][^\s,，。]{{3,}})""",
    rf"(?i){_NAME}(?: is |\s*[是为]\s*)(?=[!-~]{{0,100}}\d)([!-~]{{4,}})",
    r"(?i)\b(?:Bearer|Basic) ([\w.~+/=-]{16,})",
    r"://[^\s/:@]{0,200}:([^\s/@]{1,200})@",
    # Keys of OpenAI and its kin, Stripe, GitHub, Slack, AWS and Google, and JSON web tokens.
    r"\b((?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|xox[abprs]-|AKIA|AIza|eyJ[\w-]{8,200}\.)[\w.-]{12,})",
    r"(?s)PRIVATE KEY-----(.{1,8000}?)-----END",
]


def masked(lesson: Lesson) -> Lesson:
    """A secret that is found in one place is hidden in all, such as the answer that repeats it."""
    parts = [lesson.task, lesson.answer, *([call.arguments, _parsed(call.result)] for call in lesson.calls)]
    mask = Mask([*secrets_in_environment(os.environ), *_secrets_in(parts)])
    calls = (replace(one, arguments=_hidden(one.arguments, mask), result=mask.hide(one.result)) for one in lesson.calls)
    return replace(lesson, task=mask.hide(lesson.task), calls=tuple(calls), answer=mask.hide(lesson.answer))


def _secrets_in(value: Any, is_secret: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        for name, part in value.items():
            yield from _secrets_in(part, is_secret or bool(re.search(rf"(?i){_NAME}$", name)))
    elif isinstance(value, list):
        for part in value:
            yield from _secrets_in(part, is_secret)
    elif is_secret and value not in (None, True, False, HIDDEN):
        yield from (str(value), json.dumps(str(value), ensure_ascii=False)[1:-1])
    elif isinstance(value, str):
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
