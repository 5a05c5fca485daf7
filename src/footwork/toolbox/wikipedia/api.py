"""Queries to a MediaWiki action API: polite about rate limits, and quick to give up when there is no network."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from math import ceil
from typing import Any
from urllib.parse import quote, urlsplit

import httpx2

from footwork._support.network import client_for
from footwork.core.errors import ToolError
from footwork.core.text import shorten

ATTEMPTS = 3
LONGEST_WAIT = 40.0
"""Wikipedia asks a client with no contact for waits of up to 39 s."""
CONNECT_SECONDS = 4.0
REPLY_SECONDS = 15.0
_BUSY_STATUSES = {429, 502, 503, 504}
_BUSY_CODES = {"maxlag", "ratelimited", "cirrussearch-too-busy-error"}
_GO_ON = "Go on without it, and say that you could not look this up."
# Wikimedia allows a client three requests at once. A process may have several event loops, hence no asyncio lock.
_places = threading.BoundedSemaphore(3)


class Api:
    def __init__(self, url: str, contact: str | None, variant: str | None) -> None:
        self._url, self._contact = url, contact
        self._host = urlsplit(url).netloc.rpartition("@")[2]
        self._common = {"action": "query", "format": "json", "formatversion": "2"}
        if variant:
            self._common["variant"] = variant
        self._client = client_for(
            url,
            headers={"User-Agent": _user_agent(contact)},
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            follow_redirects=True,
        )

    async def aclose(self) -> None:
        await self._client.aclose()

    async def query(self, parameters: dict[str, str]) -> dict[str, Any]:
        """The reply's `query` object."""
        for attempt in range(1, ATTEMPTS + 1):
            response = await self._get(self._common | parameters)
            body = _json_object(response)
            error = body["error"] if isinstance(body.get("error"), dict) else {}
            if response.status_code not in _BUSY_STATUSES and error.get("code") not in _BUSY_CODES:
                return self._result(response.status_code, body, error)
            wait = _retry_after(response, default=attempt)
            if attempt == ATTEMPTS or wait > LONGEST_WAIT:
                break
            await asyncio.sleep(wait)
        when = f"for {ceil(wait)} s" if wait > LONGEST_WAIT else "for now"
        raise ToolError(f"Wikipedia is too busy to answer {when}. {_GO_ON}{self._advice(response.status_code)}")

    async def _get(self, parameters: dict[str, str]) -> httpx2.Response:
        try:
            async with _a_place(), asyncio.timeout(REPLY_SECONDS):
                return await self._client.get(self._url, params=parameters)
        except (TimeoutError, httpx2.TimeoutException) as error:
            raise ToolError(f"Cannot reach Wikipedia: {self._host} did not answer in time. {_GO_ON}") from error
        except httpx2.HTTPError as error:
            raise ToolError(f"Cannot reach Wikipedia at {self._host}; the network may be down. {_GO_ON}") from error

    def _result(self, status: int, body: dict[str, Any], error: dict[str, Any]) -> dict[str, Any]:
        if error:
            reason = shorten(str(error.get("info") or "no reason given"), 200)
            raise ToolError(f"Wikipedia refused the query ({error.get('code')}): {reason}")
        if status != 200:
            raise ToolError(f"Wikipedia at {self._host} answered HTTP {status}. {_GO_ON}{self._advice(status)}")
        if not isinstance(result := body.get("query", {}), dict) or not body.keys() & {"query", "batchcomplete"}:
            raise ToolError(f"The answer from {self._host} is not a wiki's. Check the network and the URL setting.")
        return result

    def _advice(self, status: int) -> str:
        unidentified = status in (403, 429) and not self._contact
        return " The user can set FOOTWORK_WIKIPEDIA_CONTACT to their email to be allowed more." if unidentified else ""


def _user_agent(contact: str | None) -> str:
    """Wikimedia wants the operator's contact. A library's own would put all its users on one counter."""
    # A header holds one line of ASCII.
    who = f" ({quote(' '.join(contact.split()), safe=' @:/;,+=?&%#<>', errors='replace')})" if contact else ""
    return f"Footwork/{version('footwork')}{who} httpx2/{httpx2.__version__}"


@asynccontextmanager
async def _a_place() -> AsyncIterator[None]:
    while not _places.acquire(blocking=False):
        await asyncio.sleep(0.02)
    try:
        yield
    finally:
        _places.release()


def _json_object(response: httpx2.Response) -> dict[str, Any]:
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def _retry_after(response: httpx2.Response, default: float) -> float:
    """The wait that the server asks for, as seconds or as a date."""
    header = response.headers.get("Retry-After", "")
    if header.replace(".", "", 1).isdecimal():
        return min(float(header), 86400)
    date = parsedate_tz(header)
    return max(mktime_tz(date) - time.time(), 0) if date else default
