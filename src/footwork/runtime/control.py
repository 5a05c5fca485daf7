"""What a person can do to a run in a journal without its model or tools: find it, decide for it, cancel it."""

import contextlib
from typing import Any

from footwork.core import events as e
from footwork.core.arguments import BadArguments, coerce
from footwork.core.errors import Conflict, JournalError, SetupError
from footwork.core.moves import next_move
from footwork.core.state import Call, State
from footwork.core.text import as_text, well_formed
from footwork.journal.base import Journal, Summary, missing
from footwork.journal.log import RunLog

ACTIONS: dict[e.Hold, tuple[e.Action, ...]] = {
    "approval": ("allow", "edit", "deny"),
    "repeat": ("allow", "edit", "deny"),
    "unknown": ("retry", "skip", "supply"),
    "client": (),
}
CHILD = "sub:"
"""A child run's id is this and its call's id. No id that a user chooses has a colon."""


def find(journal: Journal, name: str) -> str:
    """The id that `name` stands for: itself, the one that starts with it, or the newest for "last"."""
    if not isinstance(name, str) or not name:
        raise SetupError("Name a run by its id, such as run.id, by the start of its id, or as 'last'.")
    if journal.has(name := well_formed(name)):
        return name
    found = _newest(journal) if name == "last" else journal.list(name, 6)
    if len(found) > 1:
        raise JournalError(
            f"{name!r} starts several runs' ids ({', '.join(run.id for run in found)}). Type more of it."
        )
    if not found:
        raise missing(name)
    return found[0].id


def _newest(journal: Journal) -> list[Summary]:
    """The last run that a person started, if there is one. Its children are newer."""
    limit = 1
    while True:
        runs = journal.list(limit=limit)
        if (own := [run for run in runs if not caller_of(run.id)]) or len(runs) < limit:
            return own[:1]
        limit *= 8


def load(journal: Journal, name: str) -> State:
    return State(journal.read(find(journal, name)))


def decide(
    journal: Journal,
    run: str,
    call_id: str,
    action: e.Action,
    *,
    arguments: dict[str, Any] | None = None,
    reason: str = "",
    result: object = None,
) -> State:
    """Record a person's decision on a held call. The first decision wins, and a later one raises `Conflict`."""
    log = settled(journal, run)
    call = held_call(log.state, call_id)
    assert call.why
    if outer := next((one for one in log.state.turn.open_calls if one.inner and one.inner.call_id == call.id), None):
        # The child's record comes first and is the one that counts. A resume finds it if the caller's is lost.
        assert outer.child
        child = decide(journal, outer.child, call.id, action, arguments=arguments, reason=reason, result=result)
        with contextlib.suppress(Conflict):
            log.append([next(event for event in reversed(child.events) if isinstance(event, e.Decided))])
        return log.state
    if call.why == "client":
        raise SetupError(
            f"Call {call.id} waits for its result from a client of `footwork serve`. Wait, or cancel the run."
        )
    if action not in ACTIONS[call.why]:
        state = "was cut off, so its outcome is unknown" if call.why == "unknown" else "waits for approval"
        raise SetupError(f"Call {call.id} {state}. Choose one of: {', '.join(ACTIONS[call.why])}.")
    if (action == "edit") != (arguments is not None) or (action == "supply") != (result is not None):
        raise SetupError('Give arguments with "edit" and a result with "supply", and neither with any other decision.')
    if arguments is not None:
        arguments = _edited(log.state, call, arguments)
    try:
        log.append([e.Decided(call.id, action, arguments, well_formed(reason) if result is None else as_text(result))])
    except Conflict:
        raise Conflict(f"Someone else has just decided call {call.id}, or cancelled its run.") from None
    return log.state


def cancel(journal: Journal, run: str) -> State:
    """Ask a run to stop. Its driver, in whichever process, notices within a moment."""
    while True:
        log = RunLog(journal, load(journal, run))
        if log.state.turn.ended:
            return log.state
        try:
            log.append([e.Interrupted(by_name=True)])
        except Conflict:
            continue
        _settle(log)
        for call in log.state.turn.open_calls if log.state.turn.ended else ():  # A driver stops its own children.
            if call.child and journal.has(call.child):
                cancel(journal, call.child)
        return log.state


def delete(journal: Journal, run_id: str) -> None:
    """Remove a run and the child runs that it made."""
    journal.delete(run_id)
    for child in journal.list(f"{CHILD}{run_id}-"):
        if caller_of(child.id) == run_id:
            delete(journal, child.id)


def caller_of(run_id: str) -> str | None:
    """The id of the run that a child run serves."""
    return run_id.removeprefix(CHILD).rsplit("-", 2)[0] if run_id.startswith(CHILD) else None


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
    """Whether a driver has something to do, short of undoing a cancel or a failure."""
    return state.status is e.Status.RUNNING or (state.status is e.Status.WAITING and child_moved_on(journal, state))


def settled(journal: Journal, run: str) -> RunLog:
    """The run, with a call held if its driver died in the middle of one."""
    log = RunLog(journal, load(journal, run))
    if log.state.status is e.Status.RUNNING:
        _settle(log)
    return log


def _settle(log: RunLog) -> None:
    """Record what follows by rule alone, unless the run has a driver to do that."""
    try:
        with log.journal.claim(log.state.run_id):
            while isinstance(move := next_move(log.state), e.Event):
                log.append([move])
    except Conflict:
        log.state = load(log.journal, log.state.run_id)


def held_call(state: State, call_id: str | None) -> Call:
    held = state.pending
    if call := next((call for call in held if call_id in (None, call.id)), None):
        return call
    if not call_id and isinstance(last := state.events[-1], e.Decided):
        call_id = last.call_id
    if any(isinstance(event, e.Decided) and event.call_id == call_id for event in state.events):
        raise Conflict(f"Call {call_id} was already decided, and the first decision stands.")
    if state.status is e.Status.CANCELLED:
        raise Conflict(f"Run {state.run_id} was cancelled, so it waits for no decision. Resume it first.")
    if held:
        raise SetupError(f"Run {state.run_id} waits for call {held[0].id}, not {call_id}.")
    raise SetupError(f"Run {state.run_id} is {state.status}, and waits for no decision.")


def _edited(state: State, call: Call, changes: dict[str, Any]) -> dict[str, Any]:
    spec = next(spec for spec in state.setup.tools if spec.name == call.name)
    if not isinstance(changes, dict):
        raise SetupError('Give the arguments to change as an object, such as {"name": "value"}.')
    try:
        arguments, unknown = coerce(spec.parameters, call.arguments | changes)
    except BadArguments as error:
        raise SetupError(f"These arguments do not fit {call.name}: {error}.") from None
    if unknown:
        raise SetupError(f"{call.name} has no parameter {unknown[0]!r}. It has: {', '.join(spec.properties)}.")
    return arguments
