"""Where a fork leaves its origin, and what the origin did after that."""

from footwork.core import events as e
from footwork.core.errors import SetupError
from footwork.core.state import State


def prefix(origin: State, at: int) -> State:
    """The state that keeps the steps before `at`."""
    turn = origin.turn
    # A step whose calls have not all finished can be made again, but not built on.
    last = len(turn.steps) + (not turn.open_calls)
    if not isinstance(at, int) or not 1 <= at <= last:
        raise SetupError(f"Run {origin.run_id} can be forked at steps 1 to {last}. `footwork show` numbers them.")
    return State(origin.events[: turn.steps[at - 1].first_event if at <= len(turn.steps) else origin.step_start])


def cut(origin: State, at: int, run_id: str) -> tuple[State, e.Forked]:
    """The prefix, and the event that makes it a run of its own."""
    turn, kept = origin.turn, prefix(origin, at)
    changing = {spec.name for spec in origin.setup.tools if not spec.read_only}
    later = origin.events[len(kept.events) :]
    begun = {event.call_id for event in later if isinstance(event, e.Begun)}
    # Whatever began may have happened, and so may all that the origin's own origin did.
    effects = [e.Effect(call.name, call.arguments) for call in turn.calls if call.id in begun and call.name in changing]
    inherited = [event for event in origin.events[turn.first_event :] if isinstance(event, e.Forked)]
    effects += [effect for event in inherited for effect in event.effects if effect not in effects]
    return kept, e.Forked(run_id, origin.run_id, at, tuple(effects))
