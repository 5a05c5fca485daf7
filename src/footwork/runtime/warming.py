"""Warm an in-process model's prompt cache while the user types, so that their task need not wait for that."""

from dataclasses import replace

from footwork import strategies
from footwork._support.threads import in_thread
from footwork.core import events as e
from footwork.core.state import State
from footwork.runtime.driver import Driver
from footwork.runtime.submission import Submission
from footwork.strategies.asides import KINDS


async def read_ahead(driver: Driver, after: State | str | None) -> None:
    """Send the first requests of a made-up next turn, for one token each. Nothing is recorded."""
    abilities = await driver.open(driver.model)
    if not (abilities.in_process and abilities.grammar) or driver.strategy:
        return
    submission = Submission("Hello", after)
    opening = await in_thread(lambda: submission.opening(driver))
    earlier = submission.after.events if isinstance(submission.after, State) else []
    state = State([*earlier, *opening])
    while request := next(strategies.make(state.seat).think(state), None):
        request = replace(request, max_tokens=1, weigh=(), grammar=None, conversation=state.conversation)
        await driver.model.reply(request, lambda delta: None)
        if not request.aside:
            break
        state.apply(e.Classified(dict.fromkeys(KINDS, 0.0)))
