"""A run as a file: JSON Lines to keep or replay, Markdown to read, or chat JSONL to fine-tune on."""

import json
import re
from pathlib import Path
from typing import Any, Literal

from footwork._support.textfiles import read_json_lines
from footwork.core import events as e
from footwork.core.errors import JournalError, SetupError
from footwork.core.model import Message
from footwork.core.notation import call_text
from footwork.core.requests import RequestLog
from footwork.core.state import State
from footwork.core.text import as_json
from footwork.core.turn import Step
from footwork.journal import codec
from footwork.strategies import native
from footwork.strategies.history import UNLIMITED, Answer, entries

Format = Literal["jsonl", "markdown", "chat"]


def export(state: State, format: Format) -> str:
    writers = {"jsonl": _events, "markdown": _markdown, "chat": _chat}
    if format not in writers:
        raise SetupError(f"There is no format {format!r}. Use {', '.join(writers)}.")
    return writers[format](state)


def read_export(path: Path) -> list[e.Event]:
    events = []
    for line, data in read_json_lines(path):
        try:
            events.append(codec.decode(json.dumps(data)))
        except JournalError as error:
            raise SetupError(f"{path}, line {line}: {error} Write the file with `footwork export RUN`.") from error
    try:
        State(events).turn  # noqa: B018
        list(RequestLog().recover(events))
    except (LookupError, StopIteration, AttributeError, TypeError) as error:
        raise SetupError(f"{path} is not a whole run. Write the file with `footwork export RUN`.") from error
    return events


def _events(state: State) -> str:
    return "".join(codec.encode(event) + "\n" for event in state.events)


def _markdown(state: State) -> str:
    blocks = [f"# Run {state.run_id}", f"Status: {state.status}"]
    for turn in state.turns:
        blocks += ["## Task", _fenced(turn.task)]
        for number, step in enumerate(turn.steps, 1):
            blocks += [f"### Step {number}", f"Model: {_escaped(step.seat.model)}"]
            said = [step.thought, step.conclusion and step.conclusion.text, step.hint]
            blocks += [_fenced(text) for text in said if text]
            for call in step.calls:
                blocks += ["Call:", _fenced(call_text(call.name, call.arguments))]
                blocks += [f"Served by run {_escaped(call.child)}."] if call.child else []
                blocks += [f"Result ({call.status}):", _fenced(call.result or "")]
        if ended := turn.ended:
            blocks += ["### Answer", *(_fenced(text) for text in (ended.answer, ended.output, ended.reason) if text)]
    return "\n\n".join(blocks) + "\n"


def _fenced(text: str) -> str:
    """A block that nothing inside can close, so that a viewer shows it and never renders it."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&!#])", r"\\\1", " ".join(text.split()))


def _chat(state: State) -> str:
    """One conversation in function-calling form, whichever strategy made it."""
    if state.status is not e.Status.DONE:
        raise SetupError(f"Run {state.run_id} is {state.status}. Only a run that is done makes a training example.")
    setup = state.setup
    messages: list[dict[str, Any]] = [{"role": "system", "content": setup.guidance}] * bool(setup.guidance)
    for entry in entries(state):
        if isinstance(entry, Step) and not entry.calls:
            continue  # A slip is nothing to learn from, and text written on the way is in a later call or the answer.
        faulty = isinstance(entry, Step) and any(call.problem or call.status == "refused" for call in entry.calls)
        faulty |= isinstance(entry, Answer) and entry.turn.outcome not in ("completed", "asked")
        messages += [_wire(message, faulty) for message in native.render(entry, UNLIMITED)]
    functions = (
        {"name": one.name, "description": one.description, "parameters": one.parameters} for one in setup.tools
    )
    tools = [{"type": "function", "function": function} for function in functions]
    return as_json({"messages": messages} | ({"tools": tools} if tools else {})) + "\n"


def _wire(message: Message, faulty: bool) -> dict[str, Any]:
    wire: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.calls:
        wire["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in message.calls
        ]
    if message.answers:
        wire["tool_call_id"] = message.answers.id
    return wire | ({"weight": 0} if faulty and message.role == "assistant" else {})
