"""One run in a journal, together with its state. All writing goes through here."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from footwork.core import events as e
from footwork.core.model import Delta
from footwork.core.state import State
from footwork.core.text import shorten
from footwork.journal.base import Journal, Summary, TakenOver

Watcher = Callable[[e.Event | Delta], None]


class RunLog:
    def __init__(self, journal: Journal, state: State, watchers: Sequence[Watcher] = ()) -> None:
        self.journal, self.state, self._watchers = journal, state, watchers
        self._taken_over = False

    def append(self, events: Sequence[e.Event], elapsed: float | None = None, *, parent: str | None = None) -> None:
        """Commit `events`, then show them. Raises `Conflict` if the journal has events that this state has not."""
        state, at, now = self.state, len(self.state.events), time.time()
        elapsed = state.turn.elapsed if elapsed is None else elapsed
        events = [replace(event, at=now, elapsed=elapsed) for event in events]
        events = [_dated(event) if isinstance(event, e.Started) else event for event in events]
        for event in events:
            state.apply(event)
        try:
            self.journal.append(_summary(state), at, events, parent=parent)
        except BaseException as error:
            self.state, self._taken_over = State(state.events[:at]), isinstance(error, TakenOver)
            raise
        for event in events:
            self.show(event)

    def copy_in(self) -> None:
        """Store a run that this journal does not have, as it is."""
        self.journal.append(_summary(self.state), 0, self.state.events)

    def catch_up(self) -> None:
        """Take in a cancellation that came from outside. Anything else there means that this driver is stale."""
        if self._taken_over:  # Even if the new driver has yet to record anything.
            raise TakenOver(self.state.run_id)
        for event in self.journal.read(self.state.run_id, len(self.state.events)):
            if not isinstance(event, e.Interrupted):
                raise TakenOver(self.state.run_id)
            self.state.apply(event)
            self.show(event)

    def watch(self, watcher: Watcher) -> None:
        self._watchers = [*self._watchers, watcher]

    def show(self, event: e.Event | Delta) -> None:
        for watcher in self._watchers:
            watcher(event)


def _dated(started: e.Started) -> e.Started:
    return replace(started, today=time.strftime("%A %Y-%m-%d", time.localtime(started.at)))


def _summary(state: State) -> Summary:
    turn = state.turn
    answer = shorten(turn.ended.answer, 200) if turn.ended and turn.ended.answer is not None else None
    return Summary(state.run_id, shorten(turn.task, 200), state.host.model, state.status, turn.started.at, answer)
