"""From a request to the body of a chat completion."""

from typing import Any

from footwork.core.model import Message, NativeCall, Request
from footwork.models.http.tools import described, wire_name, with_distinct_ids
from footwork.models.profiles import Profile
from footwork.models.settings import Settings, overlaid, token_limit


def chat_body(request: Request, profile: Profile, origin: str, settings: Settings) -> dict[str, Any]:
    """All but the model's name. Of the provider-only fields in the history, only those from `origin` go along."""
    messages = _messages(request, profile, origin)
    body: dict[str, Any] = {"messages": messages}
    if request.native and request.tools:
        body["tools"] = [{"type": "function", "function": described(spec)} for spec in request.tools]
    if stops := request.stop[: profile.most_stops]:
        body["stop"] = list(stops)
    if request.schema:
        body["response_format"] = _json_format(request.schema)
    thinking = settings.get("thinking")
    if thinking is None and profile.thinks != "if asked" and request.max_tokens:
        thinking = False  # Reasoning would use up a short pass's tokens before its reply began.
    if limit := token_limit(request.max_tokens, profile.will_think(thinking)):
        body[profile.limit_field] = limit
    body |= profile.sampling(thinking, settings.get("temperature"))
    body = overlaid(body | {"stream": True}, settings.get("extra", {}))
    if "tools" in body and _lacks_reasoning(messages, profile):
        body.pop("reasoning_effort", None)
        body |= profile.thinking_off
    return ({"stream_options": {"include_usage": True}} if body["stream"] else {}) | body


def document_body(request: Request, profile: Profile, settings: Settings, context: int | None) -> dict[str, Any]:
    """For /completions, which continues a document with no chat template."""
    body: dict[str, Any] = {
        "prompt": "".join(message.text for message in request.messages) + request.prefill,
        "stop": list(request.stop),
        "max_tokens": request.max_tokens or min((context or 8192) // 4, 2048),
        "temperature": settings.get("temperature", 0),
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    if request.schema and (field := profile.raw_schema_field):
        body[field] = _json_format(request.schema) if field == "response_format" else request.schema
    return overlaid(body, settings.get("extra", {}))


def _json_format(schema: dict[str, Any]) -> dict[str, Any]:
    return {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}


def _messages(request: Request, profile: Profile, origin: str) -> list[dict[str, Any]]:
    sent: list[dict[str, Any]] = []
    for message in with_distinct_ids(request.messages):
        # Some servers refuse a user's message after a tool's. Pictures have no other place.
        if message.role == "user" and sent and sent[-1]["role"] == "tool" and not message.images:
            sent[-1]["content"] += f"\n\n{message.text}"
        else:
            sent.append(_message(message, profile, origin))
    return sent


def _lacks_reasoning(messages: list[dict[str, Any]], profile: Profile) -> bool:
    """A made-up stand-in for another model's reasoning is not always accepted. Not thinking always is."""
    owed = profile.required_reasoning_field
    return bool(owed) and any(message["role"] == "assistant" and owed not in message for message in messages)


def _message(message: Message, profile: Profile, origin: str) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": message.role, "content": message.text, **message.extra.get(origin, {})}
    if message.images:
        pictures = ({"type": "image_url", "image_url": {"url": image.url}} for image in message.images)
        sent["content"] = [{"type": "text", "text": message.text}, *pictures]
    if message.answers:
        sent["tool_call_id"] = message.answers.id
    if message.calls:
        own = any(origin in call.extra for call in message.calls)
        sent["tool_calls"] = [
            _call(call, call.extra.get(origin, {}) if own else profile.foreign_call) for call in message.calls
        ]
    return sent


def _call(call: NativeCall, fields: dict[str, Any]) -> dict[str, Any]:
    function = {"name": wire_name(call.name), "arguments": call.arguments}
    sent = {"id": call.id, "type": "function", "function": function}
    return overlaid(sent, fields) if fields else sent
