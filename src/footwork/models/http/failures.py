"""What a server's error means, and whether asking again could help."""

import json
import re
import time
from collections.abc import Mapping
from typing import Any

from footwork.core.errors import ModelError

UNREACHABLE = 0
"""Stands in for the status when no connection could be made."""
BROKEN_CALL = re.compile(
    r"error parsing tool call|failed to parse (JSON|XML)|XML syntax error|(^|500\): )(unexpected )?EOF\.?$"
)
"""Ollama's words for a slip of the model's, which it reports as an error of its own."""

_OVERFLOW = re.compile(
    r"context_length_exceeded|exceed\w*.{0,40}context|context (length|size|window).{0,30}exceed|maximum context length"
    r"|maximum model length|(prompt|input) is too long|input token count.{0,30}exceeds|range of input length"
    r"|(greater|longer) than the .{0,12}context length|context length of only|context.{0,12}overflow"
    r"|reduce the length of the messages|exceeded model token limit|less than max_seq_len|prompt (too long|exceeds max)"
    r"|maximum prompt length|prompt ?超长",
    re.IGNORECASE,
)
_NO_BALANCE = re.compile(
    r"insufficient[_ ](quota|balance|credits)|balance is (insufficient|too low)|exceeded_current_quota"
    r"|Arrearage|余额不足|'code': '?1113\b",
    re.IGNORECASE,
)
_BAD_ACCOUNT = re.compile(
    r"api.?key (is )?(not valid|invalid|expired)|(invalid|incorrect).api.?key|credit balance|in good standing",
    re.IGNORECASE,
)
"""Some servers give these a status that they also use for a request that is at fault itself."""


class RequestRejected(ModelError):
    """The server will not take this request as it stands, however often it is sent."""


class Failure(Exception):
    """One attempt went wrong. Its text is the server's own, so it may hold a secret."""

    def __init__(
        self, text: str, status: int | None = None, *, passing: bool = False, wait: float = 0, overflow: bool = False
    ) -> None:
        super().__init__(text)
        self.status, self.overflow = status, overflow
        self.passing = passing
        """Whether the same request might succeed later."""
        self.wait = wait
        """Seconds that the server asked us to stay away."""
        self.is_quota = False
        """It was a 429 that spoke of a quota."""

    @property
    def is_general(self) -> bool:
        """Whether any other request would fail in the same way."""
        return self.status in (UNREACHABLE, 401, 402, 404) or bool(_BAD_ACCOUNT.search(str(self)))


def dropped() -> Failure:
    return Failure("the reply stopped before it was complete", passing=True)


def refusal(status: int, headers: Mapping[str, str], body: str) -> Failure:
    """An HTTP error. The body is read as JSON whatever its label says."""
    try:
        parsed = json.loads(body)
    except (ValueError, RecursionError):
        parsed = body
    failure = reported(parsed, status)
    failure.wait = _asked_wait(headers)
    if headers.get("x-should-retry") in ("true", "false") and failure.status not in (401, 402):
        failure.passing = headers["x-should-retry"] == "true"
    return failure


def reported(body: Any, status: int | None = None) -> Failure:
    """The error in a JSON body, or in a chunk of a stream that began well and so has no status."""
    body = body[0] if isinstance(body, list) and body else body
    error = (body.get("error") or body) if isinstance(body, dict) else body
    fields = error if isinstance(error, dict) else {}
    text, whole = str(fields.get("message") or fields.get("detail") or error), str(error)
    if status is None and re.fullmatch(r"[45]\d\d", str(fields.get("code"))):
        status = int(fields["code"])
    if status != 429 and (status == 413 or _OVERFLOW.search(whole)):
        return Failure(text, status, overflow=True)
    if _NO_BALANCE.search(whole):
        failure = Failure(text, 402)
        failure.is_quota = status in (None, 429) and "insufficient_quota" in whole
        return failure
    passing = (status in (408, 409, 429) or status >= 500) if status else "invalid_" not in whole
    return Failure(text, status, passing=passing and not BROKEN_CALL.search(text))


def _asked_wait(headers: Mapping[str, str]) -> float:
    for name, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d*)?", headers.get(name, "")):
            return float(headers[name]) * seconds
    from email.utils import parsedate_to_datetime

    try:
        return max(parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time(), 0)
    except (ValueError, OverflowError):
        return 0
