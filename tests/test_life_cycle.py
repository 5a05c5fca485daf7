"""Record and drive: whatever happens to a driver, its run is not left `running`."""

import asyncio
import subprocess
import sys
import threading

import postgres
import pytest
from support import act, eventually, final

from footwork import Agent, BadReply, Conflict, JournalError, Model, SetupError, Strategy, Tool, ToolError, events, tool
from footwork.journal import MemoryJournal, open_journal
from footwork.models import Abilities, RemoteHuman, Reply, Scripted
from footwork.runtime.replay import replay

postgres_url = postgres.postgres_url


@pytest.fixture(params=["sqlite", "postgres"])
def place(request, tmp_path):
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else str(tmp_path / "runs.db")


@pytest.fixture
def paid():
    return []


@pytest.fixture
def shop(paid):
    def pay(amount: int) -> str:
        paid.append(amount)
        return "paid"

    def make(approval=False, **options):
        return Agent(Scripted([act("pay", amount=5), final()]), [tool(pay, approval=approval)], **options)

    return make


class Named(Model):
    def __init__(self, name, text="hello", **abilities):
        self.name, self._text, self._abilities, self.openings = name, text, Abilities(**abilities), 0

    async def open(self):
        self.openings += 1
        return self._abilities

    async def reply(self, request, emit):
        return Reply(self._text)


def test_submit_needs_no_model_and_another_agent_drives_the_run(place):
    here, there = Named("m"), Named("m", native=True)
    run_id = Agent(here, journal=place).submit("Say hello.")
    assert here.openings == 0
    seen = []
    run = Agent(there, journal=place, watch=seen.append).resume(run_id)
    assert (run.answer, run.state.host.strategy, replay(run.events)) == ("hello", "native", None)
    assert seen == run.events


def test_submitting_an_id_twice_makes_one_run(shop, paid):
    agent = shop()
    assert agent.submit("go", id="a") == agent.submit("go", id="a") == "a"
    assert agent.resume("a").status == "done" and agent.submit("go", id="a") == "a"
    assert (len(agent.runs()), paid) == (1, [5])


def test_runs_are_listed_by_status_without_their_children(shop):
    boss = Agent(Scripted([act("clerk", task="pay"), final()]), [shop(approval=True).as_tool("clerk", "Pays.")])
    first, second = boss.run("one"), boss.run("two")
    boss.decide(first.id, first.pending[0].id)
    boss.resume(first.id)
    assert [run.id for run in boss.runs()] == [second.id, first.id]
    assert [run.pending[0].name for run in boss.runs(status="waiting")] == ["pay"]
    assert [run.id for run in boss.runs(limit=1)] == [second.id]
    with pytest.raises(SetupError, match="no status 'wating'"):
        boss.runs(status="wating")


@pytest.mark.parametrize("at", range(1, 8))
def test_an_exception_in_a_watcher_leaves_no_run_running(shop, paid, at):
    seen, journal = [], MemoryJournal()

    def watch(event):
        seen.extend([event] * isinstance(event, events.Event))
        if len(seen) == at:
            raise ValueError("my bug")

    with pytest.raises(ValueError, match="my bug"):
        shop(journal=journal, watch=watch).run("go", id="a")
    agent = shop(journal=journal)
    run = agent.get("a")
    if run.pending:
        agent.decide("a", run.pending[0].id, "retry")
    else:
        assert run.status == "done" or (run.status, "ValueError: my bug" in run.reason) == ("failed", True)
    run = agent.resume("a")
    assert (run.status, paid, replay(run.events)) == ("done", [5], None)


def test_an_exception_in_a_strategy_fails_the_run():
    class Broken(Strategy):
        def think(self, state):
            raise KeyError("oops")

    agent = Agent(Scripted([]), strategy=Broken())
    with pytest.raises(KeyError):
        agent.run("go")
    assert (agent.get("last").status, agent.get("last").reason) == (
        "failed",
        "An exception stopped the run: KeyError: 'oops'",
    )


