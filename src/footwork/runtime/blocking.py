"""Use a journal from async code. It is waited for in a thread, so that a slow disk stalls no event loop."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from footwork._support.threads import in_thread
from footwork.journal import Journal, MemoryJournal

T = TypeVar("T")
THREADS = 4
"""For each journal. It does one thing at a time, and hundreds of threads that wait for it slow everything down."""
_turns: WeakValueDictionary[tuple[int, int], asyncio.Semaphore] = WeakValueDictionary()


def can_block(journal: Journal) -> bool:
    """Only our own journal in memory is known never to wait."""
    return type(journal) is not MemoryJournal


def turn_at(journal: Journal) -> asyncio.Semaphore:
    return _turns.setdefault((id(asyncio.get_running_loop()), id(journal)), asyncio.Semaphore(THREADS))


async def without_blocking(journal: Journal, function: Callable[..., T], *arguments: Any) -> T:
    if not can_block(journal):
        return function(*arguments)
    async with turn_at(journal):
        return await in_thread(lambda: function(*arguments))
