"""The sets in benchmarks/tasks, and how a model is scored on one."""

import sys
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from footwork import Agent
from footwork._support.threads import wait_for
from footwork.core.lesson import Lesson
from footwork.core.model import Abilities, Delta, Model, Reply, Request
from footwork.evals.cache import Cached
from footwork.evals.judge import Task, read_tasks
from footwork.evals.report import summary
from footwork.evals.trials import Contestant
from footwork.lessons.book import Lessons
from footwork.models import load_model
from footwork.runtime.tool_sources import load_tools, module_of

MODEL = "HuggingFaceTB/SmolLM3-3B"
TASKS = Path(__file__).with_name("tasks")
GUARD_SETS = ("blind/cowork", "blind/farm", "blind/kennels", "blind/printshop")
"""132 blind tasks, a quarter of them near misses and a third in Chinese."""


class Stub:
    """The control: it knows nothing, so whatever it passes was passed by Python, or by doing nothing."""

    name = "stub"
    settings: ClassVar[dict[str, Any]] = {}

    async def open(self) -> Abilities:
        return Abilities(grammar=True, raw=True, small=True)

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        return Reply("OK", scores=(0.0,) * len(request.weigh))


def cached_model(name: str) -> Model:
    return Stub() if name == "stub" else Cached(load_model(name))


def tasks_of(name: str) -> list[Task]:
    return read_tasks(TASKS / f"{name}.jsonl")


def lessons_of(name: str, count: int) -> list[Lesson]:
    return list(Lessons(TASKS / f"{name}-lessons.jsonl"))[:count]


def added_up(summaries: list[dict[str, Any]]) -> dict[str, int]:
    return {key: sum(one[key] for one in summaries) for key, value in summaries[0].items() if type(value) is int}


def evaluate(name: str, model: Model, strategy: str = "steps", only: Collection[str] = ()) -> dict[str, Any]:
    """The set's summary, by the judge of `footwork eval`. `only` names some of its tasks."""
    source = str(TASKS / f"{name}.py")
    agent = Agent(model, load_tools(source), strategy=strategy, journal=":memory:")
    contestant = Contestant(name, agent, [], [module_of(source).EFFECTS], model if isinstance(model, Cached) else None)
    tasks = [task for task in tasks_of(name) if task.id in only or not only]
    outcomes = []
    for task in tasks:
        print(f"{name}: {len(outcomes)} of {len(tasks)}", end="\r", file=sys.stderr)
        outcomes.append(wait_for(partial(contestant.attempt, task, task.id)))
    failed_as_completed = sum(bool(one.failure) and one.outcome == "completed" for one in outcomes)
    return summary(name, outcomes) | {"failed_as_completed": failed_as_completed}
