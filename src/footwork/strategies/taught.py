"""Any strategy, with the run's lessons: they are shown to the model, and nothing may be taken from them as a fact."""

import re
from collections.abc import Sequence
from dataclasses import replace

from footwork.core import events as e
from footwork.core.lesson import Lesson
from footwork.core.mask import HIDDEN
from footwork.core.model import Abilities, Message, Request
from footwork.core.notation import call_text
from footwork.core.state import State
from footwork.core.strategy import Asking, Strategy
from footwork.core.text import JSON_STRING, as_json, is_prose
from footwork.strategies.history import lessons_shown
from footwork.strategies.sources import Sources, values

HEADING = """\
Here are earlier tasks that were solved with these tools. They show the way. Their names, ids, addresses and figures \
belong to those tasks alone, and may be out of date: never use one."""
BORROWED = "{} is only in an example. It must come from the user or from a tool."


class Taught:
    def __init__(self, inner: Strategy, abilities: Abilities, *, shows_lessons: bool) -> None:
        """`shows_lessons` is for an `inner` strategy that has a form of its own for them."""
        self._inner, self._abilities, self._shows_lessons = inner, abilities, shows_lessons

    def think(self, state: State) -> Asking[list[e.Event]]:
        standing, near = lessons_shown(state, self._abilities)
        thinking = self._inner.think(state)
        if not (standing or near):
            return (yield from thinking)
        try:
            request = next(thinking)
            while True:
                reply = yield request if self._shows_lessons else _with_lessons(request, standing, near)
                request = thinking.send(reply)
        except StopIteration as stop:
            events: list[e.Event] = stop.value
        lessons = _facts([*standing, *near])
        names = {name for lesson in (*standing, *near) for name in _names(lesson)}
        if any(_may_be_mixed_up(event, state, lessons, names) for event in events):
            events = yield from self._inner.think(_untaught(state))
        # A plan is recorded only if it borrows nothing. So its figures are the user's, perhaps written in words.
        sources = Sources(state, also=_wording(state.turn.intent) if state.turn.intent else "")
        return [_checked(event, state, sources, lessons) for event in events]


def _may_be_mixed_up(event: e.Event, state: State, lessons: str, names: set[str]) -> bool:
    """Whether the model may have taken a lesson's customer for the user's, and would go on to act on them.

    It may also have translated or corrected what the user wrote, so it is asked again rather than refused.
    """
    if isinstance(event, e.Intended):
        return bool(Sources(state).only_in(lessons, _wording(event)))
    if isinstance(event, e.Requested) and not event.problem:
        return bool(Sources(state).unknown_name(names, _arguments(event, state)))
    return False


def _names(lesson: Lesson) -> set[str]:
    """Its short texts that came from the task or a tool. Other arguments, such as a format, are there to be copied."""
    names = set()
    for call in lesson.calls:
        arguments = _texts(as_json(call.arguments))
        names |= _texts(call.result) - arguments
        names |= {text for text in arguments if text.casefold() in lesson.task.casefold()}
    return {name for name in names if len(name) > 1 and not is_prose(name) and not any(map(str.isdigit, name))}


def _texts(json: str) -> set[str]:
    """The quoted values, without the keys. It is not parsed, as a long result has been cut."""
    return {quoted[1:-1] for quoted, colon in re.findall(f"({JSON_STRING})(:?)", json) if not colon}


def _arguments(call: e.Requested, state: State) -> str:
    return "\n".join(str(value) for _, value in values(state.spec(call.name), call.arguments))


def _wording(plan: e.Intended) -> str:
    return "\n".join([plan.goal, *plan.actions.values()])


def _untaught(state: State) -> State:
    setup = replace(state.setup, lessons=(), near_lessons=())
    return State(replace(event, setup=setup) if event is state.turn.started else event for event in state.events)


def _with_lessons(request: Request, standing: Sequence[Lesson], near: Sequence[Lesson]) -> Request:
    """In the system message. Given as earlier turns, they read as one conversation, and the model stops calling."""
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


def _facts(lessons: Sequence[Lesson]) -> str:
    calls = (f"{as_json(call.arguments)}\n{call.result}" for lesson in lessons for call in lesson.calls)
    return "\n".join([*calls, *(f"{lesson.task}\n{lesson.answer}" for lesson in lessons)])


def _checked(event: e.Event, state: State, sources: Sources, lessons: str) -> e.Event:
    if isinstance(event, e.Requested) and not event.problem:
        spec, text = state.spec(event.name), _arguments(event, state)
        is_mask = HIDDEN in text and HIDDEN in lessons
        borrowed = HIDDEN if is_mask else sources.only_in(lessons, text, figures=not spec.read_only)
        return replace(event, problem=BORROWED.format(borrowed)) if borrowed else event
    if not (isinstance(event, e.Ended) and event.status is e.Status.DONE):
        return event
    if not (borrowed := sources.only_in(lessons, event.answer or "")):
        return event
    hint = BORROWED.format(borrowed)
    was_told = any(step.hint == hint for step in state.turn.steps)
    return replace(event, answer=f"{event.answer}\n\n{hint}", outcome="gave_up") if was_told else e.Misread(hint)
