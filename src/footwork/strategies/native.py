"""Function calling, as the model's provider does it, or in plain text for a model that has none."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from footwork.core.events import Condensed, Event
from footwork.core.model import Abilities, Message, NativeCall, Reply, Request
from footwork.core.state import State
from footwork.core.strategy import Asking
from footwork.core.text import as_json, clip, tokens
from footwork.core.tools import ToolSpec
from footwork.core.turn import Call, Turn
from footwork.reading import Problem, Reading, read, read_call
from footwork.strategies.decisions import CUT_OFF, call_events, decide
from footwork.strategies.history import Answer, Entry, History, observation, token_budget, wrapping_up

TEXT_FORMAT = """\
To call a tool, write this and then stop. Write one for each call:
<tool_call>{"name": "the tool's name", "arguments": {"a parameter": "its value"}}</tool_call>

Each result comes back as a <tool_response>. Never write one yourself.
When the task is done, or needs no tool, just write your answer."""


class Native:
    """Sends the tools with each request, and takes the calls that the model's own function calling makes."""

    def __init__(self, abilities: Abilities) -> None:
        self._abilities = abilities
        self._history = History(render if abilities.native else _render_as_text, abilities)
        self._system: tuple[Message, ...] = ()
        self._standing_size: int | None = None

    def think(self, state: State) -> Asking[list[Event]]:
        setup, native = state.setup, self._abilities.native
        if self._standing_size is None:
            with_tools = _describe(setup.tools, setup.guidance)
            text = setup.guidance if native else with_tools
            self._system, self._standing_size = (Message("system", text),) if text else (), tokens(with_tools)
        messages = self._history.messages(state, max(token_budget(state, self._abilities) - self._standing_size, 64))
        if isinstance(messages, Condensed):
            return [messages]
        standing, stop = len(self._system), () if native else ("<tool_response>",)
        if state.turn.limit:
            reply = yield Request("step", (*self._system, *wrapping_up(messages)), standing, stop=stop)
        else:
            reply = yield Request("step", (*self._system, *messages), standing, setup.tools, native, stop)
        if not reply.calls or state.turn.limit:
            reading = read(reply.text, setup.tools)
            if native and reading.in_prose:  # It could have made a function call and did not, so this is an answer.
                from footwork.reading.framing import split_reasoning

                reading = Reading(answer=(split_reasoning(reply.text)[1] or reply.text).strip())
            return decide(state, reading, cut_off=reply.cut_off)
        calls = [read_call(call.name, call.arguments, setup.tools) for call in reply.calls]
        if reply.cut_off:
            calls[-1] = Problem("incomplete", CUT_OFF, reply.calls[-1].name)
        return call_events(state, calls, reply.text.strip())


def _describe(tools: Sequence[ToolSpec], instructions: str) -> str:
    if not tools:
        return instructions
    lines = (as_json({"name": one.name, "description": one.description, "parameters": one.parameters}) for one in tools)
    listing = "\n".join(["You can call these tools:", "<tools>", *lines, "</tools>"])
    return "\n\n".join(filter(None, [instructions, listing, TEXT_FORMAT]))


def render(entry: Entry, budget: int) -> list[Message]:
    """Render an entry as function-calling messages, whichever strategy made it. Each call gets its result."""
    if isinstance(entry, Turn):
        return [Message("user", entry.task)]
    reply = (entry.turn.reply if isinstance(entry, Answer) else entry.reply) or Reply()
    if isinstance(entry, Answer):
        return [Message("assistant", clip(entry.text, budget), extra=reply.extra)]
    if entry.conclusion:
        return [Message("assistant", clip(entry.conclusion.in_words, budget)), Message("user", "Go on.")]
    if not entry.calls:
        said = clip(reply.text, budget) or "(nothing)"
        return [Message("assistant", said, extra=reply.extra), Message("user", f"Error: {entry.hint}")]
    sent = reply.calls if len(reply.calls) == len(entry.calls) else [None] * len(entry.calls)
    calls = tuple(map(_native, entry.calls, sent))
    results = (Message("tool", observation(call, budget), answers=calls[at]) for at, call in enumerate(entry.calls))
    return [Message("assistant", entry.thought, calls, extra=reply.extra), *results]


def _render_as_text(entry: Entry, budget: int) -> list[Message]:
    return [_as_text(message) for message in render(entry, budget)]


def _as_text(message: Message) -> Message:
    if message.role == "tool":
        return Message("user", f"<tool_response>\n{message.text}\n</tool_response>")
    calls = (
        f'<tool_call>{{"name": {as_json(call.name)}, "arguments": {call.arguments}}}</tool_call>'
        for call in message.calls
    )
    return Message(message.role, "\n".join(filter(None, [message.text, *calls])))


def _native(call: Call, sent: NativeCall | None) -> NativeCall:
    # The checked arguments go back, as some servers refuse a history that holds broken JSON.
    # An id of our own is nine letters and digits, the one form that every provider takes.
    own_id = hashlib.sha256(call.id.encode()).hexdigest()[:9]
    checked = NativeCall(own_id, call.name or "unnamed", as_json(call.arguments))
    return replace(checked, id=sent.id or own_id, extra=sent.extra) if sent else checked
