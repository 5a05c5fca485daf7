"""The guards that stop a lost model do not stop a person."""

import pytest
from pydantic import BaseModel, field_validator
from support import act, final

from footwork import Agent, BadReply, tool
from footwork.models import Human, RemoteHuman, Scripted


@tool(read_only=True)
def look() -> str:
    return "not yet"


class Count(BaseModel):
    n: int

    @field_validator("n")
    @classmethod
    def _is_even(cls, n):
        assert n % 2 == 0, "must be even"
        return n


def reply(agent, run, text):
    return agent.resume(agent.reply(run.id, text).id)


def test_a_person_may_repeat_a_look_up_and_then_hand_back():
    agent = Agent(RemoteHuman(), [look])
    run = agent.run("Wait for it.")
    for _ in range(6):
        run = reply(agent, run, act("look"))
    model = agent.using(Scripted([final("Still not there.")]))
    run = model.resume(model.hand_over(run.id).id)
    assert (run.status, len(run.calls)) == ("done", 6)


def test_a_slip_in_a_typed_answer_costs_no_attempt():
    agent = Agent(RemoteHuman(), output=Count)
    run = reply(agent, agent.run("Count."), final("Two."))
    with pytest.raises(BadReply, match="n must be a whole number"):
        agent.reply(run.id, '{"n": "two"}')
    assert agent.get(run.id).position == run.position
    for _ in range(4):  # Only the type itself can tell that this is wrong.
        run = reply(agent, run, '{"n": 3}')
    assert reply(agent, run, '{"n": 2}').output == Count(n=2)


def test_nor_does_it_at_the_terminal():
    lines = iter([final("Two."), "", *["oops", ""] * 4, '{"n": 2}', ""])
    run = Agent(Human(lambda *_: next(lines), lambda _: None), output=Count).run("Count.")
    assert run.output == Count(n=2)
