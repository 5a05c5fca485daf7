"""OpenAI's Responses API. Nothing is stored there, so each request holds the whole history."""

from collections.abc import Iterator
from typing import Any

from footwork.core.model import Delta, Message, NativeCall, Reply, Request, Usage
from footwork.models.http.failures import Failure, dropped, reported
from footwork.models.http.tools import described, own_names, wire_name, with_distinct_ids
from footwork.models.profiles import Profile
from footwork.models.settings import Settings, overlaid, token_limit


def response_body(request: Request, profile: Profile, origin: str, settings: Settings) -> dict[str, Any]:
    body: dict[str, Any] = {
        "input": [item for message in with_distinct_ids(request.messages) for item in _items(message, origin)],
        "store": False,
        "include": ["reasoning.encrypted_content"],
        "stream": True,
    }
    if request.native and request.tools:
        # Here strict is the default, and it would make the model fill in every optional parameter.
        body["tools"] = [{"type": "function", **described(spec), "strict": False} for spec in request.tools]
    if request.schema:
        body["text"] = {"format": {"type": "json_schema", "name": "reply", "schema": request.schema, "strict": False}}
    thinking = settings.get("thinking")
    body |= profile.sampling(thinking, settings.get("temperature"))
    if effort := body.pop("reasoning_effort", None):
        body["reasoning"] = {"effort": effort}
    if limit := token_limit(request.max_tokens, profile.will_think(thinking is not False)):
        body["max_output_tokens"] = max(limit, 16)
    return overlaid(body, settings.get("extra", {}))


def _items(message: Message, origin: str) -> Iterator[dict[str, Any]]:
    if message.answers:
        yield {"type": "function_call_output", "call_id": message.answers.id, "output": message.text}
        return
    if message.images:
        pictures = ({"type": "input_image", "image_url": image.url} for image in message.images)
        yield {"type": "message", "role": "user", "content": [{"type": "input_text", "text": message.text}, *pictures]}
        return
    own = message.extra.get(origin, {})
    yield from own.get("parts", ())
    if message.text or not (message.calls or own.get("paused")):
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
        self._in_commentary = False

    def add(self, chunk: dict[str, Any]) -> list[Delta]:
        match chunk.get("type") or chunk.get("object"):
            case "response.output_text.delta" | "response.refusal.delta":
                return [Delta(chunk["delta"], reasoning=self._in_commentary)]
            case "response.output_item.added":
                self._in_commentary = chunk["item"].get("phase") == "commentary"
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
        # Commentary says what the model is about to do. Beside a call it is the step's thought, but it is no answer.
        asides = [] if calls else [one for one in messages if one.get("phase") == "commentary"]
        messages = [one for one in messages if one not in asides]
        text = whole = "".join(map(_text, messages))
        for stop in self._request.stop:
            text = text.partition(stop)[0]
        summaries = [part["text"] for one in thoughts for part in one.get("summary") or one.get("content") or ()]
        own = {
            # Without its encrypted content, reasoning only refers to something that was never stored.
            "parts": [one for one in items if one in asides or (one in thoughts and one.get("encrypted_content"))],
            "phase": messages[-1].get("phase") if messages else None,
            "paused": bool(asides) and not (messages or stopped_by),
        }
        return Reply(
            text,
            tuple(
                NativeCall(one["call_id"], names.get(one["name"], one["name"]), one["arguments"] or "{}")
                for one in calls
            ),
            "\n".join([*summaries, *map(_text, asides)]),
            cut_off=bool(stopped_by) and text == whole,
            usage=_usage(response.get("usage") or {}),
            extra={self._origin: own} if any(own.values()) else {},
        )


_KINDS = ("message", "reasoning", "function_call")


def _text(message: dict[str, Any]) -> str:
    return "".join(part.get("text") or part.get("refusal") or "" for part in message["content"])


def _usage(counts: dict[str, Any]) -> Usage:
    read, written = counts.get("input_tokens_details") or {}, counts.get("output_tokens_details") or {}
    found = (
        counts.get("input_tokens"),
        counts.get("output_tokens"),
        read.get("cached_tokens"),
        written.get("reasoning_tokens"),
    )
    return Usage(*(int(count or 0) for count in found))
