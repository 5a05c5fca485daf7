"""Keep secrets out of a lesson, which is committed, and shown to every later model."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace

from footwork.core.lesson import Lesson
from footwork.core.mask import HIDDEN, Mask
from footwork.core.text import as_json
from footwork.models.secrecy import secrets_in_environment

_NAME = r"(?:(?:api|access|private|secret)[_ -]?key|token|secret|passw(?:or)?d|passphrase|pwd|cookie|密码|口令|密钥)"
_WORD = r"""(?:(?![,;"'\\&{}\[\]])[!-~])"""
_FORMS = [
    # After a secret's name: in quotes as in JSON, bare as in a URL or a form, and in a sentence if it has a digit.
    rf"""(?i){_NAME}\\?["']?\s*[:=：]\s*\\?"((?:[^"\\]|\\[^"]){{1,4000}})""",
    rf"""(?i){_NAME}["']?\s*[:=：]\s*'?(?!null\b|none\b|true\b|false\b)({_WORD}{{4,}})""",
    rf"(?i){_NAME}(?: is |\s*[是为]\s*)(?={_WORD}{{0,100}}\d)({_WORD}{{4,}})",
    r"(?i)\b(?:Bearer|Basic) ([\w.~+/=-]{16,})",
    r"://[^\s/:@]{1,200}:([^\s/@]{1,200})@",
    # Keys of OpenAI and its kin, Stripe, GitHub, Slack, AWS and Google, and JSON web tokens.
    r"\b((?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|xox[abprs]-|AKIA|AIza|eyJ[\w-]{8,200}\.)[\w.-]{12,})",
    r"(?s)PRIVATE KEY-----(.{1,8000}?)-----END",
]


def masked(lesson: Lesson) -> Lesson:
    """A secret that is found in one place is hidden in all, such as the answer that repeats it."""
    texts = [lesson.task, lesson.answer]
    texts += [text for call in lesson.calls for text in (as_json(call.arguments), call.result)]
    mask = Mask([*secrets_in_environment(os.environ), *(secret for text in texts for secret in _secrets_in(text))])
    calls = (
        replace(call, arguments=mask.hide_within(call.arguments), result=mask.hide(call.result))
        for call in lesson.calls
    )
    return replace(lesson, task=mask.hide(lesson.task), calls=tuple(calls), answer=mask.hide(lesson.answer))


def _secrets_in(text: str) -> Iterator[str]:
    found = (secret.rstrip(".") for form in _FORMS for secret in re.findall(form, text, re.ASCII))
    return (secret for secret in found if secret != HIDDEN)
