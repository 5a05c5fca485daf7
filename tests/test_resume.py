import io
import json
import os
import subprocess
import sys
import time

import pytest
from crashing import crash
from support import act, eventually, final, prompt, script

from footwork import Agent, Conflict, SetupError, events, tool
from footwork.cli.output import Output
from footwork.cli.session import Session
from footwork.models import Scripted
from footwork.runtime.replay import replay
from footwork.views.trace import Trace

DYING = """
import os
from pathlib import Path

def work(n: int) -> str:
    with open("log", "a") as log:
        log.write("x")
    if Path("log").read_text() == "x":
        os._exit(9)
    return "worked"
"""


def test_killed_processes_lose_no_event_and_double_no_effect(tmp_path):
    assert crash(tmp_path, kills=18, seed=7).total() == 18


@pytest.fixture
def crashed(footwork, tmp_path):
    def start(extra=""):
        (tmp_path / "t.py").write_text(DYING + extra)
        assert footwork("run", "go", "-t", "t.py", "-m", script(tmp_path, act("work", n=1), final())).returncode == 9

    return start


def test_an_interrupted_read_runs_again(footwork, tmp_path, crashed):
    crashed("READ_ONLY = [work]")
    assert footwork("resume", "last").stdout == "done\n"
    assert footwork("resume", "last").stdout == "done\n"
    assert (tmp_path / "log").read_text() == "xx"


@pytest.mark.parametrize(
    ("decision", "log", "result"),
    [(["retry"], "xx", "worked"), (["skip"], "x", "Skipped"), (["supply", "--result", "by hand"], "x", "by hand")],
)
def test_an_interrupted_effect_waits_even_with_yes(footwork, tmp_path, crashed, decision, log, result):
    crashed()
    waiting = footwork("resume", "last", "--yes")
    assert waiting.returncode == 1 and "supply --result" in waiting.stderr
    assert "retry, skip, supply" in footwork("decide", "last", "allow").stderr
    assert footwork("decide", "last", *decision).returncode == 0
    run = json.loads(footwork("resume", "last", "--json").stdout)
    assert (run["status"], (tmp_path / "log").read_text()) == ("done", log)
    assert run["calls"][0]["result"].startswith(result)
    assert footwork("replay", "last").returncode == 0


def test_a_changed_schema_is_refused(footwork, tmp_path, crashed):
    crashed()
    (tmp_path / "t.py").write_text(DYING.replace("n: int", "count: int"))
    refused = footwork("resume", "last")
    assert refused.returncode == 2 and "from work(n: int) to work(count: int)" in refused.stderr


@pytest.mark.parametrize("guarded", [True, False])
def test_a_programs_run_resumes_from_the_command_line_only_if_importing_it_is_safe(footwork, tmp_path, guarded):
    model = script(tmp_path, act("work", n=1), final())
    journal = os.path.join(os.environ["FOOTWORK_HOME"], "journal.db")  # noqa: PTH118
    start = f"Agent({model!r}, [tool(work, read_only=True)], journal={journal!r}).run('go')"
    guard = "if __name__ == '__main__': " * guarded
    (tmp_path / "app.py").write_text(f"{DYING}\nfrom footwork import Agent, tool\n{guard}{start}")
    assert subprocess.run([sys.executable, "app.py"], cwd=tmp_path).returncode == 9
    resumed = footwork("resume", "last")
    assert resumed.stdout == "done\n" if guarded else "agent.resume" in resumed.stderr


def test_a_living_driver_keeps_its_run_and_hears_a_cancel(footwork, tmp_path):
    (tmp_path / "t.py").write_text(
        "import time\ndef hang():\n    open('begun', 'w')\n    time.sleep(999)\nREAD_ONLY=[hang]"
    )
    command = [
        sys.executable,
        "-m",
        "footwork",
        "run",
        "go",
        "--json",
        "-t",
        "t.py",
        "-m",
        script(tmp_path, act("hang")),
    ]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        eventually((tmp_path / "begun").exists)
        assert f"process {child.pid}" in footwork("resume", "last").stderr
        assert footwork("delete", "last").returncode == 2
        footwork("cancel", "last")
        assert json.loads(child.communicate(timeout=60)[0])["status"] == "cancelled"


@pytest.fixture
def refunds():
    made = []

    @tool(approval=True)
    def refund(order: str, amount: int = 1) -> str:
        made.append((order, amount))
        return "refunded"

    agent = Agent(Scripted([act("refund", order="7"), final()]), [refund])
    run = agent.run("go")
    assert (run.status, run.answer, run.pending, made) == ("waiting", None, run.calls, [])
    return agent, run.id, run.pending[0].id, made


@pytest.mark.parametrize(
    ("action", "details", "wanted", "seen"),
    [
        ("allow", {}, [("7", 1)], "refunded"),
        ("edit", {"arguments": {"amount": "5"}}, [("7", 5)], "the user changed the arguments"),
        ("deny", {"reason": "over the cap"}, [], "over the cap"),
    ],
)
def test_a_person_allows_edits_or_denies(refunds, action, details, wanted, seen):
    agent, run_id, call_id, made = refunds
    agent.decide(run_id, call_id, action, **details)
    with pytest.raises(Conflict, match="first decision"):
        agent.decide(run_id, call_id, "deny")
    run = agent.resume(run_id)
    assert (run.status, made) == ("done", wanted)
    assert seen in prompt(run.requests[-1])


