import asyncio
import dataclasses
import itertools
import threading

import pytest
from support import act, eventually, final, prompt

from footwork import Agent, JournalError, SetupError, events, tool
from footwork.core.errors import ContextOverflow
from footwork.models import Scripted


@tool(read_only=True)
def lookup(query: str) -> str:
    """Look something up."""
    return f"all about {query}"


def agent(*replies, tools=(lookup,), **options):
    return Agent(Scripted(replies), tools, **options)


def test_a_run_calls_a_tool_and_answers():
    run = agent("Action: lookup\nAction Input: owls", final("They hoot.")).run("Owls?")
    assert (run.status, run.answer) == ("done", "They hoot.")
    assert [(call.name, call.arguments, call.result) for call in run.calls] == [
        ("lookup", {"query": "owls"}, "all about owls")
    ]
    kinds = [type(event).__name__ for event in run.events]
    assert kinds == ["Started", "Replied", "Requested", "Begun", "Finished", "Replied", "Ended"]
    with pytest.raises(dataclasses.FrozenInstanceError):
        run.events[0].task = "other"


def test_all_four_ways_to_run_agree_also_inside_a_running_loop():
    one = agent(act("lookup", query="a"), final())

    async def main():
        streamed = [event async for event in one.astream("go")]
        return (await one.arun("go")).events, one.run("go").events, list(one.stream("go")), streamed

    stored, synced, *streams = asyncio.run(main())
    assert list(map(type, stored)) == list(map(type, synced))
    for stream in streams:
        assert [type(event) for event in stream if isinstance(event, events.Event)] == list(map(type, stored))
        assert [event.text for event in stream if isinstance(event, events.Delta)][-1] == final()


def test_leaving_a_stream_cancels_its_run():
    @tool(read_only=True)
    async def wait():
        await asyncio.Event().wait()

    one = agent(act("wait"), final(), tools=[wait])
    stream = one.stream("go")
    next(event for event in stream if isinstance(event, events.Begun))
    stream.close()
    assert one.get("last").status == "cancelled"


def test_a_failing_model_is_returned_and_not_raised():
    run = agent(act("lookup", query="a")).run("go")
    assert (run.status, run.answer, len(run.calls)) == ("failed", None, 1)
    assert "script ran out" in run.reason


def test_an_unreadable_reply_gets_a_hint():
    run = agent("Thought: hm", act("nope"), final()).run("go")
    assert run.status == "done"
    assert "lookup" in run.calls[0].result
    assert prompt(run.requests[-1]).count("Observation: Error") == 2


def test_at_the_step_limit_the_model_gives_its_best_answer():
    run = agent(act("lookup", query="a"), act("lookup", query="b"), final("half"), max_steps=2).run("go")
    assert (run.status, run.answer) == ("limit", "half")
    assert "step limit of 2" in run.reason and "No more tools" in prompt(run.requests[-1])


def test_at_the_step_limit_a_further_call_does_not_run():
    run = agent(*(act("lookup", query=letter) for letter in "abc"), max_steps=1).run("go")
    assert (run.status, len(run.calls)) == ("limit", 1)
    assert "all about a" in run.answer


def test_when_time_is_up_the_model_is_not_asked_again():
    @tool(read_only=True)
    async def wait():
        await asyncio.Event().wait()

    run = agent(act("lookup", query="a"), act("wait"), final(), tools=[lookup, wait], max_seconds=1).run("go")
    assert (run.status, len(run.requests)) == ("limit", 2)
    assert "time limit" in run.reason and "all about a" in run.answer


@pytest.mark.parametrize(
    "cycle",
    [[act("lookup", query="a")], [act("nope")], ["Thought: hm"], [act("lookup", query="a"), act("lookup", query="b")]],
)
def test_a_model_that_repeats_itself_is_stopped(cycle):
    run = agent(*cycle * 20).run("go")
    assert run.status == "limit" and "repeating" in run.reason
    assert len(run.requests) == len(cycle) + 4


def test_polling_with_news_is_no_repetition():
    ticks = itertools.count()
    poll = tool(lambda: next(ticks), name="poll", read_only=True)
    assert agent(*[act("poll")] * 8, final(), tools=[poll]).run("go").status == "done"


