"""What a reply turned out to say."""

from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Proposal:
    """A call as its writer meant it: the tool's real name, and arguments that fit its schema."""

    name: str
    arguments: dict[str, Any]
    ignored: tuple[str, ...] = ()
    """Arguments that were written but that the tool does not take."""


@dataclass(frozen=True)
class Problem:
    """Why nothing can run."""

    kind: Literal["incomplete", "unknown-tool", "bad-arguments", "unreadable"]
    hint: str
    """What to fix, in a sentence or two for the writer."""
    name: str = ""
    """The tool that the writer tried to call, if that much is clear."""
    arguments: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    """Exactly one of `calls`, `answer` and `problem` is set."""

    calls: tuple[Proposal, ...] = ()
    answer: str | None = None
    problem: Problem | None = None
    thought: str = ""
    labelled: bool = False
    """Whether the writer marked the answer as one, as with `Final Answer:`."""
    in_prose: bool = field(default=False, compare=False)
    """The call stands among sentences with no label or tag, so the writer may only be showing it."""
