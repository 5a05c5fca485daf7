"""A lesson is a task that was solved, with the calls that solved it."""

from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class LessonCall:
    """One call in a lesson, with its result."""

    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    result: str = ""


@dataclass(frozen=True)
class Lesson:
    """A solved task, with the calls that solved it and the answer. Later runs show it to the model as an example."""

    task: str
    calls: tuple[LessonCall, ...] = ()
    answer: str = ""
    outcome: Literal["completed", "asked", "gave_up"] = "completed"
    today: str = field(default="", compare=False)
    """The weekday and date on which the task was given, if that is known."""
