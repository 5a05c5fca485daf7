"""What every journal does."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from footwork.core.errors import Conflict, JournalError
from footwork.core.events import Ended, Event, Finished, Requested, Started, Status


@dataclass(frozen=True)
class Summary:
    """A run's line in a list. It is kept beside the events, so that listing reads none of them."""

    id: str
    task: str
    model: str
    status: Status
    started: float
    answer: str | None = None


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
    """Whether a task, a call, a result or an answer has `text` in it, in either case."""
    return any(text.lower() in said.lower() for said in searched_texts(event))


def searched_texts(event: Event) -> list[str]:
    match event:
        case Started(task=said) | Finished(result=said) | Ended(answer=str(said)):
            return [said]
        case Requested():
            return [str(part) for part in (event.name, *event.arguments.values())]
    return []


def like(text: str) -> str:
    """A LIKE pattern that the JSON of every event which `mentions` the text fits, where SQL folds only ASCII."""
    plain = (one if one.isalnum() and (one.isascii() or one.lower() == one.upper()) else "%" for one in text)
    return f"%{''.join(plain)}%"


def missing(run_id: str) -> JournalError:
    return JournalError(f"There is no run {run_id!r} in this journal. `footwork runs` lists the ones there are.")
