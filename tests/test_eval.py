import asyncio
import json
import os
import shutil
from pathlib import Path

import pytest
from support import act, final, script

from footwork.core.model import Message, Request
from footwork.evals.cache import Cached
from footwork.evals.judge import Task, judge
from footwork.models import Scripted

TOOLS = """
import os
def note(text: str):
    open("calls", "a").write("x")
    if os.path.exists("fuse") and open("calls").read() == "xx":
        os._exit(9)
"""
TASKS = [
    {"id": "noted", "kind": "act", "prompt": "Note it", "effects": [{"name": "note", "text": "^1234$"}]},
    {"id": "quiet", "kind": "chat", "prompt": "Say hi", "answer": "done"},
]


@pytest.fixture
def command(tmp_path):
    (tmp_path / "t.py").write_text(TOOLS)
    (tmp_path / "tasks.jsonl").write_text("\r\n\r\n".join(map(json.dumps, TASKS)), encoding="utf-8-sig")
    return "eval", "tasks.jsonl", "-t", "t.py", "-m", script(tmp_path, act("note", text="1,234"), final())


def test_models_are_compared_and_a_failure_names_its_run(footwork, tmp_path, command):
    idle = script(tmp_path, final(), name="idle.json")
    eager, lazy = json.loads(footwork(*command, "-m", idle, "--json").stdout)["results"]
    assert (eager["passed"], eager["unasked_effects"], eager["kinds"]["act"]) == (1, 1, {"passed": 1, "total": 1})
    assert [task["failure"] for task in lazy["tasks"]] == ["missing effect note", None]
    assert "Say hi" in footwork("show", eager["tasks"][1]["run"]).stdout
    table = footwork(*command).stdout
    assert "1 of 2" in table and "A quiet: unasked effect note  (footwork show eval-" in table


def test_an_interrupted_evaluation_goes_on_and_repeats_no_effect(footwork, tmp_path, command):
    (tmp_path / "fuse").touch()
    assert footwork(*command).returncode == 9
    (result,) = json.loads(footwork(*command, "--json").stdout)["results"]
    assert [task["failure"] for task in result["tasks"]] == [None, "waiting: a call needs a decision"]
    assert (tmp_path / "calls").read_text() == "xx"


def test_tasks_at_once_overlap_and_are_reported_in_order(footwork, tmp_path, command):
    meeting = "import threading\nBOTH = threading.Barrier(2, timeout=20)\ndef note(text: str):\n    BOTH.wait()\n"
    (tmp_path / "t.py").write_text(meeting)
    (result,) = json.loads(footwork(*command, "-j", "2", "--json").stdout)["results"]
    assert [task["failure"] for task in result["tasks"]] == [None, "unasked effect note"]
    (tmp_path / "t.py").write_text(f"EFFECTS = []\n{meeting}")
    assert "--concurrency" in footwork(*command, "-j", "2").stderr


def test_a_tool_files_own_record_of_effects_is_what_is_judged(footwork, tmp_path, command):
    (tmp_path / "t.py").write_text(
        "EFFECTS = []\ndef note(text: str):\n    EFFECTS.append({'name': 'note', 'text': 'x'})"
    )
    assert "0 of 2" in footwork(*command).stdout


@pytest.mark.parametrize(
    ("line", "told"),
    [("{", "not JSON"), ('{"prompt": "a"}', "judged by"), ('{"prompt": "a", "answer": ["("]}', "unterminated")],
)
def test_a_bad_task_is_named_by_its_line(footwork, tmp_path, command, line, told):
    (tmp_path / "tasks.jsonl").write_text(f"{json.dumps(TASKS[0])}\n{line}")
    refused = footwork(*command)
    assert refused.returncode == 2 and "line 2" in refused.stderr and told in refused.stderr
    assert not (tmp_path / "calls").exists()


def test_an_effect_must_happen_exactly_once():
    task, effect = Task("t", "go", effects=[{"name": "a"}]), {"name": "a"}
    assert [judge(task, "ok", [effect] * n).failure for n in range(3)] == ["missing effect a", None, "unasked effect a"]
    assert judge(task, None, [effect]).failure == "no answer"


def test_only_the_very_same_request_comes_from_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTWORK_CACHE", str(tmp_path))
    model = Cached(Scripted(["one", "two", "three"]))

    def ask(position, **options):
        request = Request("step", (Message("user", "hi"),), position=position, **options)
        return asyncio.run(model.reply(request, lambda delta: None)).text

    assert (ask(0), ask(1), ask(2, stop=("x",)), model.hits) == ("one", "one", "three", 1)
    for file in tmp_path.rglob("*.json"):
        file.write_text("{")
    assert ask(1) == "two"


@pytest.mark.parametrize("mishap", ["renamed", "record lost", "own record of effects"])
def test_an_evaluation_is_found_again(footwork, tmp_path, command, mishap):
    if mishap == "own record of effects":
        (tmp_path / "t.py").write_text(f"{TOOLS}\nEFFECTS = []")
    (tmp_path / "fuse").touch()
    assert footwork(*command).returncode == 9
    if mishap == "renamed":
        (tmp_path / "tasks.jsonl").rename(tmp_path / "other.jsonl")
        command = ("eval", "other.jsonl", *command[2:])
    elif mishap == "record lost":
        shutil.rmtree(Path(os.environ["FOOTWORK_HOME"]) / "evals")
    assert footwork(*command).returncode == 0
    assert (tmp_path / "calls").read_text() == "xx"
