"""Convert a conversation that took place elsewhere from OpenAI-style messages to events."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from footwork.core import events as e
from footwork.core.errors import SetupError
from footwork.core.model import Abilities
from footwork.core.text import json_object, shorten, well_formed
from footwork.core.turn import call_key
from footwork.runtime.attachments import attachment, loaded

_FORM = 'Give a list of messages such as {"role": "user", "content": "Hello"}.'


class Part(BaseModel):
    type: str
    text: str = ""
    image_url: str | dict[str, Any] = ""


class Invocation(BaseModel):
    name: str
    arguments: str | dict[str, Any] = ""


class ToolCall(BaseModel):
    id: str
    function: Invocation


class ChatMessage(BaseModel):
    """An OpenAI-style message."""

    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[Part] | None = None
    tool_calls: list[ToolCall] | None = None
    tool_call_id: str | None = None
    is_error: bool = False
    """Whether the tool failed. OpenAI's messages have no such field, so this is Anthropic's name for it."""


@dataclass(frozen=True)
class PastCall:
    """A call that was made elsewhere, with its result."""

    id: str
    name: str
    arguments: dict[str, Any]
    result: str | None = None
    failed: bool = False
    said: str = ""
    """What the assistant wrote before it."""

    @property
    def identity(self) -> tuple[str, str]:
        return self.id, call_key(self.name, self.arguments)


@dataclass
class Exchange:
    """One turn: what the user said, and what the assistant did about it."""

    task: str
    rounds: list[list[PastCall]] = field(default_factory=list)
    """The calls of each assistant message."""
    answer: str | None = None
    pictures: tuple[str, ...] = ()
    """In base64."""

    def files(self) -> list[tuple[str, bytes]]:
        """The pictures, each with a name."""
        try:
            return [(f"picture {at}", base64.b64decode(one)) for at, one in enumerate(self.pictures, 1)]
        except ValueError as error:
            raise SetupError(f"A picture is not in base64 ({error}). Send it again.") from error


def checked_messages(history: object) -> list[ChatMessage]:
    """Validate `history`: dicts, or objects with the same attributes, such as those of OpenAI's client."""
    try:
        messages = TypeAdapter(list[ChatMessage]).validate_python(history, from_attributes=True)
        for at, message in enumerate(messages):
            if "content" not in message.model_fields_set and not message.tool_calls:
                raise SetupError(f'history.{at} has no "content". {_FORM}')
    except ValidationError as error:
        first = error.errors()[0]
        raise SetupError(f"{'.'.join(map(str, ['history', *first['loc']]))}: {first['msg']}. {_FORM}") from None
    return messages


def instructions_of(messages: Iterable[ChatMessage]) -> str:
    """The text of the system messages."""
    standing = (text_of(message) for message in messages if message.role in ("system", "developer"))
    return "\n\n".join(filter(None, standing))


def exchanges_of(messages: Iterable[ChatMessage]) -> list[Exchange]:
    """Group messages into turns. Several user messages in a row make one task."""
    exchanges: list[Exchange] = []
    for message, results in _with_results(messages):
        last, text = exchanges[-1] if exchanges else None, text_of(message)
        if message.role == "user" and last and not last.rounds and last.answer is None:
            last.task, last.pictures = f"{last.task}\n\n{text}", last.pictures + _pictures(message)
        elif message.role == "user":
            pictures = _pictures(message)
            if pictures and not text:
                text = "What is in this picture?"
            exchanges.append(Exchange(text, pictures=pictures))
        else:
            if not last:  # The assistant spoke first.
                last = Exchange("(The conversation begins.)")
                exchanges.append(last)
            said = "\n\n".join(filter(None, [last.answer, text]))
            if calls := _round(message, results, said):
                last.rounds.append(calls)
            last.answer = None if calls else said
    return exchanges


def unanswered_exchanges(messages: Iterable[ChatMessage]) -> list[Exchange]:
    """Like `exchanges_of`, but raises unless the last turn still lacks its answer."""
    exchanges = exchanges_of(messages)
    if not exchanges or exchanges[-1].answer is not None:
        raise SetupError("There is nothing to reply to. End the messages with a user's message or a tool's result.")
    return exchanges


def past_turns(exchanges: Iterable[Exchange], abilities: Abilities | None) -> list[e.Event]:
    """The events of whole turns, as if an unknown model had taken them."""
    setup, events = e.Setup(e.Seat("unknown", "native")), list[e.Event]()
    for exchange in exchanges:
        attached = tuple(attachment(name, data, abilities) for name, data in loaded(exchange.files()))
        events.append(e.Started("", exchange.task, setup, attachments=attached))
        events += past_steps(exchange.rounds)
        events.append(e.Ended(e.Status.DONE, exchange.answer))
    return events


def past_steps(rounds: Sequence[Sequence[PastCall]]) -> list[e.Event]:
    """The events of calls that someone else has made and answered."""
    events: list[e.Event] = []
    for step, calls in enumerate(rounds, 1):
        events += [e.Requested(call.id, step, call.name, call.arguments, thought=call.said) for call in calls]
        events += [e.Held(call.id, "client") for call in calls]
        events += [e.Finished(call.id, call.result or "", "failed" if call.failed else "ok") for call in calls]
    return events


def _with_results(messages: Iterable[ChatMessage]) -> list[tuple[ChatMessage, list[ChatMessage]]]:
    """Each message of the user or the assistant, with the tool messages that follow it."""
    groups: list[tuple[ChatMessage, list[ChatMessage]]] = []
    for message in messages:
        if message.role in ("user", "assistant"):
            groups.append((message, []))
        elif message.role == "tool":
            if not (groups and groups[-1][0].role == "assistant" and groups[-1][0].tool_calls):
                raise SetupError("A message with the role tool has to follow an assistant's message with tool_calls.")
            groups[-1][1].append(message)
    return groups


def _round(message: ChatMessage, results: list[ChatMessage], said: str) -> list[PastCall]:
    calls, by_id = message.tool_calls or [], {one.tool_call_id: one for one in results}
    if not len(calls) == len(results) == len(by_id) or by_id.keys() != {call.id for call in calls}:
        ids = shorten(", ".join(call.id for call in calls), 200)
        raise SetupError(f"tool_calls must be followed by exactly one tool message for each tool_call_id: {ids}.")
    return [
        PastCall(
            well_formed(call.id),
            well_formed(call.function.name),
            json_object(call.function.arguments),
            text_of(by_id[call.id]),
            failed=by_id[call.id].is_error,
            said="" if at else said,
        )
        for at, call in enumerate(calls)
    ]


def text_of(message: ChatMessage) -> str:
    """The text parts of a message. Raises `SetupError` for a part that Footwork cannot read."""
    if not isinstance(message.content, list):
        return well_formed(message.content or "")
    known = ("text", "image_url") if message.role == "user" else ("text",)
    if other := next((part.type for part in message.content if part.type not in known), None):
        advice = f"Leave out the part of type {shorten(other, 40)!r}."
        raise SetupError(f"Footwork reads only text, and a user's pictures. {advice}")
    return well_formed("\n".join(part.text for part in message.content if part.type == "text"))


def _pictures(message: ChatMessage) -> tuple[str, ...]:
    parts = [part.image_url for part in message.content or () if isinstance(part, Part) and part.type == "image_url"]
    urls = [str(part.get("url") if isinstance(part, dict) else part) for part in parts]
    if not all(url.startswith("data:") for url in urls):
        raise SetupError("Footwork fetches no picture from an address. Send it as a data: URL, in base64.")
    return tuple(url.partition(",")[2] for url in urls)
