"""A client's request in Footwork's terms: instructions, tools, and turns made of calls with their results."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from footwork.core.arguments import Schema
from footwork.core.errors import SetupError
from footwork.core.results import as_text
from footwork.core.text import as_json, shorten
from footwork.core.tools import ToolSpec
from footwork.journal import codec
from footwork.runtime.history import Exchange, PastCall, exchanges_of, instructions_of, json_object
from footwork.runtime.submission import checked_task
from footwork.server.errors import ApiError
from footwork.server.openai import schemas, wire

ONE_OF_SEVERAL = "*"
"""In place of a tool's name: the typed answer names the tool too."""
_OUTPUT_TOOLS = (re.compile(r"final_(result(_\w+)?|answer)"), re.compile(r"[A-Z][a-z][A-Za-z0-9]*"))
"""Frameworks ask for a typed answer as a call: pydantic-ai and smolagents by these names, LangChain by its class."""
_CALL_WANTED = "tool_choice: the client wants a call of {}, and no answer in words."
_JSON_WANTED = "response_format: the client wants the answer as JSON of this schema: {}"
_FAILURE = re.compile(r"Error: |Error (invoking|executing) tool |An error occurred while |Encountered error: ")
_TRY_AGAIN = ("Fix the errors and try again.", "Please fix your mistakes.", "Please fix the error and try again.")
"""The protocol has no way to say that a tool failed, so these are the words that frameworks use for it."""


@dataclass(frozen=True)
class Chat:
    model: str
    instructions: str
    tools: tuple[ToolSpec, ...]
    exchanges: tuple[Exchange, ...]
    output: Schema | None = None
    output_tool: str = ""
    """The tool whose arguments the typed answer is, or `ONE_OF_SEVERAL`."""
    one_call: bool = False

    @property
    def last(self) -> Exchange:
        return self.exchanges[-1]

    def opening(self) -> "Chat":
        """The request that began the last turn."""
        return replace(self, exchanges=(*self.exchanges[:-1], Exchange(self.last.task, pictures=self.last.pictures)))

    def digest(self) -> str:
        return hashlib.sha256(codec.dumps(self).encode()).hexdigest()[:20]


def read_chat(request: wire.ChatRequest, model: str, read_only: Collection[str], *, person: bool, asks: bool) -> Chat:
    """`asks` is for a model whose calls with effects may need a person."""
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
    tools, choice = _offered(request, read_only), request.tool_choice
    chat = Chat(model, instructions, tools, tuple(exchanges), one_call=request.parallel_tool_calls is False)
    form = request.response_format
    output = schemas.checked(form.json_schema.body, "response_format") if form and form.type != "text" else None
    must_call = bool(tools) and choice not in (None, "auto")
    if person:  # They can call a tool that is asked for, and may well want to see what a repeated call does.
        notes = [instructions, _CALL_WANTED.format(" or ".join(spec.name for spec in tools)) if must_call else ""]
        notes += [_JSON_WANTED.format(as_json(output))] if output else []
        repeatable = tuple(replace(spec, repeatable=True) for spec in tools)
        return replace(chat, tools=repeatable, output=output, instructions="\n\n".join(filter(None, notes)))
    return _ending_in_a_call(chat, asks) if must_call else replace(chat, output=output)


def _offered(request: wire.ChatRequest, read_only: Collection[str]) -> tuple[ToolSpec, ...]:
    specs, choice = schemas.tool_specs(request.tools or (), read_only), request.tool_choice
    if not isinstance(choice, wire.FunctionTool):
        return () if choice == "none" else tuple(specs.values())
    if choice.function.name not in specs:
        raise _bad(f"tool_choice names {shorten(choice.function.name, 80)!r}, which is not in tools.", "tool_choice")
    return (specs[choice.function.name],)


def _ending_in_a_call(chat: Chat, asks: bool) -> Chat:
    """The model works as usual. If it comes to an answer, that is given the form of a call."""
    matching = ([spec for spec in chat.tools if pattern.fullmatch(spec.name)] for pattern in _OUTPUT_TOOLS)
    endings = next((some for some in matching if some), []) if len(chat.tools) > 1 else list(chat.tools)
    is_a_guess = len(chat.tools) > 1 and not any(_OUTPUT_TOOLS[0].fullmatch(spec.name) for spec in endings)
    if is_a_guess and (len(endings) == len(chat.tools) or chat.tools[-1] not in endings):
        endings = []  # LangChain puts its own last, so these are ordinary tools with capitals.
    others = tuple(spec for spec in chat.tools if spec not in endings)
    if len(endings) == 1:
        return replace(chat, tools=others, output=endings[0].parameters, output_tool=endings[0].name)
    forms = [
        {
            "type": "object",
            "description": spec.description,
            "properties": {"name": {"type": "string", "enum": [spec.name]}, "arguments": spec.parameters},
            "required": ["name", "arguments"],
        }
        # Nobody is asked about an answer, so it must not become an effect that somebody would be asked about.
        for spec in endings or [spec for spec in others if spec.read_only or not asks]
    ]
    return replace(chat, tools=others, output={"anyOf": forms}, output_tool=ONE_OF_SEVERAL) if forms else chat


def _judged(call: PastCall, *, tidy: bool) -> PastCall:
    result = call.result or ""
    return replace(call, result=_tidy(result) if tidy else result, failed=_is_failure(result))


def _is_failure(result: str) -> bool:
    is_wrapped = list(wrapped := json_object(result)) == ["error"] and bool(wrapped["error"])
    return is_wrapped or bool(_FAILURE.match(result)) or result.rstrip().endswith(_TRY_AGAIN)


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
