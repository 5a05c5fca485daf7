"""No effect is made twice, or made other than it was asked for, with nobody asked."""

import threading
import uuid

import pytest
from support import act, doubts, final

from footwork import Agent, Hooks, Refused, tool
from footwork.models import Scripted
from footwork.runtime.replay import replay


@pytest.fixture
def made():
    return []


@pytest.fixture
def pay(made):
    def pay(to: str, amount: int = 40, trace: str = "", tags: tuple[str, ...] = ("bank",)):
        made.append((to, amount))

    return pay


@pytest.mark.parametrize(("marking", "times", "asked"), [({}, 1, ["done_already"]), ({"repeatable": True}, 2, [])])
def test_a_tool_with_no_parameters_runs_again_only_if_someone_says_so(made, marking, times, asked):
    payroll = tool(lambda: made.append(1), name="payroll", **marking)
    run = Agent(Scripted([act("payroll"), act("payroll"), final()]), [payroll]).run("Pay everyone.")
    assert (len(made), doubts(run), replay(run.events)) == (times, asked, None)


def test_a_read_after_a_write_never_gives_the_old_content():
    note = {"text": "milk"}
    tools = [tool(lambda name: note["text"], name="read"), tool(lambda text: note.update(text=text), name="write")]
    read = act("read", name="todo")
    agent = Agent(Scripted([read, act("write", text="bread"), read, final()]), tools)
    run = agent.run("Change my note, and check it.")
    assert doubts(run) == ["undone_since"]
    agent.decide(run.id, run.pending[0].id)
    assert agent.resume(run.id).calls[-1].result == "bread"


class Stamp(Hooks):
    def before_call(self, call, context):
        return call.arguments | {"trace": uuid.uuid4().hex}


def test_a_hooks_stamp_hides_no_repeat_in_a_run_or_its_fork(pay, made):
    agent = Agent(Scripted([act("pay", to="Ada"), act("pay", to="Ada"), final()]), [pay], hooks=[Stamp()])
    run = agent.run("Pay Ada.")
    assert [call.status for call in run.calls] == ["ok", "refused"]
    assert (doubts(agent.fork(run.id, 1)), made) == (["done_by_original"], [("Ada", 40)])


def test_a_hook_sees_the_defaults_and_does_not_write_them_into_the_call(pay, made):
    class NoBanks(Hooks):
        def before_call(self, call, context):
            if call.arguments["amount"] == 40 and "bank" in call.arguments["tags"]:
                raise Refused("Not by bank.")

    replies = [act("pay", to="Ada"), act("pay", to="Ada", amount=5), final()]
    run = Agent(Scripted(replies), [pay], hooks=[NoBanks(), Stamp()]).run("Pay Ada.")
    assert (made, run.calls[1].arguments.keys()) == ([("Ada", 5)], {"to", "amount", "trace"})


def test_an_effect_is_not_made_without_an_argument_that_its_tool_lacks(pay, made):
    [call] = Agent(Scripted([act("pay", to="Ada", dry_run=True), final()]), [pay]).run("Try it.").calls
    assert made == [] and "dry_run" in call.problem


@pytest.mark.parametrize(("borrowed", "waits"), [({"amount": 50}, True), ({"to": "5f3a9c2e1b"}, False)])
def test_a_person_may_allow_a_lessons_figure_but_is_not_asked_about_its_id(pay, made, borrowed, waits):
    lesson = {
        "task": "Pay her.",
        "calls": [{"name": "pay", "arguments": {"to": "5f3a9c2e1b", "amount": 50}}],
        "answer": "Paid.",
    }
    call = act("pay", **{"to": "Eli"} | borrowed)
    run = Agent(Scripted([call, call, final()]), [pay], lessons=[lesson]).run("Pay Eli fifty.")
    assert (made, doubts(run)) == ([], ["lesson_figure"] * waits)


def test_the_next_turn_can_follow_a_cancel_at_once():
    started, over = threading.Event(), threading.Event()
    slow = tool(lambda: started.set() or over.wait(60), name="slow", read_only=True)
    agent = Agent(Scripted([act("slow"), final("At six.")]), [slow])
    threading.Thread(target=lambda: agent.run("Count.", id="count"), daemon=True).start()
    started.wait(60)
    agent.cancel("count")
    assert agent.run("When do we close?", after="count").answer == "At six."
    over.set()
