"""OpenAI's Responses API. Nothing is stored there, so each request holds the whole history."""

from collections.abc import Iterator
from typing import Any

from footwork.core.model import Delta, Message, NativeCall, Reply, Request, Usage
from footwork.models.http.failures import Failure, dropped, reported
from footwork.models.http.tools import described, own_names, wire_name
from footwork.models.settings import Settings, overlaid, token_limit


def response_body(request: Request, origin: str, settings: Settings) -> dict[str, Any]:
    body: dict[str, Any] = {
        "input": [item for message in request.messages for item in _items(message, origin)],
        "store": False,
        "include": ["reasoning.encrypted_content"],
        "stream": True,
    }
    if request.native and request.tools:
        # Here strict is the default, and it would make the model fill in every optional parameter.
        body["tools"] = [{"type": "function", **described(spec), "strict": False} for spec in request.tools]
    if request.schema:
        body["text"] = {"format": {"type": "json_schema", "name": "reply", "schema": request.schema, "strict": False}}
    if "temperature" in settings:
        body["temperature"] = settings["temperature"]
    if "thinking" in settings:
        body["reasoning"] = {"effort": "medium" if settings["thinking"] else "none"}
    if limit := token_limit(request.max_tokens, settings.get("thinking", True)):
        body["max_output_tokens"] = max(limit, 16)
    return overlaid(body, settings.get("extra", {}))


def _items(message: Message, origin: str) -> Iterator[dict[str, Any]]:
    if message.answers:
        yield {"type": "function_call_output", "call_id": message.answers.id, "output": message.text}
        return
    own = message.extra.get(origin, {})
    yield from own.get("reasoning", ())
    if message.text or not message.calls:
        phase = {"phase": own["phase"]} if own.get("phase") else {}
        yield {"type": "message", "role": message.role, "content": message.text, **phase}
    for call in message.calls:
        yield {"type": "function_call", "call_id": call.id, "name": wire_name(call.name), "arguments": call.arguments}


class ResponseDraft:
    """The pieces are only shown. The stream's last event has the whole reply."""

    def __init__(self, request: Request, origin: str) -> None:
        self._request, self._origin = request, origin
        self._reply: Reply | None = None
        self._items: list[dict[str, Any]] = []

    def add(self, chunk: dict[str, Any]) -> list[Delta]:
        match chunk.get("type") or chunk.get("object"):
            case "response.output_text.delta" | "response.refusal.delta":
                return [Delta(chunk["delta"])]
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
                return [Delta(chunk["delta"], reasoning=True)]
            case "response.output_item.done":
                self._items.append(chunk["item"])
            case "response.completed" | "response.incomplete" | "response":
                self._reply = self._read(chunk.get("response", chunk))
            case "response.failed" | "error":
                raise reported(chunk.get("response", chunk))
        return []

    def finish(self) -> Reply:
        if not self._reply:
            raise dropped()
        return self._reply

    def _read(self, response: dict[str, Any]) -> Reply:
        stopped_by = (response.get("incomplete_details") or {}).get("reason")
        if stopped_by == "content_filter":
            raise Failure("its content filter stopped the reply (content_filter)")
        items, names = response.get("output") or self._items, own_names(self._request.tools)
        messages, thoughts, calls = ([one for one in items if one["type"] == kind] for kind in _KINDS)
        text = whole = "".join(
            part.get("text") or part.get("refusal") or "" for one in messages for part in one["content"]
        )
        for stop in self._request.stop:
            text = text.partition(stop)[0]
        # Without its encrypted content, an item only refers to something that was never stored.
        own: dict[str, Any] = {"reasoning": [one for one in thoughts if one.get("encrypted_content")]}
        own["phase"] = messages[-1].get("phase") if messages else None
        return Reply(
            text,
            tuple(
                NativeCall(one["call_id"], names.get(one["name"], one["name"]), one["arguments"] or "{}")
                for one in calls
            ),
            "\n".join(part["text"] for one in thoughts for part in one.get("summary") or one.get("content") or ()),
            cut_off=bool(stopped_by) and text == whole,
            usage=_usage(response.get("usage") or {}),
            extra={self._origin: own} if any(own.values()) else {},
        )


_KINDS = ("message", "reasoning", "function_call")


def _usage(counts: dict[str, Any]) -> Usage:
    read, written = counts.get("input_tokens_details") or {}, counts.get("output_tokens_details") or {}
    found = (
        counts.get("input_tokens"),
        counts.get("output_tokens"),
        read.get("cached_tokens"),
        written.get("reasoning_tokens"),
    )
    return Usage(*(int(count or 0) for count in found))
