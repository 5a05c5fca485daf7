"""A model's server: kept connections, retries within one deadline, and errors that are safe to show."""

import asyncio
import base64
import functools
import itertools
import json
import random
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

import httpx2

from footwork._support.network import client_for, is_loopback
from footwork.core.errors import ContextOverflow, ModelError, ModelUnavailable
from footwork.core.model import Delta, Reply
from footwork.core.text import shorten, well_formed
from footwork.models import markers
from footwork.models.http.failures import UNREACHABLE, Failure, RequestRejected, dropped
from footwork.models.http.sent import note_body
from footwork.models.http.streaming import Draft, Shown, chunks, read_reply
from footwork.models.secrecy import Secrets, public_url, secrets_in_headers
from footwork.models.settings import DEFAULT_TIMEOUT, Settings

T = TypeVar("T")

ATTEMPTS = 5
THROTTLED_ATTEMPTS = 9
"""Their pauses add up to over a minute, which is what most limits count."""
FIRST_PAUSE = 0.5
LOOK_TIMEOUT = 5
LONGEST_WAIT = 120
"""Seconds. A server that asks for more patience than this is better come back to with `resume`."""
CONNECT_TIMEOUT = 15


class Endpoint:
    throttles_as_quota = False
    reads_special_tokens = False
    """The server would take the text of a special token for that token."""

    def __init__(
        self,
        title: str,
        url: str,
        settings: Settings,
        advice: Mapping[int, str],
        key: str = "",
        headers: Mapping[str, str] | None = None,
    ) -> None:
        """`advice` is the user's next step after each HTTP status that has one."""
        parts = urlsplit(url)
        credential, scheme = key, "Bearer"
        if "@" in parts.netloc:
            login = unquote(f"{parts.username}:{parts.password or ''}")
            credential, scheme = base64.b64encode(login.encode()).decode(), "Basic"
        more = {**(headers or {}), **settings.get("headers", {})}
        self._headers = httpx2.Headers({"Content-Type": "application/json", "User-Agent": "footwork"})
        self._headers.update({"Authorization": f"{scheme} {credential}"} if credential else {})
        self._headers.update(more)
        self._base = public_url(url).partition("?")[0].rstrip("/")
        self._query = f"?{parts.query}" if parts.query else ""
        self._secrets = Secrets(url, settings.get("extra", {}), key, credential, *secrets_in_headers(more))
        self._title, self._advice = f"{title} at {self._base}", advice
        self._timeout = settings.get("timeout", DEFAULT_TIMEOUT)
        self._clients: dict[asyncio.AbstractEventLoop, tuple[httpx2.AsyncClient, AsyncGenerator[None]]] = {}

    async def reply(
        self, path: str, body: dict[str, Any], new_draft: Callable[[], Draft], emit: Callable[[Delta], None]
    ) -> Reply:
        shown = Shown(emit)

        def clean(text: str) -> str:
            return self._secrets.from_reply(markers.mend(text) if self.reads_special_tokens else text)

        async def read(response: httpx2.Response) -> Reply:
            shown.start_over()
            return await read_reply(response, new_draft(), shown, clean)

        return await self._post(path, body, read)

    async def fetch(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        async def read(response: httpx2.Response) -> dict[str, Any]:
            if found := [chunk async for chunk in chunks(response)]:
                return found[0]
            raise dropped()

        return await self._post(path, body, read)

    async def look(self, path: str, *, required: bool = False) -> dict[str, Any]:
        """What a server says of itself, or nothing. It is asked once, as it may well have no such page."""
        try:
            async with asyncio.timeout(LOOK_TIMEOUT):
                async with (await self._client()).stream("GET", self._base + path + self._query) as response:
                    return {name: value async for chunk in chunks(response) for name, value in chunk.items()}
        except (Failure, httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
            failure = error if isinstance(error, Failure) else self._network_failure(error)
        if required and failure.status in (UNREACHABLE, 401, 503):  # The last, while its model is loading.
            raise self._explained(failure, 1)
        return {}

    async def _post(self, path: str, body: dict[str, Any], read: Callable[[httpx2.Response], Awaitable[T]]) -> T:
        if self.reads_special_tokens:
            body = body | {key: markers.defuse_usual(body[key]) for key in ("prompt", "messages") if key in body}
        note_body(self._secrets.from_body(body))
        content, attempts = json.dumps(body, separators=(",", ":")).encode(), itertools.count(1)
        client, loop = await self._client(), asyncio.get_running_loop()
        deadline = loop.time() + self._timeout
        try:
            # A queued request gets keep-alives for as long as it waits, so a timeout on each read would never fire.
            async with asyncio.timeout_at(deadline):
                while True:
                    try:
                        async with client.stream(
                            "POST", _parsed(self._base + path + self._query), content=content
                        ) as response:
                            return await read(response)
                    except (Failure, httpx2.HTTPError, httpx2.InvalidURL) as error:
                        failure = error if isinstance(error, Failure) else self._network_failure(error)
                    attempt = next(attempts)
                    if self.throttles_as_quota and failure.is_quota:
                        failure = Failure(str(failure), 429, passing=True, wait=failure.wait)
                    pause = failure.wait or FIRST_PAUSE * min(2 ** (attempt - 1), 60) * random.uniform(0.75, 1)
                    most = THROTTLED_ATTEMPTS if failure.status == 429 and not failure.wait else ATTEMPTS
                    if not failure.passing or attempt >= most or pause > min(LONGEST_WAIT, deadline - loop.time()):
                        raise self._explained(failure, attempt)
                    await asyncio.sleep(pause)
        except TimeoutError:
            late = f"{self._title} had not finished its reply after {self._timeout:g} s. Raise the timeout."
            raise ModelError(self._secrets.from_error(late)) from None

    def _network_failure(self, error: Exception) -> Failure:
        text = str(error) or type(error).__name__
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            # A port on this machine that refuses a connection has no server, and waiting will not start one.
            return Failure(text, UNREACHABLE, passing=not is_loopback(self._base))
        return Failure(f"the connection broke: {text}", passing=isinstance(error, httpx2.TransportError))

    def _explained(self, failure: Failure, attempts: int) -> ModelError:
        said = shorten(well_formed(self._secrets.from_error(str(failure))), 400).rstrip(".")
        what = "cannot be reached" if failure.status == UNREACHABLE else "failed"
        notes = [f"HTTP {failure.status}"] if failure.status else []
        notes += [f"{attempts} attempts"] if attempts > 1 else []
        notes += [f"it asks for a wait of {failure.wait:.0f} s"] if failure.wait >= 1 else []
        title = self._secrets.from_reply(self._title)
        cause = f"{title} {what}" + (f" ({', '.join(notes)})" if notes else "") + f": {said}."
        if failure.overflow:
            return ContextOverflow(f"{cause} The prompt does not fit the context. Shorten the task, or raise the size.")
        advice = self._advice.get(failure.status, "") if failure.status is not None else ""
        kind = ModelUnavailable if failure.is_general else ModelError if failure.passing else RequestRejected
        return kind(f"{cause} {advice or ('Resume the run later.' if failure.passing else '')}".rstrip())

    async def _client(self) -> httpx2.AsyncClient:
        """This event loop's client. A connection belongs to the loop that opened it."""
        if (loop := asyncio.get_running_loop()) not in self._clients:
            for ended in [other for other in list(self._clients) if other.is_closed()]:
                self._clients.pop(ended, None)
            client = client_for(
                self._base,
                headers=self._headers,
                timeout=httpx2.Timeout(None, connect=CONNECT_TIMEOUT),
                limits=httpx2.Limits(max_connections=None, max_keepalive_connections=64, keepalive_expiry=60),
            )
            self._clients[loop] = client, (closer := _closer(client))
            await anext(closer)
        return self._clients[loop][0]


@functools.lru_cache(maxsize=64)
def _parsed(url: str) -> httpx2.URL:
    return httpx2.URL(url)


async def _closer(client: httpx2.AsyncClient) -> AsyncGenerator[None]:
    """A loop finalises its async generators when it ends or they are dropped, so a model needs no `close`."""
    try:
        yield
    finally:
        await client.aclose()
