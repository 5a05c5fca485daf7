"""A client's request in Footwork's terms: instructions, tools, and turns made of calls with their results."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from footwork.agent import checked_task
from footwork.core.arguments import Schema
from footwork.core.state import call_key
from footwork.core.text import as_text, shorten, well_formed
from footwork.core.tools import ToolSpec
from footwork.journal import codec
from footwork.server.errors import ApiError
from footwork.server.openai import schemas, wire

OUTPUT_TOOL = "final_result"
"""pydantic-ai asks for a typed answer as a call to this tool."""
_FAILURE = re.compile(r'Error\b|An error occurred|Encountered error|Traceback \(|\{"error": ?["{]')
_TRY_AGAIN = ("Fix the errors and try again.", "Please fix your mistakes.")
"""The protocol has no way to say that a tool failed, so these are the words that frameworks use for it."""


@dataclass(frozen=True)
class ClientCall:
    id: str
    name: str
    arguments: dict[str, Any]
    result: str | None = None

    @property
    def identity(self) -> tuple[str, str]:
        return self.id, call_key(self.name, self.arguments)

    @property
    def failed(self) -> bool:
        return _is_failure(self.result or "")


@dataclass
class Exchange:
    task: str
    rounds: list[list[ClientCall]] = field(default_factory=list)
    """The calls of each assistant message."""
    answer: str | None = None


@dataclass(frozen=True)
class Chat:
    model: str
    instructions: str
    tools: tuple[ToolSpec, ...]
    exchanges: tuple[Exchange, ...]
    output: Schema | None = None
    output_tool: str = ""
    """The tool whose arguments the typed answer is."""
    one_call: bool = False

    @property
    def last(self) -> Exchange:
        return self.exchanges[-1]

    def opening(self) -> "Chat":
        """The request that began the last turn."""
        return replace(self, exchanges=(*self.exchanges[:-1], Exchange(self.last.task)))

    def digest(self) -> str:
        return hashlib.sha256(codec.dumps(self).encode()).hexdigest()[:20]


def read_chat(request: wire.ChatRequest, model: str, read_only: Collection[str], *, person: bool) -> Chat:
    standing = [_text(one) for one in request.messages if one.role in ("system", "developer")]
    instructions = "\n\n".join(filter(None, standing))
    if not (exchanges := _exchanges(request.messages, tidy=not person)):
        exchanges, instructions = [Exchange(instructions)], ""
    if exchanges[-1].answer is not None:
        raise _bad("The last message is the assistant's. End with a user's message or a tool's result.")
    checked_task(exchanges[-1].task)
    tools, forced = _tools(request, read_only)
    chat = Chat(model, instructions, tools, tuple(exchanges), one_call=request.parallel_tool_calls is False)
    if person:  # They can call a tool that is asked for, and may well want to see what a repeated call does.
        offered = (forced,) if forced and request.tool_choice != "required" else tools
        chat = replace(chat, tools=tuple(replace(spec, repeatable=True) for spec in offered))
    elif forced:
        others = tuple(spec for spec in tools if spec is not forced and request.tool_choice == "required")
        return replace(chat, tools=others, output=forced.parameters, output_tool=forced.name)
    if (form := request.response_format) and form.type != "text":
        return replace(chat, output=schemas.checked(form.json_schema.body, "response_format"))
    return chat


def _tools(request: wire.ChatRequest, read_only: Collection[str]) -> tuple[tuple[ToolSpec, ...], ToolSpec | None]:
    """The tools, and the one that the reply has to end in a call to."""
    specs, choice = schemas.tool_specs(request.tools or (), read_only), request.tool_choice
    if isinstance(choice, wire.FunctionTool):
        if choice.function.name not in specs:
            raise _bad(
                f"tool_choice names {shorten(choice.function.name, 80)!r}, which is not in tools.", "tool_choice"
            )
        return tuple(specs.values()), specs[choice.function.name]
    tools = () if choice == "none" else tuple(specs.values())
    forced = tools[0] if len(tools) == 1 else specs.get(OUTPUT_TOOL)
    return tools, forced if choice == "required" else None


def _exchanges(messages: list[wire.ChatMessage], *, tidy: bool) -> list[Exchange]:
    exchanges: list[Exchange] = []
    for message, results in _with_results(messages):
        last, text = exchanges[-1] if exchanges else None, _text(message)
        if message.role == "user" and last and not last.rounds and last.answer is None:
            last.task += f"\n\n{text}"
        elif message.role == "user":
            exchanges.append(Exchange(text))
        else:
            if not last:  # The assistant spoke first.
                exchanges.append(last := Exchange("(The conversation begins.)"))
            if calls := _round(message, results, tidy=tidy):
                last.rounds.append(calls)
            last.answer = None if calls else "\n\n".join(filter(None, [last.answer, text]))
    return exchanges


def _with_results(messages: list[wire.ChatMessage]) -> Iterator[tuple[wire.ChatMessage, list[wire.ChatMessage]]]:
    """Each message of the user or the assistant, with the tool messages that follow it."""
    groups: list[tuple[wire.ChatMessage, list[wire.ChatMessage]]] = []
    for message in messages:
        if message.role in ("user", "assistant"):
            groups.append((message, []))
        elif message.role == "tool":
            if not (groups and groups[-1][0].role == "assistant" and groups[-1][0].tool_calls):
                raise _bad("A message with the role tool has to follow an assistant's message with tool_calls.")
            groups[-1][1].append(message)
    return iter(groups)


def _round(message: wire.ChatMessage, results: list[wire.ChatMessage], *, tidy: bool) -> list[ClientCall]:
    calls, texts = message.tool_calls or [], {one.tool_call_id: _text(one) for one in results}
    if not len(calls) == len(results) == len(texts) or texts.keys() != {call.id for call in calls}:
        ids = shorten(", ".join(call.id for call in calls), 200)
        raise _bad(f"tool_calls must be followed by exactly one tool message for each tool_call_id: {ids}.")
    return [
        ClientCall(
            well_formed(call.id),
            well_formed(call.function.name),
            _object(call.function.arguments),
            _tidy(texts[call.id]) if tidy else texts[call.id],
        )
        for call in calls
    ]


def _object(text: str) -> dict[str, Any]:
    """The JSON object that `text` is, or an empty one. Another model's arguments can be anything."""
    try:
        value = json.loads(well_formed(json.dumps(json.loads(text), ensure_ascii=False, allow_nan=False)))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _is_failure(result: str) -> bool:
    return bool(_FAILURE.match(result)) or result.rstrip().endswith(_TRY_AGAIN)


def _tidy(result: str) -> str:
    """The result as a tool of Footwork's own would have given it."""
    if not _is_failure(result):
        return as_text(None if result in ("", "null") else result)
    if list(wrapped := _object(result)) == ["error"]:
        result = as_text(wrapped["error"])
    for ending in _TRY_AGAIN:
        result = result.rstrip().removesuffix(ending)
    return f"Error: {result.removeprefix('Error:').strip()}"


def _text(message: wire.ChatMessage) -> str:
    if not isinstance(message.content, list):
        return well_formed(message.content or "")
    if other := next((part.type for part in message.content if part.type != "text"), None):
        raise _bad(f"This endpoint reads only text. Leave out the part of type {shorten(other, 40)!r}.")
    return well_formed("\n".join(part.text for part in message.content))


def _bad(message: str, param: str = "messages") -> ApiError:
    return ApiError(400, "invalid_request", message, param)
