"""A client's request in Footwork's terms: instructions, tools, and turns made of calls with their results."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from footwork.core.arguments import Schema
from footwork.core.errors import SetupError
from footwork.core.results import as_text
from footwork.core.text import shorten
from footwork.core.tools import ToolSpec
from footwork.journal import codec
from footwork.runtime.history import Exchange, PastCall, exchanges_of, instructions_of, json_object
from footwork.runtime.submission import checked_task
from footwork.server.errors import ApiError
from footwork.server.openai import schemas, wire

OUTPUT_TOOL = "final_result"
"""pydantic-ai asks for a typed answer as a call to this tool."""
_FAILURE = re.compile(r'Error\b|An error occurred|Encountered error|Traceback \(|\{"error": ?["{]')
_TRY_AGAIN = ("Fix the errors and try again.", "Please fix your mistakes.")
"""The protocol has no way to say that a tool failed, so these are the words that frameworks use for it."""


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
    try:
        instructions, exchanges = instructions_of(request.messages), exchanges_of(request.messages)
    except SetupError as error:
        raise _bad(str(error)) from None
    for exchange in exchanges:
        exchange.rounds = [[_judged(call, tidy=not person) for call in calls] for calls in exchange.rounds]
    if not exchanges:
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


def _judged(call: PastCall, *, tidy: bool) -> PastCall:
    result = call.result or ""
    return replace(call, result=_tidy(result) if tidy else result, failed=_is_failure(result))


def _is_failure(result: str) -> bool:
    return bool(_FAILURE.match(result)) or result.rstrip().endswith(_TRY_AGAIN)


def _tidy(result: str) -> str:
    """The result as a tool of Footwork's own would have given it."""
    if not _is_failure(result):
        return as_text(None if result in ("", "null") else result)
    if list(wrapped := json_object(result)) == ["error"]:
        result = as_text(wrapped["error"])
    for ending in _TRY_AGAIN:
        result = result.rstrip().removesuffix(ending)
    return f"Error: {result.removeprefix('Error:').strip()}"


def _bad(message: str, param: str = "messages") -> ApiError:
    return ApiError(400, "invalid_request", message, param)
