"""Where Ollama listens."""

import os
from urllib.parse import urlsplit

from footwork.core.errors import SetupError
from footwork.models.settings import is_url

PORT = 11434
_BIND_ADDRESSES = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}


def address(base_url: str | None) -> str:
    """The server's root, from `base_url` or else from any form of OLLAMA_HOST that Ollama itself takes."""
    given = base_url or os.environ.get("OLLAMA_HOST", "").strip().strip("\"'")
    scheme, _, rest = given.rpartition("://")
    place, slash, path = rest.partition("/")
    if place.count(":") > 1 and "[" not in place and "@" not in place:
        place = f"[{place}]"
    try:
        parts = urlsplit(f"{scheme or 'http'}://{place}{slash}{path}")
        port = parts.port or (None if scheme else PORT)  # With a scheme, its own port is the default.
    except ValueError:
        raise _unusable() from None
    host = _BIND_ADDRESSES.get(parts.hostname or "", parts.hostname or "")
    login = "".join(parts.netloc.rpartition("@")[:2])
    netloc = login + (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")
    url = parts._replace(netloc=netloc, path=parts.path.rstrip("/").removesuffix("/v1").removesuffix("/api")).geturl()
    if not is_url(url):
        raise _unusable()
    return url


def _unusable() -> SetupError:
    return SetupError(f"OLLAMA_HOST must be a host, a host and port such as 127.0.0.1:{PORT}, or an http(s) address.")
