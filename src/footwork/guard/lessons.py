"""Checks for values that a model has copied from a lesson. A lesson is an example, and never a source of facts."""

import re

from footwork.core import events as e
from footwork.core.findings import Finding
from footwork.core.lesson import Lesson
from footwork.core.mask import HIDDEN
from footwork.core.origins import values
from footwork.core.state import State
from footwork.core.text import JSON_STRING, as_json, is_prose
from footwork.core.turn import Call
from footwork.guard.sources import DATE_OR_TIME, Sources, form_of


def from_a_lesson(state: State, call: Call) -> Finding | None:
    """Flag an id that occurs only in a lesson, or such a figure in a call with effects.

    The user may have written that figure in words. So if the model retries it, the finding becomes a mere doubt.
    """
    if not (facts := _facts(state)):
        return None
    text = _arguments(call, state)
    is_mask = HIDDEN in text and HIDDEN in facts
    value = HIDDEN if is_mask else _sources(state).only_in(facts, text, figures=not state.spec(call.name).read_only)
    if not value:
        return None
    finding = Finding("from_a_lesson", {"value": value})
    is_retry = any(finding in earlier.doubts for earlier in state.turn.calls)
    return Finding("lesson_figure", finding.values) if is_retry and form_of(value) == "0" else finding


def answer_from_a_lesson(state: State, answer: str) -> Finding | None:
    value = (facts := _facts(state)) and _sources(state).only_in(facts, answer)
    return Finding("from_a_lesson", {"value": value}) if value else None


def may_be_mixed_up(event: e.Event, state: State) -> bool:
    """Whether a plan or a call has a lesson's name, date or value that the user did not give.

    The model may only have translated or corrected the user's words, so it is asked again rather than refused.
    """
    if isinstance(event, e.Intended):
        sources, text, facts = Sources(state), _plan_text(event), _facts(state)
        return bool(sources.only_in(facts, text)) or _has_lesson_time(text, sources, facts)
    if isinstance(event, e.Requested) and not event.problem:
        sources, text = Sources(state), _arguments(state.call_of(event), state)
        names = {name for lesson in _lessons(state) for name in _names(lesson)}
        return bool(sources.unknown_name(names, text)) or _has_lesson_time(text, sources, _facts(state))
    return False


def _has_lesson_time(text: str, sources: Sources, facts: str) -> bool:
    """Whether `text` has a lesson's date or time with no source. People often write only a date's day in digits."""
    shared = set(DATE_OR_TIME.findall(text)) & set(DATE_OR_TIME.findall(facts))
    return any(not sources.has_numbers_of(moment.rpartition("-")[2]) for moment in shared)


def _sources(state: State) -> Sources:
    """The sources, and the plan too: one that copied a lesson is never recorded, so its figures are the user's."""
    return Sources(state, also=_plan_text(state.turn.intent) if state.turn.intent else "")


def _lessons(state: State) -> tuple[Lesson, ...]:
    return state.setup.lessons + state.setup.near_lessons


def _facts(state: State) -> str:
    lessons = _lessons(state)
    calls = (f"{as_json(call.arguments)}\n{call.result}" for lesson in lessons for call in lesson.calls)
    return "\n".join([*calls, *(f"{lesson.task}\n{lesson.answer}" for lesson in lessons)])


def _names(lesson: Lesson) -> set[str]:
    """A lesson's short texts from its task or its results. Other arguments, such as a format, are fine to copy."""
    names = set()
    for call in lesson.calls:
        arguments = _texts(as_json(call.arguments))
        names |= _texts(call.result) - arguments
        names |= {text for text in arguments if text.casefold() in lesson.task.casefold()}
    return {name for name in names if len(name) > 1 and not is_prose(name) and not any(map(str.isdigit, name))}


def _texts(json: str) -> set[str]:
    """The string values in JSON, without the keys. It uses a pattern, as a long result may have been truncated."""
    return {quoted[1:-1] for quoted, colon in re.findall(f"({JSON_STRING})(:?)", json) if not colon}


def _arguments(call: Call, state: State) -> str:
    return "\n".join(str(value) for _, value in values(state.spec(call.name), call.arguments))


def _plan_text(plan: e.Intended) -> str:
    return "\n".join([plan.goal, *plan.actions.values()])
