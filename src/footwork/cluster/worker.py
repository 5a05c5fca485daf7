"""Take runs from Temporal and drive them, until asked to stop."""

import asyncio
import contextlib
import time
import traceback
from collections.abc import Awaitable, Callable
from datetime import timedelta

from temporalio import activity, worker
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory

from footwork.cluster.agents import Agents
from footwork.cluster.workflow import DRIVE, GIVE_UP, MAX_ATTEMPTS, RunWorkflow
from footwork.core.errors import Conflict, FootworkError, ModelError, SetupError
from footwork.core.events import Ended, Status
from footwork.core.moves import abort
from footwork.core.state import State
from footwork.journal.postgres.leases import this_process
from footwork.journal.postgres.queue import RunQueue
from footwork.runtime import lookup, records
from footwork.runtime.blocking import without_blocking

Job = Callable[[State, asyncio.Event], Awaitable[State]]
"""Given a run that can go on, and the signal to leave it to another worker."""

CLAIM_SECONDS = 0.5
PULSE_SECONDS = 0.2
FAREWELL_SECONDS = 3
"""For telling Temporal of the runs that were handed on. The SDK would wait for ever for one that is down."""


class Worker:
    def __init__(self, queue: RunQueue, agents: Agents, concurrency: int, tell: Callable[[str, str], None]) -> None:
        """`tell` is given a label and a line of text for each run that leaves this worker."""
        self._queue, self._agents, self._concurrency, self._tell = queue, agents, concurrency, tell
        self._deadline: float | None = None

    def stop(self, grace: float) -> None:
        """Take no more runs, and hand on those at work. A call with effects gets `grace` seconds to finish."""
        self._deadline = time.monotonic() + grace

    async def serve(self) -> None:
        # Work that Temporal gives to a frozen worker's open polls is late by a timeout, so there are few of them.
        polls = worker.PollerBehaviorSimpleMaximum(2)
        polling = worker.Worker(
            self._queue.client,
            task_queue=self._queue.name,
            workflows=[RunWorkflow],
            activities=[self._drive, self._give_up],
            max_concurrent_activities=self._concurrency,
            workflow_task_poller_behavior=polls,
            activity_task_poller_behavior=polls,
            # The workflow is a few lines, cheap to replay anywhere. Cached, it would wait for a worker that is gone.
            max_cached_workflows=0,
            workflow_runner=worker.UnsandboxedWorkflowRunner(),
            disable_eager_activity_execution=True,
            max_heartbeat_throttle_interval=timedelta(seconds=self._queue.journal.leases.seconds / 4),
            graceful_shutdown_timeout=timedelta(days=1),  # Each activity keeps the deadline itself.
        )
        running = asyncio.create_task(polling.run())
        while self._deadline is None and not (await asyncio.wait([running], timeout=PULSE_SECONDS))[0]:
            pass
        stopping = asyncio.create_task(polling.shutdown())
        while not (running.done() or self._is_overdue(by=FAREWELL_SECONDS)):
            await asyncio.wait([running], timeout=PULSE_SECONDS)
        stopping.cancel()
        if running.done() and (error := running.exception()):
            raise self._queue.unusable(error)

    def _is_overdue(self, by: float = 0) -> bool:
        return self._deadline is not None and time.monotonic() >= self._deadline + by

    @activity.defn(name=DRIVE)
    async def _drive(self, run_id: str) -> bool:
        async def drive(state: State, leave: asyncio.Event) -> State:
            try:
                async with self._agents.lent_to(state) as agent:
                    return (await agent.drive(run_id, agent.model, leave=leave)).state
            except (SetupError, ModelError) as error:
                # Every run like this one would fail the same way, so a batch has to stop.
                reason = f"{error} (This is from the worker, {this_process()}.)"
                return await self._fail(run_id, abort(reason, unavailable=True))

        return await self._attend(run_id, drive)

    @activity.defn(name=GIVE_UP)
    async def _give_up(self, run_id: str) -> bool:
        reason = f"Its worker was lost, or failed, {MAX_ATTEMPTS} times. See the workers' output, then resume it."
        return await self._attend(run_id, lambda *_: self._fail(run_id, abort(reason)))

    async def _fail(self, run_id: str, failure: Ended) -> State:
        def record() -> State:
            journal = self._queue.journal
            log = records.follow_child(journal, lookup.load(journal, run_id))
            records.stop(log, failure)
            return log.state

        return await without_blocking(self._queue.journal, record)

    async def _when_free(self, run_id: str, job: Job, leave: asyncio.Event) -> State | None:
        """Do `job`, however long the run's last driver keeps its claim. None if the run was left instead."""
        journal = self._queue.journal
        while not leave.is_set():
            state = await without_blocking(journal, lookup.load, journal, run_id)
            if not await without_blocking(journal, lookup.can_go_on, journal, state):
                return state
            try:
                state = await job(state, leave)
                return None if state.status is Status.RUNNING else state
            except Conflict:
                await asyncio.sleep(CLAIM_SECONDS)
        return None

    async def _attend(self, run_id: str, job: Job) -> bool:
        """Returns whether the run was handed on, unfinished. That costs it none of its attempts."""
        leave = asyncio.Event()
        work = asyncio.create_task(self._when_free(run_id, job, leave))
        while not work.done():
            activity.heartbeat()
            if self._deadline is not None or activity.is_cancelled():
                leave.set()
            if self._is_overdue() and not work.cancelling():
                work.cancel()
            # Temporal cancels an attempt that it has written off. That is no reason to cut an effect short.
            with contextlib.suppress(asyncio.CancelledError):
                await asyncio.wait([work], timeout=PULSE_SECONDS)
        try:
            state = None if work.cancelled() else work.result()
        except Exception as error:
            known = isinstance(error, FootworkError)
            self._tell("error", f"{run_id}  {error if known else traceback.format_exc()}")
            # Its message may quote the run, and only ids pass through Temporal.
            raise ApplicationError(type(error).__name__, category=ApplicationErrorCategory.BENIGN) from None
        if state is None:
            self._tell("left", f"{run_id}  for another worker")
        else:
            self._tell(state.status, f"{run_id}  {state.turn.ended.reason if state.turn.ended else ''}")
        return state is None
