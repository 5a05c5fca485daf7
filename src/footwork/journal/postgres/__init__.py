"""The journal in PostgreSQL, for runs that several machines share. Its libraries are imported only when it is used."""

from typing import TYPE_CHECKING

from footwork._support import extras
from footwork.core.errors import SetupError
from footwork.journal.base import Journal
from footwork.journal.postgres import url

if TYPE_CHECKING:
    from footwork.journal.postgres.queue import RunQueue


async def open_queue(journal: Journal, address: str, *, recorded: bool = False) -> "RunQueue":
    """The queue from which the workers of a cluster take this journal's runs."""
    for module in ("temporalio", "psycopg"):
        extras.require(module, "cluster", "A cluster")
    from footwork.journal.postgres.journal import PostgresJournal
    from footwork.journal.postgres.queue import RunQueue

    if not isinstance(journal, PostgresJournal):
        raise SetupError(
            f"A cluster needs a journal that all its machines share. Set FOOTWORK_JOURNAL or --journal to {url.FORM}."
        )
    return await RunQueue.open(address, journal, recorded=recorded)


async def wake(journal: Journal, address: str, run_id: str) -> None:
    """Have a worker look at a run, as something has been recorded that lets it go on."""
    queue = await open_queue(journal, address, recorded=True)
    await queue.wake(run_id)
