"""The OpenAI-compatible endpoint. The client brings its tools and runs them, and a run waits for their results."""

import contextlib
import time
from collections.abc import AsyncGenerator, AsyncIterator, Collection, Iterator
from dataclasses import replace
from typing import Annotated, Any, Protocol

from fastapi import APIRouter, Header, Request, Response
from fastapi.responses import JSONResponse
from sse_starlette import ServerSentEvent

from footwork import FootworkError
from footwork.server.api.shapes import Failure
from footwork.server.background import BackgroundRuns
from footwork.server.errors import ApiError, api_error
from footwork.server.openai.endpoint import Endpoint
from footwork.server.openai.responses import ResponseRequest, ResponseWriter
from footwork.server.openai.wire import ChatRequest, ChatWriter, Completion
from footwork.server.sse import event_stream, message

RetryCount = Annotated[str, Header(alias="x-stainless-retry-count", include_in_schema=False)]
Replies = AsyncGenerator[Completion | str]


class Writer(Protocol):
    """Puts a reply into one of the two protocols."""

    def whole(self, reply: Completion) -> dict[str, Any]: ...
    def opening(self) -> Iterator[dict[str, Any]]: ...
    def piece(self, text: str) -> Iterator[dict[str, Any]]: ...
    def ending(self, reply: Completion) -> Iterator[dict[str, Any]]: ...
    def failure(self, error: ApiError) -> Iterator[dict[str, Any]]: ...


def openai_routes(runs: BackgroundRuns, read_only: Collection[str]) -> APIRouter:
    v1, endpoint = APIRouter(prefix="/v1", responses={"4XX": {"model": Failure}}), Endpoint(runs, read_only)

    @v1.get("/models")
    async def list_models() -> dict[str, Any]:
        return {"object": "list", "data": [_model(name) for name in endpoint.models]}

    @v1.get("/models/{name:path}")
    async def get_model(name: str) -> dict[str, Any]:
        return _model(name)

    @v1.post("/chat/completions")
    async def complete_chat(body: ChatRequest, request: Request, retries: RetryCount = "0") -> Response:
        """The next calls or the answer, as OpenAI gives them."""
        reply_id, replies = await endpoint.ask(body, is_retry=retries != "0")
        writer = ChatWriter(body, reply_id, time.time())
        return (
            event_stream(_events(replies, writer, "[DONE]")) if body.stream else await _whole(replies, writer, request)
        )

    @v1.post("/responses")
    async def respond(body: ResponseRequest, request: Request, retries: RetryCount = "0") -> Response:
        """The same, in the form of the Responses API."""
        chat = await runs.read(lambda: body.as_chat(runs.get))
        reply_id, replies = await endpoint.ask(chat, is_retry=retries != "0")
        writer = ResponseWriter(body, reply_id, time.time())
        return event_stream(_events(replies, writer)) if body.stream else await _whole(replies, writer, request)

    return v1


async def _whole(replies: Replies, writer: Writer, request: Request) -> Response:
    async with contextlib.aclosing(replies):
        async for reply in replies:
            if await request.is_disconnected():
                break
            if isinstance(reply, Completion):
                await anext(replies, None)  # This marks it as delivered.
                return JSONResponse(writer.whole(reply))
    return Response(status_code=204)  # Nobody hears it. The run goes on, for when the request comes again.


async def _events(replies: Replies, writer: Writer, last_words: str = "") -> AsyncIterator[ServerSentEvent]:
    try:
        async with contextlib.aclosing(_parts(replies, writer)) as parts:
            async for part in parts:
                yield message(part, event=part.get("type"))
        if last_words:
            yield ServerSentEvent(last_words, sep="\n")
    except FootworkError as error:
        for part in writer.failure(api_error(error)):
            yield message(part, event=part.get("type"))


async def _parts(replies: Replies, writer: Writer) -> AsyncGenerator[dict[str, Any]]:
    sent = ""
    async with contextlib.aclosing(replies):
        for part in writer.opening():
            yield part
        async for reply in replies:
            text = (reply.text or "") if isinstance(reply, Completion) else reply
            # Only a model that broke off and began again leaves a text that does not go on from what was sent.
            is_anew = isinstance(reply, Completion) and text and not text.startswith(sent)
            more = f"\n\n{text}" if is_anew else text[len(sent) :] if text.startswith(sent) else ""
            sent += more
            parts = list(writer.piece(more)) if more else []
            parts += writer.ending(replace(reply, text=sent or None)) if isinstance(reply, Completion) else ()
            for part in parts:
                yield part


def _model(name: str) -> dict[str, Any]:
    return {"id": name, "object": "model", "created": 0, "owned_by": "footwork"}
