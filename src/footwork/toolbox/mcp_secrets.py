"""Keep the secrets that an MCP server is given out of all that it says, as that is stored and shown."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote

from footwork.toolbox.mcp_config import Entry

HIDDEN = "[hidden]"
SHORTEST = 6
"""Characters. To hide anything shorter would garble ordinary results."""

_SECRET_NAME = re.compile(r"key|token|secret|pass|pwd|credential|cookie|auth(?!or(?!i[sz]))|(\b|_)pat$|sig$", re.I)
_TOKEN = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+=.-]{20,}", re.ASCII)
_PATH = re.compile(r"(/[\w.-]+/|[A-Za-z]:[\\/]|\.\.?/)[^+=]*")


class Secrets:
    def __init__(self, entry: Entry) -> None:
        found = {secret for secret in _secrets(entry) if len(secret) >= SHORTEST}
        forms = {form for one in found for form in (one, unquote(one), quote(one, safe=""), json.dumps(one)[1:-1])}
        self._forms = sorted(forms, key=len, reverse=True)

    def hide(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, HIDDEN)
        return text

    def hide_within(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.hide_within(part) for key, part in value.items()}
        if isinstance(value, list):
            return [self.hide_within(part) for part in value]
        return self.hide(value) if isinstance(value, str) else value


def _secrets(entry: Entry) -> Iterator[str]:
    """Not every value: a folder, or a word such as "production", may rightly appear in a result."""
    named = [*entry.env, *entry.headers, *entry.variables]
    for flag, value in zip(entry.command, [*entry.command[1:], ""], strict=False):
        if flag.startswith("--") and "=" not in flag and not value.startswith("-"):
            named.append((flag, value))
    for text in (entry.url, *entry.command, *(value for _, value in entry.env)):
        yield from re.findall(r"://[^/:@]*:([^/]+)@", text)
        yield from re.findall(r"Bearer (\S+)", text)
        named += re.findall(r"([\w-]+)=([^&;\s]+)", text)
    for name, value in named:
        if (_SECRET_NAME.search(name) and not _PATH.fullmatch(value)) or _TOKEN.fullmatch(value):
            yield re.sub(r"(?i)^(bearer|basic|token) ", "", value.strip())
