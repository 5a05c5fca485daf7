"""One run in a journal, together with its state. All writing goes through here."""

import time
from collections.abc import Sequence
from dataclasses import replace

from footwork.core import events as e
from footwork.core.state import State
from footwork.core.text import shorten
from footwork.journal.base import Journal, Summary


class RunLog:
    def __init__(self, journal: Journal, state: State) -> None:
        self.journal, self.state = journal, state
        self.opened_at = len(state.events)
        """The events from here on were added through this log."""

    def append(self, *events: e.Event, parent: str | None = None) -> None:
        """Raises `Conflict`, and adds nothing, if the journal has events that this state has not."""
        self.commit(self.stage(events), parent)

    def refresh(self) -> None:
        """Take in what others have recorded."""
        for event in self.journal.read(self.state.run_id, len(self.state.events)):
            self.state.apply(event)

    def stage(self, events: Sequence[e.Event], elapsed: float | None = None) -> list[e.Event]:
        """Date `events` and apply them to the state. `commit` has to follow."""
        if elapsed is None:
            elapsed = 0.0 if isinstance(events[0], e.Started) else self.state.turn.elapsed
        now = time.time()
        staged = [replace(event, at=now, elapsed=elapsed) for event in events]
        staged = [_dated(event) if isinstance(event, e.Started) else event for event in staged]
        at = len(self.state.events)
        try:
            for event in staged:
                self.state.apply(event)
        except BaseException:
            self._go_back(at)
            raise
        return staged

    def commit(self, staged: Sequence[e.Event], parent: str | None = None) -> None:
        at = len(self.state.events) - len(staged)
        try:
            self.journal.append(_summary(self.state), at, staged, parent=parent)
        except BaseException:
            self._go_back(at)
            raise

    def _go_back(self, at: int) -> None:
        self.state = State(self.state.events[:at])


def _dated(started: e.Started) -> e.Started:
    return replace(started, today=started.today or time.strftime("%A %Y-%m-%d", time.localtime(started.at)))


def _summary(state: State) -> Summary:
    turn = state.turn
    answer = shorten(turn.ended.answer, 200) if turn.ended and turn.ended.answer is not None else None
    started, origin = (turn.forked.at, turn.forked.origin) if turn.forked else (turn.started.at, None)
    task = shorten("(dry run) " * state.setup.dry_run + turn.task, 200)
    return Summary(state.run_id, task, state.host.model, state.status, started, answer, turn.outcome, origin)
