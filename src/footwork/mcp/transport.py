"""The way to one MCP server, a child process or HTTP, and what it can tell about a failure."""

import contextlib
import os
import re
import shutil
import sys
import threading
from collections import deque
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

import httpx2
from mcp import StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from footwork._support import network
from footwork.core.errors import SetupError
from footwork.core.mask import DISTINCT, Mask, without_scheme
from footwork.mcp.config import Entry
from footwork.mcp.sign_in import sign_in_for

GUARD = Path(__file__).with_name("guard.py")
_PASSED_ON = re.compile(
    r"(https?|all|no)_proxy|npm_config_registry|pip_index_url|uv_(default_index|index_url)|ssl_cert_file|node_extra_ca_certs",
    re.IGNORECASE,
)
"""npx and uvx download the server that they start, and need the user's proxy and mirrors for that."""


class Child:
    advice = "Run its command in a terminal to see what it needs"

    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self._log: deque[bytes] = deque(maxlen=12)

    @contextlib.asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        command, *args = self._command()
        env = {name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)} | dict(self._entry.env)
        server = StdioServerParameters(command=command, args=args, env=env, cwd=self._entry.folder)
        reading, writing = os.pipe()
        listener = threading.Thread(target=self._listen, args=(reading,), daemon=True)
        listener.start()
        try:
            with os.fdopen(writing, "w") as errors:
                async with stdio_client(server, errors) as streams:
                    yield streams
        finally:
            listener.join(0.2)

    def clue(self) -> str:
        return b"".join(self._log.copy()).decode(errors="replace").strip()

    def _command(self) -> list[str]:
        program, env = self._entry.command[0], dict(self._entry.env)
        if sys.platform == "win32":  # There the SDK finds the program, and puts it in a job that ends with us.
            return list(self._entry.command)
        if not shutil.which(Path(self._entry.folder, program) if "/" in program else program, path=env.get("PATH")):
            if " " in program:  # The rest may be arguments, and so hold a secret.
                raise SetupError(f'there is no program "{program.split()[0]} …". Put its arguments under "args"')
            raise SetupError(f"there is no program {program!r}. Install it, or give its full path")
        return [sys.executable, "-I", "-S", str(GUARD), str(os.getpid()), *self._entry.command]

    def _listen(self, pipe: int) -> None:
        with os.fdopen(pipe, "rb") as lines:
            while line := lines.readline(65536):
                self._log.append(line)


class Remote:
    advice = 'Check that it is running, and check its "url" and "headers"'

    def __init__(self, entry: Entry, secrets: Mask, on_sign_in: Callable[[], None]) -> None:
        self._entry, self._secrets, self._on_sign_in = entry, secrets, on_sign_in
        self._refusal = ""

    @contextlib.asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        url, headers = self._entry.url, dict(self._entry.headers)
        # No limit on reading: each call has its own.
        timeout, hooks = httpx2.Timeout(30, read=None), {"response": [self._note]}
        has_token = any(name.lower() == "authorization" for name in headers)
        auth = None if has_token else sign_in_for(self._entry, self._on_sign_in)
        http = network.client_for(url, headers=headers, timeout=timeout, event_hooks=hooks, auth=auth)
        if self._entry.is_sse:
            async with sse_client(url, httpx_client_factory=lambda *_, **__: http) as streams:
                yield streams
        else:
            async with http, streamable_http_client(url, http_client=http) as streams:
                yield streams

    def clue(self) -> str:
        return self._refusal

    async def _note(self, response: httpx2.Response) -> None:
        """Keep the token, to hide it, and the status, which the SDK's errors leave out."""
        if len(token := without_scheme(response.request.headers.get("authorization", ""))) >= DISTINCT:
            self._secrets.add(token)
        if response.request.method == "POST" or self._entry.is_sse:
            self._refusal = f"HTTP {response.status_code} {response.reason_phrase}" if response.is_error else ""
