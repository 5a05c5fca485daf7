"""What a person is shown of a request, and where."""

import sys
from collections.abc import Iterator
from typing import TextIO

from footwork.core.model import Message, Request
from footwork.core.text import as_json
from footwork.terminal import encodable, inert


def error_stream() -> TextIO:
    """The real standard error, even while the command line is catching what tools print."""
    return getattr(sys.stderr, "uncaught", sys.stderr)


def write(text: str, end: str = "\n") -> None:
    stream = error_stream()
    stream.write(encodable(inert(text), stream) + end)
    stream.flush()


def rule(title: str) -> str:
    return f"--- {title} ".ljust(60, "-")


def prompt(request: Request, seen: Request | None = None) -> str:
    """All that a model would be sent, less what the person has `seen` if the request only adds to that."""
    if seen and _continues(request, seen):
        return "\n".join(_sections(request, request.messages[len(seen.messages) :], with_tools=False))
    return "\n".join(_sections(request, request.messages, with_tools=request.native))


def _continues(request: Request, seen: Request) -> bool:
    known = len(seen.messages)
    has_new_tools = request.native and request.tools != seen.tools
    is_longer = request.position > 0 and len(request.messages) > known
    return is_longer and request.messages[:known] == seen.messages and not has_new_tools


def _sections(request: Request, messages: tuple[Message, ...], *, with_tools: bool) -> Iterator[str]:
    if with_tools and request.tools:
        yield rule("tools")
        for spec in request.tools:
            yield as_json({"name": spec.name, "description": spec.description, "parameters": spec.parameters})
    for message in messages:
        yield rule(f"tool {message.answers.name}" if message.answers else message.role)
        yield from filter(None, [message.text, *(f"{call.name} {call.arguments}" for call in message.calls)])
    if request.schema:
        yield from (rule("schema of the reply"), as_json(request.schema))
