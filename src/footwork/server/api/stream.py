"""Server-sent events."""

import contextlib
import json
import time
from collections.abc import AsyncIterator

from fastapi.responses import StreamingResponse

from footwork.core import events as e
from footwork.core.model import Delta
from footwork.core.state import State
from footwork.server.api import views
from footwork.server.feed import Feed

KEEP_ALIVE = ": waiting\n\n"
KEEP_ALIVE_SECONDS = 10


class EventStream(StreamingResponse):
    media_type = "text/event-stream"


def message(data: object, event_id: int | None = None) -> str:
    """Only ASCII goes out, as some readers end a line at any of Unicode's line breaks."""
    return (f"id: {event_id}\n" if event_id else "") + f"data: {json.dumps(data, separators=(',', ':'))}\n\n"


def run_stream(feed: Feed, state: State, seen: int) -> EventStream:
    return EventStream(_messages(feed, state.run_id, seen, ended=bool(state.turn.ended)))


async def _messages(feed: Feed, run_id: str, seen: int, *, ended: bool) -> AsyncIterator[str]:
    yield "retry: 1000\n\n"
    last_sent = time.monotonic()
    async with contextlib.aclosing(feed.follow(run_id, seen)) as batches:
        async for batch in batches:
            if batch or time.monotonic() - last_sent > KEEP_ALIVE_SECONDS:
                yield "".join(_message(*one) for one in batch) or KEEP_ALIVE
                last_sent = time.monotonic()
            if isinstance(batch[-1][1], e.Ended) if batch else ended:
                break
            ended = False
    yield "event: end\ndata: {}\n\n"


def _message(event_id: int, one: e.Event | Delta) -> str:
    if isinstance(one, Delta):
        return message({"type": "Delta"} | vars(one))
    return message(views.event(event_id, one), event_id)
