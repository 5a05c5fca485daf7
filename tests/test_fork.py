import json

import pytest
from support import act, final, prompt, script

from footwork import Agent, SetupError, events, tool
from footwork.models import Scripted


@pytest.fixture
def world():
    done = []

    @tool(read_only=True)
    def find(name: str) -> str:
        done.append(f"find {name}")
        return f"{name}@example.com"

    def send(to: str) -> str:
        done.append(f"send {to}")
        return "sent"

    agent = Agent(Scripted([act("find", name="al"), act("send", to="al"), final("first")]), [find, send])
    run = agent.run("go")
    done.clear()
    return agent, run, done


def test_a_guest_corrects_one_step_and_hands_back(world):
    agent, run, done = world
    fork = agent.fork(run.id, at=2, model=Scripted([act("send", to="bo")]), steps=1)
    assert (fork.status, fork.answer, done) == ("done", "first", ["send bo"])
    assert fork.calls[0] == run.calls[0] and fork.calls[1].id != run.calls[1].id
    assert agent.get(run.id).events == run.events


def test_another_model_keeps_the_seat_by_default(world):
    agent, run, _ = world
    fork = agent.fork(run.id, at=2, model=Scripted([act("find", name="bo"), final("second")]))
    assert fork.answer == "second" and "al@example.com" in prompt(fork.requests[-1])


def test_repeating_an_effect_of_the_original_needs_approval(world):
    agent, run, done = world
    fork = agent.fork(run.id, at=1)
    (forked,) = (event for event in fork.events if isinstance(event, events.Forked))
    assert [(effect.name, effect.arguments) for effect in forked.effects] == [("send", {"to": "al"})]
    assert ([call.why for call in fork.pending], done) == (["repeat"], ["find al"])
    assert [call.why for call in agent.fork(fork.id, at=2).pending] == ["repeat"]
    agent.decide(fork.id, fork.pending[0].id, "allow")
    assert (agent.resume(fork.id).status, done[-1]) == ("done", "send al")


def test_a_fork_at_the_answer_runs_nothing(world):
    agent, run, done = world
    assert (agent.fork(run.id, at=3, model=Scripted([final("better")])).answer, done) == ("better", [])


@pytest.mark.parametrize("at", [0, 4, "2"])
def test_a_step_that_the_run_has_not_is_refused(world, at):
    with pytest.raises(SetupError, match="steps 1 to 3"):
        world[0].fork(world[1].id, at=at)


def test_a_person_takes_over_at_the_command_line_and_the_correction_becomes_training_data(footwork, tmp_path):
    model = script(tmp_path, act("calculator", expression="2+2"), act("database", text="five"), final())
    footwork("run", "Save 2+2", "-m", model)
    fork = footwork("fork", "last", "--at", 2, "-m", "human", stdin="Action: database\nAction Input: four\n\n")
    assert fork.returncode == 0 and 'the original went on to database(text="five")' in fork.stderr
    example = json.loads(footwork("export", "last", "--format", "chat").stdout)
    assert [message["role"] for message in example["messages"]] == ["user", *["assistant", "tool"] * 2, "assistant"]
    (call,) = example["messages"][3]["tool_calls"]
    assert json.loads(call["function"]["arguments"]) == {"text": "four"}
    assert example["messages"][4]["tool_call_id"] == call["id"]
    assert footwork("replay", "last").returncode == 0
