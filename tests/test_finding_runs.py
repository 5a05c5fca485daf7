"""Listing, searching and erasing runs."""

import warnings

import postgres
import pytest
from support import act, final

from footwork import Agent, Status, events, tool
from footwork.journal import open_journal
from footwork.models import Scripted
from footwork.toolbox import files_tool

postgres_url = postgres.postgres_url


@pytest.fixture(params=["memory", "sqlite", "postgres"])
def journal(request, tmp_path):
    if request.param == "postgres":
        return open_journal(request.getfixturevalue("postgres_url"))
    return open_journal(tmp_path / "runs.db" if request.param == "sqlite" else None)


class Ends:
    """Ends each run with the outcome that its task names."""

    def think(self, state):
        yield from ()
        return [events.Ended(Status.DONE, '"outcome":"asked"', outcome=state.turn.task)]


def test_a_summary_has_the_outcome_and_a_forks_own_start(journal):
    agent = Agent(Scripted([]), strategy=Ends(), journal=journal)
    runs = [agent.run(outcome) for outcome in ("asked", "gave_up", "completed")]
    fork = agent.fork(runs[0].id, 1)
    agent.run("completed", after=fork)
    lines = journal.list()[::-1]
    assert [line.outcome for line in lines] == ["asked", "gave_up", "completed", "asked", "completed"]
    assert [line.origin for line in lines] == [None, None, None, runs[0].id, None]
    assert lines[3].started == fork.state.turn.forked.at > lines[2].started


def test_a_failed_run_is_found_by_its_error(journal):
    run = Agent(Scripted([]), journal=journal).run("Go.")
    assert run.status == "failed" and journal.search(run.reason[-20:]) == {run.id}


def test_listing_reads_a_conversation_once_and_is_as_getting_each_run(journal, monkeypatch):
    agent, run = Agent(Scripted([act("look"), final()] * 30), [tool(lambda: "x", name="look")], journal=journal), None
    stopped = agent.cancel(agent.submit("Stop."))
    run = agent.run("After that.", after=stopped)
    agent.resume(stopped.id)  # It is no longer as the later turn has it.
    for turn in range(20):
        run = agent.run(f"Turn {turn}.", after=agent.fork(run.id, 2) if turn == 5 else run)
    read, counts = journal.read, []
    monkeypatch.setattr(journal, "read", lambda *given: counts.append(len(found := read(*given))) or found)
    runs = agent.runs()
    assert sum(counts) < 2 * run.position

    def facts(one):
        return one.id, one.status, one.answer, one.calls, one.pending, one.events, one.position

    assert list(map(facts, runs)) == [facts(agent.get(line.id)) for line in journal.list()]


def test_a_deleted_run_leaves_no_text_in_an_open_journal(tmp_path):
    agent = Agent(Scripted([final("zebrafever")]), journal=tmp_path / "runs.db")
    Agent(journal=tmp_path / "runs.db").delete(agent.run("Mei?").id)
    assert not any(b"zebrafever" in file.read_bytes() for file in tmp_path.iterdir() if file.is_file())


def test_the_command_clears_the_index_and_names_the_runs_that_share_the_text(footwork, tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTWORK_CACHE", str(tmp_path / "cache"))
    (tmp_path / "mei.txt").write_text("zebrafever")
    model = Scripted([act("files", search="zebrafever"), final(), final(), final()])
    agent = Agent(model, [files_tool(tmp_path)], journal=tmp_path / "runs.db")
    first = agent.run("Mei?")
    last = agent.run("And?", after=agent.run("Sure?", after=first))
    assert list(tmp_path.glob("cache/indexes/*"))
    advice = footwork("delete", first.id, "--journal", "runs.db").stderr.splitlines()[-1].split()
    assert last.id in advice and footwork(*advice[1:]).returncode == 0
    assert [file.name for file in tmp_path.rglob("*.*") if file.is_file() and b"zebra" in file.read_bytes()] == [
        "mei.txt"
    ]


def test_an_id_with_effects_and_no_journal_is_warned_of():
    pay = tool(lambda: "Paid.", name="pay")
    with pytest.warns(UserWarning, match="journal"):
        Agent(Scripted([final()]), [pay]).run("Pay.", id="invoice-7")
    with warnings.catch_warnings(action="error"):
        Agent(Scripted([final()]), [pay], journal=":memory:").run("Pay.", id="invoice-7")
        Agent(Scripted([final()]), [tool(pay, read_only=True)]).run("Pay.", id="invoice-7")
