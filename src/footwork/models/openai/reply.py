"""Put a chat completion together from its chunks, in all the ways that servers cut one up."""

import json
from dataclasses import dataclass, field
from typing import Any

from footwork.core.model import Delta, NativeCall, Reply, Request, Usage
from footwork.core.text import as_json
from footwork.models.http.failures import Failure, dropped, reported
from footwork.models.http.scores import by_token
from footwork.models.http.streaming import DONE
from footwork.models.http.tools import own_names

_REASONING = ("reasoning_content", "reasoning")
_THINKING_PARTS = ("thinking", "reasoning")
_UNDERSTOOD = {"role", "content", "refusal", "tool_calls", "function_call", "index", *_REASONING}
_INTERRUPTED = ("insufficient_system_resource", "aborted", "abort", "error", "network_error")


class ChatDraft:
    def __init__(self, request: Request, origin: str, *, needs_reason: bool = False) -> None:
        self._request, self._origin, self._needs_reason = request, origin, needs_reason
        self._text: list[str] = []
        self._reasoning: dict[str, list[str]] = {}
        self._thinking_parts: list[str] = []
        self._calls: list[_Call] = []
        self._unknown: dict[str, Any] = {}
        self._usage, self._finish = Usage(), ""

    def add(self, chunk: dict[str, Any]) -> list[Delta]:
        if chunk is DONE and not self._needs_reason and (self._calls or any(self._text)):  # Some servers give none.
            self._finish = self._finish or "stop"
        if usage := chunk.get("usage"):
            self._usage = usage_of(usage)
        if not chunk.get("choices") or (choice := chunk["choices"][0]).get("index"):
            return []
        if choice.get("error"):
            raise reported(choice)
        self._finish = choice.get("finish_reason") or self._finish
        delta = choice.get("delta") or choice.get("message") or {"content": choice.get("text")}
        for piece in delta.get("tool_calls") or ([{"function": old}] if (old := delta.get("function_call")) else []):
            self._call_for(piece).add(piece)
        _gather(self._unknown, {key: value for key, value in delta.items() if key not in _UNDERSTOOD})
        thoughts = {key: delta[key] for key in _REASONING if isinstance(delta.get(key), str)}
        for key, thought in thoughts.items():
            self._reasoning.setdefault(key, []).append(thought)
        content = delta.get("content") or delta.get("refusal") or ""
        self._text.append(text := _plain(content))
        self._thinking_parts.append(thought := _thinking(content))
        deltas = Delta(max([*thoughts.values(), thought], key=len), reasoning=True), Delta(text)
        return [one for one in deltas if one.text]

    def finish(self) -> Reply:
        if not self._finish:
            raise dropped()
        if self._finish in _INTERRUPTED:
            raise Failure(f"it broke off the reply ({self._finish})", passing=True)
        if self._finish in ("content_filter", "sensitive"):
            raise Failure(f"its content filter stopped the reply ({self._finish})")
        if self._finish == "model_context_window_exceeded":
            raise Failure("the context filled up during the reply", overflow=True)
        text = whole = "".join(self._text)
        for stop in self._request.stop:
            text = text.partition(stop)[0]
        cut_off = self._finish == "length" and text == whole
        names = own_names(self._request.tools)
        for wire, name in names.items():  # A call may have leaked into the text.
            text = text.replace(wire, name)
        thoughts = {key: "".join(pieces) for key, pieces in self._reasoning.items()}
        reasoning = max([*thoughts.values(), "".join(self._thinking_parts)], key=len)
        if isinstance(details := self._unknown.get("reasoning_details"), list):
            self._unknown["reasoning_details"] = _joined(details)
        extra = self._marked(self._unknown | thoughts)
        return Reply(text, self._finished_calls(names), reasoning, cut_off, self._usage, extra=extra)

    def _call_for(self, piece: dict[str, Any]) -> "_Call":
        """A new id opens a call. Otherwise the index decides, and without one the latest call goes on."""
        id, index, function = piece.get("id"), piece.get("index"), piece.get("function") or {}
        name = function.get("name")
        placed = [call for call in self._calls if index is None or call.index == index]
        found = [call for call in placed if not id or call.id in ("", id)]
        if not found and not name:  # No call starts without a name, so this server changes its ids or indexes.
            found = [call for call in self._calls if call.id == id] or placed or ([] if id else self._calls)
        if found and not (name and found[-1].is_followed_by(name, function.get("arguments"), id)):
            return found[-1]
        self._calls.append(_Call(index))
        return self._calls[-1]

    def _finished_calls(self, names: dict[str, str]) -> tuple[NativeCall, ...]:
        calls: list[NativeCall] = []
        for call in self._calls:
            if call.name or call.arguments:
                # The strategy invents an id for a call that has none, so a duplicate is dropped.
                id = "" if any(earlier.id == call.id for earlier in calls) else call.id
                name = names.get(call.name, call.name)
                calls.append(NativeCall(id, name, call.whole_arguments() or "{}", self._marked(call.unknown)))
        return tuple(calls)

    def _marked(self, fields: dict[str, Any]) -> dict[str, Any]:
        """`fields` under the name of their origin, so that they go back there and nowhere else."""
        return {self._origin: fields} if fields else {}


