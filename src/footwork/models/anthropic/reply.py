"""Put a message together from the events of its stream."""

import contextlib
import json
from collections import defaultdict
from itertools import groupby
from typing import Any

from footwork.core import numbers
from footwork.core.model import Delta, NativeCall, Reply, Request, Usage
from footwork.core.text import as_json
from footwork.models.anthropic.parameters import renamed_keys, wire_parameters
from footwork.models.http.failures import Failure, dropped
from footwork.models.http.tools import own_names

_GROWING = ("text", "thinking", "signature", "partial_json")


class MessageDraft:
    def __init__(self, request: Request, origin: str) -> None:
        self._request, self._origin = request, origin
        self._blocks: dict[int, dict[str, Any]] = {}
        self._pieces: dict[tuple[int, str], list[str]] = defaultdict(list)
        self._counts: dict[str, int] = {}
        self._ending = ""

    def add(self, chunk: dict[str, Any]) -> list[Delta]:
        match chunk.get("type"):
            case "message_start" | "message":
                message = chunk.get("message", chunk)
                self._blocks = dict(enumerate(message.get("content") or ()))
                self._note(message.get("usage"), message.get("stop_reason"))
            case "message_delta":
                self._note(chunk.get("usage"), chunk["delta"].get("stop_reason"))
            case "content_block_start":
                self._blocks[chunk["index"]] = dict(chunk["content_block"])
            case "content_block_delta":
                delta = chunk["delta"]
                for field in delta.keys() & _GROWING:
                    self._pieces[chunk["index"], field].append(delta[field])
                return [
                    Delta(delta[field], reasoning=field == "thinking") for field in _GROWING[:2] if delta.get(field)
                ]
        return []

    def finish(self) -> Reply:
        if not self._ending:
            raise dropped()
        if self._ending == "refusal":
            raise Failure("its content filter stopped the reply (refusal)")
        if self._ending == "model_context_window_exceeded":
            raise Failure("the context filled up during the reply", overflow=True)
        blocks = [self._whole(index, block) for index, block in self._blocks.items()]
        runs = groupby(blocks, lambda block: block["type"] == "text")
        text = "\n\n".join("".join(block["text"] for block in run) for is_text, run in runs if is_text)
        for stop in self._request.stop:
            text = text.partition(stop)[0]
        parts = [_to_send_back(block) for block in blocks if block["type"] != "text" or block["text"].strip()]
        own = {"parts": parts, "paused": self._ending == "pause_turn"}
        is_plain = not own["paused"] and all(block["type"] in ("text", "tool_use") for block in blocks)
        cached, stored = (self._counts.get(f"cache_{kind}_input_tokens", 0) for kind in ("read", "creation"))
        return Reply(
            text,
            tuple(self._call(block) for block in blocks if block["type"] == "tool_use"),
            "\n".join(block["thinking"] for block in blocks if block.get("thinking")),
            cut_off=self._ending == "max_tokens",
            usage=Usage(
                self._counts.get("input_tokens", 0) + cached + stored,
                self._counts.get("output_tokens", 0),
                cached,
                cache_write_tokens=stored,
            ),
            extra={} if is_plain else {self._origin: own},
        )

    def _note(self, counts: dict[str, Any] | None, ending: str | None) -> None:
        self._counts |= {name: count for name, count in (counts or {}).items() if isinstance(count, int)}
        self._ending = ending or self._ending

    def _whole(self, index: int, block: dict[str, Any]) -> dict[str, Any]:
        grown = [field for field in _GROWING if (index, field) in self._pieces]
        return (
            {"type": ""}
            | block
            | {field: (block.get(field) or "") + "".join(self._pieces[index, field]) for field in grown}
        )

    def _call(self, block: dict[str, Any]) -> NativeCall:
        name, arguments = block.get("name", ""), block.get("partial_json") or as_json(block.get("input") or {})
        if own := {wire: name for name, wire in wire_parameters(self._request.tools).items()}:
            with contextlib.suppress(ValueError, RecursionError):  # The reader of calls says what is broken.
                arguments = numbers.dumps(renamed_keys(numbers.loads(arguments), own))
        return NativeCall(block.get("id", ""), own_names(self._request.tools).get(name, name), arguments)


def _to_send_back(block: dict[str, Any]) -> dict[str, Any]:
    """A block as a later request has it. Of a call, only its place is kept, as the checked arguments go there."""
    if block["type"] == "tool_use":
        return {"type": "tool_use"}
    whole = dict(block)
    if written := whole.pop("partial_json", ""):  # The input of one of Anthropic's own tools.
        with contextlib.suppress(ValueError):
            whole["input"] = json.loads(written)
    return whole
