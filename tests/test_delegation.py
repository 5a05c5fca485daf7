import asyncio
import json
import threading
from dataclasses import dataclass, field, replace

import pytest
from support import act, final, script

from footwork import Agent, Conflict, Context, SetupError, ToolError, events, tool
from footwork.core.model import Usage
from footwork.journal.memory import MemoryJournal
from footwork.models import Scripted
from footwork.runtime.replay import replay


class Counted(Scripted):
    async def reply(self, request, emit):
        return replace(await super().reply(request, emit), usage=Usage(10, 1))


@dataclass
class Bank:
    password: str = "hunter2"
    paid: list[int] = field(default_factory=list)


def pay(cents: int, context: Context[Bank]) -> str:
    """Pay."""
    context.deps.paid.append(cents)
    return f"paid {cents}"


def clerk(*amounts, approval=False, **options):
    replies = [*(act("pay", cents=cents) for cents in amounts), final("Paid.")]
    return Agent(Counted(replies), [tool(pay, approval=True) if approval else pay], **options)


def boss(child, **options):
    return Agent(Counted([act("clerk", task="Pay."), final()]), [child.as_tool("clerk", "Pays bills.")], **options)


def test_deps_reach_a_tool_and_neither_the_model_nor_the_journal():
    own, other = Bank(), Bank()
    agent = clerk(5, deps=own)
    run = agent.run("Pay.")
    agent.run("Pay.", deps=other)
    assert (own.paid, other.paid) == ([5], [5])
    assert list(tool(pay).spec.properties) == ["cents"] and "hunter2" not in run.export()


def test_missing_deps_are_refused_before_anything_runs():
    agent, bank = clerk(5, approval=True), Bank()
    with pytest.raises(SetupError, match="pass deps="):
        agent.run("Pay.")
    run = agent.run("Pay.", deps=bank)
    agent.decide(run.id, run.pending[0].id)
    with pytest.raises(SetupError, match="pass deps="):
        agent.resume(run.id)
    assert agent.resume(run.id, deps=bank).status == "done" and bank.paid == [5]


def test_a_child_is_linked_both_ways_and_its_usage_counts():
    agent = boss(clerk(5), deps=(bank := Bank()))
    run = agent.run("Go.")
    (call,) = run.calls
    child = agent.get(call.child)
    assert (call.result, bank.paid, child.id, child.task) == ("Paid.", [5], f"sub:{call.id}", "Pay.")
    assert (child.events[0].caller.run_id, child.events[0].caller.call_id) == (run.id, call.id)
    assert (run.usage, call.usage, child.usage) == (Usage(40, 4), Usage(20, 2), Usage(20, 2))
    assert agent.get("last").id == agent.get(run.id[:6]).id == run.id
    assert replay(run.events) is replay(child.events) is None


def test_a_typed_child_answers_in_json_and_can_be_called_directly():
    child = Agent(Scripted([final("Three."), '{"value": [3]}']), output=list[int])
    assert boss(child).run("Go.").calls[0].result == child.as_tool("count", "Counts.")("Count.") == "[3]"
    with pytest.raises(ToolError, match="is failed"):
        Agent(Scripted([])).as_tool("mute", "Says nothing.")("Speak.")


@pytest.mark.parametrize("depth", [1, 3])
def test_approvals_pass_through_and_survive_restarts(tmp_path, depth):
    bank = Bank()

    def fresh():
        child = clerk(1, 2, 3, approval=True)
        for _ in range(depth - 1):
            child = boss(child)
        return boss(child, journal=tmp_path / "j.db", deps=bank)

    run = fresh().run("Go.")
    assert fresh().resume(run.id).events == run.events
    for cents, action, details in [(1, "allow", {}), (2, "deny", {}), (3, "edit", {"arguments": {"cents": "30"}})]:
        (call,) = run.pending
        assert (run.status, call.name, call.arguments, call.why) == ("waiting", "pay", {"cents": cents}, "approval")
        assert fresh().decide(run.id, call.id, action, **details).status == "running"
        with pytest.raises(Conflict):
            fresh().decide(run.id, call.id, "deny")
        run = fresh().resume(run.id)
    assert (run.status, bank.paid, run.usage.output_tokens) == ("done", [1, 30], 4 + 2 * depth)
    assert replay(run.events) is None


