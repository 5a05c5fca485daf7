"""Put runs on record, and wait while the workers drive them."""

import contextlib
from dataclasses import replace
from pathlib import Path

from footwork.agent import checked_id, checked_task
from footwork.cluster.link import Link
from footwork.core import events as e
from footwork.core.errors import Conflict
from footwork.core.state import State
from footwork.journal.log import RunLog
from footwork.run import Run
from footwork.runtime import control
from footwork.runtime.driver import Driver


class Sender:
    def __init__(self, link: Link, driver: Driver) -> None:
        self._link, self._journal, self._output = link, link.journal, driver.output
        # The model is not opened here, as only the workers need its weights. The first of them records its abilities.
        self._setup = replace(driver.setup, folder=str(Path.cwd()))

    async def run(self, run_id: str, task: str) -> Run:
        started = e.Started(checked_id(run_id), checked_task(task), self._setup)
        with contextlib.suppress(Conflict):  # An id that the journal has is resumed.
            RunLog(self._journal, State()).append([started], 0.0)
        return await self.resume(run_id)

    async def resume(self, run_id: str) -> Run:
        log = RunLog(self._journal, State(self._journal.read(run_id)))
        if log.state.status not in (e.Status.DONE, e.Status.LIMIT):
            self._journal.assign(run_id, self._link.address)
        if log.state.status in (e.Status.FAILED, e.Status.CANCELLED):
            with contextlib.suppress(Conflict):
                log.append([e.Resumed()])
        while control.can_go_on(self._journal, state := State(self._journal.read(run_id))):
            await self._link.see_through(run_id)
        return Run(state, self._output)
