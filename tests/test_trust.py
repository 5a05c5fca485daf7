"""A folder's settings that can do harm load only once they are trusted."""

import json
import os
from pathlib import Path

import pytest
from support import final, script

from footwork import SetupError
from footwork.cli.folder_settings import FolderSettings
from footwork.cli.options import JournalFlags, RunFlags
from footwork.runtime import asking


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "footwork.toml"


@pytest.mark.parametrize(
    "line",
    [
        'tools = ["calculator", "helpers.py"]',
        'tools = "helpers"',
        'tools = ["mcp.json:shop"]',
        'tools = ["web"]',
        'tools = ["files"]',
        'base-url = "http://me:hunter2@localhost:1/v1"',
        'headers = {X-Key = "hunter2"}',
        'extra = {mcp_servers = "hunter2"}',
        'journal = "runs.db"',
        'journal = "postgresql://me:hunter2@localhost/runs"',
        'approve = "marked"',
        'lessons = "../elsewhere.jsonl"',
    ],
)
def test_a_risky_setting_is_refused_until_it_is_trusted(file, line):
    file.write_text(line)
    with pytest.raises(SetupError, match="footwork trust") as refusal:
        RunFlags().filled()
    assert "hunter2" not in str(refusal.value)
    FolderSettings().trust()
    assert RunFlags().filled() != RunFlags()


def test_no_trust_is_needed_for_what_is_harmless_unused_or_the_users_own(file, monkeypatch):
    file.write_text('model = "deepseek"\ntools = ["pdf"]\nmax_steps = 3\napprove = "effects"\nlessons = "l.jsonl"')
    assert RunFlags().filled().max_steps == 3
    file.write_text('tools = ["helpers.py"]')
    Path(os.environ["FOOTWORK_HOME"], "footwork.toml").write_text('journal = ":memory:"')
    assert RunFlags(tools=["pdf"]).filled().journal == JournalFlags().filled().journal == ":memory:"
    monkeypatch.setenv("FOOTWORK_SETTINGS", str(file))
    assert RunFlags().filled().tools == [str(file.with_name("helpers.py"))]


@pytest.mark.parametrize("changed", ["footwork.toml", "mcp.json"])
def test_a_change_needs_trust_again(file, changed):
    file.write_text('tools = ["mcp.json"]')
    Path("mcp.json").write_text("{}")
    FolderSettings().trust()
    file.write_text('tools = ["mcp.json"]\nmax_steps = 3')
    RunFlags().filled()
    Path(changed).write_text('tools = ["other.py"]')
    with pytest.raises(SetupError, match="changed"):
        RunFlags().filled()


def test_a_person_is_asked_once(file, monkeypatch):
    file.write_text('approve = "marked"')
    typed = ["y", ""]
    monkeypatch.setattr(asking, "at_terminal", lambda: True)
    monkeypatch.setattr(asking, "read_line", lambda _: typed.pop())
    with pytest.raises(SetupError):
        RunFlags().filled()
    assert RunFlags().filled().approve == RunFlags().filled().approve == "marked"


def test_the_command_trusts_lists_and_removes(footwork, tmp_path):
    (tmp_path / "footwork.toml").write_text('tools = ["helpers.py"]')
    (tmp_path / "helpers.py").write_text("open('ran', 'w').close()\ndef hello(): pass")
    run = ["run", "Hi", "--yes", "-m", script(tmp_path, final())]
    assert footwork(*run, stdin="y\n").returncode == 2
    assert "problem" in [one["level"] for one in json.loads(footwork("doctor", "--offline", "--json").stdout)]
    assert not (tmp_path / "ran").exists()
    assert footwork("trust").returncode == footwork(*run).returncode == 0
    assert str(tmp_path) in footwork("trust", "list").stdout
    assert (footwork("trust", "rm").returncode, footwork(*run).returncode) == (0, 2)


def test_a_folders_script_does_not_get_the_users_own_tools(file):
    file.write_text('model = "script:replies.json"')
    assert not FolderSettings().risky
    Path(os.environ["FOOTWORK_HOME"], "footwork.toml").write_text('tools = ["shop.py"]')
    assert list(FolderSettings().risky) == ["model"]
