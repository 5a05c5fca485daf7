import json

import pypdf
import pytest
from support import LARGE, act, final, prompt, script

from footwork import Agent, SetupError, events, tool
from footwork.core.text import tokens
from footwork.models import Scripted


@tool(read_only=True)
def page(n: int) -> str:
    return f"page {n} " + "word " * 100


@pytest.mark.parametrize("strategy", ["react", "native"])
def test_a_later_turn_sees_the_earlier_ones_after_a_restart(tmp_path, strategy):
    def agent():
        replies = [act("page", n=1), final("It is long."), final("Yes.")]
        return Agent(Scripted(replies), [page], strategy=strategy, journal=tmp_path / "j.db")

    first = agent().run("Read it.")
    second = agent().run("Sure?", after=first.id)
    assert (second.answer, second.calls, second.task, len(second.requests)) == ("Yes.", [], "Sure?", 1)
    assert all(text in prompt(second.requests[0]) for text in ("Read it.", "page 1", "It is long.", "Sure?"))


def test_old_turns_are_condensed_visibly_and_the_journal_keeps_them():
    replies = [reply for n in range(20) for reply in (act("page", n=n), final(f"read {n}"))]
    agent, runs = Agent(Scripted(replies, context=1500), [page]), []
    for n in range(20):
        runs.append(agent.run(f"Read {n}.", after=runs[-1] if runs else None))
    assert any(isinstance(event, events.Condensed) for run in runs for event in run.events)
    last = prompt(runs[-1].requests[-1])
    assert "condensed" in last and "Read 19." in last and tokens(last) < 1500
    assert agent.get(runs[0].id).calls[0].result == page(0)


def test_a_long_run_keeps_its_task_and_each_calls_result():
    replies = [*(act("page", n=n) for n in range(30)), final()]
    run = Agent(Scripted(replies, context=1500), [page], max_steps=40).run("The one task.")
    for request in run.requests:
        said = "\n".join(message.text for message in request.messages[1:])
        assert "The one task." in said and tokens(prompt(request)) < 1500
        assert said.count("Action: page") == said.count("Observation: page")


def test_a_turn_cannot_follow_one_that_still_waits():
    agent = Agent(Scripted([act("page", n=1)]), [tool(page, approval=True)])
    with pytest.raises(SetupError, match="still waiting"):
        agent.run("next", after=agent.run("go"))


def test_chat_picks_up_where_it_left_off(footwork, tmp_path):
    model = script(tmp_path, final("one"), final("two"), final("three"))
    assert footwork("chat", "-m", model, stdin="My name is 明.\n\nAnd?\n").stdout == "one\ntwo\n"
    assert footwork("chat", "--after", "last", stdin="Who am I?\nexit\nnever read\n").stdout == "three\n"
    assert "My name is 明." in footwork("show", "last", "--prompts").stdout


@pytest.mark.large
def test_a_small_model_saves_what_it_said_before_a_restart(footwork, tmp_path):
    said = "Owls can turn their heads three quarters of the way round."
    footwork("run", "Write one sentence about owls.", "-m", script(tmp_path, final(said)))
    assert footwork("chat", "--after", "last", "-m", LARGE, stdin="now save that as a PDF\n").returncode == 0
    text = pypdf.PdfReader(tmp_path / "agent_response.pdf").pages[0].extract_text()
    assert " ".join(text.split()).startswith(" ".join(said.split()))


def test_a_run_after_another_has_its_model_and_tools(footwork, tmp_path):
    (tmp_path / "t.py").write_text("def greet() -> str:\n    return 'hello'")
    footwork("run", "One.", "-m", script(tmp_path, final(), act("greet"), final()), "-t", "t.py")
    assert json.loads(footwork("run", "Two.", "--after", "last", "--json").stdout)["calls"][0]["result"] == "hello"


def test_a_conversation_ten_times_as_long_stores_about_ten_times_as_much():
    agent, run, sizes = Agent(Scripted([final("An ordinary answer. " * 15)] * 100)), None, []
    for turn in range(100):
        run = agent.run(f"Question {turn}", after=run)
        sizes += [len(run.export())] if turn in (9, 99) else []
    assert sizes[1] < 12 * sizes[0]
    assert "Question 0" in prompt(run.requests[0])
