"""The sets in benchmarks/tasks, and how a model is scored on one."""

import sys
from pathlib import Path
from typing import Any

from footwork import Agent
from footwork.core.lesson import Lesson
from footwork.core.model import Model
from footwork.evals.cache import Cached
from footwork.evals.judge import Task, read_tasks
from footwork.evals.report import summary
from footwork.evals.trials import Contestant
from footwork.lessons.book import Lessons
from footwork.runtime.tool_sources import load_tools, module_of

MODEL = "HuggingFaceTB/SmolLM3-3B"
TASKS = Path(__file__).with_name("tasks")
TUNING = ("bakery", "bikes", "clinic", "florist", "home", "money", "planted", "school", "travel")
GUARD_SETS = ("blind/cowork", "blind/farm", "blind/kennels", "blind/printshop")
"""132 blind tasks, a quarter of them near misses and a third in Chinese."""
LESSON_WORLDS = ("blind/garage", "blind/hotel", "blind/removals")


def tasks_of(name: str) -> list[Task]:
    return read_tasks(TASKS / f"{name}.jsonl")


def world_of(name: str) -> str:
    """A translation has the tools of its original."""
    return name.removesuffix("_zh")


def lessons_of(name: str, count: int) -> list[Lesson]:
    return list(Lessons(TASKS / f"{world_of(name)}-lessons.jsonl"))[:count]


def contestant_for(
    name: str, model: Model, *, crowd: bool = False, lessons: int = 0, strategy: str = "steps"
) -> Contestant:
    """An agent with the set's tools. With `crowd`, unrelated tools bring their number to 50."""
    sources = [str(TASKS / f"{one}.py") for one in [world_of(name), *["crowd"] * crowd]]
    tools = list({tool.name: tool for source in reversed(sources) for tool in load_tools(source)}.values())[-50:]
    agent = Agent(model, sorted(tools, key=lambda tool: tool.name) if crowd else tools, strategy=strategy)
    ledgers = [module_of(source).EFFECTS for source in sources]
    cache = model if isinstance(model, Cached) else None
    return Contestant(name, agent, [], ledgers, cache, lessons=lessons_of(name, lessons))


def added_up(summaries: list[dict[str, Any]]) -> dict[str, int]:
    return {key: sum(one[key] for one in summaries) for key, value in summaries[0].items() if type(value) is int}


def evaluate(name: str, model: Model, **options: Any) -> dict[str, Any]:
    """The set's summary, by the judge of `footwork eval`. The options are those of `contestant_for`."""
    contestant = contestant_for(name, model, **options)
    tasks = tasks_of(name)
    outcomes = []
    for task in tasks:
        print(f"{name}: {len(outcomes)} of {len(tasks)}", end="\r", file=sys.stderr)
        outcomes.append(contestant.attempt(task, task.id))
    failed_as_completed = sum(bool(one.failure) and one.outcome == "completed" for one in outcomes)
    return summary(name, outcomes) | {"failed_as_completed": failed_as_completed}
