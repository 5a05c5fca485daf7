"""From a request to the body of a message."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from footwork.core.model import Message, Request
from footwork.models.anthropic.parameters import renamed_keys, renamed_schema, wire_parameters
from footwork.models.http.tools import described, wire_name, with_distinct_ids
from footwork.models.profiles import Profile
from footwork.models.settings import Settings, overlaid, token_limit

USUAL_LIMIT = 16_000
"""Tokens. The API has no default."""
Block = dict[str, Any]


def message_body(
    request: Request, profile: Profile, origin: str, settings: Settings, thinking_from: int
) -> dict[str, Any]:
    """All but the model's name. The messages before the index `thinking_from` go without their thinking."""
    tools = request.tools if request.native else ()
    names = wire_parameters(tools)
    restarts = [at for at, one in enumerate(request.messages) if one.extra.get(origin, {}).get("restarts_thinking")]
    thinking_from = max([thinking_from, *restarts])
    turns: list[dict[str, Any]] = []
    for at, message in enumerate(with_distinct_ids(request.messages)):
        if message.role == "system":
            continue
        role = "assistant" if message.role == "assistant" else "user"
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        blocks = _blocks(message if tools else _in_words(message), origin, names)
        turns[-1]["content"] += [one for one in blocks if at >= thinking_from or not one["type"].endswith("thinking")]
    # A model that thinks by default is told to all the same, or it would leave out the text of its thinking.
    thinking = settings.get("thinking", profile.will_think(None) or None)
    body: dict[str, Any] = {
        "messages": turns,
        "max_tokens": token_limit(request.max_tokens, profile.will_think(thinking is not False)) or USUAL_LIMIT,
        "cache_control": {"type": "ephemeral"},  # Each step repeats all those before it.
        "stream": True,
        **profile.sampling(thinking, settings.get("temperature")),
    }
    if system := "\n\n".join(message.text for message in request.messages if message.role == "system"):
        body["system"] = system
    if tools:
        specs = (replace(spec, parameters=renamed_schema(spec.parameters, names)) for spec in tools)
        body["tools"] = [described(spec, "input_schema") for spec in specs]
    if stops := [stop for stop in request.stop if stop.strip()]:
        body["stop_sequences"] = stops
    return overlaid(body, settings.get("extra", {}))


def _blocks(message: Message, origin: str, names: Mapping[str, str]) -> list[Block]:
    """A message's blocks. Those that Claude wrote go back in the order that they came in."""
    if message.answers:
        content = _text(message.text)["text"]
        return [{"type": "tool_result", "tool_use_id": wire_name(message.answers.id), "content": content}]
    if message.images:
        sources = ({"type": "base64", "media_type": one.media_type, "data": one.data} for one in message.images)
        return [*({"type": "image", "source": source} for source in sources), _text(message.text)]
    calls = (
        {
            "type": "tool_use",
            "id": wire_name(call.id),
            "name": wire_name(call.name),
            "input": renamed_keys(json.loads(call.arguments), names),
        }
        for call in message.calls
    )
    parts = message.extra.get(origin, {}).get("parts", [])
    written = "".join(part["text"] for part in parts if part["type"] == "text")
    if "".join(written.split()) != "".join(message.text.split()):  # It was clipped, or a hook changed it.
        parts = [part for part in parts if part["type"] != "text"] + [_text(message.text)] * bool(message.text.strip())
        parts.sort(key=lambda part: part["type"] == "tool_use")
    placed = [next(calls, None) if part["type"] == "tool_use" else part for part in parts]
    blocks = [*filter(None, placed), *calls]
    has_content = any(not block["type"].endswith("thinking") for block in blocks)
    return blocks if has_content else [*blocks, _text("")]


def _in_words(message: Message) -> Message:
    """For a request that offers no tools, which not every server lets hold calls."""
    if message.answers:
        return Message("user", f"The result of {message.answers.name}: {message.text}")
    calls = [f"(I called {call.name} with {call.arguments})" for call in message.calls]
    return Message("assistant", "\n".join([message.text, *calls]).strip()) if calls else message


def _text(text: str) -> Block:
    return {"type": "text", "text": text if text.strip() else "(nothing)"}  # An empty block is refused.
