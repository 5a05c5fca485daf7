"""The OpenAI-compatible endpoint. The client brings its tools and runs them, and a run waits for their results."""

import contextlib
import time
from collections.abc import AsyncGenerator, AsyncIterator, Collection
from typing import Annotated, Any

from fastapi import APIRouter, Header, Request, Response
from fastapi.responses import JSONResponse

from footwork.core import events as e
from footwork.core.errors import FootworkError
from footwork.core.state import State
from footwork.core.text import shorten
from footwork.server.api.shapes import Failure
from footwork.server.api.stream import KEEP_ALIVE, KEEP_ALIVE_SECONDS, EventStream, message
from footwork.server.background import Desk
from footwork.server.errors import ApiError, api_error
from footwork.server.openai import rounds
from footwork.server.openai.chats import Chat, read_chat
from footwork.server.openai.matching import Matcher
from footwork.server.openai.wire import ChatRequest, Completion

SERVED = "footwork"
"""A name for the served model, whichever it is."""
RetryCount = Annotated[str, Header(alias="x-stainless-retry-count", include_in_schema=False)]


def openai_routes(desk: Desk, read_only: Collection[str]) -> APIRouter:
    v1, endpoint = APIRouter(prefix="/v1", responses={"4XX": {"model": Failure}}), Endpoint(desk, read_only)

    @v1.get("/models")
    async def list_models() -> dict[str, Any]:
        return {"object": "list", "data": [_model(name) for name in endpoint.models]}

    @v1.get("/models/{name:path}")
    async def get_model(name: str) -> dict[str, Any]:
        endpoint.is_person(name)
        return _model(name)

    @v1.post("/chat/completions")
    async def complete_chat(body: ChatRequest, request: Request, retries: RetryCount = "0") -> Response:
        """The next calls or the answer, as OpenAI gives them."""
        replies = await endpoint.ask(body, is_retry=retries != "0")
        if body.stream:
            return EventStream(_chunks(replies, body))
        async with contextlib.aclosing(replies):
            async for reply in replies:
                if reply:
                    return JSONResponse(reply.whole(body.model))
                if await request.is_disconnected():
                    break
        return Response(status_code=204)  # Nobody hears it. The run goes on, for when the request comes again.

    return v1


class Endpoint:
    def __init__(self, desk: Desk, read_only: Collection[str]) -> None:
        self._desk, self._read_only, self._matcher = desk, read_only, Matcher(desk)
        self.models = list(dict.fromkeys([SERVED, desk.model.name, desk.person.name]))
        self._open_requests = 0

    def is_person(self, name: str) -> bool:
        """A name only chooses between the two that are here. Nothing is ever loaded by it."""
        if name not in (*self.models, self._desk.model.name.partition(":")[0]):
            advice = f"Use {', '.join(self.models)}, or start the server with another -m."
            raise ApiError(404, "model_not_found", f"The model {shorten(name, 80)!r} is not served. {advice}", "model")
        return name == self._desk.person.name or self._desk.model is self._desk.person

    async def ask(self, body: ChatRequest, *, is_retry: bool) -> AsyncGenerator[Completion | None]:
        seat = await self._desk.seat(person := self.is_person(body.model))
        # With the seat in it, a server that has been given another model does not repeat the old one's replies.
        who = repr((seat.model, seat.strategy, seat.settings, self._desk.setup.instructions))
        chat = read_chat(body, who, self._read_only, person=person)
        self._desk.check_room(self._open_requests)
        return self._replies(self._matcher.run_for(chat, seat, is_retry=is_retry), chat)

    async def _replies(self, state: State, chat: Chat) -> AsyncGenerator[Completion | None]:
        """None every so often, and at last the reply."""
        self._open_requests += 1
        try:
            async with contextlib.aclosing(self._desk.feed.follow(state.run_id, len(state.events))) as batches:
                async for batch in batches:
                    for event in (one for _, one in batch if isinstance(one, e.Event)):
                        state.apply(event)
                    if reply := self._reply(state, chat):
                        break
                    if not batch and self._desk.is_stalled(state):
                        raise ApiError(
                            500, "run_stalled", f"Run {state.run_id} stalled. The server's terminal says why."
                        )
                    yield None
        finally:
            self._open_requests -= 1
        if state.setup.seat.abilities.person:
            self._matcher.heard.add(state.run_id)
        yield reply

    def _reply(self, state: State, chat: Chat) -> Completion | None:
        reply, ended = rounds.completion(state, chat), state.turn.ended
        if state.status is e.Status.CANCELLED:
            raise ApiError(409, "run_cancelled", f"Run {state.run_id} was cancelled. Start over, or resume it there.")
        if ended and not reply:
            raise ApiError(502, "model_failed", f"Run {state.run_id} failed: {ended.reason}")
        return reply


async def _chunks(replies: AsyncGenerator[Completion | None], body: ChatRequest) -> AsyncIterator[str]:
    with_usage, last_sent = bool(body.stream_options and body.stream_options.include_usage), time.monotonic()
    try:
        async with contextlib.aclosing(replies):
            async for reply in replies:
                if reply:
                    yield "".join(map(message, reply.chunks(body.model, with_usage=with_usage))) + "data: [DONE]\n\n"
                elif time.monotonic() - last_sent > KEEP_ALIVE_SECONDS:
                    yield KEEP_ALIVE
                    last_sent = time.monotonic()
    except FootworkError as error:
        yield message(api_error(error).body())


def _model(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "footwork"}
