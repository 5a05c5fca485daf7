"""A client's run as the client knows it: rounds of calls that went out, and results that came back."""

import json
from dataclasses import dataclass, field, replace

from footwork.core import events as e
from footwork.core.model import Usage
from footwork.core.state import State
from footwork.runtime.history import PastCall
from footwork.server.openai.chats import ONE_OF_SEVERAL, Chat
from footwork.server.openai.wire import Completion


@dataclass
class Round:
    step: int
    calls: list[PastCall] = field(default_factory=list)
    asked: int = 0
    """How many events the run had when the calls went out."""
    answered: int = 0
    """And when their results were in, if they are."""


def rounds_of(state: State) -> list[Round]:
    rounds: list[Round] = []
    requested: dict[str, e.Requested] = {}
    first = state.turn.first_event
    for count, event in enumerate(state.events[first:], first + 1):
        if isinstance(event, e.Requested):
            requested[event.call_id] = event
        elif isinstance(event, e.Decided) and event.arguments is not None:
            requested[event.call_id] = replace(requested[event.call_id], arguments=event.arguments)
        elif isinstance(event, e.Held) and event.why == "client":
            call = requested[event.call_id]
            if not rounds or rounds[-1].answered:
                rounds.append(Round(call.step))
            rounds[-1].calls.append(PastCall(call.call_id, call.name, call.arguments, said=call.thought))
            rounds[-1].asked = count
        elif isinstance(event, e.Finished) and rounds:
            for at, held in enumerate(rounds[-1].calls):
                if held.id == event.call_id and held.result is None:
                    rounds[-1].calls[at], rounds[-1].answered = replace(held, result=event.result), count
    return rounds


def completion(state: State, chat: Chat) -> Completion | None:
    """The run's reply to `chat`, if there is one yet."""
    rounds, done, ended = rounds_of(state), len(chat.last.rounds), state.turn.ended
    following = rounds[done] if done < len(rounds) else None
    start = rounds[done - 1].answered if done else state.turn.first_event
    events = state.events[start : following.asked if following else None]
    usage = sum((one.reply.usage for one in events if isinstance(one, e.Replied)), Usage())
    reply = Completion(events[-1].at if events else 0, usage)
    if following:
        return replace(reply, calls=tuple((call.id, call.name, call.arguments) for call in following.calls))
    if not ended or ended.answer is None or ended.status is e.Status.FAILED:
        return None
    if ended.output and chat.output_tool:
        call_id, name, output = (
            f"{state.run_id}-{len(state.turn.steps) + 1}-1",
            chat.output_tool,
            json.loads(ended.output),
        )
        if name == ONE_OF_SEVERAL:
            name, output = output["name"], output["arguments"]
        return replace(reply, calls=((call_id, name, output),))
    return replace(reply, text=ended.output or ended.answer, cut_short=ended.status is e.Status.LIMIT)
