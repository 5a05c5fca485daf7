"""Messages, tools and replies in the form that /api/chat has them."""

import json
import re
from typing import Any

from footwork.core.arguments import Schema
from footwork.core.model import Delta, Message, NativeCall, Reply, Usage
from footwork.core.text import as_json
from footwork.core.tools import ToolSpec
from footwork.models.http.failures import dropped

ORIGIN = "ollama"
STUTTER = 25
"""Ollama silently ends a reply that has had a few more than this many identical tokens in a row."""

_LIMIT = re.compile(r"default|pattern|format|multipleOf|uniqueItems|(exclusiveM|m)(in|ax)\w+")


def sent_message(message: Message) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": message.role, "content": message.text, **message.extra.get(ORIGIN, {})}
    if message.images:
        sent["images"] = [image.data for image in message.images]
    if message.answers:
        sent |= {"tool_name": message.answers.name, "tool_call_id": message.answers.id}
    if message.calls:
        sent["tool_calls"] = [
            {"id": call.id, "function": {"index": at, "name": call.name, "arguments": json.loads(call.arguments)}}
            for at, call in enumerate(message.calls)
        ]
    return sent


def sent_tool(spec: ToolSpec) -> dict[str, Any]:
    parameters = {"type": "object", "properties": {}} | _spelled_out(spec.parameters)
    function = {"name": spec.name, "description": spec.description, "parameters": parameters}
    return {"type": "function", "function": function}


def _spelled_out(schema: Schema | bool) -> Schema:
    """Ollama drops most of a schema's keywords, so those move to where the model still sees them."""
    if not isinstance(schema, dict):
        return {}
    kept = {key: value for key, value in schema.items() if key in ("type", "description", "enum", "items", "required")}
    if "const" in schema:
        kept["enum"] = [schema["const"]]
    if forms := schema.get("anyOf") or schema.get("oneOf"):
        kept["anyOf"] = [_spelled_out(form) for form in forms]
    if "properties" in schema:
        kept["properties"] = {name: _spelled_out(part) for name, part in schema["properties"].items()}
    if limits := [f"{key}: {as_json(value)}" for key, value in schema.items() if _LIMIT.fullmatch(key)]:
        kept["description"] = f"{schema.get('description', '')} ({', '.join(limits)})".lstrip()
    return kept


def usage_of(chunk: dict[str, Any]) -> Usage:
    counts = (chunk.get(key) for key in ("prompt_eval_count", "eval_count", "prompt_eval_cached_count"))
    return Usage(*(int(count or 0) for count in counts))


class OllamaDraft:
    def __init__(self) -> None:
        self._text: list[str] = []
        self._thinking: list[str] = []
        self._calls: list[NativeCall] = []
        self._usage = Usage()
        self._ending: str | None = None

    def add(self, chunk: dict[str, Any]) -> list[Delta]:
        message = chunk.get("message") or {"content": chunk.get("response")}  # The second is /api/generate's.
        for call in message.get("tool_calls") or ():
            name, arguments = call["function"]["name"], call["function"].get("arguments") or {}
            written = arguments if isinstance(arguments, str) else as_json(arguments)
            self._calls.append(NativeCall(str(call.get("id") or ""), str(name), written))
        if chunk.get("done"):
            self._ending = chunk.get("done_reason") or "stop"
            self._usage = usage_of(chunk)
        deltas = []
        for key, pieces in (("thinking", self._thinking), ("content", self._text)):
            if piece := message.get(key):
                pieces.append(str(piece))
                deltas.append(Delta(pieces[-1], reasoning=key == "thinking"))
        return deltas

    def finish(self) -> Reply:
        if not self._ending and not _stutters(self._text or self._thinking):
            raise dropped()
        thinking = "".join(self._thinking)
        extra = {ORIGIN: {"thinking": thinking}} if thinking else {}
        cut_off = self._ending in (None, "length")
        return Reply("".join(self._text), tuple(self._calls), thinking, cut_off, self._usage, extra=extra)


def _stutters(pieces: list[str]) -> bool:
    """Such a reply would only come again if it were asked for again, so it counts as cut off and not as lost."""
    return len(pieces) >= STUTTER and len({piece.strip() for piece in pieces[-STUTTER:]}) == 1
