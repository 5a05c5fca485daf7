"""What release 2 stored opens, replays and goes on. tests/fixtures/release-2/record.py says how it was made."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock
from standins.scribe import Scribe

from footwork import Agent
from footwork.runtime.tool_sources import load_all
from footwork.testing import assert_replays

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the runs were recorded in a POSIX folder")
FIXTURES = Path(__file__).parent / "fixtures" / "release-2"
ROOT = Path("/tmp/footwork-release-2")


@pytest.fixture
def tmp_path(monkeypatch):
    """The folder that the runs were recorded in, which is where the `footwork` fixture then works."""
    with FileLock(f"{ROOT}.lock"):
        shutil.rmtree(ROOT, ignore_errors=True)
        shutil.copytree(FIXTURES, ROOT)
        monkeypatch.setenv("FOOTWORK_HOME", str(ROOT / "home"))
        monkeypatch.chdir(ROOT / "work")
        yield ROOT / "work"
        shutil.rmtree(ROOT)


@pytest.mark.parametrize("run", ["waits", "escalated", "saved"])
def test_a_run_shows_and_replays(footwork, run):
    assert json.loads(footwork("show", run, "--json").stdout)["id"] == run
    replayed = footwork("replay", run)
    assert replayed.returncode == 0, replayed.stdout + replayed.stderr


def test_the_export_replays(tmp_path):
    assert_replays(FIXTURES / "export.jsonl")


def test_a_waiting_run_goes_on(tmp_path):
    model = Scribe("Answer in English: Refunded.")
    agent = Agent(model, load_all(["shop.py", "database"]), journal=str(ROOT / "home" / "journal.db"))
    agent.decide("waits", agent.get("waits").pending[0].id, "allow")
    run = agent.resume("waits")
    assert (run.outcome, [call.name for call in run.effects]) == ("completed", ["refund"])
    assert Path("effects.log").read_text() == "C17 20.0\n"


def test_a_half_done_batch_runs_only_its_other_row(footwork):
    done = footwork("batch", "rows.csv", "-m", "script:save.json", "-t", "database", "--json")
    assert json.loads(done.stdout)["statuses"] == {"done": 2}, done.stderr
    with closing(sqlite3.connect("responses.db")) as database:  # The recorded one is not among the fixtures.
        assert database.execute("select count(*) from responses").fetchone() == (1,)
