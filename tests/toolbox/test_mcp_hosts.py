"""The settings files of other MCP hosts."""

import json
from pathlib import Path

import pytest

from footwork.mcp.config import Config

NPX = {"command": "npx", "args": ["-y", "notes"], "env": {"LEVEL": "2"}}
FILES = {
    ".vscode/settings.json": '{\n// "mine"\n"mcp": {"servers": {"notes": NPX, /* soon */},},\n}'.replace(
        "NPX", json.dumps(NPX)
    ),
    ".vscode/mcp.json": {
        "servers": {"notes": {"command": "npx", "args": NPX["args"], "envFile": "${workspaceFolder}/.env"}}
    },
    "zed.json": {"context_servers": {"notes": {"command": {"path": "npx", "args": NPX["args"], "env": NPX["env"]}}}},
    ".gemini/settings.json": {"mcpServers": {"notes": NPX | {"timeout": 120_000}}},
    "opencode.jsonc": {
        "mcp": {
            "notes": {
                "type": "local",
                "command": ["npx", "-y", "notes"],
                "environment": NPX["env"],
                "timeout": 120_000,
            },
            "old": {"type": "remote", "url": "http://localhost/", "enabled": False},
        }
    },
    "config.toml": '[mcp_servers.notes]\ncommand = "npx"\nargs = ["-y", "notes"]\nenv = {LEVEL = "2"}',
}


@pytest.mark.parametrize("name", FILES)
def test_each_gives_the_same_server(name):
    Path(".env").write_text('# mine\nexport LEVEL="2"\n')
    (file := Path(name).absolute()).parent.mkdir(exist_ok=True)
    file.write_text(FILES[name] if isinstance(FILES[name], str) else json.dumps(FILES[name]))
    config = Config(file)
    entry = config.entry("notes")
    assert (config.names, entry.command, entry.env, entry.timeout) == (
        ["notes"],
        ("npx", "-y", "notes"),
        (("LEVEL", "2"),),
        120,
    )


def test_tools_that_another_host_excludes_stay_off():
    entry = Config({"mcpServers": {"a": {"httpUrl": "http://localhost/a//b", "excludeTools": ["wipe"]}}}).entry("a")
    assert (entry.url, entry.disabled_tools) == ("http://localhost/a//b", ("wipe",))


@pytest.mark.parametrize(
    "settings", [{"bearer_token_env_var": "NOTES_KEY"}, {"headers": {"Authorization": "Bearer {env:NOTES_KEY}"}}]
)
def test_another_hosts_way_to_name_a_key(monkeypatch, settings):
    monkeypatch.setenv("NOTES_KEY", "sesame")
    entry = Config({"mcp_servers": {"a": {"url": "http://localhost/"} | settings}}).entry("a")
    assert entry.headers == (("Authorization", "Bearer sesame"),)
