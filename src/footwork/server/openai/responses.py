"""OpenAI's Responses API, as another way to write a chat request and its completion."""

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from footwork import Run
from footwork.core.text import as_json, shorten
from footwork.server.errors import ApiError
from footwork.server.openai.rounds import rounds_of
from footwork.server.openai.wire import MAX_MESSAGES, MAX_TOOLS, ChatRequest, Completion

Item = dict[str, Any]


class ResponseRequest(BaseModel):
    model: str
    input: str | list[Item] = Field(min_length=1)
    instructions: str | None = None
    tools: list[Item] | None = Field(None, max_length=MAX_TOOLS)
    tool_choice: Literal["auto", "none", "required"] | Item | None = None
    parallel_tool_calls: bool | None = None
    text: Item | None = None
    stream: bool | None = None
    max_output_tokens: int | None = None
    previous_response_id: str | None = None
    conversation: Any = None

    def as_chat(self, get_run: Callable[[str], Run]) -> ChatRequest:
        if self.previous_response_id or self.conversation:
            advice = "Send the whole conversation as input, as with store=false."
            raise ApiError(
                400, "invalid_request", f"No response can be referred to here. {advice}", "previous_response_id"
            )
        form, choice = (self.text or {}).get("format"), self.tool_choice
        try:
            return ChatRequest.model_validate(
                {
                    "model": self.model,
                    "messages": self._messages(get_run),
                    "tools": [_function(tool, "tools") for tool in self.tools or ()],
                    "tool_choice": _function(choice, "tool_choice") if isinstance(choice, dict) else choice,
                    "parallel_tool_calls": self.parallel_tool_calls,
                    "response_format": form and {"type": form["type"], "json_schema": form},
                    "stream": self.stream,
                    "max_tokens": self.max_output_tokens,
                }
            )
        except ValidationError as error:
            first = error.errors()[0]
            raise ApiError(400, "invalid_request", f"{first['loc'][-1]}: {first['msg']}.", "input") from None
        except (KeyError, TypeError, AttributeError) as error:
            raise ApiError(
                400, "invalid_request", f"An item is malformed or lacks a field ({error}).", "input"
            ) from None

    def _messages(self, get_run: Callable[[str], Run]) -> list[Item]:
        messages: list[Item] = [{"role": "system", "content": self.instructions}] if self.instructions else []
        items = [{"role": "user", "content": self.input}] if isinstance(self.input, str) else self.input
        for given in items[: 2 * MAX_MESSAGES + 2]:
            is_reference = given.get("type") == "item_reference" or list(given) == ["id"]
            item = _referred_to(given["id"], get_run) if is_reference else given
            match item.get("type") or "message":
                case "message":
                    messages.append({"role": item["role"], "content": _content(item["content"])})
                case "function_call":
                    if not messages or messages[-1]["role"] != "assistant":
                        messages.append({"role": "assistant"})
                    messages[-1].setdefault("tool_calls", []).append({"id": item["call_id"], "function": item})
                case "function_call_output":
                    messages.append(
                        {"role": "tool", "tool_call_id": item["call_id"], "content": _content(item["output"])}
                    )
                case "reasoning":
                    pass
                case other:
                    raise ApiError(
                        400, "invalid_request", f"Leave out the item of type {shorten(other, 40)!r}.", "input"
                    )
        return messages


def _referred_to(item_id: str, get_run: Callable[[str], Run]) -> Item:
    """One of our own earlier items. Its id holds that of its run."""
    with contextlib.suppress(ApiError):
        if message := re.fullmatch(r"msg_resp_(.+)-([1-9]\d{0,8})", item_id):
            state = get_run(message[1]).state
            if int(message[2]) <= len(rounds := rounds_of(state)):
                return {"role": "assistant", "content": rounds[int(message[2]) - 1].calls[0].said}
            if ended := state.turn.ended:
                return {"role": "assistant", "content": ended.output or ended.answer or ""}
        if function := re.fullmatch(r"fc_((.+)-\d+-\d+)", item_id):
            calls = (call for one in rounds_of(get_run(function[2]).state) for call in one.calls)
            if call := next((call for call in calls if call.id == function[1]), None):
                return {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}
    advice = "Send the item itself, as clients do with store=false."
    raise ApiError(400, "invalid_request", f"There is no item {shorten(item_id, 80)!r} here. {advice}", "input")


