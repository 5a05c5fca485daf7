"""The OpenAI-compatible endpoint. The client brings its tools and runs them, and a run waits for their results."""

import contextlib
from collections.abc import AsyncGenerator, AsyncIterator, Collection
from typing import Annotated, Any

from fastapi import APIRouter, Header, Request, Response
from fastapi.responses import JSONResponse
from sse_starlette import ServerSentEvent

from footwork import FootworkError, Status
from footwork.core.text import shorten
from footwork.server.api.shapes import Failure
from footwork.server.background import BackgroundRuns
from footwork.server.errors import ApiError, api_error
from footwork.server.openai import rounds
from footwork.server.openai.chats import Chat, read_chat
from footwork.server.openai.matching import Matcher
from footwork.server.openai.wire import ChatRequest, Completion
from footwork.server.sse import event_stream, message

POLL_SECONDS = 0.25
SERVED = "footwork"
"""A name for the served model, whichever it is."""
RetryCount = Annotated[str, Header(alias="x-stainless-retry-count", include_in_schema=False)]


def openai_routes(runs: BackgroundRuns, read_only: Collection[str]) -> APIRouter:
    v1, endpoint = APIRouter(prefix="/v1", responses={"4XX": {"model": Failure}}), Endpoint(runs, read_only)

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
            return event_stream(_chunks(replies, body))
        async with contextlib.aclosing(replies):
            async for reply in replies:
                if reply:
                    return JSONResponse(reply.whole(body.model))
                if await request.is_disconnected():
                    break
        return Response(status_code=204)  # Nobody hears it. The run goes on, for when the request comes again.

    return v1


class Endpoint:
    def __init__(self, runs: BackgroundRuns, read_only: Collection[str]) -> None:
        self._runs, self._read_only, self._matcher = runs, read_only, Matcher(runs)
        self.models = list(dict.fromkeys([SERVED, runs.served.model.name, runs.person.model.name]))
        self._open_requests = 0

    def is_person(self, name: str) -> bool:
        """A name only chooses between the two that are here. Nothing is ever loaded by it."""
        if name not in (*self.models, self._runs.served.model.name.partition(":")[0]):
            advice = f"Use {', '.join(self.models)}, or start the server with another -m."
            raise ApiError(404, "model_not_found", f"The model {shorten(name, 80)!r} is not served. {advice}", "model")
        return name == self._runs.person.model.name or self._runs.served is self._runs.person

    async def ask(self, body: ChatRequest, *, is_retry: bool) -> AsyncGenerator[Completion | None]:
        person = self.is_person(body.model)
        agent = await self._runs.agent(person=person)
        seat = agent.seat
        # With the seat in it, a server that has been given another model does not repeat the old one's replies.
        who = repr((seat.model, seat.strategy, seat.settings, agent.setup.instructions))
        chat = read_chat(body, who, self._read_only, person=person)
        self._runs.check_room(self._open_requests)
        run_id = await self._runs.record(lambda: self._matcher.run_for(chat, seat, is_retry=is_retry))
        return self._replies(run_id, chat, person=person)

    async def _replies(self, run_id: str, chat: Chat, *, person: bool) -> AsyncGenerator[Completion | None]:
        """None every so often, and at last the reply."""
        self._open_requests += 1
        try:
            while True:
                await self._runs.wait(run_id, POLL_SECONDS)
                if reply := await self._runs.read(lambda: self._reply(run_id, chat)):
                    break
                yield None
        finally:
            self._open_requests -= 1
        if person:
            self._matcher.heard.add(run_id)
        yield reply

    def _reply(self, run_id: str, chat: Chat) -> Completion | None:
        run = self._runs.get(run_id)
        reply = rounds.completion(run.state, chat)
        if run.status is Status.CANCELLED:
            raise ApiError(409, "run_cancelled", f"Run {run_id} was cancelled. Start over, or resume it there.")
        if run.state.turn.ended and not reply:
            raise ApiError(502, "model_failed", f"Run {run_id} failed: {run.reason}")
        if not reply and self._runs.is_stalled(run):
            raise ApiError(500, "run_stalled", f"Run {run_id} stalled. The server's terminal says why.")
        return reply


async def _chunks(replies: AsyncGenerator[Completion | None], body: ChatRequest) -> AsyncIterator[ServerSentEvent]:
    with_usage = bool(body.stream_options and body.stream_options.include_usage)
    try:
        async with contextlib.aclosing(replies):
            async for reply in replies:
                for chunk in reply.chunks(body.model, with_usage=with_usage) if reply else ():
                    yield message(chunk)
        yield ServerSentEvent("[DONE]", sep="\n")
    except FootworkError as error:
        yield message(api_error(error).body())


def _model(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "footwork"}
