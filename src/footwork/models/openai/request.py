"""From a request to the body of a chat completion."""

import functools
import hashlib
import re
from typing import Any

from footwork.core.model import Message, NativeCall, Request
from footwork.core.tools import ToolSpec
from footwork.models.openai.providers import Provider
from footwork.models.settings import Settings, overlaid, token_limit


def chat_body(request: Request, provider: Provider, origin: str, settings: Settings) -> dict[str, Any]:
    """All but the model's name. Of the provider-only fields in the history, only those from `origin` go along."""
    messages = [_message(message, provider, origin) for message in request.messages]
    body: dict[str, Any] = {"messages": messages}
    if request.native and request.tools:
        body["tools"] = [_tool(spec) for spec in request.tools]
    if stops := request.stop[: provider.most_stops]:
        body["stop"] = list(stops)
    if request.schema:
        body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": request.schema}}
    if "temperature" in settings:
        body["temperature"] = settings["temperature"]
    thinking = settings.get("thinking")
    if thinking is None and provider.thinks_unasked and request.max_tokens:
        thinking = False  # Reasoning would use up a short pass's tokens before its reply began.
    if limit := token_limit(request.max_tokens, bool(thinking)):
        body[provider.limit_field] = limit
    if thinking is not None:
        body |= provider.thinking(thinking)
    body = overlaid(body | {"stream": True}, settings.get("extra", {}))
    if "tools" in body and _lacks_reasoning(messages, provider):
        body.pop("reasoning_effort", None)
        body |= provider.thinking(False)
    return ({"stream_options": {"include_usage": True}} if body["stream"] else {}) | body


@functools.lru_cache(maxsize=1024)
def wire_name(name: str) -> str:
    """A name that every provider takes. It depends on `name` alone, so the history never changes under a cache."""
    if re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name):
        return name
    readable = "_".join(re.findall(r"[A-Za-z0-9]+", name))[:55] or "tool"
    return f"{readable}_{hashlib.sha256(ascii(name).encode()).hexdigest()[:8]}"


def _lacks_reasoning(messages: list[dict[str, Any]], provider: Provider) -> bool:
    """A made-up stand-in for another model's reasoning is not always accepted. Not thinking always is."""
    owed = provider.reasoning_owed
    return bool(owed) and any(message["role"] == "assistant" and owed not in message for message in messages)


def _tool(spec: ToolSpec) -> dict[str, Any]:
    name = wire_name(spec.name)
    description = spec.description if name == spec.name else f"{spec.name}: {spec.description}".removesuffix(": ")
    parameters = {"type": "object", "properties": {}} | spec.parameters
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def _message(message: Message, provider: Provider, origin: str) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": message.role, "content": message.text, **message.extra.get(origin, {})}
    if message.answers:
        sent["tool_call_id"] = message.answers.id
    if message.calls:
        own = any(origin in call.extra for call in message.calls)
        sent["tool_calls"] = [
            _call(call, call.extra.get(origin, {}) if own else provider.foreign_call) for call in message.calls
        ]
    return sent


def _call(call: NativeCall, fields: dict[str, Any]) -> dict[str, Any]:
    function = {"name": wire_name(call.name), "arguments": call.arguments}
    sent = {"id": call.id, "type": "function", "function": function}
    return overlaid(sent, fields) if fields else sent