@pytest.mark.parametrize(("repeatable", "times"), [(False, 1), (True, 2)])
def test_the_same_effect_runs_once_unless_its_author_allows_more(repeatable, times):
    sent = []

    @tool(repeatable=repeatable)
    def send(to: str):
        sent.append(to)

    run = agent(act("send", to="a"), act("send", to="a"), final(), tools=[send]).run("go")
    assert len(sent) == times
    assert ("Not run again" in run.calls[1].result) != repeatable


def test_a_huge_result_is_cut_for_the_model_and_kept_whole():
    big = tool(lambda: "start " + "x" * 100_000 + " end", name="big")
    run = Agent(Scripted([act("big"), final()], context=2000), [big]).run("go")
    seen = prompt(run.requests[-1])
    assert len(run.calls[0].result) == 100_010 and len(seen) < 6000
    assert "start" in seen and " end" in seen and "of 100010 characters not shown" in seen


def test_a_model_that_counts_more_tokens_than_guessed_is_asked_again_with_less():
    class Strict(Scripted):
        async def reply(self, request, emit):
            if len(prompt(request)) > 1800:
                raise ContextOverflow("too long")
            return await super().reply(request, emit)

    big = tool(lambda: "x" * 100_000, name="big")
    run = Agent(Strict([act("big"), final()], context=4000), [big]).run("go")
    assert run.status == "done"
    assert any(isinstance(event, events.Overflowed) for event in run.events)


def test_an_effect_that_times_out_waits_for_a_person():
    release = threading.Event()
    one = agent(act("pay"), final(), tools=[tool(lambda: release.wait(), name="pay", timeout=0.05)])
    run = one.run("go")
    release.set()
    assert (run.status, [call.why for call in run.pending]) == ("waiting", ["unknown"])
    assert one.resume(run.id).status == "waiting"


@pytest.mark.parametrize(("read_only", "status"), [(True, "cancelled"), (False, "waiting")])
def test_a_cancel_in_the_middle_of_a_call(read_only, status):
    begun, release = threading.Event(), threading.Event()
    slow = tool(lambda: (begun.set(), release.wait()), name="slow", read_only=read_only)
    one = agent(act("slow"), final(), tools=[slow])
    threading.Thread(target=lambda: (eventually(begun.is_set), one.cancel("job"))).start()
    assert one.run("go", id="job").status == status
    release.set()


def test_each_request_is_recovered_exactly_and_history_is_stored_once():
    class Spy(Scripted):
        async def reply(self, request, emit):
            sent.append(request)
            return await super().reply(request, emit)

    sent = []
    run = Agent(Spy([*(act("lookup", query=str(n)) for n in range(15)), final()]), [lookup]).run("go")
    assert run.requests == sent
    assert {len(event.added) for event in run.events if isinstance(event, events.Replied)} == {2}


def test_without_a_journal_only_the_latest_runs_are_kept():
    one = agent(final("first"), final("second"))
    first = one.run("go")
    for _ in range(110):
        one.run("go")
    with pytest.raises(JournalError):
        one.get(first.id)
    assert one.run("and?", after=first).answer == "second"


@pytest.mark.parametrize(
    "options",
    [
        {"model": "gpt"},
        {"strategy": "magic"},
        {"max_steps": 0},
        {"tools": lookup},
        {"temperature": "hot"},
        {"colour": 1},
    ],
)
def test_mistakes_in_the_set_up_raise_at_once(options):
    with pytest.raises(SetupError):
        Agent(**options)


@pytest.mark.parametrize("task", ["", "  ", None, "x" * 1_000_001])
def test_a_task_must_be_text_of_a_sane_size(task):
    with pytest.raises(SetupError):
        agent(final()).run(task)


def test_any_error_of_a_users_own_model_fails_the_run():
    class Broken(Scripted):
        async def reply(self, request, emit):
            raise ConnectionError("no route")

    run = Agent(Broken([])).run("go")
    assert run.status == "failed" and "ConnectionError: no route" in run.reason


def test_a_journal_or_an_id_of_the_wrong_type_is_a_setup_error():
    with pytest.raises(SetupError, match="not a journal"):
        agent(journal=True)
    with pytest.raises(SetupError, match="run's id"):
        agent().run("go", id=7)


def test_a_name_that_is_not_text_finds_no_run(tmp_path):
    with pytest.raises(JournalError, match="no run"):
        agent(journal=tmp_path / "j.db").get("\udcff")
