"""OpenAI's Chat Completions, as far as the endpoint speaks it. Fields that are not named here are ignored."""

from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, Field

from footwork.core.model import Usage
from footwork.core.text import as_json
from footwork.runtime.history import ChatMessage

MAX_TOOLS, MAX_MESSAGES = 512, 10_000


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


@dataclass(frozen=True)
class Completion:
    id: str
    created: float
    usage: Usage
    text: str | None = None
    calls: tuple[tuple[str, str, dict[str, Any]], ...] = ()
    """The id, the name and the arguments of each."""
    cut_short: bool = False

    def whole(self, model: str) -> dict[str, Any]:
        message = {"role": "assistant", "content": self.text} | ({"tool_calls": self._calls()} if self.calls else {})
        choice = {"index": 0, "message": message, "finish_reason": self._reason(), "logprobs": None}
        return self._head("chat.completion", model) | {"choices": [choice], "usage": self._usage()}

    def chunks(self, model: str, *, with_usage: bool) -> list[dict[str, Any]]:
        head = self._head("chat.completion.chunk", model)
        deltas: list[dict[str, Any]] = [{"role": "assistant", "content": self.text}]
        deltas += [{"tool_calls": [call | {"index": at}]} for at, call in enumerate(self._calls())]
        choices: list[dict[str, Any]] = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
        choices.append({"index": 0, "delta": {}, "finish_reason": self._reason()})
        last = [head | {"choices": [], "usage": self._usage()}] if with_usage else []
        return [*(head | {"choices": [choice]} for choice in choices), *last]

    def _head(self, kind: str, model: str) -> dict[str, Any]:
        return {"id": self.id, "object": kind, "created": int(self.created), "model": model}

    def _calls(self) -> list[dict[str, Any]]:
        return [
            {"id": call_id, "type": "function", "function": {"name": name, "arguments": as_json(arguments)}}
            for call_id, name, arguments in self.calls
        ]

    def _reason(self) -> str:
        return "tool_calls" if self.calls else "length" if self.cut_short else "stop"

    def _usage(self) -> dict[str, Any]:
        used = self.usage
        return {
            "prompt_tokens": used.input_tokens,
            "completion_tokens": used.output_tokens,
            "total_tokens": used.input_tokens + used.output_tokens,
            "prompt_tokens_details": {"cached_tokens": used.cached_tokens},
            "completion_tokens_details": {"reasoning_tokens": used.reasoning_tokens},
        }
