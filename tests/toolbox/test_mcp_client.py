"""The MCP client, against a server that misbehaves."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import act, eventually, final, script

from footwork import Agent, SetupError, tool
from footwork.core.errors import CutOff
from footwork.mcp.tools import mcp_tools
from footwork.models import Scripted
from footwork.runtime.tool_sources import load_all

UNRULY = Path(__file__).parents[1] / "standins" / "unruly_mcp.py"
KEY = "hunter2-is-the-key"
posix = pytest.mark.skipif(os.name != "posix", reason="looks at processes with ps")


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def server(*faults, **settings):
    return {"command": sys.executable, "args": [str(UNRULY), *faults], **settings}


def connect(*faults, **settings):
    return mcp_tools({"mcpServers": {"one": server(*faults, **settings)}})


def save(**servers):
    Path("mcp.json").write_text(json.dumps({"mcpServers": servers}), encoding="utf-8")
    return "mcp.json"


def agent(tools, *replies):
    return Agent(Scripted([*replies, final()]), tools)


def results(tools, *replies):
    return [call.result for call in agent(tools, *replies).run("Go").calls]


def living():
    pids = Path("pids.txt").read_text().split()
    states = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(pids)], capture_output=True, text=True).stdout
    return [state for state in states.split() if not state.startswith("Z")]


def test_every_page_is_listed_under_names_that_providers_accept():
    with connect() as tools:
        assert len({one.spec.name for one in tools}) == 12
        calls = [act(one.name) for one in tools[8:11]]
        assert results(tools, *calls) == ["ran a.b", "ran a_b", "ran " + "long" * 30]


def test_results_errors_and_pictures_become_text():
    with connect() as tools:
        echoed, failed, picture = results(tools, act("echo", text="你好"), act("fail"), act("picture"))
    assert (echoed, failed) == ("你好", "Error: ran fail")
    assert "damaged" in picture and "AAAA" not in picture


def test_older_schema_forms_are_understood():
    with connect() as tools:
        missing, given = results(tools, act("odd"), act("odd", **{"from": "1", "self": [], "pair": ["2", 3]}))
    assert "from is missing" in missing
    assert json.loads(given) == {"from": 1, "self": [], "pair": [2, "3"]}


def test_tools_work_from_the_users_own_event_loops():
    async def work(tools):
        return (await agent(tools, act("echo", text="hi")).arun("Go")).calls[0].result

    with connect() as tools:
        assert [asyncio.run(work(tools)) for _ in range(2)] == ["hi", "hi"]


def test_hints_count_only_when_trusted():
    with connect() as wary, connect(trustHints=True, readOnly=["pid"]) as trusting:
        assert [[one.name for one in tools if one.spec.read_only] for tools in (wary, trusting)] == [
            [],
            ["echo", "pid"],
        ]


def test_tools_can_be_chosen_and_marked_for_approval():
    with connect(tools=["echo", "note", "die"], disabledTools=["die"], approval=["note"]) as tools:
        assert [(one.name, one.spec.approval) for one in tools] == [("echo", False), ("note", True)]
    with pytest.raises(SetupError, match=r"has no tool 'nite'\. It has: echo, note"):
        connect(approval=["nite"])


def test_a_misspelt_disabled_tool_is_pointed_out_and_other_hosts_keys_are_not():
    with pytest.warns(UserWarning, match="'dye', which is no tool"):
        connect(disabledTools=["dye"], autoApprove=[], alwaysAllow=[]).close()


@pytest.mark.parametrize(("read_only", "outcome"), [(False, ("waiting", "unknown")), (True, ("done", None))])
def test_a_call_that_is_cut_off_is_held_unless_it_only_reads(read_only, outcome):
    tries = []

    @tool(read_only=read_only)
    def remote() -> str:
        tries.append(1)
        raise CutOff("the line went dead.")

    one = agent([remote], act("remote"))
    run = one.resume(one.run("Go").id)
    assert (run.status, run.calls[0].why) == outcome and tries == [1]
    assert "the line went dead" in repr(run.events)


def test_clashing_names_take_their_servers_name():
    Path("own_note.py").write_text("def note(text: str):\n    return 'mine'\n")
    tools = load_all([save(a=server(tools=["echo", "pid", "note"]), b=server(tools=["pid"])), "own_note.py"])
    assert [one.name for one in tools] == ["echo", "a_note", "a_pid", "b_pid", "note"]
    assert len(set(results(tools, act("a_pid"), act("b_pid")))) == 2


def test_a_call_with_effects_that_times_out_waits_for_a_person():
    with connect(timeout=0.5) as tools:
        run = agent(tools, act("hang")).run("Go")
    assert (run.status, run.pending[0].why) == ("waiting", "unknown")


def test_a_server_that_is_stuck_is_replaced():
    with connect(timeout=1, readOnly=["hang", "echo"]) as (echo, _, _, hang, *_):
        stuck, after = results([hang, tool(echo, timeout=60)], act("hang"), act("echo", text="back"))
    assert "timed out after 1 s" in stuck and after == "back"


def test_a_server_that_dies_in_a_call_leaves_it_to_a_person():
    with connect() as tools:
        one = agent(tools, act("die", text="once"), act("echo", text="back"))
        run = one.run("Go")
        assert (run.status, [call.why for call in run.pending]) == ("waiting", ["unknown"])
        assert "out of memory" in repr(run.events[-1])
        one.decide(run.id, run.pending[0].id, "skip")
        assert one.resume(run.id).calls[-1].result == "back"
    assert Path("notes.txt").read_text() == "once\n"


@posix
def test_a_server_that_died_while_idle_is_started_again():
    with connect() as tools:
        os.kill(int(results(tools, act("pid"))[0]), 9)
        assert results(tools, act("note", text="x")) == ["ran note"]


@posix
@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (server("crash", env={"API_KEY": KEY}), r"bad key \[hidden\] \(exit status 1\)"),
        (server("mute", startupTimeout=1), "no answer in 1 s"),
        (server("endless"), "does not end"),
        ({"command": "no-such-program"}, "no program 'no-such-program'. Install it"),
        ({"command": "npx -y thing"}, 'under "args"'),
    ],
)
def test_a_server_that_cannot_start_is_named_and_the_others_are_stopped(broken, message):
    Path("pids.txt").touch()
    with pytest.raises(SetupError, match=rf"mcp\.json, line 1: cannot use the MCP server 'bad'.*{message}"):
        mcp_tools(save(good=server(), bad=broken))
    eventually(lambda: not living())


@posix
@pytest.mark.parametrize("ending", ["tools.close(); input()", "pass", "os.kill(os.getpid(), 9)"])
def test_no_process_is_left_behind(ending):
    program = f"import os, footwork.toolbox as m; tools = m.mcp_tools('mcp.json'); input(); {ending}"
    save(one=server("stubborn"))
    Path("pids.txt").write_text("")
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, bufsize=0) as client:
        eventually(lambda: Path("pids.txt").read_text())
        assert len(living()) == 2
        client.stdin.write(b"\n")
        eventually(lambda: not living())
        client.communicate(b"\n" * ("input" in ending))


def test_a_run_resumes_in_another_process_and_no_secret_is_stored(footwork, tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    monkeypatch.setenv("UNRELATED", "not-for-servers")
    env = {"API_KEY": "${MY_KEY}", "DB": "postgresql://me:swordfish@db/x", "MODE": "production"}
    save(a=server(env=env, approval=["note"]), b=server(tools=["note"]))
    model = script(tmp_path, act("env"), act("a_note", text="记"), act("env", text="again"), final())
    first = footwork("run", "Go", "-m", model, "-t", "mcp.json", "--json")
    run = json.loads(first.stdout)
    assert run["status"] == "waiting" and not Path("notes.txt").exists()
    second = footwork("resume", run["id"], "--yes", "--json")
    seen = json.loads(json.loads(second.stdout)["calls"][-1]["result"])
    assert (seen["API_KEY"], seen["MODE"], "UNRELATED" in seen) == ("[hidden]", "production", False)
    assert Path("notes.txt").read_text(encoding="utf-8") == "记\n"
    assert len(Path("pids.txt").read_text().split()) == 4, "each command starts each server once"
    stored = b"".join(file.read_bytes() for file in Path(os.environ["FOOTWORK_HOME"]).rglob("*") if file.is_file())
    everything = stored.decode(errors="replace") + first.stderr + second.stderr
    assert "a_note" in everything and not any(word in everything for word in (KEY, "swordfish", "Traceback"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_are_read_as_windows_saves_them(encoding):
    text = json.dumps(
        {"servers": {"文件": server(type="stdio"), "off": {"disabled": True}}}, ensure_ascii=False, indent=2
    )
    Path("设置.json").write_text(text, encoding=encoding, newline="\r\n")
    with mcp_tools("设置.json:文件:echo") as tools:
        assert results(tools, act("echo", text="好")) == ["好"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('"command": "x",\n"args": "a b"', 'line 4.*"args" must be a list'),
        ('"command": "x",\n"trustHints": "false"', "line 4.*true or false"),
        ('"command": "x",\n"env": {"K": "${FOOTWORK_UNSET}"}', "line 4.*FOOTWORK_UNSET is not set"),
        ('"command": "x",\n"args": ["C:\\temp"]', "line 4.*single backslash"),
        ('"command": "x",\n"cwd": "nowhere"', "line 4.*no folder"),
        ('"command": "x",\n"approve": ["note"]', 'line 4.*no setting "approve". Write "approval"'),
        ('"command": "x",\n"disabledtools": ["note"]', 'line 4.*Write "disabledTools"'),
        ('"comand": "x"', 'line 2.*either a "command"'),
        ('"url": "localhost:1"', "line 3.*http://"),
        ('"type": "ws", "url": "x"', "line 3.*'ws' is not supported"),
        ('"command": "x"},\n"one": {', "line 4.*given twice"),
        ('"command": x', "line 3.*not JSON"),
    ],
)
def test_mistakes_are_refused_with_file_line_and_cause(settings, message):
    Path("mcp.json").write_text('{"mcpServers": {\n"one": {\n' + settings + "}}}")
    with pytest.raises(SetupError, match=rf"mcp\.json, {message}"):
        mcp_tools("mcp.json")


def test_an_empty_cursor_is_followed_once():
    with connect("empty-cursor") as tools:
        assert [one.name for one in tools] == ["echo", "note"]


def test_a_servers_own_error_is_an_answer_and_a_relayed_timeout_is_none():
    errors = [(-32000, "No such ticket"), (-32001, "Not allowed"), (-32001, "Request timed out")]
    with connect("obedient") as tools:
        replies = (act("note", text=json.dumps({"error": {"code": code, "message": said}})) for code, said in errors)
        assert [agent(tools, reply).run("Go").status for reply in replies] == ["done", "done", "waiting"]


def test_data_is_left_out_only_if_the_text_is_a_copy_of_it():
    def shown(tools, data, *parts):
        content = [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]
        return results(
            tools, act("note", text=json.dumps({"result": {"content": content, "structuredContent": data}}))
        )[0]

    with connect("obedient") as tools:
        assert shown(tools, {"part": 12, "left": 1}, "Part 12.") == 'Part 12.\n{"part": 12, "left": 1}'
        assert shown(tools, {"result": ["a", 2]}, "a", "2") == "a\n2"
        assert shown(tools, {"left": 1}, "Found:", '{"left":1}') == 'Found:\n{"left":1}'
        assert "files://7" in shown(tools, None, {"type": "resource", "resource": {"uri": "files://7", "blob": "AAAA"}})
