"""From a request to the body of a message."""

import json
import re
from typing import Any

from footwork.core.model import Message, NativeCall, Request
from footwork.models.http.tools import described, wire_name
from footwork.models.settings import Settings, overlaid, token_limit

USUAL_LIMIT = 16_000
"""Tokens. The API has no default."""
Block = dict[str, Any]


def message_body(request: Request, origin: str, settings: Settings) -> dict[str, Any]:
    has_tools = request.native and bool(request.tools)
    turns: list[dict[str, Any]] = []
    for message in (message for message in request.messages if message.role != "system"):
        role = "assistant" if message.role == "assistant" else "user"
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        turns[-1]["content"] += _blocks(message, origin) if has_tools else [_text(_in_words(message))]
    body: dict[str, Any] = {
        "messages": turns,
        "max_tokens": token_limit(request.max_tokens, settings.get("thinking", True)) or USUAL_LIMIT,
        "cache_control": {"type": "ephemeral"},  # Each step repeats all those before it.
        "stream": True,
    }
    if system := "\n\n".join(message.text for message in request.messages if message.role == "system"):
        body["system"] = system
    if has_tools:
        body["tools"] = [described(spec, "input_schema") for spec in request.tools]
    if stops := [stop for stop in request.stop if stop.strip()]:
        body["stop_sequences"] = stops
    if "temperature" in settings:
        body["temperature"] = settings["temperature"]
    if "thinking" in settings:
        body["thinking"] = {"type": "adaptive" if settings["thinking"] else "disabled"}
    return overlaid(body, settings.get("extra", {}))


def _blocks(message: Message, origin: str) -> list[Block]:
    if message.answers:
        return [{"type": "tool_result", "tool_use_id": _id(message.answers), "content": _text(message.text)["text"]}]
    text = [_text(message.text)] if message.text.strip() or not message.calls else []
    calls = [
        {"type": "tool_use", "id": _id(call), "name": wire_name(call.name), "input": json.loads(call.arguments)}
        for call in message.calls
    ]
    return [*message.extra.get(origin, {}).get("thinking", ()), *text, *calls]


def _in_words(message: Message) -> str:
    """For a request that offers no tools, which not every server lets hold calls."""
    if message.answers:
        return f"The result of {message.answers.name}: {message.text}"
    return "\n".join(
        [message.text, *(f"(I called {call.name} with {call.arguments})" for call in message.calls)]
    ).strip()


def _text(text: str) -> Block:
    return {"type": "text", "text": text if text.strip() else "(nothing)"}  # An empty block is refused.


def _id(call: NativeCall) -> str:
    """Another provider's ids may have other characters."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", call.id)
