"""Keep credentials out of all that is stored or shown."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from footwork.core.errors import SetupError
from footwork.core.mask import HIDDEN, Mask, is_secret, without_scheme

SURELY_SECRET = 16
"""Characters. Shorter keys are often ordinary words, such as "ollama", that a reply may rightly hold."""

_MASKED_KEY = r"[\w-]*\*{4,}[\w-]*"


def key_from(variable: str) -> str:
    """The key in an environment variable, or "" if there is none."""
    key = os.environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise SetupError(f"{variable} holds a space, a line break or a character that no key has. Copy the key again.")
    return key


def public_url(url: str) -> str:
    """`url` without a user name, a password or secret query fields."""
    parts = urlsplit(url)
    query = urlencode([pair for pair in parse_qsl(parts.query) if not _is_secret(*pair)])
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query, fragment="").geturl()


def storable(settings: Mapping[str, Any]) -> dict[str, Any]:
    """`settings` for a journal. A secret is left out rather than masked, so that no mask is ever sent as a key."""
    public: dict[str, Any] = _without_secrets({name: settings[name] for name in settings if name != "headers"})
    return public | ({"base_url": public_url(public["base_url"])} if isinstance(public.get("base_url"), str) else {})


def secrets_in_headers(headers: Mapping[str, str]) -> list[str]:
    """A gateway may want its key under any name."""
    secret = (value for name, value in headers.items() if _is_secret(name, value) or len(value) >= SURELY_SECRET)
    return [value.rpartition(" ")[2] for value in secret if "://" not in value]


def secrets_in_environment(variables: Mapping[str, str]) -> list[str]:
    """Paths are passed over, as PWD and SSH_AUTH_SOCK have the names of secrets."""
    named = (value for name, value in variables.items() if _is_secret(name, value))
    return [value for value in named if len(value) >= 8 and not os.path.exists(value)]  # noqa: PTH110 (never raises)


class Secrets:
    """The credentials that one model sends, and that its server might therefore echo."""

    def __init__(self, url: str, extra: Mapping[str, Any], *keys: str) -> None:
        parts, self._extra = urlsplit(url), extra
        found = [*keys, unquote(parts.password or parts.username or ""), *_secrets_in([dict(parse_qsl(parts.query))])]
        found += _secrets_in([extra])
        bare = [without_scheme(secret) for secret in found if secret]
        self._all, self._sure = Mask(bare), Mask(secret for secret in bare if len(secret) >= SURELY_SECRET)

    def from_error(self, text: str) -> str:
        """`text` without any secret, or the ends of one that a server shows around asterisks."""
        return re.sub(_MASKED_KEY, HIDDEN, self._all.hide(text))

    def from_body(self, body: Mapping[str, Any]) -> dict[str, Any]:
        """Only the fields that `extra` has set can hold one."""
        return {name: self._all.hide_within(part) if name in self._extra else part for name, part in body.items()}

    def from_reply(self, text: str) -> str:
        return self._sure.hide(text)


def _is_secret(name: str, value: Any) -> bool:
    """A number or a switch is none, whatever its name."""
    return isinstance(value, str | dict | list) and is_secret(name, value)


def _without_secrets(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_secrets(item) for name, item in value.items() if not _is_secret(name, item)}
    if isinstance(value, list):
        return [_without_secrets(item) for item in value if not _is_secret("", item)]
    return value


def _secrets_in(values: Iterable[Any], secret: bool = False) -> Iterator[str]:
    for value in values:
        if isinstance(value, dict):
            for name, item in value.items():
                yield from _secrets_in([item], secret or _is_secret(name, item))
        elif isinstance(value, list):
            yield from _secrets_in(value, secret)
        elif isinstance(value, str) and (secret or _is_secret("", value)):
            yield value
