"""From lessons to what a model is trained on, and what it is tested on."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from random import Random

from footwork.core import events as e
from footwork.core.lesson import Lesson, LessonCall
from footwork.core.rows import occurs_in
from footwork.core.state import State
from footwork.core.text import is_prose
from footwork.core.tools import ToolSpec
from footwork.core.turn import Call
from footwork.guard.precedent import pattern_of
from footwork.strategies.transcript import Part, result_shown, transcript
from footwork.training.general import GENERAL
from footwork.training.variation import Variation

FEWEST_SET_ASIDE, MOST_SET_ASIDE = 2, 12
MOST_COPIES = 8
"""Of one lesson."""
OF_A_KIND = 24
"""So many lessons with the same calls weigh as much as a second copy of a rarer one."""
FEWEST_PRECEDENTS = 3
IN_A_CONVERSATION = 0.2
"""The share of examples that follow another, so that the model has seen a second turn."""


def learnable(lessons: Sequence[Lesson], tools: Sequence[ToolSpec]) -> list[Lesson]:
    """The lessons that show the model each value that it is to copy, with arguments in the order of the grammar."""
    order = {spec.name: list(spec.properties) for spec in tools}

    def in_order(call: LessonCall) -> LessonCall:
        known = {name: call.arguments[name] for name in order[call.name] if name in call.arguments}
        return replace(call, arguments=known | call.arguments)

    return [replace(one, calls=tuple(map(in_order, one.calls))) for one in lessons if not _has_a_value_cut_away(one)]


def _has_a_value_cut_away(lesson: Lesson) -> bool:
    """Whether a call takes a value from the part of a long result that the model is not shown."""
    whole = shown = lesson.task
    for call in lesson.calls:
        texts = [value for value in call.arguments.values() if isinstance(value, str) and not is_prose(value)]
        if any(occurs_in(text, whole) and not occurs_in(text, shown) for text in texts):
            return True
        whole, shown = f"{whole}\n{call.result}", f"{shown}\n{result_shown(call, lesson.task)}"
    return False


def split(lessons: Sequence[Lesson]) -> tuple[list[Lesson], list[Lesson]]:
    """Those to train on, and a tenth to set aside. As a file grows, much the same ones stay aside."""
    latest = {lesson.task: lesson for lesson in lessons}.values()
    shuffled = sorted(latest, key=lambda lesson: hashlib.sha256(lesson.task.encode()).digest())
    count = min(max(len(shuffled) // 10, FEWEST_SET_ASIDE), MOST_SET_ASIDE)
    return shuffled[count:], shuffled[:count]


def examples(lessons: Sequence[Lesson], heading: str, count: int) -> list[list[Part]]:
    """Up to `count` varied copies of the lessons, in the order of training. Rare kinds are copied more often."""
    random, seen, ranked = Random(0), Counter[object](), []
    for lesson in lessons:
        kind = (lesson.outcome, *(call.name for call in lesson.calls))
        ranked += [(copy + seen[kind] / OF_A_KIND, lesson) for copy in range(MOST_COPIES)]
        seen[kind] += 1
    ranked += [(0.5, lesson) for lesson in GENERAL]
    variation = Variation(lessons, heading, random)
    chosen = [variation.copy_of(lesson) for _, lesson in sorted(ranked, key=lambda one: one[0])[:count]]
    random.shuffle(chosen)
    conversations: list[list[Lesson]] = []
    for lesson in chosen:
        # What follows a question is its reply, and a lesson with a date of its own cannot share another's.
        last = conversations[-1] if conversations else []
        can_follow = len(last) == 1 and last[0].outcome != "asked" and not lesson.today
        if can_follow and random.random() < IN_A_CONVERSATION:
            last.append(replace(lesson, today=last[0].today))
        else:
            conversations.append([replace(lesson, today=lesson.today or _any_day(random))])
    return [transcript(turns) for turns in conversations]


def precedents(lessons: Sequence[Lesson], tools: Sequence[ToolSpec]) -> tuple[str, ...]:
    """The patterns of the effects that several lessons have.

    A call counts only if several lessons give each of its tool's parameters. Otherwise the model has not learnt when to
    give it, and would take "refund half" for a full refund with every confidence.
    """
    setup = e.Setup(e.Seat("", ""), tuple(tools))
    times_given, effects = Counter[tuple[str, str]](), []
    for state, call in (step for lesson in lessons for step in replayed(lesson, setup)):
        if call and not call.is_look_up:
            spec = state.spec(call.name)
            times_given.update((spec.name, name) for name in spec.without_defaults(call.arguments))
            effects.append((spec, pattern_of(state, call)))
    counts = Counter(
        pattern
        for spec, pattern in effects
        if all(times_given[spec.name, name] >= FEWEST_PRECEDENTS for name in spec.properties)
    )
    return tuple(sorted(pattern for pattern in counts if counts[pattern] >= FEWEST_PRECEDENTS))


def paths(lessons: Sequence[Lesson]) -> tuple[tuple[str, ...], ...]:
    """Each sequence of tools that a lesson calls."""
    return tuple(sorted({tuple(call.name for call in lesson.calls) for lesson in lessons}))


def replayed(lesson: Lesson, setup: e.Setup) -> Iterator[tuple[State, Call | None]]:
    """The lesson as a run: the state before each call, with that call, and last the state before the answer."""
    state = State([e.Started("lesson", lesson.task, setup, today=lesson.today)])
    for step, call in enumerate(lesson.calls, 1):
        requested = e.Requested(str(step), step, call.name, call.arguments)
        yield state, state.call_of(requested)
        state.apply(requested)
        state.apply(e.Finished(str(step), call.result))
    yield state, None


def _any_day(random: Random) -> str:
    """Every run is told the date, so a lesson that has none is given one."""
    return (date(2025, 1, 1) + timedelta(random.randrange(1500))).strftime("%A %Y-%m-%d")
