"""Function calling, as the model's provider does it."""

import hashlib
from dataclasses import replace

from footwork.core.events import Condensed, Event
from footwork.core.model import Abilities, Message, NativeCall, Reply, Request
from footwork.core.state import Call, State, Turn
from footwork.core.strategy import Asking
from footwork.core.text import as_json, clip, tokens
from footwork.reading import Problem, read, read_call
from footwork.strategies.decisions import CUT_OFF, decide, request
from footwork.strategies.history import Answer, Entry, History, observation, room
from footwork.strategies.react import WRAP_UP


class Native:
    def __init__(self, abilities: Abilities) -> None:
        self._abilities = abilities
        self._history = History(render)
        self._standing_size: int | None = None

    def think(self, state: State) -> Asking[list[Event]]:
        setup = state.setup
        if self._standing_size is None:
            described = [(spec.name, spec.description, spec.parameters) for spec in setup.tools]
            self._standing_size = tokens(setup.instructions + as_json(described))
        messages = self._history.messages(state, max(room(state, self._abilities) - self._standing_size, 64))
        if isinstance(messages, Condensed):
            return [messages]
        system = (Message("system", setup.instructions),) if setup.instructions else ()
        if state.turn.limit:
            reply = yield Request("step", (*system, *messages, Message("user", WRAP_UP)), len(system))
        else:
            reply = yield Request("step", (*system, *messages), len(system), setup.tools, native=True)
        if not reply.calls or state.turn.limit:
            return decide(state, read(reply.text, setup.tools), cut_off=reply.cut_off)
        calls = [read_call(call.name, call.arguments, setup.tools) for call in reply.calls]
        if reply.cut_off:
            calls[-1] = Problem("incomplete", CUT_OFF, reply.calls[-1].name)
        return request(state, calls, reply.text.strip())


def render(entry: Entry, budget: int) -> list[Message]:
    """An entry in function-calling form, whichever strategy made it. Every call is followed by its result."""
    if isinstance(entry, Turn):
        return [Message("user", entry.task)]
    reply = (entry.turn.reply if isinstance(entry, Answer) else entry.reply) or Reply()
    if isinstance(entry, Answer):
        return [Message("assistant", clip(entry.text, budget), extra=reply.extra)]
    if entry.conclusion:
        return [Message("assistant", clip(entry.conclusion.text, budget)), Message("user", "Go on.")]
    if not entry.calls:
        said = clip(reply.text, budget) or "(nothing)"
        return [Message("assistant", said, extra=reply.extra), Message("user", f"Error: {entry.hint}")]
    sent = reply.calls if len(reply.calls) == len(entry.calls) else [None] * len(entry.calls)
    calls = tuple(map(_native, entry.calls, sent))
    results = (Message("tool", observation(call, budget), answers=calls[at]) for at, call in enumerate(entry.calls))
    return [Message("assistant", entry.thought, calls, extra=reply.extra), *results]


def _native(call: Call, sent: NativeCall | None) -> NativeCall:
    # The checked arguments go back, as some servers refuse a history that holds broken JSON.
    # An id of our own is nine letters and digits, the one form that every provider takes.
    own_id = hashlib.sha256(call.id.encode()).hexdigest()[:9]
    checked = NativeCall(own_id, call.name or "unnamed", as_json(call.arguments))
    return replace(checked, id=sent.id or own_id, extra=sent.extra) if sent else checked
