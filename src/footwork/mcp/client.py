"""One MCP server's connection. It lives on the background loop, and is made again when it is found dead."""

import asyncio
import atexit
import base64
import contextlib
import json
import logging
import re
from typing import Any

from mcp import Client, ConnectionClosedError, MCPError, types

from footwork.core.errors import CutOff, SetupError, ToolError
from footwork.core.mask import Mask
from footwork.core.results import Result
from footwork.core.text import as_json, shorten
from footwork.mcp.config import Entry
from footwork.mcp.secrets import mask_for
from footwork.mcp.sign_in import SIGN_IN_SECONDS
from footwork.mcp.transport import Child, Remote

MAX_TOOLS = 2000
CLOSE_SECONDS = 10
PROBE_SECONDS = 10
_NO_ANSWER = re.compile(r"connection closed|timed out|SSE stream failed|HTTP request failed", re.IGNORECASE)
"""How the SDKs, ours or a relay's, report a lost call. Their two codes for that are open to any server's own errors."""

# Otherwise Python prints the SDK's traceback for each stray line that a server writes, secrets and all.
logging.getLogger("mcp").addHandler(logging.NullHandler())


class Connection:
    def __init__(self, entry: Entry) -> None:
        self.entry, self.secrets = entry, mask_for(entry)
        self.tools: list[types.Tool] = []
        self.instructions = ""
        """What the server wants its model to know."""
        self._loop = asyncio.get_running_loop()
        self._lock = asyncio.Lock()
        self._link: _Link | None = None

    async def open(self) -> "_Link":
        """A link that has just answered, so that a server which died while idle casts no doubt on the next call."""
        async with self._lock:
            if self._link and await self._link.is_alive(min(PROBE_SECONDS, self.entry.timeout / 4)):
                return self._link
            await self.aclose()
            link = self._link = _Link(self.entry, self.secrets)
            atexit.register(self.close)
            try:
                self.tools = await link.start(self.entry.startup_timeout)
                self.instructions = self.secrets.hide(link.client.instructions or "")
            except BaseException as error:
                await self.aclose()
                if not isinstance(error, Exception):
                    raise
                # From None, as the SDK's own errors may quote a secret.
                raise SetupError(self._why_not_started(link, error)) from None
            return link

    async def call(self, name: str, arguments: dict[str, Any]) -> str:
        """Call a tool, from any event loop."""
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._call(name, arguments), self._loop))

    def close(self) -> None:
        closing = asyncio.run_coroutine_threadsafe(self.aclose(), self._loop)
        with contextlib.suppress(RuntimeError):
            if asyncio.get_running_loop() is self._loop:
                return  # To wait here would stop the loop that does the closing.
        with contextlib.suppress(TimeoutError):
            closing.result(CLOSE_SECONDS)

    async def aclose(self) -> None:
        link, self._link = self._link, None
        atexit.unregister(self.close)
        if link:
            await link.stop()

    async def _call(self, name: str, arguments: dict[str, Any]) -> str:
        try:
            link = await self.open()
        except SetupError as error:
            raise ToolError(f"Nothing was done. {error}") from None
        link.calls += 1
        try:
            result = await link.client.call_tool(name, arguments)
        except Exception as error:
            if isinstance(error, MCPError) and not _is_lost(error, link):
                raise ToolError(self._told(_cause(error), link.way.clue() if self.entry.url else "")) from None
            told = self._told(_cause(error), link.way.clue())
            raise CutOff(f"the MCP server {self.entry.name!r} gave no usable answer: {told}") from None
        finally:
            link.calls -= 1
        text = self.secrets.hide(_as_text(result))
        if result.is_error:
            raise ToolError(text.removeprefix("Error: ") or "The tool failed, and its server did not say why.")
        images = [base64.b64decode(part.data) for part in result.content if isinstance(part, types.ImageContent)]
        return Result(text or "Done.", images=images)

    def _why_not_started(self, link: "_Link", error: Exception) -> str:
        cause, advice = _cause(error), f". {link.way.advice}"
        if isinstance(error, TimeoutError):
            cause = f"no answer in {self.entry.startup_timeout:g} s"
            advice += ', or raise its "startupTimeout"'
        elif isinstance(error.__cause__ or error, SetupError):
            advice = ""
        told = self._told(cause, link.way.clue())
        return f"{self.entry.where}: cannot use the MCP server {self.entry.name!r}: {told.rstrip('.')}{advice}."

    def _told(self, cause: str, clue: str) -> str:
        cause, clue = shorten(self.secrets.hide(cause), 400), " ".join(self.secrets.hide(clue).split())
        return (
            f"{cause}; it last said: {clue if len(clue) < 800 else f'{clue[:500]} … {clue[-250:]}'}" if clue else cause
        )


