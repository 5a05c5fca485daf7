"""Take runs from Temporal and drive them, until asked to stop."""

import asyncio
import contextlib
import functools
import time
import traceback
from collections.abc import Awaitable, Callable
from datetime import timedelta

from temporalio import activity, worker
from temporalio.exceptions import ApplicationError, ApplicationErrorCategory

from footwork.cluster import shift
from footwork.cluster.agents import Equipment
from footwork.cluster.link import Link
from footwork.cluster.workflow import DRIVE, GIVE_UP, RunWorkflow
from footwork.core.errors import FootworkError
from footwork.journal.log import RunLog

PULSE_SECONDS = 0.2
FAREWELL_SECONDS = 3
"""For telling Temporal of the runs that were handed on. The SDK would wait for ever for one that is down."""


class Worker:
    def __init__(self, link: Link, equipment: Equipment, concurrency: int, tell: Callable[[str, str], None]) -> None:
        """`tell` is given a label and a line of text for each run that leaves this worker."""
        self._link, self._equipment, self._concurrency, self._tell = link, equipment, concurrency, tell
        self._deadline: float | None = None

    def stop(self, grace: float) -> None:
        """Take no more runs, and hand on those at work. A call with effects gets `grace` seconds to finish."""
        self._deadline = time.monotonic() + grace

    async def serve(self) -> None:
        # Work that Temporal gives to a frozen worker's open polls is late by a timeout, so there are few of them.
        polls = worker.PollerBehaviorSimpleMaximum(2)
        polling = worker.Worker(
            self._link.client,
            task_queue=self._link.queue,
            workflows=[RunWorkflow],
            activities=[self._drive, self._give_up],
            max_concurrent_activities=self._concurrency,
            workflow_task_poller_behavior=polls,
            activity_task_poller_behavior=polls,
            # The workflow is a few lines, cheap to replay anywhere. Cached, it would wait for a worker that is gone.
            max_cached_workflows=0,
            workflow_runner=worker.UnsandboxedWorkflowRunner(),
            disable_eager_activity_execution=True,
            max_heartbeat_throttle_interval=timedelta(seconds=self._link.journal.leases.seconds / 4),
            graceful_shutdown_timeout=timedelta(days=1),  # Each shift keeps the deadline itself.
        )
        running = asyncio.create_task(polling.run())
        while self._deadline is None and not (await asyncio.wait([running], timeout=PULSE_SECONDS))[0]:
            pass
        stopping = asyncio.create_task(polling.shutdown())
        while not (running.done() or self._is_overdue(by=FAREWELL_SECONDS)):
            await asyncio.wait([running], timeout=PULSE_SECONDS)
        stopping.cancel()
        if running.done() and (error := running.exception()):
            raise self._link.unusable(error)

    def _is_overdue(self, by: float = 0) -> bool:
        return self._deadline is not None and time.monotonic() >= self._deadline + by

    @activity.defn(name=DRIVE)
    async def _drive(self, run_id: str) -> bool:
        return await self._attend(run_id, functools.partial(shift.drive, self._equipment))

    @activity.defn(name=GIVE_UP)
    async def _give_up(self, run_id: str) -> bool:
        return await self._attend(run_id, shift.give_up)

    async def _attend(self, run_id: str, job: Callable[[RunLog], Awaitable[None]]) -> bool:
        """Returns whether the run was handed on, unfinished. That costs it none of its attempts."""
        own = shift.Shift(self._link.journal, run_id)
        work = asyncio.create_task(own.work(job))
        while not work.done():
            activity.heartbeat()
            if (self._deadline is not None or activity.is_cancelled()) and own.leave(at_once=self._is_overdue()):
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
