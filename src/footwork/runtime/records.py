"""Record what a user asks for: submit, fork, decide, supply, reply, hand over, reopen, cancel or delete.

Each operation validates, appends its events and returns. None asks a model or runs a tool: `driver` does that.
"""

import asyncio
import contextlib
import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from footwork.core import events as e
from footwork.core.errors import Conflict, FootworkError, SetupError, ToolError, WorkersUnreachable
from footwork.core.moves import shutdown_events
from footwork.core.results import as_text
from footwork.core.state import State
from footwork.core.strategy import Strategy
from footwork.journal.base import Journal
from footwork.journal.log import RunLog
from footwork.runtime import approvals, feed, forks, ids, lookup, orphaned_calls, replies, trust


def submit(journal: Journal, events: Sequence[e.Event], after: State | None = None) -> RunLog:
    """Record a new run, which may continue the conversation `after`. `events` are its `Started` and any history."""
    if after and not after.turn.ended:
        raise SetupError(f"Run {after.run_id} is still {after.status}. Resume it or cancel it before the next turn.")
    log = RunLog(journal, State(after.events if after else ()))
    log.append(*events, parent=after.run_id if after else None)
    return log


def fork(journal: Journal, origin: State, at: int, run_id: str, seated: e.Seated | None, owner: str = "") -> RunLog:
    """Record a new run that keeps the steps of `origin` before `at`."""
    log = RunLog(journal, forks.prefix(origin, at))
    forked = e.Forked(run_id, origin.run_id, at, forks.effects_after(journal, origin, log.state), owner)
    log.append(*filter(None, [forked, seated]), parent=origin.run_id)
    return log


def decide(journal: Journal, run: str, call_id: str, action: e.Action, **details: Any) -> RunLog:
    """Record a decision on a held call. The first decision wins, and a later one raises `Conflict`."""
    return announce(_decide(journal, run, call_id, action, details))


def _decide(journal: Journal, run: str, call_id: str, action: e.Action, details: dict[str, Any]) -> RunLog:
    log = load_and_recover(journal, run)
    call = approvals.held_call(log.state, call_id)
    for outer in log.state.turn.open_calls:
        if outer.child and outer.inner and outer.inner.call_id == call.id:
            # Write to the child first, as its record counts. If the caller's copy is lost, a resume finds it.
            child = _decide(journal, outer.child, call.id, action, details).state
            with contextlib.suppress(Conflict):
                log.append(next(event for event in reversed(child.events) if isinstance(event, e.Decided)))
            return log
    decision = approvals.checked_decision(log.state, call, action, **details)
    if action in ("retry", "allow", "always", "edit"):
        orphaned_calls.refuse_second_copy(journal, log.state, call)
    try:
        log.append(decision)
    except Conflict:
        raise Conflict(f"Someone else has just decided call {call.id}, or cancelled its run.") from None
    if action == "always":
        trust.grant(log.state.spec(call.name), log.state.setup)
    return log


def supply(journal: Journal, run: str, results: Mapping[str, object]) -> RunLog:
    """Give calls to external tools their results, by call id."""
    state = lookup.load(journal, run)
    if not isinstance(results, Mapping) or not results:
        raise SetupError('Give the results by their calls\' ids, as in {run.pending[0].id: "the result"}.')
    waiting = [call.id for call in state.pending if call.why == "client"]
    for outer in state.turn.open_calls:
        if outer.child and outer.inner and outer.inner.call_id in results:
            supply(journal, outer.child, results)
            return announce(follow_child(journal, state))
    finished = []
    for call_id, result in results.items():
        if call_id not in waiting:
            raise Conflict(f"Run {state.run_id} is {state.status}, and waits for no result of call {call_id}.")
        is_error = isinstance(result, ToolError)
        finished.append(
            e.Finished(call_id, as_text(str(result) if is_error else result), "failed" if is_error else "ok")
        )
    log = RunLog(journal, state)
    log.append(*finished)
    return announce(log)


