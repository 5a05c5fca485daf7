"""Checks for what a model has taken from a lesson. A lesson shows a way, and is never a source of facts."""

import re

from footwork.core import events as e
from footwork.core.findings import Finding
from footwork.core.lesson import Lesson
from footwork.core.mask import HIDDEN
from footwork.core.origins import values
from footwork.core.state import State
from footwork.core.text import JSON_STRING, as_json, is_prose
from footwork.core.turn import Call
from footwork.guard.sources import MOMENT, Sources, form_of


def from_a_lesson(state: State, call: Call) -> Finding | None:
    """An id that stands only in a lesson, or in an effect a figure that does.

    The user may have written that figure in words. So if the model insists on it, a person may judge.
    """
    if not (facts := _facts(state)):
        return None
    text = _arguments(call, state)
    is_mask = HIDDEN in text and HIDDEN in facts
    value = HIDDEN if is_mask else _sources(state).only_in(facts, text, figures=not state.spec(call.name).read_only)
    if not value:
        return None
    finding = Finding("from_a_lesson", {"value": value})
    insists = any(finding in earlier.doubts for earlier in state.turn.calls)
    return Finding("lesson_figure", finding.values) if insists and form_of(value) == "0" else finding


def answer_from_a_lesson(state: State, answer: str) -> Finding | None:
    value = (facts := _facts(state)) and _sources(state).only_in(facts, answer)
    return Finding("from_a_lesson", {"value": value}) if value else None


def may_be_mixed_up(event: e.Event, state: State) -> bool:
    """Whether the model may have taken a lesson's customer for the user's, and would go on to act on them.

    It may also have translated or corrected what the user wrote, so it is asked again rather than refused.
    """
    if isinstance(event, e.Intended):
        sources, text, facts = Sources(state), _wording(event), _facts(state)
        return bool(sources.only_in(facts, text)) or _has_their_moment(text, sources, facts)
    if isinstance(event, e.Requested) and not event.problem:
        sources, text = Sources(state), _arguments(state.call_of(event), state)
        names = {name for lesson in _lessons(state) for name in _names(lesson)}
        return bool(sources.unknown_name(names, text)) or _has_their_moment(text, sources, _facts(state))
    return False


def _has_their_moment(text: str, sources: Sources, facts: str) -> bool:
    """Of a date, only the day needs a source. People leave the year out, and write the month as a word."""
    shared = set(MOMENT.findall(text)) & set(MOMENT.findall(facts))
    return any(not sources.gives(moment.rpartition("-")[2]) for moment in shared)


def _sources(state: State) -> Sources:
    """A plan is recorded only if it borrows nothing. So its figures are the user's, perhaps written in words."""
    return Sources(state, also=_wording(state.turn.intent) if state.turn.intent else "")


def _lessons(state: State) -> tuple[Lesson, ...]:
    return state.setup.lessons + state.setup.near_lessons


def _facts(state: State) -> str:
    lessons = _lessons(state)
    calls = (f"{as_json(call.arguments)}\n{call.result}" for lesson in lessons for call in lesson.calls)
    return "\n".join([*calls, *(f"{lesson.task}\n{lesson.answer}" for lesson in lessons)])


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


def _arguments(call: Call, state: State) -> str:
    return "\n".join(str(value) for _, value in values(state.spec(call.name), call.arguments))


def _wording(plan: e.Intended) -> str:
    return "\n".join([plan.goal, *plan.actions.values()])
