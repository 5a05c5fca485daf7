"""Read the `mcpServers` file that MCP hosts share, or another host's own settings."""

import difflib
import io
import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from footwork._support.textfiles import read_json, read_text, read_toml, without_comments
from footwork.core.errors import SetupError
from footwork.mcp.hosts import as_usual, servers_in

EXAMPLE = '{"mcpServers": {"NAME": {"command": "...", "args": []}}}'

_VARIABLE = re.compile(r"(?:\$\{(?:env:)?|\{env:)([^{}]+?)(?::-([^{}]*))?\}")
_Check = tuple[Callable[[Any], bool], str]
_TEXT: _Check = (lambda value: isinstance(value, str) and bool(value.strip()), "text in quotes")
_FLAG: _Check = (lambda value: isinstance(value, bool), "true or false, without quotes")
_SECONDS: _Check = (lambda value: type(value) in (int, float) and 0 < value < 1e9, "a number of seconds above 0")
_LIST: _Check = (lambda value: isinstance(value, list | tuple) and all(map(_is_plain, value)), 'a list, like ["a"]')
_PAIRS: _Check = (
    lambda value: isinstance(value, Mapping) and all(map(_is_plain, value.values())),
    'an object, like {"NAME": "value"}',
)
_KEYS = {
    **dict.fromkeys(["type", "command", "cwd", "url", "envFile"], _TEXT),
    **dict.fromkeys(["args", "tools", "disabledTools", "readOnly", "approval"], _LIST),
    **dict.fromkeys(["env", "headers"], _PAIRS),
    **dict.fromkeys(["timeout", "startupTimeout"], _SECONDS),
    **dict.fromkeys(["disabled", "trustHints"], _FLAG),
}
_GUARDS = ("approval", "disabledTools")
"""Other hosts' keys are ignored, but to ignore one of these for its spelling would leave a tool unguarded."""


@dataclass(frozen=True)
class Entry:
    """One server's settings, with its variables filled in. Any of them may hold a secret, so `repr` shows none."""

    name: str
    where: str
    """Where the user would correct it."""
    command: tuple[str, ...] = field(repr=False)
    folder: str
    env: tuple[tuple[str, str], ...] = field(repr=False)
    url: str = field(repr=False)
    is_sse: bool
    headers: tuple[tuple[str, str], ...] = field(repr=False)
    variables: tuple[tuple[str, str], ...] = field(repr=False)
    tools: tuple[str, ...]
    disabled_tools: tuple[str, ...]
    read_only: tuple[str, ...]
    approval: tuple[str, ...]
    trust_hints: bool
    timeout: float
    startup_timeout: float


