"""Whole runs against a server that enforces DeepSeek's rules."""

import asyncio
import json
import threading

import pytest
from standins.deepseek import KEEP_ALIVES, Raw, Say, delta, error, events
from support import act, final

from footwork import Agent, tool
from footwork.core.model import Delta, Usage
from footwork.models import Scripted, load_model
from footwork.models.http import endpoint


@tool(read_only=True)
def lookup(query: str) -> str:
    return f"all about {query}"


LOOK = Say(calls=[("lookup", {"query": "owls"})])


def agent(api, *replies, tools=(lookup,), **options):
    api.replies += replies
    return Agent("deepseek", tools, base_url=api.url, **options)


def results(body):
    return [message["content"] for message in body["messages"] if message["role"] == "tool"]


def test_a_conversation_gives_all_reasoning_back_on_one_connection(deepseek):
    one = agent(deepseek, LOOK, Say("They hunt."), Say("At night."))
    run = one.run("Owls?")
    assert (run.answer, run.calls[0].result, run.usage) == ("They hunt.", "all about owls", Usage(200, 40, 128, 14))
    assert one.run("When?", after=run).answer == "At night."
    last = deepseek.bodies[-1]
    given_back = [message["reasoning_content"] for message in last["messages"] if message["role"] == "assistant"]
    assert given_back == ["Thought number 1.", "Thought number 2."]
    assert last["model"] == "deepseek-flash" and "thinking" not in last
    assert len({request.port for request in deepseek.seen}) == 1


def test_one_model_serves_several_event_loops(deepseek):
    one = agent(deepseek, Say("1"), Say("2"), Say("3"))
    assert [asyncio.run(one.arun("a")).answer, one.run("b").answer, asyncio.run(one.arun("c")).answer] == list("123")
    assert len(deepseek.seen) == 3


def test_settings_reach_the_request(deepseek):
    agent(deepseek, Say("Hi"), thinking=False, temperature=0.3, extra={"top_p": 0.5}).run("Hi")
    assert deepseek.bodies[0].items() >= {"thinking": {"type": "disabled"}, "temperature": 0.3, "top_p": 0.5}.items()


def test_a_short_pass_is_not_spent_on_reasoning(deepseek, ask):
    deepseek.replies += [Say("a"), Say("b")]
    ask(load_model("deepseek", base_url=deepseek.url), max_tokens=5)
    ask(load_model("deepseek", base_url=deepseek.url, thinking=True), max_tokens=5)
    sent = [(body["thinking"]["type"], body["max_tokens"]) for body in deepseek.bodies]
    assert sent == [("disabled", 5), ("enabled", 4101)]


def test_it_takes_over_a_history_that_it_did_not_write(deepseek):
    deepseek.replies += [LOOK._replace(calls=[("lookup", {"query": "bats"})]), Say("Both fly.")]
    scripted = Agent(Scripted([act("lookup", query="owls"), final()]), [lookup])
    guest = load_model("deepseek", base_url=deepseek.url, extra={"reasoning_effort": "max"})
    assert scripted.fork(scripted.run("Owls?").id, at=2, model=guest).answer == "Both fly."
    assert results(deepseek.bodies[-1]) == ["all about owls", "all about bats"] and not deepseek.refused


def test_its_reasoning_goes_to_no_other_provider(deepseek, server):
    one = agent(deepseek, LOOK, Say("They hunt."))
    server.replies.append(Say("Yes."))
    assert one.fork(one.run("Owls?").id, at=2, model=load_model("openai:x", base_url=server.url)).answer == "Yes."
    assert results(server.bodies[0]) == ["all about owls"] and "Thought number" not in json.dumps(server.bodies)


def test_chinese_tool_names_go_there_and_back(deepseek):
    def 查天气(城市: str) -> str:
        """查询天气。"""
        return f"{城市}晴"

    def 查时间() -> str:
        return "三点"

    one = agent(deepseek, Say("好"), tools=[查天气, 查时间])
    one.run("你好")
    weather = deepseek.bodies[0]["tools"][0]["function"]
    assert weather["description"] == "查天气: 查询天气。"
    leaked = f"<tool_call>{json.dumps({'name': weather['name'], 'arguments': {'城市': '上海'}})}</tool_call>"
    deepseek.replies += [Say(calls=[(weather["name"], {"城市": "北京"})]), Say(leaked), Say("晴")]
    run = one.run("天气？")
    assert [(call.name, call.result) for call in run.calls] == [("查天气", "北京晴"), ("查天气", "上海晴")]
    assert deepseek.bodies[-1]["messages"][1]["tool_calls"][0]["function"]["name"] == weather["name"]


@pytest.mark.parametrize("arguments", ['{"query": "ow', '{"query": "owls"}'])
def test_a_call_at_the_token_limit_never_runs(deepseek, arguments):
    run = agent(deepseek, Say(calls=[("lookup", arguments)], finish="length"), Say("Sorry.")).run("Owls?")
    assert run.status == "done" and "cut off" in run.calls[0].result
    assert deepseek.bodies[1]["messages"][1]["tool_calls"][0]["function"]["arguments"] == "{}"


