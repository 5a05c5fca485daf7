"""A client's request in Footwork's terms: instructions, tools, and turns made of calls with their results."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from footwork.core.arguments import Schema
from footwork.core.errors import SetupError
from footwork.core.text import as_json, shorten
from footwork.core.tools import ToolSpec
from footwork.journal import codec
from footwork.runtime.history import ChatMessage, Exchange, instructions_of, unanswered_exchanges
from footwork.runtime.submission import checked_task
from footwork.server.errors import ApiError
from footwork.server.openai import failures, schemas, wire

ONE_OF_SEVERAL = "*"
"""In place of a tool's name: the typed answer names the tool too."""
_OUTPUT_TOOLS = (re.compile(r"final_(result(_\w+)?|answer)"), re.compile(r"[A-Z][a-z][A-Za-z0-9]*"))
"""Frameworks ask for a typed answer as a call: pydantic-ai and smolagents by these names, LangChain by its class."""
_CALL_WANTED = "tool_choice: the client wants a call of {}, and no answer in words."
_JSON_WANTED = "response_format: the client wants the answer as JSON of this schema: {}"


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
    messages: tuple[ChatMessage, ...] = ()
    """What `exchanges` were read from."""

    @property
    def last(self) -> Exchange:
        return self.exchanges[-1]

    def opening(self) -> "Chat":
        """The request that began the last turn."""
        return replace(self, exchanges=(*self.exchanges[:-1], Exchange(self.last.task, pictures=self.last.pictures)))

    def digest(self) -> str:
        """The same for any two requests that mean the same."""
        return hashlib.sha256(codec.dumps(replace(self, messages=())).encode()).hexdigest()[:20]


def read_chat(request: wire.ChatRequest, model: str, read_only: Collection[str], *, person: bool, asks: bool) -> Chat:
    """`asks` is for a model whose calls with effects may need a person."""
    try:
        instructions = instructions_of(request.messages)
        said = (message for message in request.messages if message.role not in ("system", "developer"))
        messages = tuple(failures.marked(message, tidy=not person) for message in said)
        if not messages:
            messages, instructions = (ChatMessage(role="user", content=instructions),), ""
        exchanges = unanswered_exchanges(messages)
    except SetupError as error:
        raise _bad(str(error)) from None
    checked_task(exchanges[-1].task)
    tools, choice = _offered(request, read_only), request.tool_choice
    one_call = request.parallel_tool_calls is False
    chat = Chat(model, instructions, tools, tuple(exchanges), one_call=one_call, messages=messages)
    form = request.response_format
    output = schemas.read_schema(form.json_schema.body, "response_format") if form and form.type != "text" else None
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


def _bad(message: str, param: str = "messages") -> ApiError:
    return ApiError(400, "invalid_request", message, param)