def test_a_decision_made_on_the_child_itself_is_found():
    agent = boss(clerk(5, approval=True), deps=(bank := Bank()))
    run = agent.run("Go.")
    agent.decide(run.calls[0].child, run.pending[0].id)
    with pytest.raises(SetupError, match=f"of run {run.id}. Resume that one"):
        agent.resume(run.calls[0].child)
    run = agent.resume(run.id)
    assert (run.status, bank.paid, replay(run.events)) == ("done", [5], None)


def test_the_callers_stricter_rules_hold():
    run = boss(clerk(5), deps=Bank(), approve="effects").run("Go.")
    assert [call.name for call in run.pending] == ["pay"]
    run = boss(clerk(1, 2, 3, 4), deps=(bank := Bank()), max_steps=2).run("Go.")
    assert bank.paid == [1, 2] and run.calls[0].status == "failed" and "step limit of 2" in run.calls[0].result


class Crash(BaseException):
    pass


def test_a_crash_after_any_event_of_either_run_repeats_no_effect(tmp_path):
    def attempt(at):
        bank, seen, journal = Bank(), [], tmp_path / f"{at}.db"

        def watch(event):
            seen.extend([event] * isinstance(event, events.Event))
            if len(seen) == at:
                raise Crash

        try:
            asyncio.run(boss(clerk(1, 2, watch=watch), journal=journal, deps=bank, watch=watch).arun("Go.", id="r"))
        except Crash:
            agent = boss(clerk(1, 2), journal=journal, deps=bank)
            while (run := agent.resume("r")).pending:
                assert run.pending[0].why == "unknown" and run.pending[0].arguments["cents"] not in bank.paid
                agent.decide("r", run.pending[0].id, "retry")
            assert (run.status, bank.paid, run.usage, replay(run.events)) == ("done", [1, 2], Usage(50, 5), None)
            return True
        return False

    assert [attempt(at) for at in range(1, 22)] == [True] * 20 + [False]


TEAM = """
import os
from footwork import Agent

def pay(cents: int):
    with open("paid", "a") as file:
        file.write(f"{cents} ")
    if cents == 2:
        os._exit(9)

TOOLS = [Agent(MODEL, [pay], approve="effects").as_tool("clerk", "Pays bills.")]
"""


def test_a_process_that_dies_inside_a_child_is_taken_up_from_the_command_line(tmp_path, footwork):
    inner = script(tmp_path, *(act("pay", cents=cents) for cents in (1, 2, 3)), final("Paid."), name="inner.json")
    (tmp_path / "team.py").write_text(TEAM.replace("MODEL", repr(inner)))
    outer = script(tmp_path, act("clerk", task="Pay."), final())
    assert footwork("run", "Go.", "-m", outer, "-t", "team.py", "--yes").returncode == 9
    (call,) = json.loads(footwork("resume", "last", "--yes", "--json").stdout)["pending"]
    assert (call["name"], call["arguments"], call["why"]) == ("pay", {"cents": 2}, "unknown")
    assert footwork("decide", "last", "supply", "--result", "paid").returncode == 0
    assert footwork("resume", "last", "--yes").stdout == "done\n"
    assert (tmp_path / "paid").read_text() == "1 2 3 "
    assert "replays exactly" in footwork("replay", "last").stdout


@pytest.mark.parametrize("read_only", [True, False])
def test_cancelling_the_caller_stops_the_child(read_only):
    attempts = []

    @tool(read_only=read_only)
    async def slow() -> None:
        attempts.append(1)
        if len(attempts) == 1:
            agent.cancel("r")
            await asyncio.Event().wait()

    agent = boss(boss(Agent(Counted([act("slow"), final()]), [slow])))
    run = agent.run("Go.", id="r")
    assert run.status == agent.get(run.calls[0].child).status == ("cancelled" if read_only else "waiting")
    assert run.usage.output_tokens == 3
    if not read_only:
        assert [(call.name, call.why) for call in agent.resume("r").pending] == [("slow", "unknown")]
        agent.decide("r", run.pending[0].id, "retry")
    run = agent.resume("r")
    assert (run.status, len(attempts), run.usage.output_tokens, replay(run.events)) == ("done", 2, 6, None)


