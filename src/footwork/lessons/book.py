"""An agent's lessons, and the choice of those that a task is shown."""

import math
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from footwork.core.arguments import BadArguments, coerce
from footwork.core.errors import LessonSkipped, SetupError
from footwork.core.events import Setup
from footwork.core.lesson import Lesson
from footwork.core.text import clip, shorten, terms, tokens
from footwork.core.tools import ToolSpec
from footwork.lessons.format import to_line
from footwork.lessons.store import LessonSource, open_store

STANDING_TOKENS = 1500
"""For the first lessons, which every task is shown. They are cached, and so nearly free."""
NEAR_TOKENS = 450
"""For those of the rest that are most like the task. The model has to read them each time."""


class Lessons:
    """The collection in `agent.lessons`. Iterating over it gives each `Lesson`, oldest first."""

    def __init__(self, source: LessonSource) -> None:
        self._store = open_store(source)
        self._index: _Index | None = None

    @property
    def path(self) -> Path | None:
        """The file that holds them, or None if they were given as a list."""
        return self._store.path

    def __iter__(self) -> Iterator[Lesson]:
        return iter(self._store.read().values())

    def add(self, *lessons: Lesson) -> None:
        """Save each lesson, unless it is already the latest one for its task."""
        self._store.add(lessons)

    def remove(self, lesson: Lesson) -> None:
        """Delete a lesson."""
        self._store.remove(lesson)

    def all_for(self, tools: Sequence[ToolSpec]) -> list[Lesson]:
        """Every lesson, in the tools' types. Raises `SetupError` for one that does not fit them."""
        lessons = self._store.read()
        for place, lesson in lessons.items():
            if cause := misfit(lesson, tools):
                raise SetupError(
                    f"{place}: {cause.rstrip('.')}. Give its tool with -t, or correct or remove the lesson."
                )
        return _fitting(lessons, tools)

    def chosen_for(self, task: str, setup: Setup) -> Setup:
        """`setup` with the lessons that the task is shown, so that the run has no further need of the file."""
        lessons, index = self._store.read(), self._index
        if not index or index.source is not lessons or index.tools != setup.tools:
            index = self._index = _Index(lessons, setup.tools)
        return replace(setup, lessons=index.standing, near_lessons=index.near(task), lesson_file=str(self.path or ""))


class _Index:
    def __init__(self, source: Mapping[str, Lesson], tools: Sequence[ToolSpec]) -> None:
        self.source, self.tools, lessons = source, tools, _fitting(source, tools)
        # A later lesson for the same task corrects the earlier one, and takes its place.
        shown = [_shortened(lesson) for lesson in {lesson.task: lesson for lesson in lessons}.values()]
        self.standing = _within(shown, STANDING_TOKENS)
        self._rest = [(lesson, terms(lesson.task)) for lesson in shown if lesson not in self.standing]
        spread = Counter(term for lesson in shown for term in terms(lesson.task))
        self._rarity = {term: math.log(1 + len(shown) / count) for term, count in spread.items()}

    def near(self, task: str) -> tuple[Lesson, ...]:
        """Those that share the rarest terms with `task`, the nearest last."""
        wanted = terms(task[:2000])
        scored = [
            (math.fsum(self._rarity[term] for term in shared) / math.sqrt(len(own)), at)
            for at, (_, own) in enumerate(self._rest)
            if (shared := wanted & own)
        ]
        nearest = [self._rest[at][0] for _, at in sorted(scored, reverse=True)[:3]]
        return _within(nearest, NEAR_TOKENS)[::-1]


def _fitting(lessons: Mapping[str, Lesson], tools: Sequence[ToolSpec]) -> list[Lesson]:
    specs, fitting = {spec.name: spec for spec in tools}, []
    for place, lesson in lessons.items():
        try:
            fitting.append(_in_todays_types(lesson, specs))
        except BadArguments as error:
            told = f"The lesson {shorten(lesson.task, 60)!r} ({place}) is skipped: {str(error).rstrip('.')}."
            warnings.warn(LessonSkipped(told), stacklevel=1)
    return fitting


def misfit(lesson: Lesson, tools: Sequence[ToolSpec]) -> str:
    """Why a run with these tools skips the lesson. Empty if it does not."""
    try:
        _in_todays_types(lesson, {spec.name: spec for spec in tools})
    except BadArguments as error:
        return str(error)
    return ""


def _in_todays_types(lesson: Lesson, specs: Mapping[str, ToolSpec]) -> Lesson:
    calls = []
    for call in lesson.calls:
        if call.name not in specs:
            raise BadArguments(f"there is no tool {call.name}")
        try:
            arguments, unknown = coerce(specs[call.name].parameters, call.arguments)
        except BadArguments as error:
            raise BadArguments(f"in its call of {call.name}, {error}") from error
        if unknown:
            raise BadArguments(f"{call.name} has no parameter {unknown[0]}")
        calls.append(replace(call, arguments=arguments))
    return replace(lesson, calls=tuple(calls))


def _shortened(lesson: Lesson) -> Lesson:
    """A lesson shows a way, and that takes little of any long text."""

    def brief(value: object) -> object:
        return shorten(value, 200) if isinstance(value, str) and len(value) > 200 else value

    calls = tuple(
        replace(call, arguments={key: brief(one) for key, one in call.arguments.items()}, result=clip(call.result, 110))
        for call in lesson.calls
    )
    return replace(lesson, task=clip(lesson.task, 120), calls=calls, answer=clip(lesson.answer, 80))


def _within(lessons: Sequence[Lesson], budget: int) -> tuple[Lesson, ...]:
    kept = []
    for lesson in lessons:
        if (size := tokens(to_line(lesson))) <= budget:
            kept.append(lesson)
            budget -= size
    return tuple(kept)
