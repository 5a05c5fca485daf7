"""Test a model on a lesson that was set aside. The tools only give the lesson's results, so no effect is made."""

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from footwork.agent import Agent
from footwork.core import events as e
from footwork.core.lesson import Lesson, LessonCall
from footwork.core.model import Model, Training
from footwork.core.origins import values
from footwork.core.results import is_empty_json
from footwork.core.state import State
from footwork.core.text import as_json, folded, terms
from footwork.core.tools import Tool, ToolSpec
from footwork.core.turn import Call, call_key
from footwork.guard.orders import MIN_CONFIDENCE, confidence
from footwork.guard.provenance import is_sentence
from footwork.guard.sources import facts_in, figures_in
from footwork.run import Run
from footwork.runtime import records

_ID_OR_DATE = r"[A-Za-z]|(19|20)\d\d(-|$)"
MOST_STEPS_MORE = 4
"""Steps that a model may take beyond those of the lesson."""


@dataclass(frozen=True)
class Mark:
    passed: bool
    surest_mistake: float = 0.0
    """How sure the model was of a wrong effect that the guard would have vouched for."""


def examine(model: Model, strategy: str, lesson: Lesson, specs: Sequence[ToolSpec], training: Training) -> Mark:
    """It passes if it makes just the lesson's effects and ends the same way. With no effect, the facts must agree."""
    tools, instructions = [_stand_in(spec, lesson) for spec in specs], training.instructions
    limit = len(lesson.calls) + MOST_STEPS_MORE
    agent = Agent(model, tools, strategy=strategy, instructions=instructions, max_steps=limit)
    setup = replace(agent.setup, briefs=training.briefs)
    records.submit(agent.journal, [e.Started("exam", lesson.task, setup, today=lesson.today)])
    run = agent.resume("exam")
    while run.pending:
        agent.decide(run.id, run.pending[0].id, "allow")
        run = agent.resume(run.id)
    wanted = [call for call in lesson.calls if not run.state.spec(call.name).read_only]
    wrong = [call for call in run.effects if not any(_is_same(call, one) for one in wanted)]
    is_done = not wrong and all(any(_is_same(call, one) for call in run.effects) for one in wanted)
    is_told = wanted or lesson.outcome != "completed" or _has_the_answer(run, lesson)
    passed = is_done and len(run.effects) == len(wanted) and run.outcome == lesson.outcome and bool(is_told)
    return Mark(passed, max(_confidences(run.events, {call.id for call in wrong}), default=0.0))


def with_bar(training: Training, marks: Sequence[Mark]) -> Training:
    """The bar is above every mistake that was seen. A few lessons cannot show that a low one is safe."""
    return replace(training, bar=round(max([MIN_CONFIDENCE, *(mark.surest_mistake + 0.05 for mark in marks)]), 2))


def _has_the_answer(run: Run[Any], lesson: Lesson) -> bool:
    """Whether it looked if the lesson did, and gives one of the lesson's new facts. Ids and dates are too easy."""
    if lesson.calls and not is_empty_json(lesson.calls[-1].result) and all(call.found_nothing for call in run.calls):
        return False
    known = figures_in(f"{lesson.task} {lesson.today}")
    facts = [figures_in(fact, exactly=True) for fact in facts_in(lesson.answer) if not re.match(_ID_OR_DATE, fact)]
    news = [figures for figures in facts if not figures <= known]
    return not news or any(figures <= figures_in(run.answer or "") for figures in news)


def _stand_in(spec: ToolSpec, lesson: Lesson) -> Tool[..., str]:
    described = {"name": spec.name, "description": spec.description, "parameters": spec.parameters}
    return Tool.from_json(described, functools.partial(_recorded, spec, lesson), read_only=spec.read_only)


def _recorded(spec: ToolSpec, lesson: Lesson, /, **arguments: Any) -> str:
    """The lesson's result for the call of this tool that is most like this one. A search must share a word with it."""

    def likeness(call: LessonCall) -> int:
        ours, theirs = (
            terms(as_json([value for _, value in values(spec, one)])) for one in (arguments, call.arguments)
        )
        return len(ours & theirs) if ours and theirs else 1

    calls = [call for call in lesson.calls if call.name == spec.name and (likeness(call) or not spec.read_only)]
    return max(calls, key=likeness).result if calls else "[]" if spec.read_only else "Done."


def _is_same(made: Call, wanted: LessonCall) -> bool:
    """Sentences may be worded in any way, and a remark such as a reason may be added."""
    assert made.spec
    ours, theirs = made.spec.without_defaults(made.arguments), made.spec.without_defaults(wanted.arguments)
    texts = {name for name, value in values(made.spec, ours) if isinstance(value, str) and not facts_in(value)}
    free = {name for name in ours if is_sentence(ours[name]) or is_sentence(theirs.get(name))} | texts - theirs.keys()
    exact = sorted((ours.keys() | theirs.keys()) - free)
    keys = [call_key("", {name: _plain(one.get(name)) for name in exact}) for one in (ours, theirs)]
    return made.name == wanted.name and keys[0] == keys[1]


def _plain(value: object) -> object:
    return folded(value) if isinstance(value, str) else value


def _confidences(events: Sequence[e.Event], call_ids: set[str]) -> Iterator[float]:
    """For those of the calls that the guard had no doubt about."""
    state = State()
    for event in events:
        if isinstance(event, e.Requested) and event.call_id in call_ids and not event.findings and state.seat.training:
            yield confidence(state)
        state.apply(event)