def reply(
    journal: Journal, run: str, text: str, *, is_answer: bool, position: int | None, strategy: Strategy | None
) -> RunLog:
    """Record a person's reply, in the model's place, to the prompt that the run waits on."""
    log = RunLog(journal, lookup.load(journal, run))
    state = log.state
    if not state.turn.prompted or state.turn.ended or position not in (None, len(state.events)):
        raise Conflict(f"Run {state.run_id} is {state.status}, and waits for no reply to that prompt. Look again.")
    log.append(*replies.events_for(state, strategy, text, is_answer=is_answer))
    return announce(log)


def hand_over(journal: Journal, run: str, seat: e.Seat) -> RunLog:
    """Seat another model in a run that is waiting for a person's reply."""
    log = RunLog(journal, lookup.load(journal, run))
    if not log.state.turn.prompted or log.state.turn.ended:
        raise Conflict(f"Run {log.state.run_id} is {log.state.status}, and waits for no person's reply.")
    log.append(e.Seated(seat))
    return announce(log)


def reopen(journal: Journal, state: State) -> RunLog:
    """Let a failed or cancelled run go on, or one that waits for a reply or for a child that has moved on."""
    log = follow_child(journal, state)
    while log.state.turn.interrupted and not log.state.turn.ended:  # The driver died during a cancel.
        log.append(next(shutdown_events(log.state, None)))
    if log.state.status in (e.Status.FAILED, e.Status.CANCELLED) or log.state.turn.prompted:
        log.append(e.Resumed())
    return log


def follow_child(journal: Journal, state: State) -> RunLog:
    """Resume a run that waits for a child, if the child itself no longer waits."""
    log = RunLog(journal, state)
    if state.status is e.Status.WAITING and lookup.child_moved_on(journal, state):
        log.append(e.Resumed())
    return log


def cancel(journal: Journal, run: str) -> RunLog:
    """Ask a run to stop. Its driver, in whichever process, notices within a moment."""
    log = RunLog(journal, lookup.load(journal, run))
    while not log.state.turn.ended:
        try:
            log.append(e.Interrupted(by_name=True))
            return finish_cancel(log)
        except Conflict:
            log.refresh()
    return log


def finish_cancel(log: RunLog) -> RunLog:
    """If the run has been asked to stop, stop it and its children, unless it has a driver to do that."""
    news = log.journal.read(log.state.run_id, len(log.state.events))
    if log.state.turn.interrupted or any(isinstance(event, e.Interrupted) for event in news):
        with contextlib.suppress(Conflict):
            stop(log, None)
            for call in log.state.turn.open_calls if log.state.turn.ended else ():
                if call.child and log.journal.has(call.child):
                    cancel(log.journal, call.child)
        feed.tell(log)
    return log


def delete(journal: Journal, run_id: str) -> None:
    """Remove a run and the child runs that it made."""
    journal.delete(run_id)
    for child in journal.list(ids.of_child(f"{run_id}-")):
        if lookup.caller_id(journal, child.id) == run_id:
            delete(journal, child.id)


def stop(log: RunLog, failure: e.Ended | None) -> None:
    """Record that the run has stopped. Raises `Conflict` if it has a driver."""
    with log.journal.claim(log.state.run_id):
        log.refresh()
        for event in shutdown_events(log.state, failure):
            log.append(event)


def load_and_recover(journal: Journal, run: str) -> RunLog:
    """Load the run. If its driver has died, first record that it stopped."""
    log = RunLog(journal, lookup.load(journal, run))
    if lookup.is_abandoned(journal, log.state):
        with contextlib.suppress(Conflict):
            stop(log, lookup.DRIVER_DIED)
    return log


def announce(log: RunLog) -> RunLog:
    """Notify the run's followers, and wake its cluster's workers if it can now continue."""
    feed.tell(log)
    address = lookup.cluster_of(log.journal, log.state) if log.state.status is e.Status.RUNNING else None
    if address:
        from footwork.journal.postgres import wake

        run_id = lookup.outermost(log.journal, log.state)
        try:
            with ThreadPoolExecutor(1) as thread:  # The caller's own thread may have an event loop.
                thread.submit(asyncio.run, wake(log.journal, address, run_id)).result()
        except FootworkError as error:
            advice = f"Then: footwork resume {run_id} --cluster {address}"
            warnings.warn(
                WorkersUnreachable(f"It is recorded, but no worker has been told. {error}\n{advice}"), stacklevel=1
            )
    return log
