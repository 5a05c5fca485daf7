"""Stream a run's events to a reader. No effect starts unless the reader is asking for the next event.

A generator cannot see a `break`, so this is the only way to know that the reader has not left.
"""

import asyncio
from collections.abc import AsyncGenerator, Awaitable

from footwork.core.events import Event
from footwork.core.model import Delta


class Stream:
    """A queue from a run to the caller of `astream`, which knows whether that caller is still reading."""

    def __init__(self) -> None:
        self._queue: asyncio.Queue[Event | Delta | None] = asyncio.Queue()
        self._asking = asyncio.Event()

    @property
    def has_reader(self) -> bool:
        return self._asking.is_set()

    def put(self, event: Event | Delta | None) -> None:
        self._asking.clear()
        self._queue.put_nowait(event)

    async def wait_for_reader(self) -> None:
        while not self.has_reader:
            await self._asking.wait()

    async def read(self, run: Awaitable[object]) -> AsyncGenerator[Event | Delta]:
        """Start `run`, and yield the events that it puts. Closing the generator cancels it."""
        running = asyncio.ensure_future(run)
        running.add_done_callback(lambda _: self.put(None))
        try:
            while True:
                if self._queue.empty():
                    self._asking.set()
                event = await self._queue.get()
                if event is None:
                    break
                yield event
            running.result()
        finally:
            self._asking.clear()
            if running.cancel():
                await asyncio.wait([running])
