"""The web tool: one page of the web, as text."""

import os
from collections.abc import Callable, Coroutine, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from footwork._support.threads import in_thread
from footwork.core.errors import ToolError, Unreadable
from footwork.core.results import Result
from footwork.core.rules import positive_number, whole_number
from footwork.core.text import shorten
from footwork.core.tools import Tool
from footwork.toolbox.files.documents import pages_of
from footwork.toolbox.files.pages import page_of

if TYPE_CHECKING:
    from footwork.toolbox.web.download import Download

_SUFFIXES = {"text/html": ".html", "application/xhtml+xml": ".html", "application/pdf": ".pdf"}


def web_tool(
    allow: Iterable[str] = (),
    *,
    page_tokens: int = 1000,
    max_megabytes: float = 5,
    seconds: float = 20,
    resolver: Callable[[str], Sequence[str]] | None = None,
) -> Tool[..., Coroutine[Any, Any, str]]:
    """A tool that reads public web pages, and those of the hosts in `allow` or in FOOTWORK_WEB_ALLOW.

    `resolver` gives a host's addresses, in place of the system's.
    """
    hosts = [allow] if isinstance(allow, str) else list(allow)
    positive_number("megabytes", 100_000).check("max_megabytes", max_megabytes)
    positive_number("seconds").check("seconds", seconds)
    whole_number(50).check("page_tokens", page_tokens)

    async def web(url: str, page: int = 1) -> str:
        """Read a web page by its address."""
        from footwork.toolbox.web.download import Downloader

        allowed = {host.strip().lower() for host in (*hosts, *os.environ.get("FOOTWORK_WEB_ALLOW", "").split(","))}
        found = await Downloader(allowed, int(max_megabytes * 1e6), seconds, resolver).get(url.strip(" \n<>\"'"))
        return await in_thread(lambda: _as_text(found, page or 1, page_tokens))

    return Tool(web, read_only=True, timeout=seconds + 40)


def _as_text(found: "Download", page: int, page_tokens: int) -> str:
    import webencodings
    from bs4.dammit import EncodingDetector

    is_text = found.kind.startswith("text/") or found.kind.endswith(("json", "xml"))
    if not (suffix := _SUFFIXES.get(found.kind, ".txt" if is_text else "")):
        raise ToolError(f"That is {shorten(found.kind, 60)}, and not a page of text. Try another address.")
    label = found.encoding or EncodingDetector.find_declared_encoding(found.data, is_html=True)
    known = webencodings.lookup(label or "")  # As a browser reads it: "gb2312" means more than Python's does.
    encoding = known and ("gb18030" if known.name == "gbk" else known.codec_info.name)
    try:
        pages = pages_of(found.data, suffix, page_tokens, encoding, address=found.url)
        text = page_of(found.url, pages, page) if pages.total else f"{found.url} has no text. It may need a browser."
        return Result(text, empty=not pages.total)
    except Unreadable as reason:
        raise ToolError(f"{found.url} {reason}") from reason