KILLED = """
import os, sys
from footwork import Agent, tool
from footwork.models import Scripted

def pay(amount: int):
    os._exit(9)

script = Scripted(['Action: pay\\nAction Input: 5', "Final Answer: done"])
Agent(script, [tool(pay, read_only=sys.argv[2] == "look")], journal=sys.argv[1]).run("go", id="a")
"""


def kill_in(place, kind):
    assert subprocess.run([sys.executable, "-c", KILLED, place, kind]).returncode == 9
    if "://" in place:
        postgres.execute(place, "update footwork.leases set expires = now() - interval '1 second'")


@pytest.mark.parametrize(("kind", "status"), [("look", "failed"), ("effect", "waiting")])
def test_a_run_whose_driver_died_is_not_shown_as_running(place, footwork, kind, status):
    kill_in(place, kind)
    reader = Agent(Scripted([final()]), journal=place)
    stored = reader.journal.read("a")
    run = reader.get("a")
    assert (run.status, "died" in run.reason, [call.why for call in run.pending]) == (
        (status, True, []) if kind == "look" else (status, False, ["unknown"])
    )
    assert [one.id for one in reader.runs(status=status)] == ["a"] and reader.runs(status="running") == []
    assert status in footwork("runs", "--journal", place).stdout
    assert reader.journal.read("a") == stored == run.events, "looking writes nothing"


def test_a_conversation_goes_on_after_its_driver_died(place):
    kill_in(place, "look")
    agent = Agent(Scripted([final("again")]), journal=place)
    assert agent.run("And now?", after="a").answer == "again"
    assert agent.get("a").events[-1].aborted


def test_following_a_run_ends_when_its_driver_has_died(place):
    kill_in(place, "look")

    async def follow():
        return [event async for event in Agent(Scripted([]), journal=place).follow("a")]

    assert isinstance(asyncio.run(follow())[-1], events.Begun)


def test_reading_takes_no_claim(shop):
    class Strict(MemoryJournal):
        def claim(self, run_id):
            raise AssertionError("a reader took the claim")

    agent = shop(journal=Strict())
    run_id = agent.submit("go")
    assert agent.get(run_id).status == "running" and len(agent.runs(status="running")) == 1


class Slow(MemoryJournal):
    """A write of one kind of event waits until it is let through."""

    def __init__(self, kind):
        super().__init__()
        self._kind, self.reached, self.go = kind, threading.Event(), threading.Event()

    def append(self, summary, at, new, *, parent=None):
        if summary.id == "slow" and isinstance(new[0], self._kind):
            self.reached.set()
            assert self.go.wait(20), "the event loop was blocked"
        super().append(summary, at, new, parent=parent)


@pytest.mark.parametrize("kind", [events.Started, events.Begun, events.Ended])
def test_a_slow_write_stalls_no_other_run(shop, kind):
    agent = shop(journal=(journal := Slow(kind)))

    async def both():
        slow = asyncio.ensure_future(agent.arun("go", id="slow"))
        await asyncio.to_thread(journal.reached.wait)
        other = await agent.arun("go")
        journal.go.set()
        return other.status, (await slow).status

    assert asyncio.run(both()) == ("done", "done")


@pytest.mark.parametrize(
    ("kind", "made"), [(events.Started, []), (events.Replied, []), (events.Begun, []), (events.Finished, [5])]
)
def test_a_stop_during_a_write_loses_nothing(shop, paid, kind, made):
    agent = shop(journal=(journal := Slow(kind)))

    async def stop():
        running = asyncio.ensure_future(agent.arun("go", id="slow"))
        await asyncio.to_thread(journal.reached.wait)
        running.cancel()
        await asyncio.sleep(0.3)
        journal.go.set()
        await asyncio.wait([running])

    asyncio.run(stop())
    assert (agent.get("slow").status, paid) == ("cancelled", made)
    run = agent.resume("slow")
    assert (run.status, paid, replay(run.events)) == ("done", [5], None)


@pytest.mark.parametrize(("asked", "kept"), [("react", "react"), ("auto", "native")])
def test_a_named_strategy_stays_when_another_model_stands_in(asked, kept):
    agent = Agent(Scripted([]), strategy=asked)
    run = agent.resume(agent.run("go").id, Named("big", native=True))
    assert (run.status, run.state.host.strategy) == ("done", kept)


