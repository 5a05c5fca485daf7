"""How the server sends events, to the console and to the clients of the endpoint."""

import json
from collections.abc import AsyncIterator

from sse_starlette import EventSourceResponse, ServerSentEvent

KEEP_ALIVE_SECONDS = 10


def event_stream(messages: AsyncIterator[ServerSentEvent]) -> EventSourceResponse:
    return EventSourceResponse(messages, ping=KEEP_ALIVE_SECONDS, sep="\n")


def message(data: object, *, id: str | None = None, event: str | None = None) -> ServerSentEvent:
    """Only ASCII goes out, as some readers end a line at any of Unicode's line breaks."""
    return ServerSentEvent(json.dumps(data, separators=(",", ":")), id=id, event=event, sep="\n")
