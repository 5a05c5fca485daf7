"""A person in the seat, through custom functions."""

import asyncio
import queue
import threading
from typing import Literal

import pytest
from support import act, final

from footwork import Agent, SetupError, tool
from footwork.core.model import Message, Request
from footwork.events import Misread
from footwork.models import Human, Scripted
from footwork.models.human.syntax import completions


@tool(read_only=True)
def lookup(query: str) -> str:
    """Look something up."""
    return f"all about {query}"


@tool(read_only=True)
def forecast(city: str, days: int = 1, unit: Literal["C", "F"] = "C", hours: list[int] | None = None) -> str:
    """Get a forecast.

    Args:
        city: Where it is for.
    """
    return "snow"


TOOLS = [lookup, forecast]


class Person(Human):
    """Types `typed`, and keeps all that was shown and asked."""

    def __init__(self, *typed):
        self.typed, self.shown = list(typed), []
        super().__init__(self._type, self.shown.append)

    def _type(self, question):
        self.shown.append(question)
        return self.typed.pop(0) if self.typed else None

    @property
    def screen(self):
        return "\n".join(self.shown)


def play(*typed, tools=TOOLS, **options):
    person = Person(*typed)
    return Agent(person, tools, **options).run("Tell me about owls."), person.screen


def reply(person, request):
    return asyncio.run(person.reply(request, lambda delta: None)).text


def test_the_prompt_is_a_models_and_each_part_is_shown_once():
    requests = []

    class Spy(Scripted):
        async def reply(self, request, emit):
            requests.append(request)
            return await super().reply(request, emit)

    replies = [act("lookup", query="owls"), act("lookup", query="bats"), final()]
    Agent(Spy(replies), TOOLS, instructions="Be brief.").run("Tell me about owls.")
    run, screen = play(*replies, instructions="Be brief.")
    assert run.answer == "done"
    assert [screen.count(message.text) for message in requests[-1].messages] == [1] * 6


@pytest.mark.parametrize(
    ("texts", "position", "is_whole"),
    [("abc", 1, False), ("abc", 0, True), ("axc", 1, True), ("ab", 1, True), ("a", 1, True)],
    ids=["added to", "new run", "changed", "asked again", "shortened"],
)
def test_the_prompt_is_whole_again_unless_it_only_grew(texts, position, is_whole):
    def request(texts, position):
        return Request("step", tuple(Message("user", f"<{text}>") for text in texts), position=position)

    person = Person("one", "two")
    reply(person, request("ab", 0))
    person.shown.clear()
    reply(person, request(texts, position))
    assert f"<{texts[-1]}>" in person.screen
    assert ("<a>" in person.screen) == is_whole


@pytest.mark.parametrize(
    ("slip", "hint"),
    [
        (act("lokup", query="owls"), "Did you mean lookup?"),
        (act("forecast", days=2), "city is missing"),
        (act("forecast", city="Oslo", days="soon"), "days must be a whole number"),
        (act("forecast", city="Oslo", dayz=2), "no parameter 'dayz'. It takes city, days, unit, hours."),
        ('Action: lookup\nAction Input: {"query": "ow', "cut off"),
        ("Thought: hmm\nmaybe", "no action and no answer"),
    ],
)
def test_a_slip_gets_a_hint_and_costs_no_step(slip, hint):
    run, screen = play(slip, act("lookup", query="owls"), final(), max_steps=2)
    assert hint in screen
    assert (run.status, [(call.step, call.result) for call in run.calls]) == ("done", [(1, "all about owls")])
    assert not any(isinstance(event, Misread) for event in run.events)


@pytest.mark.parametrize(
    ("then", "answer"),
    [(["y"], "They hoot."), (["", "是"], "They hoot."), (["No", final()], "done"), ([final()], "done"), ([], None)],
)
def test_an_unlabelled_sentence_is_asked_about(then, answer):
    run, screen = play("They hoot.", *then)
    assert "Is it your final answer?" in screen
    assert run.answer == answer


def test_plain_text_is_taken_as_it_is_where_no_call_is_possible():
    assert play("/pick", tools=[])[0].answer == "/pick"
    request = Request("step", (Message("user", "Fill it in."),), tools=(lookup.spec,), schema={"type": "object"})
    assert reply(Person('{"a": 1}'), request) == '{"a": 1}'


def test_a_function_may_give_a_line_at_a_time():
    lines = ["Thought: look", "Action: lookup", "Action Input: {", '"query": "owls"}', "", final(), ""]
    run = Agent(Human(iter(lines).__next__, lambda text: None), TOOLS).run("Owls?")
    assert (run.answer, run.calls[0].arguments) == ("done", {"query": "owls"})


