"""Find the secrets that an MCP server is given, to keep them out of all that it says, as that is stored and shown."""

import re
from collections.abc import Iterator

from footwork.core.mask import DISTINCT, Mask, is_secret, secrets_by_form, without_scheme
from footwork.mcp.config import Entry

_TOKEN = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+=.-]{20,}", re.ASCII)
_PATH = re.compile(r"(/[\w.-]+/|[A-Za-z]:[\\/]|\.\.?/)[^+=]*")


def mask_for(entry: Entry) -> Mask:
    """To hide a short value, such as the "true" of USE_AUTH, would garble ordinary results."""
    return Mask(secret for secret in _secrets(entry) if len(secret) >= DISTINCT)


def _secrets(entry: Entry) -> Iterator[str]:
    """Not every value: a folder, or a word such as "production", may rightly appear in a result."""
    named = [*entry.env, *entry.headers, *entry.variables]
    for flag, value in zip(entry.command, [*entry.command[1:], ""], strict=False):
        if flag.startswith("--") and "=" not in flag and not value.startswith("-"):
            named.append((flag, value))
    for text in (entry.url, *entry.command, *(value for _, value in entry.env)):
        yield from secrets_by_form(text)
        yield from re.findall(r"Bearer (\S+)", text)
        named += re.findall(r"([\w-]+)=([^&;\s]+)", text)
    for name, value in named:
        if (is_secret(name) and not _PATH.fullmatch(value)) or _TOKEN.fullmatch(value):
            yield without_scheme(value)
