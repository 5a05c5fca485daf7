"""Put runs on record, and wait while the workers drive them."""

import contextlib
from typing import Any

from footwork.agent import Agent
from footwork.core.errors import Conflict
from footwork.core.events import Status
from footwork.journal.postgres.queue import RunQueue
from footwork.run import Run
from footwork.runtime import lookup, records
from footwork.runtime.blocking import without_blocking


class Sender:
    """The model is never opened here, as only the workers need its weights."""

    def __init__(self, queue: RunQueue, agent: Agent[Any]) -> None:
        self._queue, self._agent, self._journal = queue, agent, queue.journal

    async def run(self, run_id: str, task: str, material: str = "") -> Run:
        """Like `agent.arun(task, id=run_id, material=material)`."""
        await without_blocking(self._journal, lambda: self._agent.submit(task, id=run_id, material=material))
        return await self.resume(run_id)

    async def resume(self, run_id: str) -> Run:
        """Like `agent.aresume(run_id)`."""
        await without_blocking(self._journal, self._assign, run_id)
        while True:
            run = await without_blocking(self._journal, self._agent.get, run_id)
            if not await without_blocking(self._journal, lookup.can_go_on, self._journal, run.state):
                return run
            await self._queue.see_through(run_id)

    def _assign(self, run_id: str) -> None:
        state = lookup.load(self._journal, run_id)
        lookup.refuse_child(state)
        if state.status not in (Status.DONE, Status.LIMIT):
            self._journal.assign(run_id, self._queue.address)
            with contextlib.suppress(Conflict):  # Someone else has just reopened it.
                records.reopen(self._journal, state)
