"""Fetch one page. Each host is resolved once, and the connection goes to the very address that was checked."""

import asyncio
import socket
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import httpx2

from footwork._support.network import certificates
from footwork._support.threads import in_thread
from footwork.core.errors import ToolError
from footwork.core.text import shorten
from footwork.toolbox.web.addresses import is_public

Resolver = Callable[[str], Sequence[str]]
MOST_REDIRECTS = 5
_HEADERS = {"User-Agent": "Footwork", "Accept": "text/html, text/*;q=0.9, */*;q=0.5", "Accept-Encoding": "gzip"}


@dataclass(frozen=True)
class Download:
    url: str
    kind: str
    """Its media type."""
    encoding: str | None
    data: bytes


@dataclass(frozen=True)
class Downloader:
    allowed: Collection[str]
    """Hosts that may be private, each as a name or as name:port."""
    most_bytes: int
    seconds: float
    resolver: Resolver | None

    async def get(self, written: str) -> Download:
        try:
            url = httpx2.URL(written if "://" in written else f"https://{written}")
            async with asyncio.timeout(self.seconds):
                for _ in range(MOST_REDIRECTS + 1):
                    found = await self._visit(url)
                    if isinstance(found, Download):
                        return found
                    url = found
        except TimeoutError:
            raise ToolError(f"The page had not come after {self.seconds:g} s. Try another.") from None
        except (httpx2.InvalidURL, UnicodeError):
            raise ToolError("That is not a web address. Write it like https://example.com/page.") from None
        except httpx2.HTTPError as error:
            raise ToolError(f"{url.host} cannot be read: {shorten(str(error) or type(error).__name__, 200)}") from None
        raise ToolError(f"The page redirects more than {MOST_REDIRECTS} times. Try another.")

    async def _visit(self, url: httpx2.URL) -> Download | httpx2.URL:
        *others, last = await self._addresses(url)
        for address in others:
            try:
                return await self._request(url, address)
            except (httpx2.ConnectError, httpx2.ConnectTimeout):
                continue
        return await self._request(url, last)

    async def _addresses(self, url: httpx2.URL) -> Sequence[str]:
        if url.scheme not in ("http", "https") or not url.host or url.userinfo or (url.port or 0) > 65535:
            raise ToolError("Only http and https addresses, with no user name, can be read.")
        host = url.raw_host.decode()
        try:
            addresses = await in_thread(lambda: (self.resolver or _resolve)(host))
        except OSError:
            addresses = []
        if not addresses:
            raise ToolError(f"There is no site {shorten(url.host, 100)}. Check the address.")
        port = url.port or (443 if url.scheme == "https" else 80)
        if not (url.host in self.allowed or f"{url.host}:{port}" in self.allowed or all(map(is_public, addresses))):
            raise ToolError(f"{url.host} is a private address. Only the user can allow it, in FOOTWORK_WEB_ALLOW.")
        return addresses

    async def _request(self, url: httpx2.URL, address: str) -> Download | httpx2.URL:
        # No proxy is used, as it would resolve the name again. No cookie outlives the request.
        timeout = httpx2.Timeout(None, connect=self.seconds / 3)
        headers, name = _HEADERS | {"Host": url.netloc.decode()}, {"sni_hostname": url.raw_host.decode()}
        async with (
            httpx2.AsyncClient(trust_env=False, verify=certificates(), timeout=timeout) as client,
            client.stream("GET", url.copy_with(host=address), headers=headers, extensions=name) as response,
        ):
            if response.has_redirect_location:
                return url.join(response.headers["Location"])
            if not response.is_success:
                raise ToolError(f"{url.host} answered {response.status_code}. Check the address, or try another.")
            kind = response.headers.get("Content-Type", "text/html").partition(";")[0].strip().lower()
            return Download(str(url), kind, response.charset_encoding, await self._body(response))

    async def _body(self, response: httpx2.Response) -> bytes:
        # One layer of gzip unpacks a piece to at most a thousand times its size. Other packings have no such bound.
        if response.headers.get("Content-Encoding", "gzip").lower() not in ("gzip", "identity"):
            raise ToolError("The page is packed in a way that was not asked for. Try another.")
        data, stated = bytearray(), int(response.headers.get("Content-Length", 0))
        pieces = response.aiter_bytes()
        while max(stated, len(data)) <= self.most_bytes:
            if (piece := await anext(pieces, None)) is None:
                return bytes(data)
            data += piece
        raise ToolError(f"The page is over {self.most_bytes / 1e6:g} MB. Try another.")


def _resolve(host: str) -> list[str]:
    return list(dict.fromkeys(str(one[4][0]) for one in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)))
