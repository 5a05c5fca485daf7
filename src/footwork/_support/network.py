"""The one way that Footwork makes HTTP clients."""

import functools
import ipaddress
import ssl
from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import urlsplit

import httpx2

from footwork.core.errors import SetupError


def client_for(url: str, **options: Any) -> httpx2.AsyncClient:
    """A client for `url`'s host. It honours the proxy variables, except for this machine's own addresses."""
    local = is_loopback(url)
    # Loading the certificate store is slow, and plain HTTP on loopback never needs it.
    verify = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if local and url.startswith("http:") else certificates()
    try:
        return httpx2.AsyncClient(trust_env=not local, verify=verify, **options)
    except (ImportError, ValueError, httpx2.InvalidURL) as error:
        raise SetupError(
            f"The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY cannot be used ({type(error).__name__}). "
            "Set it to an http:// or socks5:// address, or unset it."
        ) from error


async def lines(response: httpx2.Response) -> AsyncIterator[str]:
    """A streamed body, line by line. httpx's own reader also breaks at U+2028, which JSON strings may hold."""
    rest = ""
    async for piece in response.aiter_text():
        *whole, rest = (rest + piece).split("\n")
        for line in whole:
            yield line.removesuffix("\r")
    if rest:
        yield rest


@functools.lru_cache(maxsize=64)
def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def is_own(url: str) -> bool:
    """Whether it is this machine, or one on the user's own network."""
    host = urlsplit(url).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal", ".lan"))


@functools.cache
def certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
