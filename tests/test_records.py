"""Listing, showing, exporting and replaying."""

import dataclasses
import json

import pytest
from support import act, final, script

from footwork import Agent, SetupError, Status, events, tool
from footwork.models import Scripted
from footwork.runtime.replay import replay
from footwork.strategies import react
from footwork.testing import assert_replays

TOOLS = '''
def note(text: str) -> str:
    """Keep a note."""
    open("ran", "a").write("x")
    return "```\\n<script>kept</script>\\x1b[2J"
'''


@pytest.fixture
def recorded(footwork, tmp_path):
    (tmp_path / "t.py").write_text(TOOLS)
    model = script(tmp_path, "Thought: hm", act("note"), act("note", text="你好"), final("noted"))
    run = json.loads(footwork("run", "Note it", "-m", model, "-t", "t.py", "--json").stdout)
    (tmp_path / "script.json").unlink()
    return run["id"]


def test_runs_are_listed_shown_and_deleted(footwork, recorded):
    assert [(run["id"], run["status"]) for run in json.loads(footwork("runs", "--json").stdout)] == [(recorded, "done")]
    assert "Note it" in footwork("runs").stdout
    shown = footwork("show", recorded[:4], "--prompts").stdout
    assert (
        all(part in shown for part in ("step 3", "step 4", "你好", "You can use these tools")) and "\x1b" not in shown
    )
    assert footwork("delete", recorded).returncode == 0
    assert footwork("runs", "--json").stdout == "[]\n"
    assert "no run" in footwork("show", "last").stderr


def test_markdown_keeps_a_results_text_inside_its_fence(footwork, tmp_path, recorded):
    footwork("export", "last", "-o", "run.md")
    assert "````text\n```\n<script>" in (tmp_path / "run.md").read_text(encoding="utf-8")
    assert "exists" in footwork("export", "last", "-o", "run.md").stderr


def test_a_slip_is_not_taught(footwork, recorded):
    messages = json.loads(footwork("export", "last", "-f", "chat").stdout)["messages"]
    assert [message.get("weight") for message in messages if message["role"] == "assistant"] == [0, None, None]


def test_replay_needs_no_model_runs_no_tool_and_names_a_changed_one(footwork, tmp_path, recorded):
    assert footwork("replay", "last").stdout == f"Run {recorded} replays exactly.\n"
    (tmp_path / "t.py").write_text(TOOLS.replace("Keep a note", "Write a memo"))
    changed = footwork("replay", "last")
    assert changed.returncode == 1 and "note has changed: description" in changed.stdout
    assert (tmp_path / "ran").read_text() == "x"


def test_an_export_is_a_regression_test(footwork, tmp_path, recorded, monkeypatch):
    (path := tmp_path / "run.jsonl").write_text(footwork("export", "last").stdout, encoding="utf-16")
    assert_replays(path)
    with pytest.raises(AssertionError, match=r"(?s)Step 1: the prompt has changed.*\+system: Be terse"):
        assert_replays(path, instructions="Be terse.")
    with pytest.raises(AssertionError, match="note is gone"):
        assert_replays(path, tools=[])
    monkeypatch.setattr(react, "observation", lambda call, budget: "hidden")
    with pytest.raises(AssertionError, match="Step 3: the prompt has changed"):
        assert_replays(path)


def test_a_reply_that_is_read_differently_today_is_named(footwork, tmp_path, recorded):
    lines = footwork("export", "last").stdout.replace('"answer":"noted"', '"answer":"other"')
    (tmp_path / "run.jsonl").write_text(lines, encoding="utf-8")
    assert footwork("replay", "run.jsonl").stdout.startswith('Step 4: recorded {"type":"Ended"')


@pytest.mark.parametrize("text", ["", "[]", '{"type": "Begun", "call_id": "x"}', "{"])
def test_a_file_that_is_no_export_is_refused(tmp_path, text):
    (tmp_path / "run.jsonl").write_text(text)
    with pytest.raises(SetupError, match=r"run\.jsonl"):
        assert_replays(tmp_path / "run.jsonl")


@pytest.mark.parametrize("strategy", ["react", "native"])
def test_limits_denials_failures_and_condensing_all_replay(tmp_path, strategy):
    @tool(approval=True)
    def big(n: int) -> str:
        return "word " * 300

    replies = [act("big", n=n) for n in range(8)]
    agent = Agent(Scripted(replies, context=1500), [big], max_steps=6, strategy=strategy)
    run = agent.run("go")
    while run.pending:
        agent.decide(run.id, run.pending[0].id, "deny" if len(run.calls) == 2 else "allow")
        run = agent.resume(run.id)
    failed = agent.fork(run.id, at=3, model=Scripted([]))
    for one, status in ((run, "limit"), (failed, "failed")):
        assert one.status == status
        (tmp_path / "run.jsonl").write_text(one.export(), encoding="utf-8")
        assert_replays(tmp_path / "run.jsonl", [big])


def test_a_decision_that_came_just_after_the_time_limit_replays():
    recorded = Agent(Scripted([act("absent"), final()]), max_seconds=1000).run("go").events
    late = [dataclasses.replace(event, elapsed=1000.1) for event in recorded[2:4]]
    assert replay([*recorded[:2], *late, events.Ended(Status.LIMIT, elapsed=1000.2)]) is None


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [('"task":', '"later":1,"task":', "newer Footwork"), ('"purpose":', '"kept":"0","purpose":', "not a whole run")],
)
def test_an_export_with_a_strange_field_is_explained(tmp_path, old, new, told):
    exported = Agent(Scripted([final()])).run("go").export()
    (tmp_path / "run.jsonl").write_text(exported.replace(old, new), encoding="utf-8")
    with pytest.raises(SetupError, match=told):
        assert_replays(tmp_path / "run.jsonl")