@pytest.mark.parametrize("name", ["human", "scripted:x", "local"])
def test_a_models_name_decides_nothing(name):
    agent = Agent(Named(name, final("own")))
    run = agent.run("go")
    assert agent.fork(run.id, 1, Named(name, final("guest"))).answer == "guest"
    assert agent.resume(agent.submit("go")).answer == run.answer == "own"


def test_a_fork_of_a_child_run_is_nobodys_child(shop):
    clerk = shop(journal=(journal := MemoryJournal()))
    run = Agent(Scripted([act("clerk", task="pay"), final()]), [clerk.as_tool("clerk", "Pays.")], journal=journal).run(
        "go"
    )
    with pytest.raises(SetupError, match="Resume that one"):
        clerk.resume(run.calls[0].child)
    fork = clerk.fork(run.calls[0].child, 2)
    assert clerk.get("last").id == clerk.resume(fork.id).id == fork.id


def test_drive_lets_a_cancel_stand_until_the_run_is_reopened(shop, paid):
    agent = shop()
    agent.cancel(run_id := agent.submit("go"))
    assert (asyncio.run(agent.drive(run_id)).status, paid) == ("cancelled", [])
    assert agent.reopen(run_id).status == "running"
    assert (asyncio.run(agent.drive(run_id)).status, paid) == ("done", [5])


def test_a_run_is_left_only_between_effects():
    async def leave_during_a_call():
        leave = asyncio.Event()

        async def pay() -> str:
            leave.set()
            await asyncio.sleep(0.3)
            return "paid"

        agent = Agent(Scripted([act("pay"), final()]), [pay])
        run = await agent.drive(agent.submit("go"), leave=leave)
        assert (run.status, run.calls[0].result) == ("running", "paid")
        assert (await agent.drive(run.id)).status == "done"

    asyncio.run(leave_during_a_call())


def test_a_run_is_followed_from_another_journal_handle(place, shop):
    driver, reader = shop(approval=True, journal=place), Agent(Scripted([]), journal=open_journal(place))
    run_id = driver.submit("go")

    async def follow(**options):
        return [event async for event in reader.follow(run_id, **options)]

    async def both():
        until_it_waits, to_the_end = asyncio.ensure_future(follow()), asyncio.ensure_future(follow(through_waits=True))
        run = await driver.aresume(run_id)
        assert await until_it_waits == run.events
        driver.decide(run_id, run.pending[0].id)
        done = await driver.aresume(run_id)
        assert await to_the_end == done.events == run.events + await follow(position=run.position)

    asyncio.run(both())


def test_a_follower_in_this_process_gets_the_models_text():
    gate = threading.Event()

    class Gated(Scripted):
        async def reply(self, request, emit):
            reply = await super().reply(request, emit)
            await asyncio.to_thread(gate.wait, 20)
            return reply

    agent = Agent(Gated([final("hi")]))
    threading.Thread(target=agent.resume, args=[run_id := agent.submit("go")]).start()

    async def follow():
        texts = []
        async for event in agent.follow(run_id):
            if isinstance(event, events.Delta):
                texts.append(event.text)
                gate.set()
        return texts

    assert asyncio.run(follow()) == ["Final Answer: hi"]
    eventually(lambda: not agent.journal.claims())


def test_a_remote_person_replies_and_hands_over(shop, paid):
    agent = shop()
    person = agent.using(RemoteHuman())
    run = person.run("go")
    assert (run.status, run.prompt.messages[-1].text) == ("waiting", "go")
    with pytest.raises(BadReply, match="amount"):
        person.reply(run.id, act("pay"))
    person.reply(run.id, act("pay", amount=7), position=run.position)
    assert (person.resume(run.id).status, paid) == ("waiting", [7])
    with pytest.raises(Conflict):
        person.reply(run.id, "late", is_answer=True, position=run.position)
    agent.hand_over(run.id)
    assert (agent.resume(run.id).answer, paid) == ("done", [7, 5])


