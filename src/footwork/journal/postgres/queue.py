"""The queue in Temporal from which workers take one journal's runs. Only their ids pass through it."""

import asyncio
import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client, WorkflowFailureError, WorkflowHandle
from temporalio.envconfig import ClientConfig
from temporalio.service import RPCError

from footwork.core.errors import JournalError, SetupError
from footwork.core.text import shorten
from footwork.journal.postgres.journal import PostgresJournal

WORKFLOW, WAKE = "footwork.run", "wake"
PORT = 7233
PATIENCE = timedelta(seconds=20)


@dataclass(frozen=True)
class RunQueue:
    address: str
    client: Client
    journal: PostgresJournal

    @classmethod
    async def open(cls, address: str, journal: PostgresJournal, *, recorded: bool = False) -> Self:
        """The namespace, TLS and a key come from Temporal's own variables and settings file.

        So does the address, over one that was `recorded` by another machine, which may have its own name for it.
        """
        try:
            settings = ClientConfig.load_client_connect_config()
        except (RuntimeError, OSError, ValueError) as error:
            raise SetupError(
                f"Temporal's settings cannot be read ({type(error).__name__}). "
                "Check the TEMPORAL_ variables, and `temporal config list`."
            ) from None
        settings["target_host"] = address = _host_and_port((recorded and settings.get("target_host")) or address)
        try:
            queue = cls(address, await asyncio.wait_for(Client.connect(**settings), PATIENCE.seconds), journal)
            await queue.has_workers()  # Only a call shows that the namespace and the key are right.
        except (RuntimeError, OSError, ValueError) as error:
            raise SetupError(_unusable(address, error)) from None
        except JournalError as error:
            raise SetupError(str(error)) from None
        return queue

    @property
    def name(self) -> str:
        """Named after the journal, so that no worker is given a run which it cannot read."""
        return f"footwork-{self.journal.id}"

    async def has_workers(self) -> bool:
        request = DescribeTaskQueueRequest(
            namespace=self.client.namespace,
            task_queue=TaskQueue(name=self.name),
            task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW,
        )
        with self._explained():
            return bool((await self.client.workflow_service.describe_task_queue(request, timeout=PATIENCE)).pollers)

    async def wake(self, run_id: str) -> WorkflowHandle[Any, None]:
        """Start the run's workflow, or have the one at work look again. It is safe to repeat."""
        with self._explained():
            return await self.client.start_workflow(
                WORKFLOW,
                args=[run_id, self.journal.leases.seconds],
                id=f"{run_id}@{self.journal.id}",
                task_queue=self.name,
                start_signal=WAKE,
                rpc_timeout=PATIENCE,
            )

    async def see_through(self, run_id: str) -> None:
        try:
            with self._explained():
                await (await self.wake(run_id)).result()
        except WorkflowFailureError:
            raise JournalError(
                f"The workflow of run {run_id} was stopped in Temporal, or no worker could reach the journal. "
                "See the workers' output, then run this again. Nothing recorded is lost."
            ) from None

    def unusable(self, error: BaseException) -> JournalError:
        return JournalError(_unusable(self.address, error))

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except RPCError as error:
            raise self.unusable(error) from None


def _host_and_port(address: str) -> str:
    if not (found := re.fullmatch(r"([\w.-]+|\[[\da-fA-F:]+\])(?::(\d{1,5}))?", address.strip(), re.ASCII)):
        raise SetupError(f"A cluster's address is HOST or HOST:PORT, such as localhost:{PORT}, with no scheme or path.")
    return f"{found[1]}:{found[2] or PORT}"


def _unusable(address: str, error: BaseException) -> str:
    # The SDK prints a failure to connect as nested Rust values, of which the last message is the cause.
    cause = [str(error) or "it did not answer", *re.findall(r'(?:message|error): "(.+?)"', str(error))][-1]
    return (
        f"Cannot use Temporal at {address}: {shorten(cause, 200).rstrip('.')}. Check the address and "
        "TEMPORAL_NAMESPACE, or start one for a trial with: temporal server start-dev"
    )
