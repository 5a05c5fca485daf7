"""A run's events as server-sent events."""

import contextlib
from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import asdict

from sse_starlette import ServerSentEvent

from footwork.core import events as e
from footwork.core.model import Delta
from footwork.server.api import views
from footwork.server.sse import message


async def messages(events: AsyncGenerator[e.Event | Delta], seen: int) -> AsyncIterator[ServerSentEvent]:
    """`events` are those after the first `seen`, and each gets its number as its id."""
    yield ServerSentEvent(retry=1000, sep="\n")
    async with contextlib.aclosing(events):
        async for event in events:
            if isinstance(event, Delta):
                yield message({"type": "Delta"} | asdict(event))
            else:
                seen += 1
                yield message(views.event(seen, event), id=str(seen))
    yield message({}, event="end")