def _content(content: str | list[Item]) -> str | list[Item]:
    if isinstance(content, str):
        return content
    types = {"input_text": "text", "output_text": "text", "input_image": "image_url"}
    return [part | {"type": types.get(part["type"], part["type"])} for part in content]


def _function(tool: Item, param: str) -> Item:
    if tool["type"] != "function":
        told = f"Only function tools are served. Leave out the one of type {shorten(str(tool['type']), 40)!r}."
        raise ApiError(400, "invalid_request", told, param)
    return {"type": "function", "function": tool}


class ResponseWriter:
    """Writes one response, whole or as the events of a stream."""

    def __init__(self, request: ResponseRequest, completion_id: str, created: float) -> None:
        self._request, self._id, self._created = request, completion_id.replace("chatcmpl-", "resp_", 1), int(created)
        self._text: list[str] = []
        self._events = 0

    def whole(self, reply: Completion) -> Item:
        used = reply.usage
        return self._head("incomplete" if reply.cut_short else "completed") | {
            "output": [self._message(reply.text)] * (reply.text is not None) + list(self._calls(reply)),
            "incomplete_details": {"reason": "max_output_tokens"} if reply.cut_short else None,
            "usage": {
                "input_tokens": used.input_tokens,
                "output_tokens": used.output_tokens,
                "total_tokens": used.input_tokens + used.output_tokens,
                "input_tokens_details": {"cached_tokens": used.cached_tokens, "cache_write_tokens": 0},
                "output_tokens_details": {"reasoning_tokens": used.reasoning_tokens},
            },
        }

    def opening(self) -> Iterator[Item]:
        yield self._event("created", response=self._head("in_progress"))
        yield self._event("in_progress", response=self._head("in_progress"))

    def piece(self, text: str) -> Iterator[Item]:
        if not self._text:
            yield self._event("output_item.added", output_index=0, item=self._message("") | _BEGUN | {"content": []})
            yield self._event("content_part.added", **self._place(), part=_part(""))
        self._text.append(text)
        yield self._event("output_text.delta", **self._place(), delta=text, logprobs=[])

    def ending(self, reply: Completion) -> Iterator[Item]:
        """`reply.text` is all that `piece` was given."""
        if reply.text is not None:
            yield self._event("output_text.done", **self._place(), text=reply.text, logprobs=[])
            yield self._event("content_part.done", **self._place(), part=_part(reply.text))
            yield self._event("output_item.done", output_index=0, item=self._message(reply.text))
        for index, call in enumerate(self._calls(reply), reply.text is not None):
            place = {"item_id": call["id"], "output_index": index}
            yield self._event("output_item.added", output_index=index, item=call | _BEGUN | {"arguments": ""})
            yield self._event("function_call_arguments.delta", **place, delta=call["arguments"])
            yield self._event("function_call_arguments.done", **place, arguments=call["arguments"], name=call["name"])
            yield self._event("output_item.done", output_index=index, item=call)
        yield self._event("incomplete" if reply.cut_short else "completed", response=self.whole(reply))

    def failure(self, error: ApiError) -> Iterator[Item]:
        problem: Any = error.body()["error"]
        yield self._event("failed") | {
            "type": "error",
            "error": problem,
            **{key: problem[key] for key in ("code", "message")},
        }

    def _head(self, status: str) -> Item:
        request = self._request
        return {
            "id": self._id,
            "object": "response",
            "created_at": self._created,
            "status": status,
            "model": request.model,
            "output": [],
            "tools": request.tools or [],
            "tool_choice": request.tool_choice or "auto",
            "parallel_tool_calls": request.parallel_tool_calls is not False,
        }

    def _message(self, text: str | None) -> Item:
        return {
            "type": "message",
            "id": f"msg_{self._id}",
            "role": "assistant",
            "status": "completed",
            "content": [_part(text or "")],
        }

    def _calls(self, reply: Completion) -> Iterator[Item]:
        for call_id, name, arguments in reply.calls:
            call = {"id": f"fc_{call_id}", "call_id": call_id, "name": name, "arguments": as_json(arguments)}
            yield {"type": "function_call", "status": "completed", **call}

    def _place(self) -> Item:
        return {"item_id": f"msg_{self._id}", "output_index": 0, "content_index": 0}

    def _event(self, kind: str, **fields: Any) -> Item:
        self._events += 1
        return {"type": f"response.{kind}", "sequence_number": self._events - 1, **fields}


_BEGUN = {"status": "in_progress"}


def _part(text: str) -> Item:
    return {"type": "output_text", "text": text, "annotations": []}