@pytest.mark.parametrize(
    ("action", "details"),
    [("retry", {}), ("edit", {}), ("edit", {"arguments": {"amount": "x"}}), ("edit", {"arguments": {"sum": 1}})],
)
def test_a_bad_decision_leaves_the_call_waiting(refunds, action, details):
    agent, run_id, call_id, _ = refunds
    with pytest.raises(SetupError):
        agent.decide(run_id, call_id, action, **details)
    assert agent.resume(run_id).status == "waiting"


def test_a_waiting_run_can_be_cancelled_and_taken_up_again(refunds):
    agent, run_id, _, made = refunds
    assert agent.cancel(run_id).status == "cancelled"
    assert (agent.resume(run_id).status, made) == ("waiting", [])


def test_the_policy_holds_every_effect_and_the_wait_outlives_the_process(footwork, tmp_path):
    model = script(tmp_path, act("calculator", expression="1+1"), act("database", text="two"), final())
    waiting = footwork("run", "go", "-m", model, "--approve", "effects", stdin="allow\n")
    assert waiting.returncode == 1 and "footwork decide" in waiting.stderr
    assert "Observation: 2" in waiting.stderr and not (tmp_path / "responses.db").exists()
    assert footwork("resume", "last", "--yes").returncode == 0
    assert (tmp_path / "responses.db").exists()


def test_waiting_for_a_person_is_not_working_time(refunds, monkeypatch):
    agent, run_id, call_id, _ = refunds
    agent.decide(run_id, call_id, "allow")
    now = time.monotonic
    monkeypatch.setattr("time.monotonic", lambda: now() + 10**6)
    assert agent.resume(run_id).seconds < 10**6


def test_a_second_decision_at_the_command_line_is_told_that_the_first_stands(footwork, tmp_path):
    footwork("run", "go", "-m", script(tmp_path, act("database", text="two"), final()), "--approve", "effects")
    unnamed = footwork("decide", "last")
    assert unnamed.returncode == 2 and 'database(text="two")' in unnamed.stderr and "deny --reason" in unnamed.stderr
    assert footwork("decide", "last", "allow").returncode == 0
    assert "first decision stands" in footwork("decide", "last", "deny").stderr


def test_yes_does_not_undo_a_cancel_that_came_first():
    made = []
    agent = Agent(Scripted([act("pay"), final()]), [tool(lambda: made.append(1), name="pay", approval=True)])
    waiting = agent.run("go")
    agent.cancel(waiting.id)
    session = Session(Output(io.StringIO(), Trace(io.StringIO())), yes=True)
    assert (session.see_through(agent, lambda: waiting).status, made) == ("cancelled", [])


@pytest.mark.parametrize("just_after", [events.Replied, events.Requested])
def test_a_cancel_that_races_a_decision_is_honoured_and_replays(just_after):
    def cancel(event):
        if isinstance(event, just_after):
            agent.cancel("last")

    pay = tool(lambda: "paid", name="pay", approval=True)
    agent = Agent(Scripted([act("pay")]), [pay], watch=cancel)
    run = agent.run("go")
    assert run.status == "cancelled" and replay(run.events) is None
    if just_after is events.Requested:
        assert agent.resume(run.id).status == "waiting"


def test_a_model_that_stands_in_is_on_record_and_keeps_the_seat(footwork, tmp_path):
    footwork("run", "go", "-m", script(tmp_path, final("first")))
    footwork("fork", "last", "--at", 1, "-m", script(tmp_path, act("calculator", expression="1+1"), name="short.json"))
    better = script(tmp_path, "(its place is kept)", act("calculator", expression="2+2"), name="better.json")
    assert footwork("resume", "last", "-m", better, "--context", 900).returncode == 1
    script(tmp_path, "", "", final("four"), name="better.json")
    assert footwork("resume", "last").stdout == "four\n"
    assert json.loads(footwork("runs", "--json").stdout)[0]["model"] == better
    assert footwork("replay", "last").returncode == 0


PROGRAM = '''
import os
from footwork import Agent, Tool, tool
from footwork.toolbox import calculator

def plain(n: int) -> str:
    """First words."""

@tool(read_only=True)
def slow(n: int) -> str:
    import time; time.sleep(999)

def described(**given):
    return "described"

if __name__ == "__main__":
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}}
    tools = [
        tool(plain, read_only=True),
        tool(slow, name="brief", timeout=0.01, approval=True),
        tool(calculator, name="sums"),
        Tool.from_json({"name": "json", "parameters": schema}, described),
    ]
    Agent("script:script.json", tools, journal=os.path.join(os.environ["FOOTWORK_HOME"], "journal.db")).run("go")
'''


def test_what_a_program_changed_about_its_tools_outlives_it(footwork, tmp_path):
    script(tmp_path, act("brief", n=1), act("sums", expression="1+1"), act("json", n=1), final())
    (tmp_path / "app.py").write_text(PROGRAM)
    subprocess.run([sys.executable, "app.py"], cwd=tmp_path, check=True)
    timed_out, *others = (
        call["result"] for call in json.loads(footwork("resume", "last", "-y", "--json").stdout)["calls"]
    )
    assert "timed out" in timed_out and others == ["2", "described"]
    assert footwork("replay", "last").returncode == 0
    (tmp_path / "app.py").write_text(PROGRAM.replace("First words", "Some other words"))
    assert "plain has changed: description" in footwork("replay", "last").stdout
