"""The options of an agent and of a run, and the errors for a wrong one."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TypedDict

from footwork.core.approval import MODES
from footwork.core.errors import SetupError
from footwork.core.rules import Rule, positive_number, whole_number
from footwork.core.text import as_json
from footwork.lessons.store import LessonSource
from footwork.run import Run
from footwork.runtime.attachments import Source

Functions = Iterable[Callable[..., Any]]
RULES = {
    "max_steps": whole_number(1),
    "max_seconds": positive_number("seconds"),
    "max_cost": positive_number("US dollars"),
    "approve": Rule(f"one of {', '.join(map(as_json, MODES))}", lambda value: value in MODES),
}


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
    RULES["max_steps"].check("max_steps", max_steps)
    RULES["max_seconds"].or_none("for no limit").check("max_seconds", max_seconds)
    RULES["max_cost"].or_none("for no limit").check("max_cost", max_cost)
    RULES["approve"].check("approve", approve)


def check_names(owner: str, given: Iterable[str], known: Collection[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        raise SetupError(f"{owner} has no option or setting {min(unknown)!r}. It has: {', '.join(known)}.")
