"""What every journal does."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from footwork.core.errors import Conflict, JournalError
from footwork.core.events import Event, Outcome, Status

SEARCHED = {"Started": ["task"], "Requested": ["name"], "Finished": ["result"], "Ended": ["answer", "reason"]}


@dataclass(frozen=True)
class Summary:
    """A run's line in a list. It is kept beside the events, so that listing need not read them."""

    id: str
    task: str
    model: str
    status: Status
    started: float
    answer: str | None = None
    outcome: Outcome | None = None
    origin: str | None = None
    """The run that it is a fork of."""


class TakenOver(Conflict):
    """The writer is no longer the run's driver, so to try again is of no use."""

    def __init__(self, run_id: str) -> None:
        super().__init__(f"Run {run_id} was taken over by another driver, so this one has stopped.")


class Journal(Protocol):
    """Where runs are kept. Its methods may block, and are called from several threads at once."""

    @abstractmethod
    def append(self, summary: Summary, at: int, events: Sequence[Event], *, parent: str | None = None) -> None:
        """Add `events` as numbers `at` and up, all or none. Raises `Conflict` unless the run has exactly `at`.

        A new run with a `parent` shares that run's first `at` events.
        """

    @abstractmethod
    def read(self, run_id: str, start: int = 0) -> list[Event]:
        """The run's events from number `start`, shared ones included."""

    @abstractmethod
    def has(self, run_id: str) -> bool:
        """Whether there is a run with exactly this id."""

    @abstractmethod
    def claim(self, run_id: str) -> AbstractContextManager[None]:
        """Be the run's only driver for a while. Raises `Conflict` if a living one holds it."""

    def claims(self) -> Mapping[str, bool]:
        """The id of each run that is claimed, and whether its driver is still alive. Looking takes no claim."""
        return {}

    @abstractmethod
    def list(self, prefix: str = "", limit: int | None = None, status: Status | None = None) -> Sequence[Summary]:
        """The runs whose ids start with `prefix` and that have `status`, if one is given, newest first."""

    def children(self, run_id: str) -> Sequence[Summary]:
        """The runs that were appended with this `parent`, newest first: its forks and next turns. Optional."""
        return []

    @abstractmethod
    def search(self, text: str) -> set[str]:
        """The ids of the runs with an event of their own that `mentions` the text."""

    @abstractmethod
    def delete(self, run_id: str) -> None:
        """Remove a run. Its forks and later turns keep the events that they share with it."""


def mentions(event: Event, text: str) -> bool:
    """Whether a task, a call, a result, an answer or an error has `text` in it, in either case."""
    return any(text.lower() in said.lower() for said in searched_texts(type(event).__name__, vars(event)))


def searched_texts(kind: str, fields: Mapping[str, Any]) -> list[str]:
    """What a search looks at in an event of this class. `fields` may be its stored JSON, which is quicker to read."""
    arguments = fields.get("arguments", {}).values() if kind == "Requested" else ()
    return [*filter(None, map(fields.get, SEARCHED.get(kind, ()))), *map(str, arguments)]


def missing(run_id: str) -> JournalError:
    return JournalError(f"There is no run {run_id!r} in this journal. `footwork runs` lists the ones there are.")
