"""Wrap a strategy so that its prompts include the run's lessons."""

from collections.abc import Sequence
from dataclasses import replace

from footwork.core import events as e
from footwork.core.lesson import Lesson
from footwork.core.model import Abilities, Message, Request
from footwork.core.notation import call_text
from footwork.core.state import State
from footwork.core.strategy import Asking, Strategy
from footwork.guard.lessons import may_be_mixed_up
from footwork.strategies.history import lessons_shown

HEADING = """\
Here are earlier tasks that were solved with these tools. They show the way. Their names, ids, addresses and figures \
belong to those tasks alone, and may be out of date: never use one."""


class Taught:
    """A strategy whose requests are given the run's lessons."""

    def __init__(self, inner: Strategy, abilities: Abilities, *, inner_shows_lessons: bool) -> None:
        """`inner_shows_lessons` says that `inner` puts the lessons in its prompt itself."""
        self._inner, self._abilities, self._inner_shows_lessons = inner, abilities, inner_shows_lessons

    def think(self, state: State) -> Asking[list[e.Event]]:
        standing, near = lessons_shown(state, self._abilities)
        thinking = self._inner.think(state)
        if not (standing or near):
            return (yield from thinking)
        try:
            request = next(thinking)
            while True:
                reply = yield request if self._inner_shows_lessons else _with_lessons(request, standing, near)
                request = thinking.send(reply)
        except StopIteration as stop:
            events: list[e.Event] = stop.value
        if any(may_be_mixed_up(event, state) for event in events):
            return (yield from self._inner.think(_untaught(state)))
        return events


def _untaught(state: State) -> State:
    setup = replace(state.setup, lessons=(), near_lessons=())
    return State(replace(event, setup=setup) if event is state.turn.started else event for event in state.events)


def _with_lessons(request: Request, standing: Sequence[Lesson], near: Sequence[Lesson]) -> Request:
    """Add the lessons to the system message. If they are given as earlier turns, the model stops making calls."""
    system = [message.text for message in request.messages[:1] if message.role == "system"]
    text = "\n\n".join([*system, HEADING, *map(_in_words, [*standing, *near])])
    messages = (Message("system", text), *request.messages[len(system) :])
    if near or request.standing < len(system):  # It is not the same in every run, so it is not worth a cache.
        return replace(request, messages=messages, standing=0)
    return replace(request, messages=messages, standing=request.standing if system else request.standing + 1)


def _in_words(lesson: Lesson) -> str:
    calls = (f"- called {call_text(call.name, call.arguments)}, which gave: {call.result}" for call in lesson.calls)
    lines = [f"The task was: {lesson.task}", *calls, f"- replied: {lesson.answer}"]
    return "\n".join(line.replace("\n", "\n  ") for line in lines)
