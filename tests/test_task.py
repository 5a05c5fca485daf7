"""Where the command line's task comes from, and which tools it turns on."""

import json
import re
import subprocess
import sys

import pytest
from support import act, final, script

from footwork.cli.default_tools import USUAL, default_tools
from footwork.runtime.tool_sources import load_all


@pytest.fixture
def start(tmp_path):
    def start(*words):
        command = [sys.executable, "-m", "footwork", "run", *words, "--json", "-m", script(tmp_path, final())]
        return subprocess.Popen(command, cwd=tmp_path, **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE))

    return start


@pytest.mark.parametrize(
    ("words", "piped", "task"),
    [
        (["总结"], "甲\r\n乙\r\n".encode("utf-16"), "总结\n\n甲\n乙"),
        (["总结"], "合同".encode("gbk"), "总结\n\n合同"),
        (["--encoding", "koi8-r"], "Привет".encode("koi8-r"), "Привет"),
        ([], "\ufeff你好\n".encode(), "你好"),
        (["-"], b"hello", "hello"),
        (["go", "--no-stdin"], b"unread", "go"),
    ],
)
def test_piped_text_follows_the_task(start, words, piped, task):
    assert json.loads(start(*words).communicate(piped)[0])["task"] == task


@pytest.mark.parametrize(
    ("piped", "told"), [(b"", b"empty"), (b"PK\3\4\0\0\xff", b"name the file"), (b"x" * 5_000_000, b"limit")], ids=len
)
def test_what_cannot_be_a_task_is_refused(start, piped, told):
    child = start()
    assert told in child.communicate(piped)[1] and child.returncode == 2


def test_nothing_runs_without_the_text_of_a_silent_pipe(tmp_path):
    program = (
        "import runpy, footwork.cli.piped as p; p.PATIENCE = 0.1; runpy.run_module('footwork', run_name='__main__')"
    )
    command = [sys.executable, "-c", program, "run", "go", "-m", script(tmp_path, final())]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        assert child.wait(60) == 2 and b"--stdin" in child.stderr.read()


def test_a_person_keeps_standard_input(footwork):
    first = footwork("run", "go", "--json", env={"FOOTWORK_MODEL": "human"}, stdin="Final Answer: one\n")
    assert [json.loads(first.stdout)[key] for key in ("task", "answer")] == ["go", "one"]
    assert footwork("run", "on", "--after", "last", stdin="Final Answer: two\n").stdout == "two\n"


@pytest.mark.parametrize(
    ("task", "named"),
    [
        ("总结 合同.docx，存成PDF", True),
        ("总结合同.docx并保存", True),
        ("Read ./old notes/a.md.", True),
        (r"Read old notes\a.md", True),
        ("总结 报告.docx", False),
        ("Is a data.txt in old notes?", False),
    ],
)
def test_files_is_on_for_a_task_that_names_one(tmp_path, monkeypatch, task, named):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old notes").mkdir()
    for name in ("合同.docx", "old notes/a.md", "a", "a.txt"):
        (tmp_path / name).touch()
    assert [one.name for one in load_all(default_tools(task))] == [*USUAL, *["files"] * named]


def test_a_task_gets_the_files_that_it_names_and_no_others(footwork, tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("新合同 a&b.txt", "合同 a&b.txt", "sub/keys.json", "keys.json", "sales.csv", "pay.csv"):
        (tmp_path / name).write_text(f"word,n\n<{name}>,1\n", encoding="utf-8")
    reads = [act("files", path=name) for name in ("合同 a&b.txt", "keys.json", "sub/../pay.csv", "")]
    queries = [act("tables", query=f"select * from {name}") for name in ("pay", "sales", "'pay.csv'")]
    model = script(tmp_path, *reads, act("files", search="word"), *queries, final())

    def read_by(*words):
        calls = json.loads(footwork(*words, "--json").stdout)["calls"]
        return set(re.findall("<(.+?)>", " ".join(call["result"] for call in calls)))

    named = {"新合同 a&b.txt", "sub/keys.json", "sales.csv"}
    assert read_by("run", "比较新合同 a&b.txt和sub/keys.json, sales.csv", "-m", model) == named
    assert read_by("fork", "last", "--at", 1) == named
    script(tmp_path, *[final()] * 9, act("files", search="word"), final())
    assert read_by("run", "And pay.csv?", "--after", "last") == {*named, "pay.csv"}


def test_only_the_users_own_words_turn_files_on(footwork, tmp_path):
    (tmp_path / "合同.txt").write_text("租金 4200", encoding="utf-8")
    model = script(tmp_path, act("files", path="合同.txt"), act("pdf", text="好"), final())
    assert "租金" not in footwork("run", "总结", "-m", model, stdin="合同.txt").stderr
    assert "租金" not in footwork("run", "总结 合同.txt", "-m", model, "-t", "pdf").stderr
    assert "租金" in footwork("run", "总结 合同.txt，存成PDF", "-m", model).stderr
    assert "租金" in footwork("chat", "-m", model, stdin="总结 合同.txt\n").stderr


@pytest.mark.parametrize(("path", "is_named"), [("./", True), ("{}/", True), ("samples/", False), ("../other/", False)])
def test_a_path_to_elsewhere_does_not_name_the_file_here(tmp_path, monkeypatch, path, is_named):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "keys.json").write_text("{}")
    assert any("keys.json" in one for one in default_tools(f"explain {path.format(tmp_path)}keys.json")) == is_named
