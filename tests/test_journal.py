import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import postgres
import pytest
from support import act, final

from footwork import Agent, Conflict, JournalError, SetupError, events, tool
from footwork.core.events import Status
from footwork.core.state import State
from footwork.journal import codec, open_journal
from footwork.journal.log import RunLog
from footwork.models import Scripted

FIXTURES = Path(__file__).parent / "fixtures"


@tool(read_only=True)
def echo(text: str) -> str:
    return text


postgres_url = postgres.postgres_url


@pytest.fixture(params=["memory", "sqlite", "postgres"])
def journal(request, tmp_path):
    if request.param == "postgres":
        return open_journal(request.getfixturevalue("postgres_url"))
    return open_journal(None if request.param == "memory" else tmp_path / "运行 1.db")


def agent(journal, steps=2):
    return Agent(
        Scripted([*(act("echo", text=f"第{n}步\0") for n in range(steps)), final(), final()]), [echo], journal=journal
    )


def test_events_come_back_as_they_were(journal):
    run = agent(journal).run("任务 \ud83d")
    assert journal.read(run.id) == run.events
    assert [event.at for event in journal.read(run.id, 3)] == [event.at for event in run.events[3:]]


def test_a_stale_writer_is_refused_and_its_state_is_left_as_it_was(journal):
    run = agent(journal).run("go")
    stale = RunLog(journal, State(run.events[:3]))
    with pytest.raises(Conflict):
        stale.append(events.Begun(run.calls[0].id))
    assert journal.read(run.id) == run.events and len(stale.state.events) == 3


def test_a_run_has_one_driver_at_a_time(journal):
    one = agent(journal)
    run = one.run("go")
    with journal.claim(run.id), pytest.raises(Conflict):
        one.resume(run.id)
    assert one.resume(run.id).events == run.events


def test_starting_an_id_that_exists_does_not_start_again(journal):
    first = agent(journal).run("go", id="row-1")
    assert agent(journal).run("go", id="row-1").events[0].at == first.events[0].at


def test_a_run_is_named_by_its_id_its_start_or_last(journal):
    one = agent(journal)
    for run_id in ("ab", "abc1", "abd2"):
        one.run("go", id=run_id)
    assert [one.get(name).id for name in ("ab", "abc", "last")] == ["ab", "abc1", "abd2"]
    with pytest.raises(JournalError, match="several"):
        one.get("a")
    with pytest.raises(JournalError, match="no run"):
        one.get("%")


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2), (2, 1, 0), (1, 2, 0)])
def test_deleting_a_run_harms_no_fork_or_later_turn(journal, order):
    one = agent(journal, steps=3)
    runs = [one.run("go")]
    runs.append(one.fork(runs[0].id, at=3))
    runs.append(one.fork(runs[1].id, at=2))
    runs.append(one.run("more", after=runs[1]))
    kept = {run.id: journal.read(run.id) for run in runs}
    for at in order:
        one.delete(runs[at].id)
        del kept[runs[at].id]
        assert {run.id: journal.read(run.id) for run in journal.list()} == kept


def test_reading_from_any_point_crosses_every_parent(journal):
    one = agent(journal, steps=3)
    fork = one.fork(one.fork(one.run("go").id, at=3).id, at=2)
    whole = journal.read((last := one.run("more", after=fork)).id)
    assert whole == [*fork.events, *last.events]
    assert all(journal.read(last.id, start) == whole[start:] for start in range(len(whole) + 2))


def test_runs_are_listed_newest_first_by_prefix_and_status(journal):
    for run_id in ("a_1", "ab1", "甲1"):
        agent(journal).run("任务\0", id=run_id)
    Agent(Scripted([]), journal=journal).run("go", id="a_2")
    assert [run.id for run in journal.list()] == ["a_2", "甲1", "ab1", "a_1"]
    assert [run.id for run in journal.list("a_")] == ["a_2", "a_1"]
    assert [(run.id, run.answer) for run in journal.list("a", 1, Status.DONE)] == [("ab1", "done")]
    assert [run.id for run in journal.list("甲")] == ["甲1"] and not journal.has("a\0")


@pytest.mark.parametrize(
    ("text", "found"), [("ÉTÉ", {"one"}), ("第1步", {"one", "two"}), ('5% "off"\\', {"two"}), ("Replied", set())]
)
def test_a_search_finds_what_was_said_and_nothing_else(journal, text, found):
    agent(journal).run("un été", id="one")
    agent(journal).run('5% "OFF"\\', id="two")
    assert journal.search(text) == found


def test_a_run_cannot_be_started_twice_or_deleted_twice(journal):
    run = agent(journal).run("go")
    with pytest.raises(Conflict):
        RunLog(journal, State()).append(run.events[0])
    journal.delete(run.id)
    with pytest.raises(JournalError, match="no run"):
        journal.delete(run.id)


