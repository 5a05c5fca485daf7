"""Where a person types: a terminal if there is one, and otherwise standard input."""

import asyncio
import contextlib
import functools
import os
import sys
import threading
from collections.abc import AsyncIterator, Sequence
from typing import Protocol, TextIO
from weakref import WeakKeyDictionary

from footwork._support.terminal import error_stream
from footwork.core.tools import ToolSpec
from footwork.models.human.lines import Pipe


class Console(Protocol):
    """Each read raises `EOFError` at the end of input, and `asyncio.CancelledError` for Ctrl-C."""

    async def line(self, question: str, choices: Sequence[str] = ()) -> str:
        """One line, which may be empty. `choices` are for completion."""

    async def reply(self, tools: Sequence[ToolSpec], begun: str = "") -> str:
        """A whole reply, never empty. `begun` is its first line, if that was read already."""


_turns: WeakKeyDictionary[Console, threading.Lock] = WeakKeyDictionary()


async def ask(question: str) -> str | None:
    """One line from the terminal or the pipe, or None at the end of input."""
    async with alone_at(standard_console()) as console:
        try:
            return await console.line(question)
        except EOFError:
            return None


def standard_console() -> Console:
    return _console_for(sys.stdin, error_stream())


@functools.lru_cache(maxsize=1)
def _console_for(stdin: TextIO | None, stderr: TextIO) -> Console:
    """One for the whole process, so that its history lasts and a line that was read ahead reaches the next asker."""
    if stdin and not stdin.closed and stdin.isatty() and stderr.isatty() and os.environ.get("TERM") != "dumb":
        from footwork.models.human.keyboard import Keyboard

        return Keyboard(stderr)
    return Pipe(stdin)


@contextlib.asynccontextmanager
async def alone_at(console: Console) -> AsyncIterator[Console]:
    """Runs that share a console take turns. They may be on different event loops, so no asyncio lock will do."""
    turn = _turns.setdefault(console, threading.Lock())
    while not turn.acquire(blocking=False):
        await asyncio.sleep(0.05)
    try:
        yield console
    finally:
        turn.release()
