"""What a person can do to a run in a journal without its model or tools: find it, decide for it, cancel it."""

from typing import Any

from footwork.core import events as e
from footwork.core.arguments import BadArguments, coerce
from footwork.core.errors import Conflict, JournalError, SetupError
from footwork.core.moves import next_move
from footwork.core.state import Call, State
from footwork.core.text import as_text, well_formed
from footwork.journal.base import Journal, missing
from footwork.journal.log import RunLog

ACTIONS: dict[e.Hold, tuple[e.Action, ...]] = {
    "approval": ("allow", "edit", "deny"),
    "repeat": ("allow", "edit", "deny"),
    "unknown": ("retry", "skip", "supply"),
}


def find(journal: Journal, name: str) -> str:
    """The id that `name` stands for: itself, the one that starts with it, or the newest for "last"."""
    if not isinstance(name, str) or not name:
        raise SetupError("Name a run by its id, such as run.id, by the start of its id, or as 'last'.")
    if journal.has(name := well_formed(name)):
        return name
    found = journal.list(limit=1) if name == "last" else journal.list(name, 6)
    if len(found) > 1:
        raise JournalError(
            f"{name!r} starts several runs' ids ({', '.join(run.id for run in found)}). Type more of it."
        )
    if not found:
        raise missing(name)
    return found[0].id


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
            log.append([e.Interrupted()])
        except Conflict:
            continue
        _settle(log)
        return log.state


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
    held = [call for call in state.turn.open_calls if call.status == "held" and state.status is e.Status.WAITING]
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
