"""An effect happens once, and only when it was asked for."""

import asyncio
import functools
import subprocess
import sys
import threading

import httpx2
import mishaps
import pytest
from support import act, eventually, final

from footwork import Agent, Conflict, JournalError, Model, Retry, SetupError, ToolError, events, tool
from footwork.models import Abilities, Reply, Scripted


def _caused_by(cause):
    error = RuntimeError("the payment failed")
    error.__cause__ = cause
    return error


def _pay_twice(error):
    attempts = []

    def pay(to: str):
        attempts.append(to)
        raise error

    return Agent(Scripted([act("pay", to="Ann")] * 2 + [final()]), [pay]).run("Pay Ann."), len(attempts)


@pytest.mark.parametrize(
    "error",
    [
        TimeoutError(),
        httpx2.ReadTimeout("no answer"),
        ConnectionResetError(),
        subprocess.TimeoutExpired("deploy", 3),
        subprocess.CalledProcessError(-2, "deploy"),
        subprocess.CalledProcessError(130, "deploy"),
        _caused_by(TimeoutError()),
        ExceptionGroup("tasks", [ValueError(), TimeoutError()]),
    ],
    ids=repr,
)
def test_a_call_that_may_have_acted_waits_for_a_person(error):
    run, attempts = _pay_twice(error)
    assert ([call.why for call in run.pending], attempts) == (["unknown"], 1)


@pytest.mark.parametrize(
    "error",
    [ValueError(), ToolError("No."), Retry("Later."), httpx2.ConnectTimeout(""), subprocess.CalledProcessError(1, "x")],
    ids=repr,
)
def test_a_call_that_plainly_failed_goes_back_to_the_model(error):
    run, attempts = _pay_twice(error)
    assert (run.status, attempts) == ("done", 2)


def test_no_second_copy_starts_while_the_first_is_at_work(tmp_path):
    started, go_on = [], threading.Event()

    @tool(timeout=0.2)
    def deploy():
        started.append(True)
        go_on.wait()

    agent = Agent(Scripted([act("deploy"), final()]), [deploy], journal=tmp_path / "runs.db")
    run = agent.run("Deploy.")
    elsewhere = Agent(Scripted([]), journal=tmp_path / "runs.db")
    with pytest.raises(Conflict, match="still at work"):
        elsewhere.decide(run.id, run.pending[0].id, "retry")
    go_on.set()

    def retry():
        try:
            return elsewhere.decide(run.id, run.pending[0].id, "retry")
        except Conflict:
            return None

    eventually(retry)
    assert (len(started), agent.resume(run.id).status, len(started)) == (1, "done", 2)


def test_a_skipped_call_is_not_made_again_unasked():
    def pay(to: str):
        raise TimeoutError

    agent = Agent(Scripted([act("pay", to="Ann")] * 2), [pay])
    run = agent.run("Pay Ann.")
    agent.decide(run.id, run.pending[0].id, "skip")
    assert [call.why for call in agent.resume(run.id).pending] == ["repeat"]


@tool(approval=True)
def refund(order: str):
    raise AssertionError("it ran unapproved")


def logged(function):
    @functools.wraps(function)
    def wrapper(*arguments, **named):
        return function(*arguments, **named)

    return wrapper


def by_closure(function):
    def wrapper(order: str):
        return function(order)

    return wrapper


def by_name(order: str):
    return refund(order)


def in_a_loop(order: str):
    return [by_name(one) for one in order.split()]


def apply(function, order: str):
    return function(order)


class Shop:
    @tool(approval=True)
    def refund(self, order: str):
        raise AssertionError("it ran unapproved")

    def undo(self, order: str):
        return self.refund(order)


class Holder:
    def __init__(self, function):
        self.function = function

    def __call__(self, order: str):
        return self.function(order)


def undone_by(wrapped, **options):
    undo = tool(wrapped, name="undo", **options)
    return Agent(Scripted([act("undo", order="A7"), final()]), [undo]).run("Refund A7.")


@pytest.mark.parametrize(
    "wrapped", [logged(refund), logged(logged(refund)), functools.partial(refund), functools.cache(refund)]
)
def test_approval_survives_a_decorator_or_a_partial(wrapped):
    assert [call.why for call in undone_by(wrapped).pending] == ["approval"]


@pytest.mark.parametrize(
    "wrapped", [by_closure(refund), by_name, Holder(refund), in_a_loop, Shop().undo, functools.partial(apply, refund)]
)
def test_any_other_caller_is_stopped_as_it_runs(wrapped):
    [call] = undone_by(wrapped).calls
    assert call.status == "failed" and "refund needs approval" in call.result


@pytest.mark.parametrize("approval", [False, lambda order: order == "B9"])
def test_a_caller_that_is_let_through_unasked_is_stopped_too(approval):
    assert "refund needs approval" in undone_by(by_name, approval=approval).calls[0].result


def test_a_decorated_tool_runs_when_its_own_rule_lets_it():
    @tool(approval=lambda order: order == "B9")
    def cancel(order: str):
        return "Cancelled."

    assert undone_by(logged(cancel)).calls[0].result == "Cancelled."


def test_a_function_that_only_names_a_tool_needs_no_approval():
    assert undone_by(lambda order: refund.name).calls[0].result == "refund"


