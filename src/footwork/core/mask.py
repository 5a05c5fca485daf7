"""Detect secrets, and mask known ones in a text, even if they are URL-, JSON- or base64-encoded."""

import base64
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote, quote_plus, unquote

HIDDEN = "[hidden]"
DISTINCT = 6
"""A secret with fewer characters is masked only as a whole word, as it may well be part of another."""

_NAME = (
    r"(?:(?:api|access|private|secret|signing|encryption|master|app|auth|subscription)[_ -]?keys?|token|secrets?"
    r"|passw(?:or)?ds?|passphrase|passcode|pwd|cookies?|credentials?|authori[sz]ation"
    r"|(?<![a-z])(?:pass|auth|pw|pin|cvv|otp)|密码|口令|密钥|令牌)(?:_(?:base|confirmation|hash|header|value)|_?\d)?"
)
"""A pattern for name endings that mean a secret in any context."""
_SCHEME = r"(?:Bearer|Basic|Token) "
_FORMS = (
    r"(?i)\b(?:Bearer|Basic) ([\w.~+/=-]{16,})",
    r"^Bearer (\S+)$",
    r"://[^\s/:@]{0,200}:([^\s/]{1,200})@",
    # Keys of OpenAI and similar APIs, Stripe, GitHub, Slack, AWS, Google and Hugging Face, and JSON web tokens.
    r"\b((?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|xox[abprs]-|AKIA|AIza|eyJ[\w-]{8,200}\.)[\w.-]{12,})",
    r"\b(hf_[A-Za-z\d]{20,})",
    r"(?s)PRIVATE KEY-----(.{1,8000}?)-----END",
)
"""Patterns for a secret that is known by its form alone. Each captures it."""
_AFTER_A_NAME = [
    rf"""(?i){_NAME}["']?\s*[:=：]\s*(?:"((?:[^"\\]|\\.){{1,4000}})"|'([^']{{1,4000}})')""",
    rf"(?i)<\w{{0,30}}{_NAME}>([^<]{{1,4000}})<",
    rf"(?i)[?&;]\w{{0,30}}{_NAME}=([^&\s\"']+)",
    r"(?i)\b(?:password|pwd)=(?!null\b|none\b)([^&;\s\"']+)",
    rf"""(?i){_NAME}["']?\s*(?:[:：]|=(?!\S*&\w+=))\s*(?:{_SCHEME})?+(?!null\b|none\b|true\b|false\b)"""
    r"""([^\s"'\[{，。][^\s,，。]{3,})""",
    rf"(?i){_NAME}(?: is |\s*[是为]\s*)(?=[!-~]{{0,100}}\d)([!-~]{{4,}})",
]
"""Patterns for a secret after its name: quoted, in a tag, a URL or a DSN, bare, and in a sentence if it has a digit."""
_PAIR = re.compile(r"""\b([\w-]{1,64})["']? ?[:=] ?["']?([\w+/=.-]{15,}[\w=])""", re.ASCII)
_QUERY_PAIR = re.compile(r"[?&;](\w+)=([^&;\s]+)")
_SECRET_IN_SETTINGS = re.compile(
    r"secret|passw|pwd|credential|cookie|auth(?!or(?!i[sz]))|signature|odbc_connect|密"
    r"|(?<!cache_)(key|token|pass|hash|salt)(_(?!ids$)|$)|(^|_)(pat|sig|keys)$"
)
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+/=.-]{16,}", re.ASCII)


def is_secret(name: str, value: object = "", *, in_data: bool = False) -> bool:
    """Whether a value is a secret, by its name or by its form.

    In settings, names such as `key` and `signature` are enough. `in_data`, as in a call's arguments, they are usually
    something else, and count only for a value that looks random.
    """
    text = value if isinstance(value, str) else ""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", name).lower()
    if type(value) in (int, float) and re.search("(cookies?|pass)$", words):  # A quantity, such as cookies=12.
        return False
    if re.search(f"{_NAME}$|password_(new|old|current)|(api|private)_key_(?!id)", words) or any(
        re.fullmatch(form, text, re.ASCII) for form in _FORMS
    ):
        return True
    return bool(_SECRET_IN_SETTINGS.search(words)) and (not in_data or bool(_RANDOM.fullmatch(text)))


