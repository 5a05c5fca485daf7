"""What the journal on PostgreSQL does beyond the contract in test_journal.py."""

import os
import subprocess
import sys
import threading
import time
import traceback
from urllib.parse import urlsplit

import postgres
import pytest
from postgres import execute
from support import act, final, script

from footwork import Agent, Conflict, FootworkError, JournalError, tool
from footwork.journal import open_journal
from footwork.models import Scripted

postgres_url = postgres.postgres_url

LAPSE = "update footwork.leases set expires = now() - interval '1 second'"
HANG_UP = """select pg_terminate_backend(pid, 5000) from pg_stat_activity
    where datname = current_database() and application_name = 'footwork'"""


def test_a_driver_that_was_taken_over_starts_no_effect(postgres_url):
    done, other = [], open_journal(postgres_url)

    @tool(read_only=True)
    def doze():
        execute(postgres_url, LAPSE)
        with other.claim("job"):  # It records nothing, so only the lease can tell.
            pass

    def pay():
        done.append(1)

    agent = Agent(Scripted([act("doze"), act("pay"), final()]), [doze, pay], journal=postgres_url)
    with pytest.raises(Conflict, match="taken over"):
        agent.run("go", id="job")
    assert not done and type(other.read("job")[-1]).__name__ == "Begun"


def test_a_lapsed_lease_that_nobody_took_costs_nothing(postgres_url):
    def doze():
        execute(postgres_url, LAPSE)

    assert Agent(Scripted([act("doze"), final()]), [doze], journal=postgres_url).run("go").status == "done"
    assert execute(postgres_url, "select * from footwork.leases") == []


def test_a_lease_is_renewed_while_its_holder_is_busy(postgres_url):
    other = open_journal(postgres_url)
    execute(postgres_url, "update footwork.journal set lease_seconds = 2")
    with open_journal(postgres_url).claim("job"):
        time.sleep(3)
        with pytest.raises(Conflict, match=r"driven by process \d+ on .* free in \d s"), other.claim("job"):
            pass


def test_the_clock_of_a_machine_has_no_say(postgres_url, monkeypatch):
    with open_journal(postgres_url).claim("job"):
        monkeypatch.setattr(time, "time", lambda: 4e9)
        with pytest.raises(Conflict), open_journal(postgres_url).claim("job"):
            pass


def test_a_run_outlives_its_connection(postgres_url):
    def hang_up():
        return len(execute(postgres_url, HANG_UP))

    run = Agent(Scripted([act("hang_up"), final()]), [hang_up], journal=postgres_url).run("go")
    assert (run.status, run.calls[0].result) == ("done", "1")


def test_an_effect_is_recorded_across_a_short_outage(postgres_url):
    server, name = os.environ["FOOTWORK_TEST_POSTGRES"], urlsplit(postgres_url).path[1:]
    reopen = threading.Timer(1, execute, [server, f"alter database {name} allow_connections true"])

    def pay():
        execute(server, f"alter database {name} allow_connections false")
        execute(server, HANG_UP.replace("current_database()", f"'{name}'"))
        reopen.start()
        return "paid"

    run = Agent(Scripted([act("pay"), final()]), [pay], journal=postgres_url).run("go")
    assert (run.status, run.calls[0].result) == ("done", "paid")


def test_a_write_whose_answer_was_lost_counts_once(postgres_url, monkeypatch):
    journal, done = open_journal(postgres_url), []
    ask = journal._db.ask

    def twice(sql, values=None):
        ask(sql, values)
        journal._db.losses += 1
        return ask(sql, values)

    def pay():
        done.append(1)

    monkeypatch.setattr(journal._db, "ask", twice)
    run = Agent(Scripted([act("pay"), final()]), [pay], journal=journal).run("go")
    assert (run.status, done, journal.read(run.id)) == ("done", [1], run.events)


def test_several_processes_share_a_new_journal(postgres_url):
    code = (
        "import sys; from footwork import Agent; from footwork.models import Scripted\n"
        "agent = Agent(Scripted(['Final Answer: ok']), journal=sys.argv[1])\n"
        "for _ in range(20): assert agent.run('go').status == 'done'"
    )
    children = [subprocess.Popen([sys.executable, "-c", code, postgres_url]) for _ in range(4)]
    assert [child.wait() for child in children] == [0] * 4
    assert len(open_journal(postgres_url).list()) == 80


@pytest.mark.parametrize(
    ("sql", "told"),
    [
        ("update footwork.journal set format = 99", "newer Footwork"),
        ("alter table footwork.journal rename to diary", "not a Footwork journal"),
        ("update footwork.events set body = replace(body, 'Refund', 'Charge')", "damaged"),
        ("delete from footwork.events where position = 1", "damaged"),
    ],
)
def test_a_journal_that_cannot_be_trusted_is_refused_and_left_alone(postgres_url, sql, told):
    Agent(Scripted([final()]), journal=postgres_url).run("Refund", id="job")
    execute(postgres_url, sql)
    before = execute(postgres_url, "select * from footwork.events")
    with pytest.raises(JournalError, match=told):
        open_journal(postgres_url).read("job")
    assert execute(postgres_url, "select * from footwork.events") == before


def test_a_database_that_cannot_hold_chinese_is_refused(postgres_url):
    name = urlsplit(postgres_url).path[1:]
    execute(postgres_url, f"create database {name}_l encoding 'LATIN1' locale 'C' template template0")
    try:
        with pytest.raises(JournalError, match="encoded as LATIN1"):
            open_journal(f"{postgres_url}_l")
    finally:
        execute(postgres_url, f"drop database {name}_l")


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://me:sesame@{place}",
        "postgresql+psycopg://me@{place}?password=sesame",
        "postgresql://me:sesame@{place}?nonsense=1",
        "postgresql://me:sesame%zz@{place}",
        "postgresql://me:sesame%ff@{place}",
        "postgresql://me:x@sesame@{place}",
        "postgresql://me:sesame/x@{place}",
        "postgresql://me:sesame#x@{place}",
        "postgresql://me:[sesame@{place}",
        "postgresql://me:sesame",
        "postgresql:/me:sesame@{place}",
        "user=me password=sesame",
    ],
)
def test_no_error_repeats_a_password(postgres_url, form):
    with pytest.raises(FootworkError) as raised:
        open_journal(form.format(place=postgres_url.rpartition("@")[2]))
    assert "sesame" not in "".join(traceback.format_exception(raised.value))


def test_the_command_line_works_there_and_never_shows_a_password(postgres_url, footwork, tmp_path):
    url = f"{postgres_url}?sslpassword=sesame"
    (tmp_path / "shop.py").write_text("def pay(): return 'paid'")
    start = ["run", "go", "-m", script(tmp_path, act("pay"), final("好")), "-t", "shop.py", "--approve", "effects"]
    doctor = ["doctor", "--offline", "-m", "human", "-t", "calculator"]
    done = [footwork(*words, "--journal", url) for words in (start, ["decide", "last", "allow"], ["resume", "last"])]
    done.append(footwork(*doctor, "--journal", postgres_url.replace("@", "sesame#x@")))
    assert [one.returncode for one in done] == [1, 0, 0, 1] and done[2].stdout == "好\n"
    stored = execute(postgres_url, "select body from footwork.events")
    assert "sesame" not in str([stored, *((one.stdout, one.stderr) for one in done)])
