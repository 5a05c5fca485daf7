import datetime
import logging
from collections import Counter
from dataclasses import replace

import pytest
from pydantic import BaseModel
from support import act, final, prompt, script

from footwork import Agent, Hooks, Refused, Result, SetupError, events, tool
from footwork.events import Delta
from footwork.journal import MemoryJournal
from footwork.models import Message, RemoteHuman, Scripted
from footwork.runtime.replay import replay


@pytest.fixture
def made():
    return []


@pytest.fixture
def shop(made):
    def refund(order: str, amount: float = 150, day: datetime.date | None = None) -> str:
        made.append(amount)
        return "Refunded to card 4111."

    def make(*hooks, replies=None, approval=False, **options):
        model = Scripted(replies or [act("refund", order="A7", amount=500), final("Sent to 4111.")])
        return Agent(model, [tool(refund, approval=approval)], hooks=hooks, **options)

    return make


def marks(run):
    assert replay(run.events) is None
    return [(event.subject, event.refusal) for event in run.events if isinstance(event, events.Hooked)]


class Everything(Hooks):
    def __init__(self):
        self.seen = Counter()

    def before_request(self, request, context):
        self.seen["request"] += 1
        return replace(request, messages=(*request.messages, Message("user", f"Be {context.deps}.")))

    async def before_call(self, call, context):
        self.seen["call"] += 1
        return call.arguments | {"amount": call.arguments["amount"] / 2}

    def after_call(self, call, context):
        self.seen["result"] += 1
        return call.result.replace("4111", "****")

    def before_answer(self, answer, context):
        self.seen["answer"] += 1
        return answer.replace("4111", "****")


def test_what_hooks_change_is_on_record_and_is_not_changed_twice(shop, made, tmp_path):
    hook = Everything()
    run = shop(hook, approval=True, journal=tmp_path / "j.db", deps="brief").run("Refund A7.")
    assert run.pending[0].arguments["amount"] == 250, "the person sees what will run"
    later = shop(hook, approval=True, journal=tmp_path / "j.db", deps="brief")
    later.decide(run.id, run.pending[0].id)
    later.resume(run.id)
    run = later.resume(run.id)
    assert (made, run.calls[0].result, run.answer) == ([250], "Refunded to card ****.", "Sent to ****.")
    assert hook.seen == {"request": 2, "call": 1, "result": 1, "answer": 1}
    assert [subject for subject, _ in marks(run)] == ["request", "call", "result", "request", "answer"]
    assert all(prompt(request).endswith("Be brief.") for request in run.requests)
    assert "card 4111" not in run.export()


def refusing(point, times=99):
    left = iter(range(times))

    def refuse(self, value, context):
        if next(left, None) is not None:
            raise Refused("Not today.")

    return type("Guard", (Hooks,), {point: refuse})()


def test_a_refused_request_fails_the_run_until_it_is_allowed(shop):
    agent = shop(refusing("before_request", 1))
    run = agent.run("go")
    assert (run.status, run.requests, "Not today." in run.reason) == ("failed", [], True)
    assert agent.resume(run.id).status == "done" and marks(agent.get(run.id)) == []


def test_a_refused_call_is_not_made_and_asks_nobody(shop, made):
    run = shop(refusing("before_call"), approval=True).run("go")
    assert (run.status, made, marks(run)) == ("done", [], [("call", "Not today.")])
    assert "Not run: Not today." in prompt(run.requests[-1])


def test_a_refused_result_is_withheld_and_its_call_is_not_made_again(shop, made):
    call = act("refund", order="A7", amount=1)
    run = shop(refusing("after_call"), replies=[call, call, final()]).run("go")
    assert (made, marks(run)) == ([1], [("result", "Not today.")])
    assert "card 4111" not in run.export() and "withheld: Not today." in run.calls[0].result


def test_a_source_that_a_hook_hides_is_not_recorded_beside_the_result():
    class Hiding(Hooks):
        def after_call(self, call, context):
            return call.result.replace("divorce.pdf", "a file")

    sources = ("divorce.pdf, page 1", "lease.pdf, page 2")
    search = tool(lambda: Result("; ".join(sources), sources=sources), name="search", read_only=True)
    run = Agent(Scripted([act("search"), final()]), [search], hooks=[Hiding()]).run("go")
    assert "divorce" not in run.export()
    assert [event.sources for event in run.events if isinstance(event, events.Finished)] == [sources[1:]]


def test_a_refused_answer_goes_back_to_the_model(shop):
    run = shop(refusing("before_answer", 1), replies=[final("rude"), final("polite")]).run("go")
    assert (run.answer, marks(run)) == ("polite", [("answer", "Not today.")])
    assert "Not today." in prompt(run.requests[-1])


def test_a_refused_answer_never_gets_out_at_a_limit(shop):
    run = shop(refusing("before_answer"), replies=[final("rude")] * 9).run("go")
    assert (run.status, run.answer, run.outcome) == ("limit", None, "gave_up") and marks(run)


def test_a_typed_answer_is_made_of_the_changed_one(shop):
    class Card(BaseModel):
        number: str

    replies = [final('{"number": "4111"}'), '{"number": "****"}']
    run = shop(Everything(), replies=replies, output=Card).run("go")
    assert run.output == Card(number="****") and "4111" not in prompt(run.requests[-1]) and marks(run)


def test_arguments_edited_in_place_count(shop, made):
    class Cap(Hooks):
        def before_call(self, call, context):
            call.arguments["amount"] = 1

    run = shop(Cap()).run("go")
    requested = next(event for event in run.events if isinstance(event, events.Requested))
    assert (made, requested.arguments["amount"], marks(run)) == ([1], 500, [("call", "")])