class Config:
    """The servers of a file or a dict. Each is checked when it is asked for, so one that is not used does no harm."""

    def __init__(self, source: Path | Mapping[str, Any]) -> None:
        self.path = source if isinstance(source, Path) else None
        self._text = read_text(self.path) if self.path else ""
        servers = servers_in(self._read(self.path) if self.path else source)
        if not isinstance(servers, Mapping) or not servers:
            raise SetupError(f"{self._where('mcpServers')}: no MCP server is listed. Write it like {EXAMPLE}.")
        milliseconds = bool(self.path and self.path.parent.name == ".gemini")
        self._servers = {name: as_usual(one, milliseconds=milliseconds) for name, one in servers.items()}
        self.names = [name for name, one in self._servers.items() if not _is_disabled(one)]
        if not self.names:
            raise SetupError(f'{self._where("disabled")}: every server is disabled. Remove "disabled" from one.')

    def entry(self, name: str) -> Entry:
        def wrong(key: str, problem: str) -> SetupError:
            return SetupError(f"{self._where(name, key)}: in the MCP server {name!r}, {problem}.")

        def filled(key: str, value: Any) -> str:
            def fill(match: re.Match[str]) -> str:
                known = {"workspaceFolder": str(Path.cwd()), "userHome": os.path.expanduser("~")}  # noqa: PTH111
                found = os.environ.get(match[1], known.get(match[1]))
                if found is None and match[2] is None:
                    raise wrong(key, f"the variable {match[1]} is not set. Set it, or write the value in its place")
                variables[match[1]] = found or match[2] or ""
                return variables[match[1]]

            text = _VARIABLE.sub(fill, value) if isinstance(value, str) else json.dumps(value)
            if key in ("command", "args", "cwd") and re.match(r"([A-Za-z]:|\.).*[\b\f\n\r\t]", text):
                raise wrong(key, f'a path in "{key}" has a single backslash. Write \\\\ or / instead')
            return text

        def path(key: str, value: Any) -> str:
            return os.path.expanduser(filled(key, value))  # noqa: PTH111  (Path would also tidy a URL's slashes.)

        def pairs(key: str) -> tuple[tuple[str, str], ...]:
            return tuple((label, filled(key, value)) for label, value in given.get(key, {}).items())

        if not isinstance(self._servers[name], Mapping):
            raise wrong("", f"the settings must be an object. Write it like {EXAMPLE}")
        given = {key: value for key, value in self._servers[name].items() if value is not None}
        variables: dict[str, str] = {}
        for key, (fits, wanted) in _KEYS.items():
            if key in given and not fits(given[key]):
                raise wrong(key, f'"{key}" must be {wanted}')
        for key in given.keys() - _KEYS.keys():
            if meant := difflib.get_close_matches(str(key), _GUARDS, 1, cutoff=0.75):
                raise wrong(key, f'there is no setting "{key}". Write "{meant[0]}", or remove it')
        if ("command" in given) == ("url" in given):
            raise wrong("", 'give either a "command" to start or a "url" to connect to')
        if not re.fullmatch(r"stdio|sse|(streamable[-_]?)?http", given.get("type", "stdio"), re.IGNORECASE):
            raise wrong("type", f'the type {given["type"]!r} is not supported. Use "stdio", "http" or "sse"')
        url, headers = filled("url", given.get("url", "")).strip(), pairs("headers")
        if "url" in given and not _is_web_address(url):
            raise wrong("url", '"url" must be an address that starts with http:// or https://')
        for label, value in headers:
            if not re.fullmatch(r"[\w-]+:[ -~]*", f"{label}:{value.strip()}", re.ASCII):
                raise wrong("headers", f"the header {label!r} has a character that HTTP cannot send. Copy it again")
        command = [path("command", given["command"])] if "command" in given else []
        command += [path("args", word) for word in given.get("args", [])]
        base = self.path.parent if self.path and "cwd" in given else Path.cwd()
        if not (folder := base / path("cwd", given.get("cwd", ""))).is_dir():
            raise wrong("cwd", f"there is no folder {folder}. Make it, or correct the path")
        from_file = _variables_in(folder / path("envFile", given["envFile"])) if "envFile" in given else []
        return Entry(
            name=name,
            where=self._where(name),
            command=tuple(command),
            folder=str(folder),
            env=(*from_file, *pairs("env")),
            url=url,
            is_sse=given.get("type", "").lower() == "sse"
            or ("type" not in given and urlsplit(url).path.endswith("/sse")),
            headers=tuple((label, value.strip()) for label, value in headers),
            variables=tuple(variables.items()),
            tools=tuple(given.get("tools", ["*"])),
            disabled_tools=tuple(given.get("disabledTools", [])),
            read_only=tuple(given.get("readOnly", [])),
            approval=tuple(given.get("approval", [])),
            trust_hints=given.get("trustHints", False),
            timeout=given.get("timeout", 120),
            startup_timeout=given.get("startupTimeout", 60),
        )

    def _read(self, path: Path) -> Any:
        if path.suffix.lower() == ".toml":
            return read_toml(path)[0]
        whole = read_json(path, comments=True)
        json.loads(without_comments(self._text), object_pairs_hook=self._refuse_twins)
        return whole

    def _where(self, *keys: str) -> str:
        """The line of the last of `keys`, each looked for after the one before."""
        if not self.path:
            return "The MCP settings"
        at = 0
        for key in keys:
            spellings = "|".join(re.escape(json.dumps(key, ensure_ascii=plain)) for plain in (True, False))
            if found := re.compile(rf"({spellings})\s*:").search(self._text, at):
                at = found.end()
        return f"{self.path}, line {len(self._text[:at].splitlines()) or 1}"

    def _refuse_twins(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        seen: dict[str, Any] = {}
        for key, value in pairs:
            if key in seen and isinstance(value, dict):
                raise SetupError(f"{self._where(key, key)}: {key!r} is given twice. Rename or remove one.")
            seen[key] = value
        return seen


def _variables_in(file: Path) -> list[tuple[str, str]]:
    from dotenv import dotenv_values

    return [(name, value or "") for name, value in dotenv_values(stream=io.StringIO(read_text(file))).items()]


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | float)


def _is_disabled(settings: Any) -> bool:
    return isinstance(settings, Mapping) and settings.get("disabled") is True


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
