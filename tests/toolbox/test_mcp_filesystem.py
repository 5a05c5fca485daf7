"""The MCP client against npm's filesystem server, which `.ci/mcp-filesystem` installs."""

import json
import shutil

import pytest
from support import LARGE, TINY, act, final, require

from footwork import Agent
from footwork.mcp.tools import mcp_tools
from footwork.models import Scripted


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("文件")


@pytest.fixture(scope="module")
def tools(folder):
    require(program := shutil.which("mcp-server-filesystem"), "needs the folder that .ci/mcp-filesystem prints on PATH")
    files = {"command": program, "args": [str(folder)], "trustHints": True}
    with mcp_tools({"mcpServers": {"files": files}}) as tools:
        yield tools


def tagged(name, /, **arguments):
    return f"<tool_call>{json.dumps({'name': name, 'arguments': arguments})}</tool_call>"


@pytest.mark.parametrize(("strategy", "call", "end"), [("react", act, final()), ("native", tagged, "done")])
def test_a_file_is_written_edited_and_read(tools, folder, strategy, call, end):
    path = f"{strategy}.txt"
    replies = [
        call("write_file", path=path, content="你好 world\nsecond line"),
        call("edit_file", path=path, edits=[{"oldText": "world", "newText": "世界"}], dryRun="false"),
        call("read_text_file", path=path, head="1"),
        call("read_text_file", path="missing.txt"),
    ]
    run = Agent(Scripted([*replies, end]), tools, strategy=strategy).run("Go")
    assert (run.status, [one.status for one in run.calls]) == ("done", ["ok", "ok", "ok", "failed"])
    assert run.calls[2].result == "你好 世界" and "ENOENT" in run.calls[3].result
    assert (folder / path).read_text(encoding="utf-8") == "你好 世界\nsecond line"


def test_its_hints_tell_reading_from_writing(tools):
    writing = {one.name for one in tools if not one.spec.read_only}
    assert writing == {"write_file", "edit_file", "create_directory", "move_file"}


def test_steps_fills_its_schemas_with_a_real_model(tools, folder):
    (folder / "tide.txt").write_text("High tide is at 14:52.")
    reader = [one for one in tools if one.name == "read_text_file"]
    run = Agent(TINY, reader, strategy="steps", max_steps=3).run("Read the text file tide.txt")
    assert run.calls[0].result == "High tide is at 14:52."


@pytest.mark.large
def test_the_default_model_finishes_a_task(tools, folder):
    (folder / "door.txt").write_text("The door code is 4817.")
    few = [one for one in tools if one.name in ("read_text_file", "list_directory", "write_file", "move_file")]
    run = Agent(LARGE, few).run("Read the text file door.txt and tell me the door code.")
    assert run.status == "done" and "4817" in run.answer
    assert all(one.name.startswith(("read", "list", "search", "get")) for one in run.calls)