def test_picking_asks_for_each_argument_until_it_fits():
    run, screen = play("/pick", "9", "2", "", "007", "soon", "3", "", "[6, 18]", "/pick", "0", "Snow.")
    assert run.calls[0].arguments == {"city": "007", "days": 3, "hours": [6, 18]}
    assert run.answer == "Snow."
    for text in ("2  forecast", "no tool named '9'", "Where it is for.", "city is missing", "must be a whole number"):
        assert text in screen
    assert 'unit (C | F, Enter for "C"): ' in screen


def test_commands():
    run, screen = play("/pick forecast", "/back", "/help", "/prompt", "/pick lookup", "owls", final())
    assert [call.name for call in run.calls] == ["lookup"]
    assert "Tab completes" in screen
    assert screen.count("Tell me about owls.") == 2


def test_a_person_can_play_the_native_strategy():
    run, screen = play(act("lookup", query="owls"), final(), strategy="native")
    assert run.answer == "done"
    assert screen.count("Look something up.") == 1
    assert "all about owls" in screen


def test_control_characters_are_spelt_out():
    _, screen = play(act("lookup", query="\x1b[2J\u202e"), final())
    assert "all about \\x1b[2J\\u202e" in screen
    assert "\x1b" not in screen


def test_the_end_of_input_leaves_the_run_resumable():
    person = Person(act("lookup", query="owls"))
    agent = Agent(person, TOOLS)
    run = agent.run("Owls?")
    assert (run.status, "input ended" in run.reason) == ("failed", True)
    person.typed = [final()]
    run = agent.resume(run.id)
    assert (run.answer, len(run.calls)) == ("done", 1)


def test_ctrl_c_cancels_the_run():
    def interrupt(question):
        raise KeyboardInterrupt

    agent = Agent(Human(interrupt, print), TOOLS)
    with pytest.raises(KeyboardInterrupt):
        agent.run("Owls?", id="owls")
    assert agent.get("owls").status == "cancelled"


def test_a_cancelled_read_does_not_lose_the_next_line():
    typed, asked = queue.Queue(), threading.Event()

    def wait_for_typing():
        if not asked.is_set():
            asked.set()
            agent.cancel("owls")
        return typed.get(timeout=60)

    agent = Agent(Human(wait_for_typing, print), TOOLS)
    assert agent.run("Owls?", id="owls").status == "cancelled"
    typed.put(final("kept"))
    assert agent.resume("owls").answer == "kept"


def test_runs_that_share_a_person_take_turns():
    shown = []
    person = Human(lambda: final(shown[-2].rpartition("\n")[2]), shown.append)

    async def both():
        return await asyncio.gather(*(Agent(person, TOOLS).arun(task) for task in ("first", "second")))

    assert [run.answer for run in asyncio.run(both())] == ["first", "second"]


def test_a_person_takes_over_one_step():
    agent = Agent(Scripted([act("lookup", query="bats"), final()]), TOOLS)
    fork = agent.fork(agent.run("Owls?").id, at=2, model=Person(final("mine")))
    assert (fork.answer, fork.calls[0].result) == ("mine", "all about bats")


@pytest.mark.parametrize(("function", "reason"), [(lambda: 1 / 0, "ZeroDivisionError"), (lambda: 3, "a string")])
def test_a_broken_input_function_fails_the_run(function, reason):
    assert reason in Agent(Human(function, print), TOOLS).run("Owls?").reason


def test_a_list_is_not_an_input_function():
    with pytest.raises(SetupError, match="functions"):
        Human([final()])


@pytest.mark.parametrize(
    ("before", "typed", "texts"),
    [
        ("ac", "ac", ["Action: ", "Action Input: "]),
        ("/p", "/p", ["/pick", "/prompt"]),
        ("/pick f", "f", ["forecast"]),
        ("Thought: so\nAction: L", "L", ["lookup"]),
        ("行动：", "", ["lookup", "forecast"]),
        ("Action: lookup\nAction Input: ", "", ['{"query": ']),
        ('Action: forecast\nAction Input: {"city": "Oslo", ', "", ['"days": ', '"unit": ', '"hours": ']),
        ('Action: forecast\nAction Input: {\n  "d', '"d', ['"days": ']),
        ('Action: forecast\nAction Input: {"unit": ', "", ['"C"', '"F"']),
        ("Action: lookup\nAction Input: owls\nF", "F", ["Final Answer: "]),
    ],
)
def test_completion(before, typed, texts):
    assert completions(before, [made.spec for made in TOOLS]) == (typed, texts)