def secrets_by_form(text: str) -> Iterator[str]:
    """Each key in a well-known format, and each password in a URL, anywhere in `text`."""
    return (found[1].rstrip(".") for form in _FORMS for found in re.finditer(form, text, re.ASCII))


def without_scheme(credential: str) -> str:
    """The key in a header's value such as "Bearer KEY"."""
    return re.sub(f"(?i)^{_SCHEME}", "", credential.strip())


def secrets_in(value: object, name: str = "") -> Iterator[str]:
    """Each secret in a value such as an argument or a result, by its `name`, its form or the words before it."""
    for key, leaf in _named_leaves(value, name):
        if leaf not in (True, False, HIDDEN) and is_secret(key, leaf, in_data=True):
            yield from (without_scheme(str(leaf)), json.dumps(str(leaf), ensure_ascii=False)[1:-1])
        elif isinstance(leaf, str):
            yield from secrets_by_form(leaf)
            pairs = [*_PAIR.findall(leaf), *_QUERY_PAIR.findall(leaf)]
            yield from (text for word, text in pairs if is_secret(word, text, in_data=True))
            for found in (found for form in _AFTER_A_NAME for found in re.finditer(form, leaf, re.ASCII)):
                yield next(filter(None, found.groups())).rstrip(".,;)}")


def holds_secret(name: str, value: object) -> bool:
    """Whether a default is a secret text, or has one anywhere inside it. A number, as in `pin=17`, is none."""
    return any(any(secrets_in(leaf, key)) for key, leaf in _named_leaves(value, name) if isinstance(leaf, str))


def _named_leaves(value: object, name: str) -> Iterator[tuple[str, str | int | float]]:
    """Each text and number in `value`, with its key. All that is under a secret's key has that one."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _named_leaves(part, name if is_secret(name, in_data=True) else str(key))
    elif isinstance(value, list | tuple):
        for part in value:
            yield from _named_leaves(part, name)
    elif isinstance(value, str | int | float):
        yield name, value


def without_secret_defaults(schema: Any, name: str = "") -> Any:
    """A JSON schema without the defaults that hold a secret. A call that leaves one out still gets it."""
    if not isinstance(schema, dict):
        return [without_secret_defaults(part, name) for part in schema] if isinstance(schema, list) else schema
    kept = {}
    for key, part in schema.items():
        if key == "properties" and isinstance(part, dict):
            kept[key] = {inner: without_secret_defaults(one, inner) for inner, one in part.items()}
        elif key != "default" or not holds_secret(name, part):
            kept[key] = without_secret_defaults(part, name)
    return kept


class Mask:
    """Hides known secrets wherever they appear in a text."""

    def __init__(self, secrets: Iterable[str]) -> None:
        self._forms: set[str] = set()
        self._patterns: list[str] = []
        self.add(*secrets)

    def add(self, *secrets: str) -> None:
        self._forms.update(form for secret in secrets if secret for form in _spellings(secret))
        self._patterns = [_pattern(form) for form in sorted(self._forms, key=len, reverse=True)]

    def hide(self, text: str) -> str:
        return re.sub("|".join(self._patterns), HIDDEN, text, flags=re.ASCII) if self._patterns else text

    def hide_within(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.hide_within(part) for key, part in value.items()}
        if isinstance(value, list):
            return [self.hide_within(part) for part in value]
        return self.hide(value) if isinstance(value, str) else value


def _spellings(secret: str) -> tuple[str, ...]:
    data = secret.encode(errors="replace")  # Environment variables can hold invalid Unicode.
    encoded = quote(data, safe=""), quote_plus(data), base64.b64encode(data).decode()
    return secret, unquote(secret), json.dumps(secret)[1:-1], *encoded


def _pattern(form: str) -> str:
    return re.escape(form) if len(form) >= DISTINCT else rf"(?<!\w){re.escape(form)}(?!\w)"
