"""Find and read runs. Nothing here writes to a journal or takes a claim."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from footwork.core import events as e
from footwork.core.errors import JournalError, SetupError
from footwork.core.moves import abort, cut_off_call, shutdown_events
from footwork.core.rules import whole_number
from footwork.core.state import State
from footwork.core.text import well_formed
from footwork.core.turn import Turn
from footwork.journal.base import Journal, Summary, missing
from footwork.runtime import ids

DRIVER_DIED = abort("The process that drove this run has died. Resume it to go on.")


@dataclass(frozen=True)
class EarlierTurn:
    """An ended run, as it appears within the events of a later turn of its conversation."""

    turn: Turn
    events: Sequence[e.Event]
    end: int
    """How many of the `events` are this run's, or come before it."""


def find(journal: Journal, name: str, *, to_read: bool = False) -> str:
    """The id that `name` stands for: itself, the one that starts with it, or the newest for "last".

    An id that the user chose has to be whole, unless the run is only to be read: "user-1" is not "user-10".
    """
    if not isinstance(name, str) or not name:
        raise SetupError("Name a run by its id, such as run.id, by the start of its id, or as 'last'.")
    name = well_formed(name)
    if journal.has(name):
        return name
    found = _newest(journal) if name == "last" else [run.id for run in journal.list(name, 6)]
    if len(found) > 1:
        raise JournalError(f"{name!r} starts several runs' ids ({', '.join(found)}). Type more of it.")
    if not found:
        raise missing(name)
    if not (to_read or name == "last"):
        state = State(journal.read(found[0]))
        started = state.turn.started
        if not ids.is_generated(found[0], chosen=started.id_chosen and started.run_id == found[0]):
            raise JournalError(f"There is no run {name!r} in this journal. If you mean {found[0]}, give that id whole.")
    return found[0]


def _newest(journal: Journal) -> list[str]:
    """The last run that is no child of another, if there is one."""
    looked_at, limit = 0, 1
    while runs := journal.list(limit=limit)[looked_at:]:
        for run in runs:
            if not caller_id(journal, run.id):
                return [run.id]
        looked_at, limit = limit, limit * 8
    return []


def caller_id(journal: Journal, run_id: str) -> str | None:
    """The id of the run that a child run serves. A damaged run has none, so that it can still be named and deleted."""
    with contextlib.suppress(JournalError):
        if caller := State(journal.read(run_id)).caller:
            return caller.run_id
    return None


def refuse_child(state: State) -> None:
    """Raise `SetupError` for a child run, which is driven only through its caller."""
    if state.caller:
        raise SetupError(f"Run {state.run_id} serves a call of run {state.caller.run_id}. Resume that one.")


def load(journal: Journal, name: str) -> State:
    """Load the run exactly as it is recorded."""
    return State(journal.read(find(journal, name)))


def load_for_display(journal: Journal, name: str) -> State:
    """Load the run for display. If its driver died without recording that, the state shows it as stopped."""
    state = load(journal, find(journal, name, to_read=True))
    if is_abandoned(journal, state):
        recorded = len(state.events)
        for event in shutdown_events(state, DRIVER_DIED):
            state.apply(event)
        del state.events[recorded:]
    return state


def summaries(journal: Journal, status: e.Status | None = None, limit: int | None = None) -> list[Summary]:
    """Runs, newest first, each with the status that `load_for_display` gives it."""
    dead = [run_id for run_id, alive in journal.claims().items() if not alive and journal.has(run_id)]
    real = {run_id: load_for_display(journal, run_id).status for run_id in dead}
    lines = list(journal.list(limit=limit and limit + len(real), status=status))
    if status in real.values() and status is not e.Status.RUNNING:
        lines += [line for line in journal.list(status=e.Status.RUNNING) if line.id in real]
        lines.sort(key=lambda line: line.started, reverse=True)
    lines = [replace(line, status=real[line.id]) if line.id in real else line for line in lines]
    return [line for line in lines if status in (None, line.status)][:limit]


def top_level(journal: Journal, status: str | None, limit: int | None) -> list[State | EarlierTurn]:
    """The runs that are no child of another, newest first. A conversation is read once, and not for each turn."""
    if status is not None and status not in list(e.Status):
        raise SetupError(f"There is no status {status!r}. Use one of: {', '.join(e.Status)}.")
    whole_number(0).or_none("for all runs").check("limit", limit)
    found: list[State | EarlierTurn] = []
    known: dict[str, EarlierTurn] = {}
    for line in summaries(journal, e.Status(status) if status else None):
        if len(found) == limit:
            break
        if not journal.has(line.id):
            continue
        earlier = known.get(line.id)
        if earlier and not earlier.turn.started.caller and ends_with(journal, line.id, earlier.events, earlier.end):
            found.append(earlier)
            continue
        state = load_for_display(journal, line.id)
        for turn, later in pairwise(state.turns):
            known[turn.run_id] = EarlierTurn(turn, state.events, later.first_event)
        if not state.caller and status in (None, state.status):
            found.append(state)
    return found


def ends_with(journal: Journal, run_id: str, events: Sequence[e.Event], end: int) -> bool:
    """Whether the stored run ends at `events[end - 1]`. If so, it need not be read again."""
    last, tail = events[end - 1], journal.read(run_id, end - 1)
    return isinstance(last, e.Ended) and [(event, event.at) for event in tail] == [(last, last.at)]


def is_abandoned(journal: Journal, state: State) -> bool:
    """Whether the run's driver died. A run that is queued, or that a cluster will pick up, is not abandoned."""
    if state.status is not e.Status.RUNNING or cluster_of(journal, state):
        return False
    alive = journal.claims().get(state.run_id)
    was_at_work = alive is not None or cut_off_call(state) is not None
    # The driver may simply have finished since `state` was read.
    return was_at_work and not alive and not journal.read(state.run_id, len(state.events))


def is_claimed(journal: Journal, run_id: str) -> bool:
    """Whether a live process holds the right to drive this run."""
    return journal.claims().get(run_id, False)


def cluster_of(journal: Journal, state: State) -> str | None:
    """The address of the cluster that the run was sent to, if any."""
    if not hasattr(journal, "cluster_of"):
        return None
    address: str | None = journal.cluster_of(outermost(journal, state))
    return address


def outermost(journal: Journal, state: State) -> str:
    """The id of the top-level run that this one is a descendant of, or its own id."""
    while state.caller and journal.has(state.caller.run_id):
        state = load(journal, state.caller.run_id)
    return state.run_id


def child_moved_on(journal: Journal, state: State) -> bool:
    """Whether the run waits for a child that no longer waits for the same call."""
    for call in state.turn.open_calls:
        if call.inner and call.child:
            if not journal.has(call.child):
                return True
            child = load(journal, call.child)
            if call.inner.call_id not in (held.id for held in child.pending) or child_moved_on(journal, child):
                return True
    return False


def can_go_on(journal: Journal, state: State) -> bool:
    """Whether a driver has work to do on the run, without reopening a cancelled or failed one."""
    return state.status is e.Status.RUNNING or (state.status is e.Status.WAITING and child_moved_on(journal, state))
