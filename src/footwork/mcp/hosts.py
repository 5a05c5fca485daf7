"""The ways in which other hosts write their MCP settings, each turned into the usual one."""

from collections.abc import Mapping
from typing import Any

_PLACES = ("mcpServers", "servers", "mcp.servers", "context_servers", "mcp_servers", "mcp")
_NAMES = {
    "serverUrl": "url",  # Windsurf
    "httpUrl": "url",  # Gemini CLI
    "includeTools": "tools",
    "excludeTools": "disabledTools",
    "environment": "env",  # opencode
    "http_headers": "headers",  # Codex
    "enabled_tools": "tools",
    "disabled_tools": "disabledTools",
    "tool_timeout_sec": "timeout",
    "startup_timeout_sec": "startupTimeout",
    "transportType": "type",  # Cline
}
_TYPES = {"local": "stdio", "remote": "http"}
_COUNT_MILLISECONDS = {"httpUrl", "trust", "includeTools", "excludeTools", "environment"}
"""Only hosts that give timeouts in milliseconds have these keys."""


def servers_in(settings: Any) -> Any:
    found = next((settings[key] for key in _PLACES if key in settings), None) if isinstance(settings, Mapping) else None
    is_nested = isinstance(found, Mapping) and "mcp" in settings and found is settings["mcp"] and "servers" in found
    return found["servers"] if found and is_nested else found


def as_usual(server: Any, *, milliseconds: bool) -> Any:
    """What is malformed stays as it is, to be named by the checks that follow."""
    if not isinstance(server, Mapping):
        return server
    usual = {_NAMES[key]: value for key, value in server.items() if key in _NAMES} | dict(server)
    usual = {key: value for key, value in usual.items() if key not in _NAMES}
    if usual.get("enabled") is False:
        usual["disabled"] = True
    if isinstance(variable := server.get("bearer_token_env_var"), str):  # Codex, as are the next two.
        usual["headers"] = {"Authorization": f"Bearer ${{{variable}}}", **usual.get("headers", {})}
    if isinstance(named := server.get("env_http_headers"), Mapping):
        usual["headers"] = {**{header: f"${{{name}}}" for header, name in named.items()}, **usual.get("headers", {})}
    if isinstance(names := server.get("env_vars"), list):
        usual["env"] = {**{str(name): f"${{{name}:-}}" for name in names}, **usual.get("env", {})}
    command = usual.get("command")
    if isinstance(command, Mapping):  # Zed
        usual |= {"command": command.get("path"), "args": command.get("args"), "env": command.get("env")}
    elif isinstance(command, list) and command and "args" not in usual:
        usual |= {"command": command[0], "args": command[1:]}
    if isinstance(usual.get("type"), str) and usual["type"] in _TYPES:
        usual["type"], milliseconds = _TYPES[usual["type"]], True
    timeout = server.get("timeout")
    if (milliseconds or _COUNT_MILLISECONDS & server.keys()) and isinstance(timeout, int | float) and timeout >= 1000:
        usual["timeout"] = timeout / 1000
    return usual
