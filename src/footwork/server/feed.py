"""Follow a run: its events in order, each exactly once, and the model's text between them."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Iterator

from footwork.core import events as e
from footwork.core.model import Delta
from footwork.core.state import State
from footwork.journal.base import Journal

POLL_SECONDS = 0.5
"""How soon a follower hears of what another process has recorded."""

_News = tuple[list[e.Event], int, Delta | None]
"""A run's events, how many of them are on record, and any text that came after those."""


class Feed:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._followers: dict[str, set[asyncio.Queue[_News]]] = {}
        self._drafts: dict[str, list[_News]] = {}
        """The reply that is being written, for those who come in the middle of it."""

    def tell(self, state: State, latest: e.Event | Delta | None = None) -> None:
        news = state.events, len(state.events), latest if isinstance(latest, Delta) else None
        if isinstance(latest, Delta):
            self._drafts.setdefault(state.run_id, []).append(news)
        else:
            self._drafts.pop(state.run_id, None)
        for queue in self._followers.get(state.run_id, ()):
            queue.put_nowait(news)

    async def follow(self, run_id: str, seen: int) -> AsyncGenerator[list[tuple[int, e.Event | Delta]]]:
        """All that comes after the first `seen` events, with ids. An empty batch says that the journal has no more."""
        with self._inbox(run_id) as inbox:
            while True:
                fresh = self._journal.read(run_id, seen)
                yield list(enumerate(fresh, seen + 1))
                seen += len(fresh)
                while news := await _next(inbox):
                    events, length, delta = news
                    if length > seen:
                        yield list(enumerate(events[seen:length], seen + 1))
                        seen = length
                    if delta and length == seen:
                        yield [(seen, delta)]

    @contextlib.contextmanager
    def _inbox(self, run_id: str) -> Iterator[asyncio.Queue[_News]]:
        inbox: asyncio.Queue[_News] = asyncio.Queue()
        for news in self._drafts.get(run_id, ()):
            inbox.put_nowait(news)
        (followers := self._followers.setdefault(run_id, set())).add(inbox)
        try:
            yield inbox
        finally:
            followers.remove(inbox)
            if not followers:
                del self._followers[run_id]


async def _next(inbox: asyncio.Queue[_News]) -> _News | None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(POLL_SECONDS):
            return await inbox.get()
    return None if inbox.empty() else inbox.get_nowait()  # On a busy loop, time can run out with news at hand.
