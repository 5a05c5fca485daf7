"""Work out which events a fork keeps, and which effects its origin had after that point."""

from collections.abc import Sequence

from footwork.core import events as e
from footwork.core.errors import SetupError
from footwork.core.state import State
from footwork.journal.base import Journal


def last_step(origin: State) -> int:
    """The last step that the run can be forked at. A step with unfinished calls can be redone, but not kept."""
    return len(origin.turn.steps) + (not origin.turn.open_calls)


def prefix(origin: State, at: int) -> State:
    """The state that keeps the steps before `at`."""
    turn, last = origin.turn, last_step(origin)
    if not isinstance(at, int) or not 1 <= at <= last:
        raise SetupError(f"Run {origin.run_id} can be forked at steps 1 to {last}. `footwork show` numbers them.")
    return State(origin.events[: turn.steps[at - 1].first_event if at <= len(turn.steps) else origin.step_start])


def is_on_record(journal: Journal, fork_id: str, origin_id: str, at: int) -> bool:
    """Whether this fork exists already. Raises `SetupError` if its id belongs to another run."""
    if not journal.has(fork_id):
        return False
    forks = [(one.run_id, one.origin, one.step) for one in journal.read(fork_id) if isinstance(one, e.Forked)]
    if (fork_id, origin_id, at) not in forks:
        raise SetupError(f"Run {fork_id} is another run. Give this fork its own id.")
    return True


def effects_after(journal: Journal, origin: State, kept: State) -> tuple[e.Effect, ...]:
    """The origin's effects that a fork which keeps only `kept` would not know of."""
    effects = effects_of(journal, origin, origin.events[len(kept.events) :])
    # If the origin is itself a fork, its origin's effects count too.
    for effect in origin.turn.earlier_effects.values():
        if effect not in effects:
            effects.append(effect)
    return tuple(effects)


def effects_of(journal: Journal, state: State, events: Sequence[e.Event]) -> list[e.Effect]:
    """The calls with effects that began in `events`, and so may have happened. An agent's are those of its run."""
    changing = {spec.name for spec in state.setup.tools if not spec.read_only}
    begun = {event.call_id for event in events if isinstance(event, e.Begun)}
    begun |= {event.call_id for event in events if isinstance(event, e.Held) and event.why == "client"}  # Sent out.
    effects = []
    for call in state.turn.calls:
        if call.id not in begun or call.name not in changing:
            continue
        if call.child and journal.has(call.child):
            child = State(journal.read(call.child))
            effects += effects_of(journal, child, child.events)
        else:
            effects.append(call.effect)
    return effects
