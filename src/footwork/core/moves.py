"""What a run does next. Every rule about effects, approval and limits is here."""

from dataclasses import dataclass
from itertools import takewhile

from footwork.core import events as e
from footwork.core.state import Call, State, Turn
from footwork.core.text import is_chinese, shorten
from footwork.core.tools import ToolSpec

MAX_IDLE_STEPS = 3


@dataclass(frozen=True)
class Think:
    """Let the strategy work on the next decision."""


@dataclass(frozen=True)
class Perform:
    """Run these calls at the same time."""

    calls: tuple[Call, ...]


def next_move(state: State) -> Think | Perform | e.Event | None:
    """The next thing to do or to record, or None if the run has ended or waits for a person.

    It is asked only while nothing is in flight, so a call that is still `running` was cut off.
    """
    turn, setup = state.turn, state.setup
    if turn.ended:
        return None
    waiting = turn.open_calls
    for call in waiting:
        # A child run keeps its own record of what it began, so it can simply go on.
        if call.status == "running" and not ((spec := _spec(state, call)).read_only or spec.agent):
            return e.Held(call.id, "unknown", "it was interrupted")
    if turn.interrupted:
        return e.Ended(e.Status.CANCELLED, reason="The run was cancelled.")
    if state.status is e.Status.WAITING:
        return None
    if setup.max_seconds is not None and turn.elapsed >= setup.max_seconds:
        return give_up(turn, f"The time limit of {setup.max_seconds:g} s was reached.")
    if waiting:
        ready = takewhile(lambda call: _spec(state, call).read_only and not _obstacle(state, call), waiting)
        if setup.client and turn.steps[-1].seat.abilities.person:  # What they wrote together goes out together.
            ready = takewhile(lambda call: not _obstacle(state, call), waiting)
        return _obstacle(state, waiting[0]) or Perform((() if setup.one_call else tuple(ready)) or (waiting[0],))
    if not turn.limit and turn.idle_steps >= MAX_IDLE_STEPS:
        return e.Limited("The model kept repeating itself.")
    if not turn.limit and len(turn.steps) >= setup.max_steps:
        return e.Limited(f"The step limit of {setup.max_steps} was reached.")
    return Think()


def _obstacle(state: State, call: Call) -> e.Event | None:
    """What stands between a call and its tool."""
    if call.problem:
        return e.Finished(call.id, f"Error: {call.problem}", "failed")
    if call.status != "requested":
        return None
    spec = _spec(state, call)
    if not spec.repeatable and (earlier := state.turn.done.get(call.key)):
        result = f"Not run again: this exact call was already made, with the result: {earlier.result}"
        return e.Finished(call.id, result, "refused")
    if state.turn.earlier_effects and call.key in state.turn.earlier_effects:
        who = "an earlier run" if state.turn.started.caller else "the original run"
        return e.Held(call.id, "repeat", f"{who} already did this")
    if spec.approval or (state.setup.approve == "effects" and not (spec.read_only or spec.agent)):
        return e.Held(call.id, "approval")
    return None


def _spec(state: State, call: Call) -> ToolSpec:
    return next((spec for spec in state.setup.tools if spec.name == call.name), ToolSpec(call.name))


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
