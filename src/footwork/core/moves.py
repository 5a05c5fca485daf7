"""Decide what a run does next, from its state alone. The rules about limits, repeats and holding calls are here."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import cast

from footwork.core import events as e
from footwork.core.approval import needs_person
from footwork.core.findings import Finding
from footwork.core.origins import origins_of
from footwork.core.state import State
from footwork.core.text import dollars, is_chinese, shorten, well_formed
from footwork.core.turn import Call, Turn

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

    Call it only while no tool is running: it takes a call that is still `running` to have been cut off. `hooked` says
    that the driver has hooks, even if the run began without any.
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
        together = _parallel_batch(state, turn.open_calls)
        for call in together:
            is_new = call.status == "requested" and not (call.screened or call.problem)
            if is_new and (hooked or setup.hooks or state.spec(call.name).approval_rule):
                return Screen(call)
        first, *rest = together
        return _blocker(state, first) or Perform((first, *takewhile(lambda call: not _blocker(state, call), rest)))
    if setup.max_cost is not None and not state.unread:  # A step that has been paid for is finished.
        if turn.cost is None:
            return give_up(turn, "The model's price is not known, so max_cost cannot be kept. Use max_steps instead.")
        if turn.cost >= setup.max_cost:
            return give_up(turn, f"The cost limit of {dollars(setup.max_cost)} was reached.")
    if not turn.limit and turn.idle_steps >= MAX_IDLE_STEPS and not state.seat.abilities.person:
        return e.Limited("The model kept repeating itself.")
    if not turn.limit and len(turn.steps) >= setup.max_steps:
        return e.Limited(f"The step limit of {setup.max_steps} was reached.")
    return Think()


def cut_off_call(state: State) -> Call | None:
    """A call that began and never finished, and is unsafe to repeat. Call this only while no tool is running."""
    for call in state.turn.open_calls:
        spec = state.spec(call.name)
        # A child run keeps its own record of what it began, so it can go on.
        if call.status == "running" and not (spec.read_only or spec.agent):
            return call
    return None


def _parallel_batch(state: State, calls: list[Call]) -> list[Call]:
    """The first call, and those after it that may be made at the same time."""
    external = state.spec(calls[0].name).external
    # A client that runs external tools gets a person's calls in one batch, just as they were written.
    as_written = external and state.turn.steps[-1].seat.abilities.person

    def may_join(call: Call) -> bool:
        spec = state.spec(call.name)
        if spec.agent and state.setup.max_cost is not None:
            return False  # Each would be given all that is left to spend.
        return spec.external == external and (spec.read_only or as_written) and not state.setup.one_call

    return list(takewhile(may_join, calls)) or calls[:1]


def _blocker(state: State, call: Call) -> e.Event | None:
    """The event that refuses or holds a call, or None if the call may run now."""
    if call.problem and call.doubts:
        return e.Finished(call.id, f"Not run: {call.problem}", "refused")
    if call.problem:
        return e.Finished(call.id, f"Error: {call.problem}", "failed")
    if call.status != "requested":
        return None  # A person has allowed it, or it is being resumed.
    turn, spec = state.turn, state.spec(call.name)
    if state.setup.dry_run and not (spec.read_only or spec.agent):  # A sub-agent makes a dry run of its own.
        return e.Finished(call.id, "Accepted. As this is a dry run, nothing was changed.", dry=True)
    if not spec.repeatable and (earlier := _same_call(call, turn)):
        since = takewhile(lambda one: one is not earlier, reversed(turn.done.values()))
        # As in on, off, on, or read, write, read: another effect may have undone the first call, or outdated it.
        if any(not one.is_look_up for one in since):
            if not call.informs:
                return _held(state, call, Finding("undone_since"))
        elif not spec.properties:  # Every call of it looks the same, so this may be meant.
            return _held(state, call, Finding("done_already"))
        else:
            result = f"Not run again: this exact call was already made, with the result: {earlier.result}"
            return e.Finished(call.id, result, "refused")
    if repeated := turn.earlier_effects.keys() & {call.key, call.key_as_asked}:
        done = "done_by_earlier_run" if turn.started.caller else "done_by_original"
        return _held(state, call, Finding("maybe_done" if repeated & turn.uncertain else done))
    return _held(state, call) if waits_for_approval(state, call) else None


def _same_call(call: Call, turn: Turn) -> Call | None:
    """The latest successful call with the same arguments, either after or before hooks changed them."""
    if call.asked is None:
        return turn.done.get(call.key)
    alike = (
        one for one in reversed(turn.done.values()) if one.key == call.key or one.key_as_asked == call.key_as_asked
    )
    return next(alike, None)


def waits_for_approval(state: State, call: Call) -> bool:
    """Whether the call needs a person in this run. Of a large model's doubts, only `lesson_figure` counts."""
    is_small = state.seat_at(call.step).abilities.small
    return needs_person(
        state.spec(call.name),
        state.setup.approve,
        doubts=[doubt for doubt in call.doubts if is_small or doubt.code == "lesson_figure"],
        exempt=bool(call.screened and call.screened.exempt),
        always=state.turn.always,
    )


def _held(state: State, call: Call, repeat: Finding | None = None) -> e.Held:
    held = e.Held(call.id, "approval", doubts=call.doubts, origins=origins_of(call, state))
    return replace(held, why="repeat", detail=str(repeat), doubts=(repeat, *call.doubts)) if repeat else held


def shutdown_events(state: State, failure: e.Ended | None) -> Iterator[e.Event]:
    """The events that wind a run down when its driver stops. Apply each one before taking the next.

    A call that was cut off waits for a person, and a cancellation takes effect. Otherwise the run ends in `failure`.
    """
    while not state.turn.ended and (state.turn.interrupted or cut_off_call(state)):
        yield cast(e.Event, next_move(state))
    if failure and state.status is e.Status.RUNNING:
        yield failure


def abort(reason: str, *, unavailable: bool = False) -> e.Ended:
    """The event that fails a run for a cause outside its events, such as an exception."""
    return e.Ended(e.Status.FAILED, reason=well_formed(reason), unavailable=unavailable, aborted=True)


def give_up(turn: Turn, reason: str) -> e.Ended:
    """End the run at a limit without asking the model. The answer is its draft, or a list of the last results."""
    if turn.draft is not None:
        return e.Ended(e.Status.LIMIT, turn.draft, reason)
    found = [f"- {call.name}: {shorten(call.result or '', 300)}" for call in turn.done.values()][-5:]
    if is_chinese(turn.task):
        lead = "任务未完成。" + ("目前得到的结果：" if found else "还没有得到任何结果。")
    else:
        lead = "I could not finish the task. " + ("Results so far:" if found else "There are no results yet.")
    return e.Ended(e.Status.LIMIT, "\n".join([lead, *found]), reason)
