"""What release 1 stored opens, replays and goes on. tests/fixtures/release-1/record.sh says how it was made."""

import csv
import json
import shutil
import sys
from pathlib import Path

import postgres
import pytest
from filelock import FileLock
from standins.scribe import Scribe, plan

from footwork import Agent
from footwork.evals.progress import Progress
from footwork.runtime.tool_sources import load_tools
from footwork.testing import assert_replays

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the runs were recorded in a POSIX folder")
postgres_url = postgres.postgres_url

FIXTURES = Path(__file__).parent / "fixtures" / "release-1"
ROOT = Path("/tmp/footwork-release-1")
RECORDED_EFFECTS = ["order rice 9", "order rice 9", "order salt 5"]


@pytest.fixture
def tmp_path(monkeypatch):
    """The folder that the runs were recorded in, which is where the `footwork` fixture then works."""
    with FileLock(f"{ROOT}.lock"):
        shutil.rmtree(ROOT, ignore_errors=True)
        shutil.copytree(FIXTURES, ROOT)
        monkeypatch.setenv("FOOTWORK_HOME", str(ROOT / "home"))
        monkeypatch.setenv("FOOTWORK_SQL_URL", "sqlite:///shop.db")
        monkeypatch.chdir(ROOT / "work")
        yield ROOT / "work"
        shutil.rmtree(ROOT)


@pytest.fixture(params=["sqlite", "postgres"])
def journal(request, tmp_path):
    if request.param == "sqlite":
        return str(ROOT / "home" / "journal.db")
    url = request.getfixturevalue("postgres_url")
    postgres.execute(url, (FIXTURES / "postgres.sql").read_text(encoding="utf-8"))
    return url


@pytest.fixture
def run_of(footwork, journal):
    """The id of the first recorded run whose task starts with some words."""
    runs = json.loads(footwork("runs", "--json", "--journal", journal).stdout)
    return lambda start: next(run["id"] for run in reversed(runs) if run["task"].startswith(start))


def new_effects():
    return Path("effects.log").read_text(encoding="utf-8").splitlines()[len(RECORDED_EFFECTS) :]


def agent_on(journal, *lines):
    tools = [tool for source in ("shop.py", "files", "sql") for tool in load_tools(source)]
    return Agent(model := Scribe(*lines), tools, journal=journal), model


def test_every_run_shows_and_replays(footwork, journal):
    runs = json.loads(footwork("runs", "--json", "--journal", journal).stdout)
    assert len(runs) >= 6
    for run in runs:
        shown = footwork("show", run["id"], "--journal", journal)
        assert run["task"] in shown.stdout + shown.stderr
        replayed = footwork("replay", run["id"], "--journal", journal)
        assert replayed.returncode == 0, replayed.stdout + replayed.stderr


def test_the_export_replays():
    assert_replays(FIXTURES / "export.jsonl")


def test_a_call_that_waited_for_approval_runs_once(journal, run_of):
    agent, model = agent_on(
        journal,
        *plan(actions="refund_order"),
        *('Call: get_stock {"item": "tea"}', "Answer in English: Refunded. 40 are left."),
    )
    [call] = agent.get(run_id := run_of("Refund order 7")).pending
    agent.decide(run_id, call.id, "allow")
    run = agent.resume(run_id, model)
    assert (run.outcome, run.answer, new_effects()) == ("completed", "Refunded. 40 are left.", ["refund 7 12.5"])


def test_an_effect_that_was_cut_off_waits_for_a_person(journal, run_of):
    agent, model = agent_on(journal)
    run = agent.resume(run_of("Order 9"), model)
    assert ([call.why for call in run.pending], new_effects()) == (["unknown"], [])


def test_a_line_of_an_old_plan_is_no_order(journal, run_of):
    agent, model = agent_on(
        journal,
        *plan(actions="order_item only if the stock is below 10"),
        *("Check: is it true that the stock is below 10? It is 40.", "Verdict: no", "Answer in English: 40 are left."),
    )
    run = agent.resume(run_of("Get the stock of tea. If"), model)
    assert (run.answer, new_effects()) == ("40 are left.", [])
    assert not model.saw("If so,")


def test_a_conversation_goes_on(journal, run_of):
    agent, model = agent_on(journal, *plan(), "Answer in English: 3 are left.")
    assert agent.resume(run_of("Get the stock of rice"), model).answer == "3 are left."
    assert model.saw("Earlier request: How much tea is in stock?")


@pytest.mark.large
def test_a_half_done_batch_reruns_no_row(footwork):
    done = footwork("batch", "rows.csv", "-t", "shop.py", "-t", "files", "-t", "sql")
    assert done.returncode == 0, done.stderr
    with Path("rows-results.csv").open(encoding="utf-8-sig") as file:
        salt, _ = csv.DictReader(file)
    assert (salt["answer"], salt["outcome"]) == ("Done (order item): ordered", "completed")
    assert new_effects() == ["order flour 6"]


def test_the_record_of_an_evaluation_opens(tmp_path):
    [file] = (ROOT / "home" / "evals").iterdir()
    assert Progress(file).outcomes["local, auto"]["tea"].run == "eval-485153-1"
