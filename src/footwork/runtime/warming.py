"""Warm an in-process model's prompt cache before the first task, which would otherwise wait minutes for that."""

from dataclasses import replace

from footwork import strategies
from footwork._support.threads import in_thread
from footwork.core import events as e
from footwork.core.state import State
from footwork.runtime.driver import Driver
from footwork.strategies.asides import KINDS


async def read_standing_prompts(driver: Driver) -> None:
    """Send the first requests of a made-up run, for one token each. Nothing is recorded."""
    abilities = await driver.open(driver.model)
    if not (abilities.in_process and abilities.grammar) or driver.strategy:
        return
    state = State([e.Started("", "Hello", await in_thread(lambda: driver.new_setup("Hello")))])
    while request := next(strategies.make(state.seat).think(state), None):
        await driver.model.reply(replace(request, max_tokens=1, weigh=(), grammar=None), lambda delta: None)
        if not request.aside:
            break
        state.apply(e.Classified(dict.fromkeys(KINDS, 0.0)))
