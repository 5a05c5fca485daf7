"""Each program in examples/ runs as a user would run it."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from pypdf import PdfReader
from standins.deepseek import KEY, DeepSeek, Say
from support import act, final, script

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture
def python(tmp_path):
    def run(*words, stdin="", **variables):
        env = os.environ | {"PYTHONIOENCODING": "utf-8"} | variables
        command = [sys.executable, *map(str, words)]
        done = subprocess.run(command, cwd=tmp_path, env=env, input=stdin, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    return run


def saved(folder):
    """The text of the PDF, and the rows of the database."""
    with closing(sqlite3.connect(folder / "responses.db")) as database:
        rows = [text for (text,) in database.execute("SELECT text FROM responses")]
    return PdfReader(folder / "agent_response.pdf").pages[0].extract_text(), rows


def test_answer_and_save_prints_the_classic_trace(python, tmp_path):
    saves = [f"Thought: Save it.\n{act(name, response='I am a bot.')}" for name in ("save_to_pdf", "save_to_database")]
    done = python(EXAMPLES / "answer_and_save.py", "--model", script(tmp_path, *saves, final()), "--strategy", "react")
    labels = re.findall(r"^([A-Z][\w ]+):", done.stderr, re.MULTILINE)
    assert labels == ["Thought", "Action", "Action Input", "Observation"] * 2 + ["Final Answer"]
    page, rows = saved(tmp_path)
    assert "I am a bot." in page
    assert rows == ["I am a bot."]


def test_deepseek_calculates_and_then_searches_and_calculates(python):
    def multiply(a, b):
        return Say(calls=[("calculator", {"a": a, "b": b, "operation": "multiply"})])

    with closing(DeepSeek()) as api:
        search = Say(calls=[("wikipedia", {"query": "Eiffel Tower"})])
        api.replies += [multiply(12345, 6789), Say("83810205"), search, multiply("330", 3), Say("990 metres")]
        done = python(EXAMPLES / "deepseek_calculator.py", "--offline", "--base-url", api.url, DEEPSEEK_API_KEY=KEY)
    product, page, height = [body["messages"][-1]["content"] for body in (api.bodies[1], *api.bodies[3:])]
    assert (product, height) == ("83810205", "990")
    assert "330 metres" in page
    assert api.bodies[0]["tools"][0]["function"]["parameters"]["required"] == ["a", "b", "operation"]
    assert done.stdout == "83810205\n990 metres\n"


def test_a_person_sends_the_replies_that_the_example_suggests(python):
    example = EXAMPLES / "be_the_model.py"
    replies = example.read_text(encoding="utf-8").split('"""')[1].partition("\n\n")[2]
    done = python(example, "--offline", stdin=replies)
    pages = re.findall(r"^Observation: \[Sample page, not from Wikipedia\] (.*?):", done.stderr, re.MULTILINE)
    assert pages == ["Bocchi the Rock!", "Bocchi the Rock! (anime)"]
    assert done.stdout.startswith("A manga by Aki Hamazi")


def test_the_unit_test_passes(python):
    assert "1 passed" in python("-m", "pytest", "-p", "no:cacheprovider", EXAMPLES / "test_scripted.py").stdout