@pytest.mark.parametrize("through_a_child", [False, True])
def test_an_external_tool_waits_for_its_result(through_a_child):
    agent = Agent(
        Scripted([act("locate"), act("locate"), final()]), [Tool.from_json({"name": "locate"}, repeatable=True)]
    )
    if through_a_child:
        agent = Agent(Scripted([act("scout", task="go"), final()]), [agent.as_tool("scout", "Looks.")])
    run = agent.run("Where am I?")
    for result in (ToolError("no signal"), {"city": "Oslo"}):
        [call] = run.pending
        agent.supply(run.id, {call.id: result})
        with pytest.raises(Conflict):
            agent.supply(run.id, {call.id: "twice"})
        run = agent.resume(run.id)
    calls = agent.get(run.calls[0].child).calls if through_a_child else run.calls
    assert [(call.status, call.result) for call in calls] == [("failed", "no signal"), ("ok", '{"city": "Oslo"}')]
    assert (run.status, replay(run.events)) == ("done", None)


def test_a_fork_asks_before_an_external_effect_goes_out_again():
    agent = Agent(Scripted([act("pay"), final()]), [Tool.from_json({"name": "pay"})])
    run = agent.run("go")
    assert [call.why for call in agent.fork(run.id, 1).pending] == ["repeat"]


@pytest.mark.parametrize("kind", [events.Started, events.Replied, events.Begun, events.Finished])
def test_an_event_loop_that_closes_during_a_write_cancels_the_run(shop, paid, kind):
    agent = shop(journal=(journal := Slow(kind)))

    async def leave_it_running():
        running = asyncio.ensure_future(agent.arun("go", id="slow"))
        await asyncio.to_thread(journal.reached.wait)
        threading.Timer(0.1, journal.go.set).start()
        return running

    asyncio.run(leave_it_running())
    assert (agent.get("slow").status, journal.claims()) == ("cancelled", {})
    assert (agent.resume("slow").status, paid) == ("done", [5])


def test_a_child_that_was_never_claimed_stops_with_its_caller(shop, paid):
    journal = Slow(events.Delegated)
    boss = Agent(Scripted([act("clerk", task="pay"), final()]), [shop().as_tool("clerk", "Pays.")], journal=journal)

    async def stop():
        running = asyncio.ensure_future(boss.arun("go", id="slow"))
        await asyncio.to_thread(journal.reached.wait)
        running.cancel()
        await asyncio.sleep(0.05)
        journal.go.set()
        await asyncio.wait([running])

    asyncio.run(stop())
    assert [line.status for line in journal.list()] == ["cancelled"] * 2
    assert (boss.resume("slow").status, paid) == ("done", [5])


def test_a_cancel_that_comes_as_the_driver_lets_go_is_carried_out(shop):
    def watch(event):
        if isinstance(event, events.Held):
            agent.cancel("a")

    agent = shop(approval=True, watch=watch)
    assert agent.run("go", id="a").status == agent.get("a").status == "cancelled"


def test_a_reopened_run_is_queued_though_a_look_up_was_cut_off():
    async def look() -> str:
        agent.cancel("a")
        await asyncio.sleep(20)

    agent = Agent(Scripted([act("look"), final()]), [tool(look, read_only=True)])
    assert agent.run("go", id="a").status == "cancelled"
    agent.reopen("a")
    assert [run.id for run in agent.runs(status="running")] == ["a"]


@pytest.mark.parametrize(("leave", "status"), [(None, "failed"), (asyncio.Event(), "running")])
def test_a_passing_journal_error_leaves_a_workers_run_to_the_next(shop, leave, status):
    class Flaky(MemoryJournal):
        def append(self, summary, at, new, *, parent=None):
            if isinstance(new[0], events.Replied):
                raise JournalError("The server is restarting.")
            super().append(summary, at, new, parent=parent)

    agent = shop(journal=Flaky())
    with pytest.raises(JournalError):
        asyncio.run(agent.drive(agent.submit("go", id="a"), leave=leave))
    assert agent.get("a").status == status
