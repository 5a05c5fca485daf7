"""Warm an in-process model's prompt cache while the user types, so that their task need not wait for that."""

from dataclasses import replace

from footwork import strategies
from footwork._support.threads import in_thread
from footwork.core import events as e
from footwork.core.model import Request
from footwork.core.state import State
from footwork.guard.checks import is_guarded
from footwork.journal.log import RunLog
from footwork.runtime.driver import Driver
from footwork.runtime.submission import Submission
from footwork.strategies.asides import KINDS, outcome_of


async def read_ahead(driver: Driver, after: State | str | None) -> None:
    """Send the first requests of a made-up next turn, for one token each. Nothing is recorded."""
    abilities = await driver.open(driver.model)
    if not (abilities.in_process and abilities.grammar) or driver.strategy:
        return
    submission = Submission("Hello", after)
    opening = await in_thread(lambda: submission.first_events(driver))
    earlier = submission.after.events if isinstance(submission.after, State) else []
    state = State(earlier)
    RunLog(driver.journal, state).stage(opening)  # It dates them, and writes nothing.

    async def read(request: Request) -> None:
        request = replace(request, max_tokens=1, weigh=(), grammar=None, conversation=state.conversation)
        await driver.model.reply(request, lambda delta: None)

    while request := next(strategies.make(state.seat).think(state), None):
        await read(request)
        if not request.aside:
            break
        state.apply(e.Classified(dict.fromkeys(KINDS, 0.0)))
    if is_guarded(state) and state.seat.strategy in ("native", "react") and not after:  # They ask how an answer ended.
        await read(next(outcome_of("Hello", "Hello", abilities)))