def test_a_rule_is_not_applied_to_another_functions_arguments():
    pay = tool(lambda amount: None, name="pay", approval=lambda amount: amount > 100)

    def pay_many(amount: int, times: int):
        pay(amount * times)

    [call] = Agent(Scripted([act("pay_many", amount=90, times=50), final()]), [pay_many]).run("Pay.").calls
    assert "pay needs approval" in call.result


def test_a_default_that_is_spelt_out_makes_no_new_effect():
    def pay(to: str, currency: str = "EUR", note: str | None = None):
        pass

    script = Scripted([act("pay", to="Ann"), act("pay", to="Ann", currency="EUR", note=None), final()])
    assert [call.status for call in Agent(script, [pay]).run("Pay Ann.").calls] == ["ok", "refused"]


SHOWN = 'If you confirm, I will send:\n```json\n{"name": "pay", "arguments": {"to": "Ann"}}\n```'


class Talker(Model):
    name = "talker"

    async def open(self):
        return Abilities(native=True)

    async def reply(self, request, emit):
        return Reply(SHOWN)


@pytest.mark.parametrize("model", [Talker(), Scripted([SHOWN, final(SHOWN)])])
def test_a_call_that_is_only_shown_does_not_run(model):
    paid = []

    def pay(to: str):
        paid.append(to)

    assert (Agent(model, [pay]).run("How would you pay Ann?").answer, paid) == (SHOWN, [])


@pytest.mark.parametrize("chosen", ["user-10", "0123456789ab"])
def test_a_chosen_id_changes_a_run_only_when_whole(chosen):
    agent, start = Agent(Scripted([final()])), chosen[:-1]
    agent.run("Hello", id=chosen)
    assert agent.get(start).id == chosen
    for change in (agent.resume, agent.cancel, agent.delete, lambda run: agent.run("And?", after=run)):
        with pytest.raises(JournalError, match="whole"):
            change(start)
    assert agent.run("Hello", id=start).id == start


def test_a_generated_id_may_be_cut_short():
    agent = Agent(Scripted([final()]))
    run = agent.run("Hello")
    assert agent.resume(run.id[:6]).id == run.id


def test_an_id_is_for_one_task():
    agent = Agent(Scripted([final()]))
    agent.run("Pay Ann.", id="job")
    for start in (agent.run, agent.submit):
        with pytest.raises(SetupError, match="another task"):
            start("Pay Bob.", id="job")


def test_a_repeat_after_another_effect_waits():
    done = []

    def lamp(on: bool):
        done.append(on)

    def email(text: str):
        done.append(text)

    on, off = act("lamp", on=True), act("lamp", on=False)
    agent = Agent(Scripted([on, off, on, final()]), [lamp])
    run = agent.run("Blink.")
    assert run.pending[0].why == "repeat"
    agent.decide(run.id, run.pending[0].id)
    assert (agent.resume(run.id).status, done) == ("done", [True, False, True])

    done.clear()
    run = Agent(Scripted([on, act("email", text="Lit."), on, final()]), [lamp, email]).run("Light it.")
    assert (run.pending[0].why, done) == ("repeat", [True, "Lit."])


def _two_payments(paid):
    def pay(to: str):
        paid.append(to)

    return Agent(Scripted([act("pay", to="Ann"), act("pay", to="Bob"), final()]), [pay])


def test_no_effect_starts_once_a_streams_reader_has_left():
    paid = []
    agent = _two_payments(paid)

    async def leave_and_go_on():
        stream = agent.astream("Pay them.", id="first")
        async for event in stream:
            if isinstance(event, events.Finished):
                break
        await asyncio.sleep(0.3)  # The variable still holds the stream, so nothing has closed it.
        assert paid == ["Ann"]
        return await agent.using(Scripted([final("Stopped.")])).arun("Stop!", after="first")

    assert asyncio.run(leave_and_go_on()).answer == "Stopped."
    assert (agent.get("first").status, paid) == ("cancelled", ["Ann"])


def test_the_next_turn_is_told_what_a_stopped_child_had_done():
    def pay(to: str):
        return "Paid."

    clerk = Agent(Scripted([act("pay", to="Ann"), act("refund", order="A7")]), [pay, refund])
    desk = Agent(Scripted([act("clerk", task="Settle up."), final()]), [clerk.as_tool("clerk", "Pays.")])
    run = desk.cancel(desk.run("Settle up.").id)
    following = desk.using(Scripted([final()])).run("Where are we?", after=run)
    assert 'pay(to="Ann")' in str([message.text for message in following.requests[0].messages])


def test_a_trace_that_nobody_reads_fails_no_call(tmp_path):
    program = """
import os
from footwork import Agent
from footwork.models import Scripted

def pay():
    os.close(2)

run = Agent(Scripted(["Action: pay\\nAction Input: {}", "Final Answer: ok"]), [pay], verbose=True).run("Pay.")
print(run.status, run.calls[0].status)
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "done ok\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork and SIGKILL")
def test_no_mix_of_mishaps_doubles_an_effect_or_skips_an_approval():
    seen = subprocess.run([sys.executable, mishaps.__file__, "50"], capture_output=True, text=True)
    assert seen.returncode == 0, seen.stderr
