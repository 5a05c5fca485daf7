"""Replay a run with the current code and its recorded replies and results. No model is asked, and no tool runs."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from itertools import islice, pairwise, takewhile
from typing import Any

from footwork import strategies
from footwork.core import events as e
from footwork.core.model import Request
from footwork.core.moves import Perform, Think, next_move
from footwork.core.requests import RequestLog
from footwork.core.state import State
from footwork.core.text import shorten
from footwork.core.tools import ToolSpec
from footwork.journal import codec

# These events are inputs from outside, so they are taken as recorded.
_GIVEN = (e.Forked, e.Seated, e.Decided, e.Interrupted, e.Resumed, e.Overflowed, e.Prompted, e.Replied, e.Begun)
_OF_CHILDREN = (e.Delegated, e.Spent)
_OF_THE_PROGRAM = (e.Hooked, e.Screened, e.Withdrawn, e.Unanswered, e.Transcribed)


@dataclass(frozen=True)
class Difference:
    """The first place where a replay departs from the record."""

    step: int
    what: str

    def __str__(self) -> str:
        return f"Step {self.step}: {self.what}"


def replay(
    events: list[e.Event], tools: Mapping[str, ToolSpec] | None = None, instructions: str | None = None
) -> Difference | None:
    """The first point where the current code, `tools` and `instructions` depart from the recorded last turn."""
    first = max(at for at, event in enumerate(events) if isinstance(event, e.Started))
    started = events[first]
    assert isinstance(started, e.Started)
    if tools is not None and (change := _changed_tool(started.setup, tools)):
        return Difference(1, change)
    if instructions is not None:
        started = replace(started, setup=replace(started.setup, instructions=instructions))
    state = State([*events[:first], started])
    # Hooks are the user's code, like tools, so what came of them is taken as recorded.
    hooked = {id(after) for before, after in pairwise(events) if isinstance(before, e.Hooked)}
    requests = {id(replied): request for request, replied in RequestLog().recover(events) if id(replied) not in hooked}
    at = first + 1
    while at < len(events):
        recorded, step = events[at], len(state.turn.steps) + (not state.turn.open_calls)
        state.turn.elapsed = 0.0  # Ignore the clock: only a recorded stop says that time ran out.
        move = next_move(state)
        is_given = isinstance(recorded, _GIVEN + _OF_CHILDREN + _OF_THE_PROGRAM) or id(recorded) in hooked
        if is_given or _is_outcome(recorded, state):
            cut_off = isinstance(move, e.Held) and move.why == "unknown"
            if isinstance(recorded, e.Begun) and not (isinstance(move, Perform) or cut_off):
                return Difference(step, f"call {recorded.call_id} ran, but today {_describe(move)}")
            made: list[e.Event] | str = [recorded]
        elif isinstance(move, Think) and state.seat.version != strategies.VERSIONS.get(state.seat.strategy):
            made = _recorded_decision(events, at)
        elif isinstance(move, Think):
            made = _decision(state, requests, recorded)
        else:
            made = (
                [move] if isinstance(move, e.Event) else f"recorded {_describe(recorded)}, but today {_describe(move)}"
            )
        if isinstance(made, str):
            return Difference(step, made)
        for event in made:
            if at >= len(events) or event != events[at]:
                return Difference(step, f"recorded {_describe(events[at:][:1])}, but today {_describe(event)}")
            state.apply(events[at])
            at += 1
    return None


def _is_outcome(event: e.Event, state: State) -> bool:
    """Whether the event was caused by a running tool, the clock or an exception."""
    running = {call.id for call in state.turn.open_calls if call.status == "running" or call.why == "client"}
    if isinstance(event, e.Held) and event.why == "client":
        return True
    if isinstance(event, e.Finished | e.Held):
        return event.call_id in running
    limit = state.setup.max_seconds or float("inf")
    return isinstance(event, e.Ended) and (event.aborted or (event.status is e.Status.LIMIT and event.elapsed >= limit))


def _recorded_decision(events: list[e.Event], at: int) -> list[e.Event]:
    """The recorded decision at `at`, with all its calls. It stands in for a strategy that is outdated or the user's."""
    calls = takewhile(lambda event: isinstance(event, e.Requested), islice(events, at, None))
    return list(calls) or [events[at]]


def _decision(state: State, requests: dict[int, Request], recorded: e.Event) -> list[e.Event] | str:
    """What today's strategy makes of the recorded replies, or how its requests differ."""
    # The answer's type is the user's code, like a tool, so its verdict is taken as recorded.
    verdict = recorded.reason if isinstance(recorded, e.Rejected) else "" if isinstance(recorded, e.Ended) else "unfit"
    thinking = strategies.make(state.seat, None, lambda _: verdict).think(state)
    try:
        request = next(thinking)
        for replied in state.unread:
            if request != requests.get(id(replied), request):
                return _changed_request(requests[id(replied)], request)
            request = thinking.send(replied.reply)
    except StopIteration as decision:
        return list(decision.value)
    if isinstance(recorded, e.Ended) and recorded.status is not e.Status.DONE:
        return [recorded]  # The model failed here.
    return f"recorded {_describe(recorded)}, but today the model would be asked again"


def _changed_tool(setup: e.Setup, today: Mapping[str, ToolSpec]) -> str | None:
    names = set()
    for then in setup.tools:
        names.add(then.name)
        if then.name not in today:
            return f"the tool {then.name} is gone"
        if change := _changed_field(then, _as_recorded(today[then.name], then)):
            return f"the tool {then.name} has changed: {change}"
    return next((f"the tool {name} is new" for name in today if name not in names), None)


def _as_recorded(now: ToolSpec, then: ToolSpec) -> ToolSpec:
    """The current spec, with the fields that replay ignores, such as source and approval exemptions, as recorded."""
    now = replace(now, source=then.source, overrides=then.overrides, approval_rule=then.approval_rule)
    if not now.properties:  # It may be on record as repeatable only because it has no parameters.
        now = replace(now, repeatable=then.repeatable)
    return replace(now, never_ask=then.never_ask, additive=then.additive)


def _changed_request(then: Request, now: Request) -> str:
    if then.messages == now.messages:
        return f"the request has changed: {_changed_field(then, now)}"
    changes = [line for line in difflib.unified_diff(_lines(then), _lines(now), n=0, lineterm="") if line[0] in "+-"]
    return "\n".join(["the prompt has changed:", *(shorten(line, 200) for line in changes[2:10])])


def _lines(request: Request) -> list[str]:
    return "\n".join(f"{one.role}: {one.text} {one.calls or ''}" for one in request.messages).split("\n")


def _changed_field(then: Any, now: Any) -> str | None:
    for field in fields(then):
        if field.compare and (old := getattr(then, field.name)) != (new := getattr(now, field.name)):
            return f"{field.name} was {shorten(codec.dumps(old), 300)} and is now {shorten(codec.dumps(new), 300)}"
    return None


def _describe(thing: object) -> str:
    if isinstance(thing, list):
        return _describe(thing[0]) if thing else "nothing more"
    if isinstance(thing, e.Event):
        return shorten(codec.encode(replace(thing, at=0.0, elapsed=0.0)), 300)
    return {Think: "the model would be asked", Perform: "a tool would run"}.get(type(thing), "the run would stop")
