"""Call a journal from async code. The calls run in threads, so that a slow disk does not stall the event loop."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from footwork._support.threads import in_thread
from footwork.journal import Journal, MemoryJournal

T = TypeVar("T")
THREADS = 4
"""The most threads for each journal. It does one thing at a time, so more would only queue and slow things down."""
_semaphores: WeakValueDictionary[tuple[int, int], asyncio.Semaphore] = WeakValueDictionary()


def can_block(journal: Journal) -> bool:
    """Whether the journal's calls may block. Only the built-in `MemoryJournal` is known not to."""
    return type(journal) is not MemoryJournal


def semaphore_for(journal: Journal) -> asyncio.Semaphore:
    return _semaphores.setdefault((id(asyncio.get_running_loop()), id(journal)), asyncio.Semaphore(THREADS))


async def without_blocking(journal: Journal, function: Callable[..., T], *arguments: Any) -> T:
    """Call a function that uses the journal, in a thread if the journal can block."""
    if not can_block(journal):
        return function(*arguments)
    async with semaphore_for(journal):
        return await in_thread(lambda: function(*arguments))