def test_reads_run_together_and_effects_in_order(deepseek):
    barrier, log = threading.Barrier(3, timeout=30), []

    @tool(read_only=True)
    def read(n: int) -> int:
        barrier.wait()
        return n

    async def write(n: int) -> int:
        log.append(f"begin {n}")
        await asyncio.sleep(0.01)
        log.append(f"end {n}")
        return n

    calls = [("read" if n < 3 else "write", {"n": n}) for n in range(5)]
    agent(deepseek, Say(calls=calls), Say("Done."), tools=[read, write]).run("Go")
    assert results(deepseek.bodies[1]) == list("01234")
    assert log == ["begin 3", "end 3", "begin 4", "end 4"]


@tool(approval=True)
def refund(order: str) -> str:
    return "refunded"


REFUND = Say(calls=[("refund", {"order": "A"}), *LOOK.calls])


def test_a_denied_call_is_answered(deepseek):
    one = agent(deepseek, REFUND, Say("Not refunded."), tools=[refund, lookup])
    run = one.run("Refund A")
    one.decide(run.id, run.pending[0].id, "deny")
    assert one.resume(run.id).status == "done"
    assert results(deepseek.bodies[1]) == ["Not run: the user denied this call.", "all about owls"]


def test_cancelled_calls_are_answered_in_the_next_turn(deepseek):
    one = agent(deepseek, REFUND, Say("Hello."), tools=[refund, lookup])
    cancelled = one.cancel(one.run("Refund A").id)
    assert cancelled.status == "cancelled" and one.run("Hi", after=cancelled).answer == "Hello."
    assert results(deepseek.bodies[1]) == ["Not run: the run was stopped."] * 2


@pytest.mark.parametrize(
    "fault",
    [
        error(429),
        error(500),
        Raw("<html>Bad gateway</html>", 502),
        error(400, headers=[("x-should-retry", "true")]),
        LOOK._replace(drop=True),
        Say("They hu", drop=True),
        Say("They", finish="insufficient_system_resource"),
        Say(finish="aborted"),
        Raw(events(delta(content="They ")) + "data: [DONE]\n\n"),
        Raw('data: {"choices": [{"del'),
        Raw(events({"error": {"message": "overloaded"}})),
        Raw("event: error\n" + events({"message": "overloaded"})),
    ],
)
def test_a_passing_fault_is_retried_and_leaves_no_trace(deepseek, fault):
    one = agent(deepseek, fault, Say("They hunt."))
    shown = "".join(event.text for event in one.stream("Owls?") if isinstance(event, Delta) and not event.reasoning)
    run = one.get("last")
    assert (run.answer, shown, len(run.calls)) == ("They hunt.", "They hunt.", 0)


def test_a_retry_that_says_something_else_starts_a_new_line(deepseek, ask):
    deltas = []
    deepseek.replies += [Say("They sleep", drop=True), Say("They hunt.")]
    ask(load_model("deepseek", base_url=deepseek.url, thinking=False), emit=deltas.append)
    assert "".join(delta.text for delta in deltas) == "They sleep\nThey hunt."


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (error(401), "DEEPSEEK_API_KEY"),
        (error(402, "Insufficient Balance"), "Top it up"),
        (error(429, code="insufficient_quota"), "Top it up"),
        (error(422, "bad top_p"), "bad top_p"),
        (Raw([{"error": {"message": "in an array"}}], 400), "in an array"),
        (error(503, headers=[("x-should-retry", "false")]), "HTTP 503"),
        (error(429, headers=[("Retry-After", "3600")]), "a wait of 3600 s"),
        (error(429, headers=[("Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT")]), "a wait of"),
        (Say("Well", finish="content_filter"), "content filter"),
        (Raw("<html>Sign in</html>"), "Sign in"),
        (Raw(events({"choices": [3]})), "unknown form"),
    ],
)
def test_a_lasting_fault_ends_the_run_at_once_and_it_can_resume(deepseek, fault, words):
    one = agent(deepseek, fault, Say("Back."))
    run = one.run("Hi")
    assert (run.status, len(deepseek.seen)) == ("failed", 1) and words in run.reason
    assert one.resume(run.id).answer == "Back."


def test_pauses_double_or_follow_the_server_and_then_end(deepseek, monkeypatch):
    pauses = []

    async def sleep(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(endpoint, "FIRST_PAUSE", 1)
    monkeypatch.setattr(endpoint.random, "uniform", max)
    monkeypatch.setattr(endpoint.asyncio, "sleep", sleep)
    asked = error(429, headers=[("Retry-After", "7.5")]), error(429, headers=[("retry-after-ms", "250")])
    run = agent(deepseek, error(500), error(500), *asked, error(503)).run("Hi")
    assert [pause for pause in pauses if pause] == [1, 2, 7.5, 0.25] and "5 attempts" in run.reason


def test_endless_keep_alives_meet_the_deadline(deepseek):
    run = agent(deepseek, KEEP_ALIVES, timeout=0.3).run("Hi")
    assert run.status == "failed" and "after 0.3 s" in run.reason


def test_an_overflow_is_asked_again(deepseek):
    run = agent(deepseek, error(400, "This model's maximum context length is 1048576 tokens."), Say("Fits.")).run("Hi")
    assert run.answer == "Fits." and "Overflowed" in [type(event).__name__ for event in run.events]
