"""What a person is shown of a request, and where."""

from footwork._support.terminal import encodable, error_stream, inert
from footwork.core.model import Request
from footwork.core.text import as_json


def write(text: str, end: str = "\n") -> None:
    stream = error_stream()
    stream.write(encodable(inert(text), stream) + end)
    stream.flush()


def rule(title: str) -> str:
    return f"--- {title} ".ljust(60, "-")


def prompt(request: Request, seen: Request | None = None) -> str:
    """All that a model would be sent, less what the person has `seen` if the request only adds to that."""
    known = len(seen.messages) if seen and _continues(request, seen) else 0
    sections = [f"{rule(message.role)}\n{message.text}" for message in request.messages[known:]]
    if request.schema:
        sections.append(f"{rule('schema of the reply')}\n{as_json(request.schema)}")
    return "\n".join(sections)


def _continues(request: Request, seen: Request) -> bool:
    known = len(seen.messages)
    return request.position > 0 and len(request.messages) > known and request.messages[:known] == seen.messages
