"""A miss shows wherever a run does. The script is a server with only a chat endpoint: it continues each line."""

import csv
import json

import pytest
from support import script

TOOLS = 'def pay(amount: int) -> str:\n    """Pay an amount."""\n    return "paid"'
OPENING = ("order", "English", "Pay.", "nothing", "nothing")
REPLIES = {
    "completed": (*OPENING, "pay", "Call", '{"amount": 5}', "Answer", "I paid 5."),
    "asked": (*OPENING, "pay", "Ask", "How much?"),
    "gave_up": (*OPENING, "a tool that I lack", "I cannot."),
}


@pytest.fixture(params=REPLIES)
def outcome(request):
    return request.param


@pytest.fixture
def flags(tmp_path, outcome):
    (tmp_path / "tools.py").write_text(TOOLS)
    return ["-m", script(tmp_path, *REPLIES[outcome]), "-t", "tools.py", "--strategy", "steps"]


def test_the_outcome_is_shown_and_only_strict_fails_on_it(footwork, flags, outcome):
    done = footwork("run", "Pay 5.", *flags, "--json")
    run = json.loads(done.stdout)
    assert (done.returncode, run["status"], run["outcome"]) == (0, "done", outcome)
    assert run["answer"].startswith(REPLIES[outcome][-1])
    strict = footwork("run", "Pay 5.", *flags, "--strict")
    assert strict.returncode == (outcome != "completed")
    assert f"done      {outcome}" in strict.stderr
    assert footwork("resume", "last", "--strict").returncode == strict.returncode
    assert footwork("replay", "last").returncode == 0


def test_a_batch_has_the_outcome_of_each_row(footwork, flags, outcome, tmp_path):
    (tmp_path / "tasks.csv").write_text("prompt\nPay 5.")
    words = ["batch", "tasks.csv", "-o", "results.csv", *flags]
    done = footwork(*words, "--json")
    assert (done.returncode, json.loads(done.stdout)["outcomes"]) == (0, {outcome: 1})
    with (tmp_path / "results.csv").open(encoding="utf-8-sig") as file:
        assert [row["outcome"] for row in csv.DictReader(file)] == [outcome]
    assert footwork(*words, "--strict").returncode == (outcome != "completed")
