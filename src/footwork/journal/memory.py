"""A journal that lasts as long as its process, and holds only the latest runs."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from footwork.core.errors import Conflict
from footwork.core.events import Event, Forked, Started, Status
from footwork.journal.base import Journal, Summary, mentions, missing


class MemoryJournal(Journal):
    """A journal in memory. It keeps the latest `keep` runs, and all that are running or waiting."""

    def __init__(self, keep: int = 100) -> None:
        self._keep = keep
        self._runs: dict[str, tuple[Summary, list[Event]]] = {}
        self._parents: dict[str, str | None] = {}
        self._claimed: set[str] = set()
        self._lock = threading.RLock()

    def append(self, summary: Summary, at: int, events: Sequence[Event], *, parent: str | None = None) -> None:
        with self._lock:
            new = summary.id not in self._runs
            log = (self.read(parent)[:at] if parent else []) if new else self._runs[summary.id][1]
            if len(log) != at or (parent and not new):
                raise Conflict(f"Run {summary.id} has moved on.")
            log += events
            self._runs[summary.id] = summary, log
            if new:
                self._parents[summary.id] = parent
                self._forget_oldest()

    def read(self, run_id: str, start: int = 0) -> list[Event]:
        with self._lock:
            if run_id not in self._runs:
                raise missing(run_id)
            return self._runs[run_id][1][start:]

    def has(self, run_id: str) -> bool:
        return run_id in self._runs

    @contextmanager
    def claim(self, run_id: str) -> Iterator[None]:
        with self._lock:
            if run_id in self._claimed:
                raise Conflict(f"Run {run_id} is already being driven. Wait for it, or cancel it.")
            self._claimed.add(run_id)
        try:
            yield
        finally:
            with self._lock:
                self._claimed.discard(run_id)

    def claims(self) -> dict[str, bool]:
        with self._lock:
            return dict.fromkeys(self._claimed, True)

    def search(self, text: str) -> set[str]:
        with self._lock:
            runs = {run_id: events[:] for run_id, (_, events) in self._runs.items()}
        return {run_id for run_id, events in runs.items() if any(mentions(one, text) for one in _own(run_id, events))}

    def delete(self, run_id: str) -> None:
        with self.claim(run_id), self._lock:
            if not self._runs.pop(run_id, None):
                raise missing(run_id)
            del self._parents[run_id]

    def children(self, run_id: str) -> Sequence[Summary]:
        with self._lock:
            return [line for line in self.list() if self._parents[line.id] == run_id]

    def _forget_oldest(self) -> None:
        # A run that is being driven, or that waits for a person, is never forgotten.
        live = (Status.RUNNING, Status.WAITING)
        ended = (run_id for run_id, (summary, _) in self._runs.items() if summary.status not in live)
        for run_id in [*islice(ended, max(len(self._runs) - self._keep, 0))]:
            del self._runs[run_id], self._parents[run_id]

    def list(self, prefix: str = "", limit: int | None = None, status: Status | None = None) -> Sequence[Summary]:
        with self._lock:
            lines = (summary for summary, _ in reversed(self._runs.values()) if status in (None, summary.status))
            return [line for line in lines if line.id.startswith(prefix)][:limit]


def _own(run_id: str, events: list[Event]) -> Iterator[Event]:
    """Those that the run does not share with its parent, last first."""
    for event in reversed(events):
        yield event
        if isinstance(event, Started | Forked) and event.run_id == run_id:
            return