class _Link:
    """One life of a connection. The SDK's client must be entered and left in one task, so it gets its own."""

    client: Client

    def __init__(self, entry: Entry, secrets: Mask) -> None:
        self.way = Remote(entry, secrets, self._wait_for_sign_in) if entry.url else Child(entry)
        self._deadline = asyncio.timeout(None)
        self.calls = 0
        self._ready: asyncio.Future[list[types.Tool]] = asyncio.get_running_loop().create_future()
        self._stopping = asyncio.Event()
        self._task = asyncio.create_task(self._hold())

    async def start(self, seconds: float) -> list[types.Tool]:
        async with asyncio.timeout(seconds) as self._deadline:
            return await self._ready

    def _wait_for_sign_in(self) -> None:
        """A person who types a password is no slow server."""
        with contextlib.suppress(RuntimeError):  # No deadline is running.
            self._deadline.reschedule(asyncio.get_running_loop().time() + SIGN_IN_SECONDS)

    async def is_alive(self, seconds: float) -> bool:
        if self.calls or self._task.done():  # A server at work may rightly be slow to answer.
            return not self._task.done()
        with contextlib.suppress(Exception):
            async with asyncio.timeout(seconds) as self._deadline:
                await self.client.list_tools()
            return True
        return False

    async def stop(self) -> None:
        self._stopping.set()
        if self._ready.cancelled():
            self._task.cancel()
        await asyncio.wait([self._task], timeout=CLOSE_SECONDS)
        self._task.cancel()

    async def _hold(self) -> None:
        try:
            # A result that strays from its declared schema is still worth reading.
            async with Client(self.way.open(), cache=None, validate_tool_results=False) as self.client:
                self._ready.set_result(await self._all_tools())
                await self._stopping.wait()
        except Exception as error:
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            if not self._ready.done():
                self._ready.set_exception(error)

    async def _all_tools(self) -> list[types.Tool]:
        if self.client.server_capabilities.tools is None:
            return []
        tools: dict[str, types.Tool] = {}
        cursors: list[str | None] = [None]
        for _ in range(MAX_TOOLS):
            # An empty cursor is a valid one. Servers that mean the end by it refuse it, or start over.
            try:
                page = await self.client.list_tools(cursor=cursors[-1])
            except MCPError as error:
                if cursors[-1] != "" or _is_lost(error, self):
                    raise
                return list(tools.values())
            tools |= {one.name: one for one in page.tools}
            has_ended = page.next_cursor is None or (page.next_cursor in cursors and "" in cursors)
            if has_ended and len(tools) <= MAX_TOOLS:
                return list(tools.values())
            if page.next_cursor in cursors or len(tools) > MAX_TOOLS:
                break
            cursors.append(page.next_cursor)
        raise SetupError(f"its list of tools does not end, or has over {MAX_TOOLS}. Tell the server's author")


def _is_lost(error: MCPError, link: _Link) -> bool:
    """Whether the error leaves it open if the tool ran. A gateway's 5xx says nothing of the server behind it."""
    gateway = isinstance(link.way, Remote) and link.way.clue().startswith("HTTP 5")
    if gateway or isinstance(error, ConnectionClosedError) or error.code == types.PARSE_ERROR:
        return True
    return error.code in (types.CONNECTION_CLOSED, types.REQUEST_TIMEOUT) and bool(_NO_ANSWER.search(error.message))


def _cause(error: BaseException) -> str:
    return str(error.__cause__ or error) or type(error).__name__


def _as_text(result: types.CallToolResult) -> str:
    parts = [_part_as_text(part) for part in result.content]
    # The text is meant to repeat the data, but may only sum it up.
    if (data := result.structured_content) is not None and not _is_copy(data, parts):
        parts.append(as_json(data))
    return "\n".join(parts)


def _is_copy(data: Any, parts: list[str]) -> bool:
    """Whether the parts of a result hold all of its data: in one of them, or an item of a list in each."""
    is_wrapped = isinstance(data, dict) and list(data) in (["result"], ["content"])  # As the SDKs wrap a bare value.
    [bare] = data.values() if is_wrapped else [data]
    if any(_says(part, data) or _says(part, bare) for part in parts):
        return True
    return isinstance(bare, list) and len(bare) == len(parts) > 0 and all(map(_says, parts, bare))


def _says(text: str, value: Any) -> bool:
    with contextlib.suppress(ValueError, RecursionError):
        return bool(value == text or value == json.loads(text))
    return False


def _part_as_text(part: types.ContentBlock) -> str:
    if isinstance(part, types.ResourceLink):
        return f"[link: {part.name}, {part.uri}]"
    if isinstance(part, types.TextContent):
        return part.text
    if isinstance(part, types.ImageContent):
        return "[a picture]"
    if not isinstance(part, types.EmbeddedResource):
        return f"[{part.mime_type} content, which cannot be shown as text]"
    text = getattr(part.resource, "text", "")
    return (
        text if text.strip() else f"[{part.resource.uri}: {part.resource.mime_type or 'content'}, with no text to show]"
    )
