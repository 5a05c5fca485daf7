"""A driver's exclusive claim on one run. All of its writes go through the claim, which also notifies watchers."""

import asyncio
import contextlib
import contextvars
import functools
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Self, TypeVar

from footwork._support.threads import in_thread_to_the_end, uninterrupted
from footwork.core import events as e
from footwork.core.errors import Conflict, JournalError
from footwork.core.model import Delta
from footwork.core.moves import shutdown_events
from footwork.core.state import State
from footwork.journal.base import Journal, TakenOver
from footwork.journal.log import RunLog
from footwork.runtime import feed
from footwork.runtime.blocking import can_block, semaphore_for
from footwork.runtime.stopwatch import Stopwatch

T = TypeVar("T")
Watcher = Callable[[e.Event | Delta], None]


class Claim:
    """Exclusive write access to a run. Enter it with `async with`, and then load the run with `take`.

    The journal is written in a thread, so that a slow disk stalls no other run. A write is never cancelled halfway, or
    the state and the journal could diverge.
    """

    clock: Stopwatch

    def __init__(self, journal: Journal, run_id: str) -> None:
        self.journal, self._run_id = journal, run_id
        self.watchers: list[Watcher] = []
        self.writes_under_way = 0
        self._log = RunLog(journal, State())
        self._is_lost = False
        self._lock, self._held = asyncio.Lock(), contextlib.ExitStack()
        self._context = contextvars.copy_context()  # A lease keeps its token here.

    @property
    def state(self) -> State:
        return self._log.state

    async def __aenter__(self) -> Self:
        try:
            await self._run_locked(self._in_thread, self._held.enter_context, self.journal.claim(self._run_id))
        except asyncio.CancelledError:
            await self.__aexit__()
            raise
        self._held.enter_context(feed.driven_here(self.journal, self._run_id))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._run_locked(self._in_thread, self._held.close)
        self._is_lost = True

    async def take(self, record: Callable[[], RunLog], outer_clock: Stopwatch | None) -> Sequence[e.Event]:
        """Load the run by calling `record`. Returns the events that no watcher has been shown."""

        def keep() -> None:
            self._log = record()
            self.clock = Stopwatch(self.state.turn.elapsed, outer_clock)

        await self._run_locked(self._in_thread, keep)
        events, first = self.state.events, self.state.turn.first_event
        is_only_submitted = len(events) == first + 1
        return events[first if is_only_submitted else max(first, self._log.opened_at) :]

    async def propose(self, *events: e.Event) -> bool:
        """Append events unless the run was cancelled meanwhile. If it returns False, decide the next move again."""
        seen = len(self.state.events)

        async def append_unless_outdated() -> bool:
            return len(self.state.events) == seen and await self._append(events)

        return await self._run_locked(append_unless_outdated)

    async def record(self, *events: e.Event) -> None:
        """Append events even if the run was cancelled meanwhile. It is for facts, such as a tool's result."""
        await self._run_locked(self._append_with_retry, events)

    async def catch_up(self) -> None:
        if not self.writes_under_way:  # A write finds a cancellation too.
            await self._run_locked(self._catch_up)

    async def stop(self, failure: e.Ended | None = None, *, interrupt: bool = False) -> None:
        """Record that the run has stopped, so that it is not left `running`. Journal errors are ignored."""
        with contextlib.suppress(JournalError):
            await self._run_locked(self._stop, failure, interrupt)

    def show(self, event: e.Event | Delta) -> None:
        feed.tell(self._log, event if isinstance(event, Delta) else None)
        for watcher in self.watchers:
            try:
                watcher(event)
            except BaseException:
                self.watchers.remove(watcher)  # The others have yet to be shown how the run ends.
                raise

    async def _run_locked(self, work: Callable[..., Awaitable[T]], *arguments: Any) -> T:
        if not can_block(self.journal):
            return await work(*arguments)  # It never waits, so nothing can come in between.

        async def in_turn() -> T:
            async with self._lock, semaphore_for(self.journal):
                return await work(*arguments)

        self.writes_under_way += 1
        try:
            return await uninterrupted(in_turn())
        finally:
            self.writes_under_way -= 1

    async def _in_thread(self, function: Callable[..., T], *arguments: Any) -> T:
        call = functools.partial(self._context.run, function, *arguments)
        return await in_thread_to_the_end(call) if can_block(self.journal) else call()

    async def _append(self, events: Sequence[e.Event]) -> bool:
        if self._is_lost:
            raise TakenOver(self._run_id)
        staged = self._log.stage(events, self.clock.read())
        try:
            await self._in_thread(self._log.commit, staged)
        except TakenOver:
            self._is_lost = True
            raise
        except Conflict:
            if not await self._catch_up():
                raise
            return False
        for event in staged:
            self.show(event)
        return True

    async def _append_with_retry(self, events: Sequence[e.Event]) -> None:
        while not await self._append(events):
            pass

    async def _catch_up(self) -> bool:
        """Apply any cancellation that was recorded elsewhere. Any other new event means that the claim is lost."""
        news = await self._in_thread(self.journal.read, self._run_id, len(self.state.events))
        for event in news:
            if not isinstance(event, e.Interrupted):
                self._is_lost = True
                raise TakenOver(self._run_id)
            self.state.apply(event)
            self.show(event)
        return bool(news)

    async def _stop(self, failure: e.Ended | None, interrupt: bool) -> None:
        if not self.state.events or self.state.status is not e.Status.RUNNING:
            return
        if interrupt:
            await self._append_with_retry([e.Interrupted()])
        while event := next(shutdown_events(self.state, failure), None):
            await self._append([event])
