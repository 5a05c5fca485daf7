"""The options of an agent and of a run, and the errors for a wrong one."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TypedDict

from footwork.core.approval import MODES
from footwork.core.errors import SetupError
from footwork.lessons.store import LessonSource
from footwork.run import Run
from footwork.runtime.attachments import Source

Functions = Iterable[Callable[..., Any]]


class RunOptions(TypedDict, total=False):
    after: Run | str | None
    """The previous turn of a conversation."""
    history: Sequence[object] | None
    """In place of `after`, a conversation from elsewhere, as OpenAI-style messages."""
    id: str | None
    """If the journal already has it, that run is meant."""
    tools: Functions
    """For this run only, beside the agent's own."""
    instructions: str
    """For this run only, after the agent's own."""
    lessons: LessonSource | None
    """For this run only, in place of the agent's own."""
    material: str
    """A text for the task to work on, such as a stranger's email. Unlike the task, it cannot order an action."""
    attachments: Sequence[Source]
    """Pictures and documents, each as a path or as a name with its content. They are material too."""
    dry_run: bool
    """Only read-only tools are called. A call with effects is recorded, and not made."""
    owner: str
    """Any label, by which a program finds the runs that it is to drive. Each owner has a `memory` of their own."""


def check_limits(max_steps: int, max_seconds: float | None, max_cost: float | None, approve: str) -> None:
    if not isinstance(max_steps, int) or max_steps < 1:
        raise SetupError("max_steps must be a whole number, 1 or more.")
    for name, limit in {"max_seconds": max_seconds, "max_cost": max_cost}.items():
        if limit is not None and not (isinstance(limit, int | float) and limit > 0):
            raise SetupError(f"{name} must be a number above 0, or None for no limit.")
    if approve not in MODES:
        raise SetupError('approve must be "auto", "marked" or "effects".')


def check_names(owner: str, given: Iterable[str], known: Collection[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        raise SetupError(f"{owner} has no option or setting {min(unknown)!r}. It has: {', '.join(known)}.")
