"""Take known secrets out of a text, however a URL or JSON has spelt them."""

import json
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, quote_plus, unquote

HIDDEN = "[hidden]"
DISTINCT = 6
"""Characters. A shorter secret is hidden only where it stands alone, as it may well be part of a word."""


class Mask:
    def __init__(self, secrets: Iterable[str]) -> None:
        forms = {form for secret in secrets if secret for form in _spellings(secret)}
        self._patterns = [_pattern(form) for form in sorted(forms, key=len, reverse=True)]

    def hide(self, text: str) -> str:
        return re.sub("|".join(self._patterns), HIDDEN, text, flags=re.ASCII) if self._patterns else text

    def hide_within(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.hide_within(part) for key, part in value.items()}
        if isinstance(value, list):
            return [self.hide_within(part) for part in value]
        return self.hide(value) if isinstance(value, str) else value


def _spellings(secret: str) -> tuple[str, ...]:
    data = secret.encode(errors="replace")  # The environment can hold what is not Unicode.
    return secret, unquote(secret), quote(data, safe=""), quote_plus(data), json.dumps(secret)[1:-1]


def _pattern(form: str) -> str:
    return re.escape(form) if len(form) >= DISTINCT else rf"(?<!\w){re.escape(form)}(?!\w)"
