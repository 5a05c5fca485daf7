"""One worker's time with one run."""

import asyncio
from collections.abc import Awaitable, Callable

from footwork.cluster.agents import Equipment
from footwork.cluster.workflow import MAX_ATTEMPTS
from footwork.core import events as e
from footwork.core.errors import Conflict, ModelError, SetupError
from footwork.core.moves import next_move
from footwork.core.state import State
from footwork.core.text import well_formed
from footwork.journal.log import RunLog
from footwork.journal.postgres.journal import PostgresJournal
from footwork.journal.postgres.leases import this_process
from footwork.runtime import control
from footwork.runtime.driver import seat_of

CLAIM_SECONDS = 0.5


class Shift:
    def __init__(self, journal: PostgresJournal, run_id: str) -> None:
        self._journal, self._run_id = journal, run_id
        self._log: RunLog | None = None
        self._token: str | None = None
        self._leaving = False

    async def work(self, job: Callable[[RunLog], Awaitable[None]]) -> State | None:
        """Do `job` under the run's claim, however long its last holder keeps that. None if the run was left instead."""
        while not self._leaving:
            try:
                with self._journal.claim(self._run_id):
                    self._token = self._journal.leases.token(self._run_id)
                    state = State(self._journal.read(self._run_id))
                    log = self._log = RunLog(self._journal, state, [self._after_event])
                    if control.can_go_on(self._journal, state):
                        await job(log)
                    return log.state
            except Conflict:
                self._log = None
                await asyncio.sleep(CLAIM_SECONDS)
        return None

    def leave(self, *, at_once: bool = False) -> bool:
        """Let go of the run if no effect is under way, and otherwise as soon as none is. Returns whether it has.

        With the lease gone, stopping the runner records nothing, where it would otherwise cancel the run.
        """
        self._leaving = True
        if self._log and not at_once and _has_effect_under_way(self._log.state):
            return False
        if token := self._token:
            self._token = None
            self._journal.leases.release(token)
        return True

    def _after_event(self, event: object) -> None:
        if self._leaving:
            self.leave()


async def drive(equipment: Equipment, log: RunLog) -> None:
    if control.child_moved_on(log.journal, log.state):
        log.append([e.Resumed()])
    try:
        async with equipment.lent_to(log.state) as (driver, scope):
            if log.state.events[-1] is log.state.turn.started:  # The sender did not open the model.
                seat = await seat_of(driver.model, log.state.host.strategy)
                if seat != log.state.host:
                    log.append([e.Seated(seat, stand_in=True)])
            await driver.drive(log, scope, stand_in=driver.model)
    except (SetupError, ModelError) as error:
        # Every run like this one would fail the same way, so a batch has to stop.
        _fail(log, well_formed(f"{error} (This is from the worker, {this_process()}.)"), unavailable=True)


async def give_up(log: RunLog) -> None:
    _fail(log, f"Its worker was lost, or failed, {MAX_ATTEMPTS} times. See the workers' output, then resume it.")


def _fail(log: RunLog, reason: str, *, unavailable: bool = False) -> None:
    """A call that was cut off still waits for a person, and a cancel still holds."""
    while isinstance(move := next_move(log.state), e.Event):
        log.append([move])
    if move:
        log.append([e.Ended(e.Status.FAILED, reason=reason, unavailable=unavailable)])


def _has_effect_under_way(state: State) -> bool:
    harmless = {spec.name for spec in state.setup.tools if spec.read_only}
    return any(call.status == "running" and call.name not in harmless for call in state.turn.open_calls)
