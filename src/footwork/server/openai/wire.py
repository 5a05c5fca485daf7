"""OpenAI's Chat Completions, as far as the endpoint speaks it. Fields that are not named here are ignored."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from footwork.core.model import Usage
from footwork.core.text import as_json
from footwork.runtime.history import ChatMessage
from footwork.server.errors import ApiError

MAX_TOOLS, MAX_MESSAGES = 512, 10_000
BYTES_PER_TOKEN = 4
"""A guess, as the endpoint has no model's tokenizer."""
Stop = Annotated[str, Field(max_length=1000)]


class Function(BaseModel):
    name: str
    description: str | None = None
    parameters: dict[str, Any] | None = None


class FunctionTool(BaseModel):
    type: Literal["function"] = "function"
    function: Function


class NamedSchema(BaseModel):
    body: dict[str, Any] = Field(default={"type": "object"}, alias="schema")


class ResponseFormat(BaseModel):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: NamedSchema = NamedSchema()


class StreamOptions(BaseModel):
    include_usage: bool = False


class ChatRequest(BaseModel):
    model: str
    messages: list[ChatMessage] = Field(min_length=1, max_length=MAX_MESSAGES)
    tools: list[FunctionTool] | None = Field(None, max_length=MAX_TOOLS)
    tool_choice: Literal["auto", "none", "required"] | FunctionTool | None = None
    parallel_tool_calls: bool | None = None
    response_format: ResponseFormat | None = None
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    n: Literal[1] | None = None
    stop: Stop | Annotated[list[Stop], Field(max_length=16)] | None = None
    max_tokens: int | None = Field(None, ge=1)
    max_completion_tokens: int | None = Field(None, ge=1)

    def limited(self, text: str, *, is_whole: bool) -> tuple[str, bool]:
        """`text` up to a stop string and within the token limit, and whether the limit cut it."""
        stops = list(filter(None, [self.stop] if isinstance(self.stop, str) else self.stop or ()))
        unsure = 0 if is_whole else max(map(len, stops), default=1) - 1  # The end may be the start of a stop string.
        text = text[: min([max(len(text) - unsure, 0), *(text.index(stop) for stop in stops if stop in text)])]
        limit = self.max_completion_tokens or self.max_tokens
        kept = text.encode()[: limit * BYTES_PER_TOKEN].decode(errors="ignore") if limit else text
        return kept, kept != text


@dataclass(frozen=True)
class Completion:
    created: float
    usage: Usage
    text: str | None = None
    calls: tuple[tuple[str, str, dict[str, Any]], ...] = ()
    """The id, the name and the arguments of each."""
    cut_short: bool = False


class ChatWriter:
    """Writes one completion, whole or as the chunks of a stream."""

    def __init__(self, request: ChatRequest, completion_id: str, created: float) -> None:
        self._request, self._head = request, {"id": completion_id, "created": int(created), "model": request.model}

    def whole(self, reply: Completion) -> dict[str, Any]:
        message = {"role": "assistant", "content": reply.text} | ({"tool_calls": _calls(reply)} if reply.calls else {})
        choice = {"index": 0, "message": message, "finish_reason": _reason(reply), "logprobs": None}
        body = {"object": "chat.completion", "created": int(reply.created), "choices": [choice]}
        return self._head | body | {"usage": _usage(reply.usage)}

    def opening(self) -> Iterator[dict[str, Any]]:
        yield self._chunk({"role": "assistant", "content": None})

    def piece(self, text: str) -> Iterator[dict[str, Any]]:
        yield self._chunk({"content": text})

    def ending(self, reply: Completion) -> Iterator[dict[str, Any]]:
        for index, call in enumerate(_calls(reply)):
            yield self._chunk({"tool_calls": [call | {"index": index}]})
        yield self._chunk({}, _reason(reply))
        if self._request.stream_options and self._request.stream_options.include_usage:
            yield self._chunk({}) | {"choices": [], "usage": _usage(reply.usage)}

    def failure(self, error: ApiError) -> Iterator[dict[str, Any]]:
        yield error.body()

    def _chunk(self, delta: dict[str, Any], reason: str | None = None) -> dict[str, Any]:
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        return self._head | {"object": "chat.completion.chunk", "choices": [choice]}


def _calls(reply: Completion) -> list[dict[str, Any]]:
    return [
        {"id": call_id, "type": "function", "function": {"name": name, "arguments": as_json(arguments)}}
        for call_id, name, arguments in reply.calls
    ]


def _reason(reply: Completion) -> str:
    return "tool_calls" if reply.calls else "length" if reply.cut_short else "stop"


def _usage(used: Usage) -> dict[str, Any]:
    return {
        "prompt_tokens": used.input_tokens,
        "completion_tokens": used.output_tokens,
        "total_tokens": used.input_tokens + used.output_tokens,
        "prompt_tokens_details": {"cached_tokens": used.cached_tokens},
        "completion_tokens_details": {"reasoning_tokens": used.reasoning_tokens},
    }
