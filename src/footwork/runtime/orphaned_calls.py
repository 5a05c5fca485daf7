"""Track calls that timed out or were cancelled while their function still runs, so that no second copy starts.

The process holds a claim in the call's name until the function returns, so that every other process can see it too.
"""

import contextlib
import threading

from footwork._support.threads import Job
from footwork.core.errors import Conflict, JournalError
from footwork.core.events import Forked
from footwork.core.state import State
from footwork.core.turn import Call
from footwork.journal.base import Journal
from footwork.runtime import lookup


def hold(journal: Journal, call_id: str, job: Job) -> None:
    """Hold a claim in the call's name, in a thread, until `job` ends. Returns once the claim is taken."""
    taken = threading.Event()

    def until_it_returns() -> None:
        try:
            with contextlib.suppress(JournalError), journal.claim(_name(call_id)):
                taken.set()
                job.wait()
        finally:
            taken.set()

    threading.Thread(target=until_it_returns, daemon=True).start()
    taken.wait()


def is_at_work(journal: Journal, call: Call) -> bool:
    """Whether the function of a call that was given up on is still running."""
    return lookup.is_claimed(journal, _name(call.id))


def refuse_second_copy(journal: Journal, state: State, call: Call) -> None:
    """Raise `Conflict` if an identical call still runs, in this run or one that it was forked from."""
    origins = [event.origin for event in state.events if isinstance(event, Forked) and journal.has(event.origin)]
    relatives = [state, *(State(journal.read(origin)) for origin in origins)]
    for twin in (twin for relative in relatives for twin in relative.turn.calls):
        if twin.key == call.key and is_at_work(journal, twin):
            raise Conflict(
                f"Call {twin.id} is still at work. Wait until it has ended, see what it did, and decide then."
            )


def _name(call_id: str) -> str:
    return f"call:{call_id}"
