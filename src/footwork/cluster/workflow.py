"""What Temporal does for a run: have one worker at a time drive it, until it ends or waits.

Nothing here knows more of a run than its id. A run that waits has no workflow, and a decision starts the next.
"""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, is_cancelled_exception

from footwork.journal.postgres.queue import WAKE, WORKFLOW

MAX_ATTEMPTS = 10
RETRIES = RetryPolicy(maximum_interval=timedelta(minutes=1), maximum_attempts=MAX_ATTEMPTS)
DRIVE, GIVE_UP = "drive", "give_up"

_NO_LIMIT = timedelta(days=365)
"""Temporal wants one. A run has its own limits, and a lost worker is known by its silence."""


@workflow.defn(name=WORKFLOW)
class RunWorkflow:
    def __init__(self) -> None:
        self._woken = False

    @workflow.signal(name=WAKE)
    def wake(self) -> None:
        """A decision can come between the worker's last look at the journal and the end of this workflow."""
        self._woken = True

    @workflow.run
    async def run(self, run_id: str, lease_seconds: float) -> None:
        while not workflow.info().is_continue_as_new_suggested():
            self._woken = False
            try:
                handed_on = await _on_a_worker(DRIVE, run_id, lease_seconds)
            except ActivityError as error:
                if is_cancelled_exception(error):
                    raise
                handed_on = await _on_a_worker(GIVE_UP, run_id, lease_seconds)
            if not (handed_on or self._woken):
                return
        workflow.continue_as_new(args=[run_id, lease_seconds])


async def _on_a_worker(activity: str, run_id: str, lease_seconds: float) -> bool:
    return bool(
        await workflow.execute_activity(
            activity,
            run_id,
            start_to_close_timeout=_NO_LIMIT,
            heartbeat_timeout=timedelta(seconds=lease_seconds),
            retry_policy=RETRIES,
        )
    )
