"""Tools, instructions and a history for one run."""

from dataclasses import replace

import pytest
from openai.types.chat import ChatCompletionMessage
from support import act, final, prompt

from footwork import Agent, SetupError, tool
from footwork.journal import MemoryJournal
from footwork.models import Scripted
from footwork.runtime.replay import replay


@tool(approval=True)
def stamp() -> str:
    return "stamped"


def look() -> str:
    return "seen"


def test_tools_and_instructions_are_added_for_one_run():
    agent = Agent(Scripted([final(), final()]), [look], instructions="Be kind.")
    run = agent.run("go", tools=[stamp], instructions="Be brief.")
    assert all(words in prompt(run.requests[0]) for words in ("Be kind.\n\nBe brief.", "look()", "stamp()"))
    for other in (agent.run("go"), agent.run("again", after=run)):
        assert "Be brief." not in prompt(other.requests[0]) and "stamp" not in prompt(other.requests[0])


def test_a_runs_own_tools_last_through_a_wait_and_a_fork():
    journal = MemoryJournal()
    agent, elsewhere = (Agent(Scripted([act("stamp"), final()]), journal=journal) for _ in range(2))
    run = agent.run("go", tools=iter([stamp]))
    agent.decide(run.id, run.pending[0].id)
    assert agent.resume(run.id).calls[0].result == "stamped"
    fork = agent.fork(run.id, 1)
    agent.decide(fork.id, fork.pending[0].id)
    with pytest.raises(SetupError, match="pass it again as tools="):
        elsewhere.resume(fork.id)
    assert elsewhere.resume(fork.id, tools=[stamp]).status == "done"


def test_a_runs_tool_cannot_shadow_the_agents():
    with pytest.raises(SetupError, match="Two tools are named 'look'"):
        Agent(Scripted([]), [look]).run("go", tools=[tool(stamp, name="look")])


CALL = {"id": "c1", "type": "function", "function": {"name": "weather", "arguments": '{"city": "Oslo"}'}}
HISTORY = [
    {"role": "system", "content": "Answer in rhyme."},
    {"role": "user", "content": [{"type": "text", "text": "奥斯陆天气？"}]},
    ChatCompletionMessage(role="assistant", tool_calls=[CALL]),
    {"role": "tool", "tool_call_id": "c1", "content": "-3 C"},
    {"role": "assistant", "content": "It is cold."},
]


@pytest.mark.parametrize("strategy", ["react", "native"])
def test_a_history_from_elsewhere_is_the_conversation_so_far(tmp_path, strategy):
    seen = []
    agent = Agent(
        Scripted([final("Yes."), final("Sure.")]), strategy=strategy, journal=tmp_path / "j.db", watch=seen.append
    )
    run = agent.run("A coat?", history=HISTORY)
    assert all(words in prompt(run.requests[0]) for words in ("rhyme", "奥斯陆", "Oslo", "-3 C", "It is cold."))
    assert (run.task, run.calls, seen[0], replay(run.state.events)) == ("A coat?", [], run.events[0], None)
    assert "It is cold." in prompt(agent.run("Really?", after=run.id).requests[0])


@pytest.mark.parametrize(
    ("history", "told"),
    [
        ("hello", "history: .*list"),
        ([{"role": "bot", "content": "hi"}], r"history\.0\.role"),
        ([{"role": "user", "text": "hi"}], r'history\.0 has no "content"'),
        (HISTORY[:3], "exactly one tool message"),
        ([{"role": "user", "content": [{"type": "image_url"}]}], "data: URL"),
        ([{"role": "user", "content": [{"type": "input_audio"}]}], "only text"),
    ],
)
def test_a_bad_history_is_refused_with_its_place(history, told):
    agent = Agent(Scripted([]))
    with pytest.raises(SetupError, match=told):
        agent.run("go", history=history)
    assert agent.runs() == []


def test_a_run_displays_in_a_notebook_and_its_text_stays_text():
    def shout(text: str) -> str:
        return "<img src=x onerror=alert(1)>" + "x" * 100_000

    run = Agent(Scripted([act("shout", text="<b>"), final("<script>好</script>")]), [shout]).run("<i>go</i>")
    html = run._repr_html_()
    assert "&lt;script&gt;好" in html and "shout(text=" in html and len(html) < 10_000
    assert not any(tag in html for tag in ("<script", "<img", "<i>"))


def called(result, **more):
    call = {"id": "c1", "function": {"name": "look", "arguments": "{}"}}
    return [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": result} | more,
    ]


def test_a_chat_goes_on_from_the_results_of_its_last_turn():
    agent = Agent(Scripted([final("Dark.")]), [look], instructions="Be kind.")
    earlier = [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Hello."}]
    messages = [{"role": "system", "content": "Be brief."}, *earlier, {"role": "user", "content": "Look."}]
    run = agent.resume(agent.submit_chat([*messages, *called("no light", is_error=True)]))
    assert (run.task, run.answer) == ("Look.", "Dark.")
    assert [(call.name, call.status, call.result) for call in run.calls] == [("look", "failed", "no light")]
    assert all(words in prompt(run.requests[0]) for words in ("Be kind.\n\nBe brief.", "Hello.", "no light"))
    with pytest.raises(SetupError, match="nothing to reply to"):
        agent.submit_chat(earlier)


def test_a_chat_has_only_the_tools_of_its_setup():
    agent = Agent(Scripted([final()]), [look, stamp])
    messages = [{"role": "user", "content": "Go."}]
    setup = replace(agent.setup, tools=agent.setup.tools[:1])
    run = agent.resume(agent.submit_chat(messages, setup=setup, id="once"))
    assert "stamp" not in prompt(run.requests[0])
    assert agent.submit_chat(messages, setup=setup, id="once") == run.id and len(agent.runs()) == 1
    with pytest.raises(SetupError, match="has the tool look"):
        Agent(Scripted([]), [stamp]).submit_chat(messages, setup=setup)