def test_a_fork_copies_nothing(tmp_path):
    one = agent(tmp_path / "j.db", steps=10)
    fork = one.fork(one.run("go").id, at=11)
    with closing(sqlite3.connect(tmp_path / "j.db")) as db:
        assert db.execute("select count(*) from events where run = ?", (fork.id,)).fetchone() == (3,)
        assert db.execute("pragma journal_mode").fetchone() == ("wal",)


def test_an_event_is_on_disk_before_its_tool_runs(tmp_path):
    def peek():
        return type(open_journal(tmp_path / "j.db").read("job")[-1]).__name__

    run = Agent(Scripted([act("peek"), final()]), [peek], journal=f"sqlite:///{tmp_path}/j.db").run("go", id="job")
    assert run.calls[0].result == "Begun"


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_only_its_owner_can_read_the_journal(tmp_path):
    one = agent(tmp_path / "j.db")
    one.run("go")
    assert {file.name: file.stat().st_mode & 0o077 for file in tmp_path.iterdir()} == dict.fromkeys(
        ["j.db", "j.db-wal", "j.db-shm", "j.db-drivers"], 0
    )


def test_several_processes_share_a_new_journal(tmp_path):
    code = (
        "import sys; from footwork import Agent; from footwork.models import Scripted\n"
        "agent = Agent(Scripted(['Final Answer: ok']), journal=sys.argv[1])\n"
        "for _ in range(20): assert agent.run('go').status == 'done'"
    )
    children = [subprocess.Popen([sys.executable, "-c", code, tmp_path / "j.db"]) for _ in range(4)]
    assert [child.wait() for child in children] == [0] * 4
    assert len(open_journal(tmp_path / "j.db").list()) == 80


@pytest.mark.parametrize(
    ("sql", "told"),
    [
        ("pragma user_version = 99", "newer Footwork"),
        ("pragma application_id = 7", "not a Footwork journal"),
        ("update events set body = replace(body, 'go', 'no')", "damaged"),
        ("delete from events where position = 2", "damaged"),
    ],
)
def test_a_journal_that_cannot_be_trusted_is_refused_and_left_alone(tmp_path, sql, told):
    shutil.copy(FIXTURES / "journal-1.db", path := tmp_path / "j.db")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(sql.replace("'go'", "'Refund'"))
    before = path.read_bytes()
    with pytest.raises(JournalError, match=told):
        agent(path).get("denied")
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    (tmp_path / "j.db").write_text("my notes " * 100)
    with pytest.raises(JournalError, match="damaged"):
        agent(tmp_path / "j.db")
    assert (tmp_path / "j.db").read_text() == "my notes " * 100
    with pytest.raises(SetupError, match="folder"):
        agent(tmp_path)


def test_a_full_disk_loses_nothing_and_repeats_no_effect(tmp_path):
    journal, done = open_journal(tmp_path / "j.db"), []

    def work():
        done.append(1)
        journal._db.execute("pragma max_page_count = 1")  # SQLite's own way to run out of room.
        return "x" * 100_000

    one = Agent(Scripted([act("work"), final()]), [work], journal=journal)
    with pytest.raises(JournalError, match="Free some disk space"):
        one.run("go", id="job")
    journal._db.execute("pragma max_page_count = 100000")
    assert [call.why for call in one.resume("job").pending] == ["unknown"]
    assert done == [1]


def test_a_journal_of_format_1_opens_whole(tmp_path):
    """The fixture was written by the first release. Never make it again: add another beside it."""
    shutil.copy(FIXTURES / "journal-1.db", tmp_path / "j.db")
    journal = open_journal(tmp_path / "j.db")
    kinds = {type(event).__name__ for run in journal.list() for event in journal.read(run.id)}
    assert kinds >= {"Forked", "Seated", "Planned", "Concluded", "Misread", "Held", "Decided", "Condensed", "Limited"}
    assert kinds >= {"Overflowed", "Interrupted", "Resumed", "Begun", "Finished", "Replied", "Requested", "Ended"}
    for run in journal.list():
        state = State(journal.read(run.id))
        assert state.status == run.status
        assert [codec.decode(codec.encode(event)) for event in state.events] == state.events

    @tool(approval=True)
    def refund(order: str) -> str:
        return f"refunded {order}"

    one = Agent(Scripted(["", "", final("好了")]), [refund, echo], journal=journal)
    assert one.get("denied").calls[1].result == "Not run: the user denied this call. Reason: too late"
    assert one.get("second-turn").requests[0].messages[1].text == "Refund 订单 7"
    one.decide("waiting", one.get("waiting").pending[0].id, "allow")
    assert (one.resume("waiting").answer, one.get("waiting").calls[1].result) == ("好了", "refunded 7")
