"""The tools of MCP servers, as tools of our own."""

import asyncio
import hashlib
import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from footwork._support import extras
from footwork._support.threads import wait_for
from footwork.core.errors import SetupError
from footwork.core.text import shorten
from footwork.core.tools import Tool
from footwork.mcp.config import EXAMPLE, Config, Entry

if TYPE_CHECKING:
    from footwork.mcp.client import Connection

AnyTool = Tool[..., Any]

_SOURCE = re.compile(r"(.*?\.(?:jsonc?|toml))(?::(.+))?", re.IGNORECASE | re.DOTALL)
_shared: dict[Entry, "Connection"] = {}


class McpTools(list[AnyTool]):
    """A list of tools whose servers run until `close`, the end of a `with` block, or the end of the program."""

    def __init__(self, tools: Iterable[AnyTool], connections: Iterable["Connection"]) -> None:
        super().__init__(tools)
        self._connections = list(connections)

    def close(self) -> None:
        """Stop the servers. A later call starts its server again."""
        for connection in self._connections:
            connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def mcp_tools(config: str | os.PathLike[str] | Mapping[str, Any]) -> McpTools:
    """Connect to the servers in an `mcpServers` file, or in a dict of the same form, and return their tools.

    As with `-t`, "mcp.json:SERVER" picks one server, and "mcp.json:SERVER:TOOL" one tool.
    """
    return _load(config, {})


def is_mcp_source(source: str) -> bool:
    return bool(_SOURCE.fullmatch(source))


def file_of(source: str) -> Path | None:
    """The settings file that a source such as "mcp.json:SERVER" names."""
    return Path(found[1]) if (found := _SOURCE.fullmatch(source)) else None


def shared_tools(source: str) -> list[AnyTool]:
    """Like `mcp_tools`, but each server is started only once, however many of its tools are loaded one by one."""
    return _load(source, _shared)


def without_clashes(tools: Sequence[AnyTool]) -> list[AnyTool]:
    """`tools`, with the server's name put before each MCP tool whose name another tool has too."""
    uses = Counter(one.name for one in tools)

    def apart(one: AnyTool) -> AnyTool:
        remote = getattr(one.function, "__self__", None)
        if uses[one.name] == 1 or not isinstance(remote, _RemoteTool):
            return one
        return Tool(one, name=_fit(f"{remote.connection.entry.name}_{one.name}", uses))

    return [apart(one) for one in tools]


class _RemoteTool:
    def __init__(self, connection: "Connection", name: str) -> None:
        self.connection, self._name = connection, name

    async def call(self, /, **arguments: Any) -> str:
        return await self.connection.call(self._name, arguments)


def _load(source: str | os.PathLike[str] | Mapping[str, Any], known: dict[Entry, "Connection"]) -> McpTools:
    extras.require("mcp", "mcp", "Using an MCP server")
    config, choice = _read(source)
    server, only = (choice, "") if choice in config.names or ":" not in choice else choice.rsplit(":", 1)
    if server and server not in config.names:
        raise SetupError(f"{config.path} has no MCP server {server!r} in use. It has: {', '.join(config.names)}.")
    entries = [config.entry(name) for name in ([server] if server else config.names)]
    connections = wait_for(lambda: _connect(entries, known))
    try:
        tools = [one for connection in connections for one in _tools_of(connection, config.path)]
        if not (chosen := [one for one in tools if only in ("", one.name)]):
            others = f"It has: {_listing(one.name for one in tools)}" if tools else "Check the server's settings"
            raise SetupError(f"{entries[0].where}: there is no MCP tool {f'{only!r} ' * bool(only)}to use. {others}.")
    except SetupError:
        McpTools([], connections).close()
        raise
    return McpTools(without_clashes(chosen), connections)


def _read(source: str | os.PathLike[str] | Mapping[str, Any]) -> tuple[Config, str]:
    if isinstance(source, Mapping):
        return Config(source), ""
    if not isinstance(source, str | os.PathLike) or "://" in os.fspath(source):
        raise SetupError(f'Give the path of an MCP file, or a dict like {EXAMPLE}. An address goes under "url".')
    match = _SOURCE.fullmatch(os.fspath(source))
    place, choice = match.groups("") if match else (source, "")
    return Config(Path(place).expanduser().resolve()), choice


async def _connect(entries: list[Entry], known: dict[Entry, "Connection"]) -> list["Connection"]:
    from footwork.mcp.client import Connection

    new = {entry: Connection(entry) for entry in entries if entry not in known}
    opening = [asyncio.ensure_future(one.open()) for one in new.values()]
    try:
        await asyncio.gather(*opening)
    except BaseException:
        for task in opening:
            task.cancel()
        await asyncio.wait(opening)
        await asyncio.gather(*(one.aclose() for one in new.values()))
        raise
    known |= new
    return [known[entry] for entry in entries]


def _tools_of(connection: "Connection", path: Path | None) -> list[AnyTool]:
    entry, names = connection.entry, [one.name for one in connection.tools]
    # A misspelt name under "approval" would otherwise leave its tool unguarded.
    if unknown := [name for name in (*entry.tools, *entry.read_only, *entry.approval) if name not in ("*", *names)]:
        raise SetupError(
            f"{entry.where}: the MCP server {entry.name!r} has no tool {unknown[0]!r}. It has: {_listing(names)}."
        )
    for name in sorted(set(entry.disabled_tools) - {"*", *names}):  # The server may have dropped it, so no error.
        advice = f"Check its spelling. The server has: {_listing(names)}."
        warnings.warn(f'{entry.where}: "disabledTools" names {name!r}, which is no tool. {advice}', stacklevel=1)
    tools, taken = [], Counter(names)
    for listed in connection.tools:
        if not _among(listed.name, entry.tools) or _among(listed.name, entry.disabled_tools):
            continue
        taken[listed.name] -= 1
        taken[name := _fit(listed.name, taken)] += 1
        described = {"description": listed.description or listed.title, "parameters": listed.input_schema}
        hints = listed.annotations if entry.trust_hints else None
        try:
            made: AnyTool = Tool.from_json(
                connection.secrets.hide_within(described) | {"name": name},
                _RemoteTool(connection, listed.name).call,
                read_only=_among(listed.name, entry.read_only) or bool(hints and hints.read_only_hint),
                timeout=entry.timeout,
                brief=lambda _: connection.instructions,
            )
        except (TypeError, RecursionError) as error:
            raise SetupError(
                f'{entry.where}: the schema of {listed.name!r} cannot be read. List that tool under "disabledTools".'
            ) from error
        if _among(listed.name, entry.approval):
            made = Tool(made, approval=True)
        if path:
            made.origin = f"{path}:{entry.name}:{name}", Tool(made)
        tools.append(made)
    return tools


def _among(name: str, names: Sequence[str]) -> bool:
    return name in names or "*" in names


def _fit(name: str, taken: Counter[str]) -> str:
    """`name` as every provider accepts it. MCP also allows dots, and twice the length."""
    plain = re.sub(r"[^\w-]", "_", name)
    if 0 < len(plain) <= 64 and not taken[plain]:
        return plain
    return f"{plain[:57]}_{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def _listing(names: Iterable[str]) -> str:
    return shorten(", ".join(names), 600)
