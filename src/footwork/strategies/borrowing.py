"""What a decision has taken from a lesson. A lesson shows a way, and is never a source of facts."""

import re
from collections.abc import Sequence
from dataclasses import replace

from footwork.core import events as e
from footwork.core.lesson import Lesson
from footwork.core.mask import HIDDEN
from footwork.core.state import State
from footwork.core.text import JSON_STRING, as_json, is_prose
from footwork.strategies.sources import Sources, values

BORROWED = "{} is only in an example. It must come from the user or from a tool."
_MOMENT = re.compile(r"(?<!\d)(?:\d{4}-\d\d-\d\d|\d\d?:\d\d)(?!\d)")
"""A date or a time of day. A user who means the same one may well write it in another way."""


def may_be_mixed_up(event: e.Event, state: State, lessons: Sequence[Lesson]) -> bool:
    """Whether the model may have taken a lesson's customer for the user's, and would go on to act on them.

    It may also have translated or corrected what the user wrote, so it is asked again rather than refused.
    """
    if isinstance(event, e.Intended):
        sources, text, facts = Sources(state), _wording(event), _facts(lessons)
        return bool(sources.only_in(facts, text)) or _has_their_moment(text, sources, facts)
    if isinstance(event, e.Requested) and not event.problem:
        sources, text = Sources(state), _arguments(event, state)
        names = {name for lesson in lessons for name in _names(lesson)}
        return bool(sources.unknown_name(names, text)) or _has_their_moment(text, sources, _facts(lessons))
    return False


def _has_their_moment(text: str, sources: Sources, facts: str) -> bool:
    """Of a date, only the day needs a source. People leave the year out, and write the month as a word."""
    shared = set(_MOMENT.findall(text)) & set(_MOMENT.findall(facts))
    return any(not sources.gives(moment.rpartition("-")[2]) for moment in shared)


def checked(events: Sequence[e.Event], state: State, lessons: Sequence[Lesson]) -> list[e.Event]:
    """`events`, with a call or an answer sent back if it has an identifier or a figure that is only in a lesson."""
    # A plan is recorded only if it borrows nothing. So its figures are the user's, perhaps written in words.
    sources = Sources(state, also=_wording(state.turn.intent) if state.turn.intent else "")
    facts = _facts(lessons)
    return [_checked(event, state, sources, facts) for event in events]


def _checked(event: e.Event, state: State, sources: Sources, facts: str) -> e.Event:
    if isinstance(event, e.Requested) and not event.problem:
        spec, text = state.spec(event.name), _arguments(event, state)
        is_mask = HIDDEN in text and HIDDEN in facts
        borrowed = HIDDEN if is_mask else sources.only_in(facts, text, figures=not spec.read_only)
        return replace(event, problem=BORROWED.format(borrowed)) if borrowed else event
    if not (isinstance(event, e.Ended) and event.status is e.Status.DONE):
        return event
    if not (borrowed := sources.only_in(facts, event.answer or "")):
        return event
    hint = BORROWED.format(borrowed)
    was_told = any(step.hint == hint for step in state.turn.steps)
    return replace(event, answer=f"{event.answer}\n\n{hint}", outcome="gave_up") if was_told else e.Misread(hint)


def _facts(lessons: Sequence[Lesson]) -> str:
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


def _arguments(call: e.Requested, state: State) -> str:
    return "\n".join(str(value) for _, value in values(state.spec(call.name), call.arguments))


def _wording(plan: e.Intended) -> str:
    return "\n".join([plan.goal, *plan.actions.values()])
