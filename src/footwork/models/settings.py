"""The settings that every real model takes."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypedDict, cast
from urllib.parse import urlsplit

from footwork.core.errors import SetupError
from footwork.core.rules import Rule, is_number, whole_number


class Settings(TypedDict, total=False):
    base_url: str
    timeout: float
    """Seconds for one reply, from the first attempt to the last token."""
    temperature: float
    context: int
    """Tokens of prompt and reply together."""
    thinking: bool
    parallel: int
    """How many runs the local model works on at once, as far as memory allows. Other models ignore it."""
    extra: dict[str, Any]
    """Fields added to each request's body. An object or a list among them is merged into the body's own."""
    api_key: str
    """In place of the service's variable. Like `headers`, it is never stored."""
    headers: dict[str, str]


DEFAULT_TIMEOUT = 600.0
REASONING_TOKENS = 4096


def checked_settings(settings: Settings) -> Settings:
    """`settings` without the ones that are None, or a `SetupError` for one that cannot be right."""
    given: Any = {key: value for key, value in settings.items() if value is not None}
    for key, value in given.items():
        if key not in RULES:
            raise SetupError(f"There is no setting {key!r}. A model's settings are: {', '.join(RULES)}.")
        RULES[key].check(key, value)
    if "extra" in given:
        given["extra"] = json.loads(json.dumps(given["extra"]))  # As a journal will give it back, and ours alone.
    return cast(Settings, given)


def _is_json_object(value: object) -> bool:
    try:
        return isinstance(value, dict) and bool(json.dumps(value, allow_nan=False))
    except ValueError:
        return False


def _are_headers(headers: Mapping[str, str]) -> bool:
    return all(
        re.fullmatch(r"[\w-]+:[!-~]([ -~]*[!-~])?", name + ":" + value, re.ASCII) for name, value in headers.items()
    )


def is_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and text.split() == [text]
    except ValueError:
        return False


RULES = {
    "base_url": Rule("an address such as http://localhost:8000/v1", is_url),
    "timeout": Rule("a number of seconds above 0", lambda value: is_number(value) and 0 < value < math.inf),
    "temperature": Rule("a number from 0 to 2", lambda value: is_number(value) and 0 <= value <= 2),
    "context": replace(whole_number(256), wanted="a whole number of tokens, 256 or more"),
    "thinking": Rule("true or false", lambda value: isinstance(value, bool)),
    "parallel": whole_number(1),
    "extra": Rule("a JSON object", _is_json_object),
    "api_key": Rule("a key, with no space or line break", lambda value: re.fullmatch(r"[!-~]+", value)),
    "headers": Rule("an object of names and values in ASCII, each on one line", _are_headers),
}


def overlaid(body: Mapping[str, Any], extra: Mapping[str, Any]) -> dict[str, Any]:
    """`body` with the fields of `extra`, at any depth. A list, such as that of the tools, is added to."""
    merged = dict(body)
    for key, value in extra.items():
        own = merged.get(key)
        if isinstance(own, dict) and isinstance(value, dict):
            merged[key] = overlaid(own, value)
        elif isinstance(own, list) and isinstance(value, list):
            merged[key] = own + [item for item in value if item not in own]
        else:
            merged[key] = value
    return merged


def token_limit(reply_tokens: int | None, thinking: bool) -> int | None:
    """Servers count reasoning against the limit that was meant for the reply."""
    return reply_tokens and reply_tokens + (REASONING_TOKENS if thinking else 0)