@pytest.mark.parametrize(("point", "effects"), [("before_call", []), ("after_call", [500]), ("before_answer", [500])])
def test_a_hook_that_raises_lets_nothing_through(shop, made, point, effects):
    faults = [ZeroDivisionError()]

    def flaky(self, value, context):
        if faults:
            raise faults.pop()

    agent = shop(type("Flaky", (Hooks,), {point: flaky})())
    with pytest.raises(ZeroDivisionError):
        agent.run("go", id="a")
    assert (agent.get("a").status, agent.get("a").answer, made) == ("failed", None, effects)
    assert ("card 4111" in agent.get("a").export()) == (point == "before_answer")
    assert (agent.resume("a").status, made) == ("done", [500])


@pytest.mark.parametrize(("returned", "told"), [(False, "raise Refused"), ({"order": "A7", "amount": "x"}, "amount")])
def test_a_wrong_return_value_is_named(shop, made, returned, told):
    with pytest.raises(SetupError, match=rf"Odd\.before_call: .*{told}"):
        shop(type("Odd", (Hooks,), {"before_call": lambda *_: returned})()).run("go")
    assert made == []


def test_a_run_cannot_slip_its_hooks_and_gains_new_ones(shop, made):
    journal = MemoryJournal()
    with pytest.raises(SetupError, match="has the hook Everything"):
        shop(journal=journal).resume(shop(Everything(), journal=journal).submit("go"))
    run = shop(refusing("before_call"), journal=journal).resume(shop(journal=journal).submit("go"))
    assert (made, marks(run)) == ([], [("call", "Not today.")])


@pytest.mark.parametrize(
    ("hooks", "told"),
    [
        ([Everything], "instances"),
        (Everything(), "a list"),
        ([type("Short", (Hooks,), {"before_call": lambda self, call: None})()], r"before_call\(self, call, context\)"),
    ],
)
def test_mistaken_hooks_are_refused_at_once(hooks, told):
    with pytest.raises(SetupError, match=told):
        Agent(Scripted([]), hooks=hooks)


async def over_100(amount):
    return amount > 100


@pytest.mark.parametrize("rule", [lambda amount, **_: amount > 100, lambda amount: amount > 100, over_100])
@pytest.mark.parametrize(("given", "waits"), [({"amount": 40}, False), ({"amount": "101"}, True), ({}, True)])
def test_an_approval_rule_sees_what_the_function_would(shop, rule, given, waits):
    run = shop(approval=rule, replies=[act("refund", order="A7", **given), final()]).run("go")
    assert (bool(run.pending), marks(run)) == (waits, [])


def test_an_approval_rule_gets_converted_values_after_the_hooks(shop, made):
    replies = [act("refund", order="A7", amount=150, day="2026-01-02"), final()]
    agent = shop(Everything(), approval=lambda amount, day: amount > 100 or day.year != 2026, replies=replies)
    assert (agent.run("go").status, made) == ("done", [75])


def test_a_failing_rule_or_a_stricter_agent_asks_a_person(shop, caplog):
    with caplog.at_level(logging.WARNING):
        assert shop(approval=lambda total: total > 100).run("go").pending
    assert "approval rule of refund failed" in caplog.text
    assert shop(approval=lambda: False, approve="effects").run("go").pending


def test_an_approval_rule_holds_on_the_command_line(footwork, tmp_path):
    (tmp_path / "shop.py").write_text(
        "from footwork import tool\n@tool(approval=lambda amount: amount > 100)\ndef pay(amount: int): return 'paid'"
    )
    model = script(tmp_path, act("pay", amount=500), act("pay", amount=5), final())
    assert "waiting" in footwork("run", "go", "-m", model, "-t", "shop.py").stderr
    footwork("decide", "last", "allow")
    assert footwork("resume", "last").returncode == footwork("replay", "last").returncode == 0


def test_a_remote_persons_answer_passes_the_hooks(shop):
    person = shop(refusing("before_answer")).using(RemoteHuman())
    run = person.run("go")
    person.reply(run.id, "rude\r\nand more", is_answer=True)
    assert marks(person.resume(run.id)) == [("answer", "Not today.")]


def test_a_callers_hooks_cover_its_agents_and_keep_their_deps():
    class Redact(Hooks):
        def after_call(self, call, context):
            return call.result.replace(context.deps, "***")

        def before_answer(self, answer, context):
            return f"{answer}!"

    look = tool(lambda: "The code is 4711.", name="look")
    inner = Agent(Scripted([act("look"), final("Found")]), [look], deps="its own")
    middle = Agent(Scripted([act("inner", task="Look."), final("Found")]), [inner.as_tool("inner", "Looks.")])
    model = Scripted([act("middle", task="Look."), final("Done")])
    agent = Agent(model, [middle.as_tool("middle", "Asks.")], hooks=[Redact()], deps="4711")
    run = agent.run("Go.")
    innermost = agent.get(agent.get(run.calls[0].child).calls[0].child)
    assert (innermost.calls[0].result, innermost.answer, run.answer) == ("The code is ***.", "Found", "Done!")


def test_an_answer_is_not_streamed_past_its_hook():
    class Redact(Hooks):
        def before_answer(self, answer, context):
            return "No."

    def streamed(*hooks):
        events = Agent(Scripted([final("4711")]), hooks=hooks).stream("Go.")
        return "".join(event.text for event in events if isinstance(event, Delta))

    assert "4711" in streamed() and not streamed(Redact())
