"""Follow a run: its events in order, each exactly once, and the model's text between them.

Events are polled from the journal. Those from this process are pushed at once, along with the streamed text.
"""

import asyncio
import contextlib
import threading
from collections.abc import AsyncGenerator, Callable, Iterator
from dataclasses import dataclass

from footwork.core import events as e
from footwork.core.model import Delta
from footwork.core.state import State
from footwork.journal.base import Journal
from footwork.journal.log import RunLog
from footwork.runtime import lookup
from footwork.runtime.blocking import without_blocking

POLL_SECONDS = 0.5
"""How soon a follower hears of what another process has recorded."""


@dataclass(frozen=True)
class _News:
    events: list[e.Event]
    length: int
    """How many events there were when this was sent. The list itself goes on growing."""
    delta: Delta | None


_Key = tuple[int, str]
_lock = threading.Lock()
_driven: set[_Key] = set()
_followers: dict[_Key, list[Callable[[_News], object]]] = {}
_drafts: dict[_Key, list[_News]] = {}
"""The deltas of each reply that is being written, for followers who join in the middle of it."""


@contextlib.contextmanager
def driven_here(journal: Journal, run_id: str) -> Iterator[None]:
    """Mark the run as driven by this process, so that its followers need not poll the journal."""
    key = (id(journal), run_id)
    _driven.add(key)
    try:
        yield
    finally:
        _driven.discard(key)
        _drafts.pop(key, None)


def tell(log: RunLog, delta: Delta | None = None) -> None:
    """Notify this process's followers of a run that it has new events, or a piece of text."""
    key, events = (id(log.journal), log.state.run_id), log.state.events
    news = _News(events, len(events), delta)
    with _lock:
        if delta:
            _drafts.setdefault(key, []).append(news)
        else:
            _drafts.pop(key, None)
        for follower in _followers.get(key, ()):
            with contextlib.suppress(RuntimeError):  # Its event loop has been closed.
                follower(news)


async def follow(journal: Journal, run: str, start: int | None, through_waits: bool) -> AsyncGenerator[e.Event | Delta]:
    """Yield a run's events from `start`, until it ends. A wait stops this too, unless `through_waits` is set."""
    key = (id(journal), await without_blocking(journal, lambda: lookup.find(journal, run, to_read=True)))
    with _inbox(key) as inbox:
        state = State(await without_blocking(journal, journal.read, key[1]))
        for event in state.events[state.turn.first_event if start is None else start :]:
            yield event
        while not state.turn.ended and (through_waits or state.status is e.Status.RUNNING):
            if news := await _next(inbox):
                fresh = news.events[len(state.events) : news.length]
            elif key in _driven:
                continue
            else:
                fresh = await without_blocking(journal, journal.read, state.run_id, len(state.events))
            for event in fresh:
                state.apply(event)
                yield event
            if news and news.delta and news.length == len(state.events):
                yield news.delta
            is_quiet = not (news or fresh or through_waits)
            if is_quiet and await without_blocking(journal, lookup.is_abandoned, journal, state):
                return


@contextlib.contextmanager
def _inbox(key: _Key) -> Iterator[asyncio.Queue[_News]]:
    inbox: asyncio.Queue[_News] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def deliver(news: _News) -> None:
        loop.call_soon_threadsafe(inbox.put_nowait, news)

    with _lock:
        for news in _drafts.get(key, ()):
            inbox.put_nowait(news)
        _followers.setdefault(key, []).append(deliver)
    try:
        yield inbox
    finally:
        with _lock:
            _followers[key].remove(deliver)
            if not _followers[key]:
                del _followers[key]


async def _next(inbox: asyncio.Queue[_News]) -> _News | None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(POLL_SECONDS):
            return await inbox.get()
    return None if inbox.empty() else inbox.get_nowait()  # A busy loop can time out with an item queued.
