"""What a run does next. Every rule about effects, approval and limits is here."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import cast

from footwork.core import events as e
from footwork.core.state import Call, State, Turn
from footwork.core.text import is_chinese, shorten, well_formed

MAX_IDLE_STEPS = 3


@dataclass(frozen=True)
class Think:
    """Let the strategy work on the next decision."""


@dataclass(frozen=True)
class Perform:
    """Run these calls at the same time."""

    calls: tuple[Call, ...]


@dataclass(frozen=True)
class Screen:
    """Show this call to the hooks and to its tool's approval rule."""

    call: Call


def next_move(state: State, *, hooked: bool = False) -> Think | Screen | Perform | e.Event | None:
    """The next thing to do or to record, or None if the run has ended or waits for a person.

    It is asked only while nothing is in flight, so a call that is still `running` was cut off. `hooked` is for a
    driver with hooks that the run did not begin with.
    """
    turn, setup = state.turn, state.setup
    if turn.ended:
        return None
    if call := cut_off_call(state):
        return e.Held(call.id, "unknown", "it was interrupted")
    if turn.interrupted:
        return e.Ended(e.Status.CANCELLED, reason="The run was cancelled.")
    if state.status is e.Status.WAITING:
        return None
    if setup.max_seconds is not None and turn.elapsed >= setup.max_seconds:
        return give_up(turn, f"The time limit of {setup.max_seconds:g} s was reached.")
    if turn.open_calls:
        together = _together(state, turn.open_calls)
        for call in together:
            is_new = call.status == "requested" and not (call.screened or call.problem)
            if is_new and (hooked or setup.hooks or state.spec(call.name).approval_rule):
                return Screen(call)
        first, *rest = together
        return _obstacle(state, first) or Perform((first, *takewhile(lambda call: not _obstacle(state, call), rest)))
    if not turn.limit and turn.idle_steps >= MAX_IDLE_STEPS and not state.seat.abilities.person:
        return e.Limited("The model kept repeating itself.")
    if not turn.limit and len(turn.steps) >= setup.max_steps:
        return e.Limited(f"The step limit of {setup.max_steps} was reached.")
    return Think()


def cut_off_call(state: State) -> Call | None:
    """With nothing in flight: a call that began, and that it would be unsafe to simply make again."""
    for call in state.turn.open_calls:
        spec = state.spec(call.name)
        # A child run keeps its own record of what it began, so it can go on.
        if call.status == "running" and not (spec.read_only or spec.agent):
            return call
    return None


def _together(state: State, calls: list[Call]) -> list[Call]:
    """The first call, and those after it that may be made at the same time."""
    external = state.spec(calls[0].name).external
    # Whoever runs external tools gets a person's calls just as they were written.
    as_written = external and state.turn.steps[-1].seat.abilities.person

    def may_join(call: Call) -> bool:
        spec = state.spec(call.name)
        return spec.external == external and (spec.read_only or as_written) and not state.setup.one_call

    return list(takewhile(may_join, calls)) or calls[:1]


def _obstacle(state: State, call: Call) -> e.Event | None:
    """What stands between a call and its tool."""
    if call.problem:
        return e.Finished(call.id, f"Error: {call.problem}", "failed")
    if call.status != "requested":
        return None  # A person has allowed it, or it is being taken up again.
    spec = state.spec(call.name)
    if not spec.repeatable and (earlier := state.turn.done.get(call.key)):
        latest = next(one for one in reversed(state.turn.done.values()) if one.name == call.name)
        if latest is not earlier:  # As in on, off, on: the call in between may have undone the first.
            return e.Held(call.id, "repeat", "this run already did this, and has called the tool otherwise since")
        result = f"Not run again: this exact call was already made, with the result: {earlier.result}"
        return e.Finished(call.id, result, "refused")
    if state.turn.earlier_effects and call.key in state.turn.earlier_effects:
        if any(other.key == call.key and other.status == "refused" for other in state.turn.calls):
            return e.Held(call.id, "repeat", "an earlier attempt may have done this")
        who = "an earlier run" if state.turn.started.caller else "the original run"
        return e.Held(call.id, "repeat", f"{who} already did this")
    if spec.approval and not (call.screened and call.screened.exempt):
        return e.Held(call.id, "approval")
    if state.setup.approve == "effects" and not (spec.read_only or spec.agent):
        return e.Held(call.id, "approval")
    return None


def stopping(state: State, failure: e.Ended | None) -> Iterator[e.Event]:
    """The events that leave a run with no driver. The caller applies each before it takes the next.

    A call that was cut off still waits for a person, and a cancel still holds. Otherwise the run ends in `failure`.
    """
    while not state.turn.ended and (state.turn.interrupted or cut_off_call(state)):
        yield cast(e.Event, next_move(state))
    if failure and state.status is e.Status.RUNNING:
        yield failure


def abort(reason: str, *, unavailable: bool = False) -> e.Ended:
    return e.Ended(e.Status.FAILED, reason=well_formed(reason), unavailable=unavailable, aborted=True)


def give_up(turn: Turn, reason: str) -> e.Ended:
    """End at a limit with no help from the model: the best answer left is what the last calls returned."""
    if turn.draft is not None:
        return e.Ended(e.Status.LIMIT, turn.draft, reason)
    found = [f"- {call.name}: {shorten(call.result or '', 300)}" for call in turn.done.values()][-5:]
    if is_chinese(turn.task):
        lead = "任务未完成。" + ("目前得到的结果：" if found else "还没有得到任何结果。")
    else:
        lead = "I could not finish the task. " + ("Results so far:" if found else "There are no results yet.")
    return e.Ended(e.Status.LIMIT, "\n".join([lead, *found]), reason)