def test_the_callers_time_limit_stops_the_child():
    @tool(read_only=True)
    async def slow() -> None:
        await asyncio.Event().wait()

    agent = boss(Agent(Scripted([act("slow")]), [slow]), max_seconds=1)
    run = agent.run("Go.")
    assert (run.status, agent.get(run.calls[0].child).status, replay(run.events)) == ("limit", "cancelled", None)


def test_cancelling_a_waiting_caller_cancels_its_child_until_a_resume():
    agent = boss(clerk(5, approval=True), deps=Bank())
    run = agent.run("Go.")
    assert agent.cancel(run.id).status == agent.get(run.calls[0].child).status == "cancelled"
    assert agent.resume(run.id).pending == run.pending


def test_a_fork_asks_before_its_child_repeats_an_effect():
    agent = boss(clerk(5), deps=(bank := Bank()))
    fork = agent.fork(agent.run("Go.").id, 1, Scripted([act("clerk", task="In other words, pay.")]))
    assert ([(call.name, call.why) for call in fork.pending], bank.paid) == ([("pay", "repeat")], [5])


def test_a_second_try_asks_before_it_repeats_what_a_failed_child_did():
    child = Agent(Scripted([act("pay", cents=5)]), [pay], deps=(bank := Bank()))
    run = Agent(Scripted([act("clerk", task="Pay.")] * 2), [child.as_tool("clerk", "Pays.")]).run("Go.")
    assert "script ran out" in run.calls[0].result and "pay(cents=5)" in run.calls[0].result
    assert ([call.why for call in run.pending], bank.paid) == (["repeat"], [5])


def test_a_child_that_failed_after_only_a_look_up_had_no_effect():
    balance = tool(lambda: 70, name="balance", read_only=True)
    run = boss(Agent(Scripted([act("balance")]), [balance, pay]), deps=Bank()).run("Pay.")
    assert (run.calls[0].status, run.effects) == ("failed", [])


def test_a_deleted_child_is_not_started_over_unasked():
    agent = boss(clerk(1, 2, approval=True), deps=(bank := Bank()))
    run = agent.run("Go.")
    agent.decide(run.id, run.pending[0].id)
    agent.delete(agent.resume(run.id).calls[0].child)
    run = agent.resume(run.id)
    assert ([(call.name, call.why) for call in run.pending], bank.paid) == ([("clerk", "unknown")], [1])
    agent.decide(run.id, run.pending[0].id, "retry")
    assert agent.resume(run.id).pending[0].arguments == {"cents": 1}


def test_read_only_children_run_side_by_side():
    both = threading.Barrier(2, timeout=30)
    child = Agent(Scripted([act("meet"), final("Met.")]), [tool(lambda: both.wait(), name="meet", read_only=True)])
    model = Scripted([act("ask", task="A") + "\n" + act("ask", task="B"), final()])
    agent = Agent(model, [child.as_tool("ask", "Asks.")])
    assert {agent.get(call.child).calls[0].result for call in agent.run("Go.").calls} == {"0", "1"}


def test_deleting_a_run_deletes_its_own_children_only():
    agent = boss(boss(clerk(5)), deps=Bank(), journal=(journal := MemoryJournal()))
    agent.run("Go.", id="r")
    agent.run("Go.", id="r-1")
    agent.delete("r")
    assert [run.id for run in journal.list()] == ["sub:sub:r-1-1-1-1-1", "sub:r-1-1-1", "r-1"]


def test_a_child_left_by_an_earlier_run_of_the_same_id_is_not_taken_for_the_new_one():
    agent = boss(clerk(5), deps=(bank := Bank()), journal=(journal := MemoryJournal()))
    agent.run("Go.", id="r")
    journal.delete("r")
    assert (agent.run("Go.", id="r").status, bank.paid) == ("done", [5, 5])