@dataclass
class _Call:
    index: int | None
    id: str = ""
    name: str = ""
    arguments: str = ""
    unknown: dict[str, Any] = field(default_factory=dict)
    resent: str | None = ""
    """The last piece of the arguments, for as long as each has begun with the one before."""

    def add(self, piece: dict[str, Any]) -> None:
        function = dict(piece.get("function") or {})
        name, arguments = function.pop("name", None) or "", function.pop("arguments", None) or ""
        self.id = self.id or str(piece.get("id") or "")
        self.name += "" if name == self.name else name
        if arguments:
            so_far = "" if self.arguments == "{}" else self.arguments
            text = arguments if isinstance(arguments, str) else as_json(arguments)
            self.arguments = so_far + text
            self.resent = text if not so_far or (self.resent and text.startswith(self.resent)) else None
        unknown = {key: value for key, value in piece.items() if key not in ("id", "index", "type")}
        _gather(self.unknown, unknown | {"function": function})

    def whole_arguments(self) -> str:
        """Some servers send all the arguments so far in each chunk, and not only what is new."""
        is_resent = self.resent and not _is_whole(self.arguments) and _is_whole(self.resent)
        return self.resent if self.resent and is_resent else self.arguments

    def is_followed_by(self, name: str, arguments: Any, id: Any) -> bool:
        """Whether a named piece starts the next call, on a server that tells calls apart by neither id nor index."""
        if name != self.name:
            return bool(self.name and self.arguments) and not (id and id == self.id and self.arguments == "{}")
        opens = bool(arguments) and (not isinstance(arguments, str) or arguments.startswith("{"))
        return opens and self.arguments != "{}" and _is_whole(self.arguments)


def _is_whole(arguments: str) -> bool:
    try:
        return arguments.endswith("}") and isinstance(json.loads(arguments), dict)
    except (ValueError, RecursionError):
        return False


def _gather(gathered: dict[str, Any], piece: dict[str, Any]) -> None:
    """Add a piece of fields that we do not know: text and lists grow, and a repeated value counts once."""
    for key, value in piece.items():
        old = gathered.get(key)
        if value in (None, "", [], {}) or (value == old and key != "reasoning_details"):
            continue
        if isinstance(value, dict) and isinstance(old, dict):
            _gather(old, value)
        elif isinstance(value, str | list) and type(old) is type(value):
            gathered[key] += value
        else:
            gathered[key] = value


def _joined(details: list[Any]) -> list[Any]:
    """OpenRouter streams each block of reasoning in fragments, and takes it back only whole."""
    blocks: list[Any] = []
    for piece in details:
        last = blocks[-1] if blocks and isinstance(blocks[-1], dict) and isinstance(piece, dict) else None
        field = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(str(last.get("type"))) if last else None
        if last and field and all(piece.get(key) == last.get(key) for key in ("type", "index")):
            text = (last.get(field) or "") + (piece.get(field) or "")
            blocks[-1] = last | {key: value for key, value in piece.items() if value} | {field: text}
        else:
            blocks.append(piece)
    return blocks


def _plain(content: str | list[dict[str, Any]]) -> str:
    if isinstance(content, str):
        return content
    return "".join(part.get("text") or "" for part in content if part.get("type") not in _THINKING_PARTS)


def _thinking(content: str | list[dict[str, Any]]) -> str:
    parts = [] if isinstance(content, str) else [part for part in content if part.get("type") in _THINKING_PARTS]
    return "".join(_plain(part.get("thinking") or part.get("text") or "") for part in parts)


def usage_of(counts: dict[str, Any]) -> Usage:
    prompt, completion = counts.get("prompt_tokens_details") or {}, counts.get("completion_tokens_details") or {}
    read, written, total = (int(counts.get(f"{kind}_tokens") or 0) for kind in ("prompt", "completion", "total"))
    return Usage(
        read,
        max(written, total - read) if read else written,  # Gemini counts its thinking only in the total.
        int(counts.get("prompt_cache_hit_tokens") or prompt.get("cached_tokens") or 0),
        int(completion.get("reasoning_tokens") or 0),
    )


def listed_tokens(body: dict[str, Any]) -> dict[str, float]:
    """The likeliest first tokens of a completion, with their log-probabilities, if the server gives them."""
    choice, *_ = body.get("choices") or [{}]
    listed = choice.get("logprobs") or {}
    if listed.get("content"):  # llama.cpp answers as for a chat.
        return by_token(listed["content"][0].get("top_logprobs"))
    first, *_ = listed.get("top_logprobs") or [{}]
    return dict(first or {})
