"""Runs on many machines. Temporal says which worker takes a run, and the shared journal holds all that is in it.

Temporal's SDK is imported only once a cluster is named.
"""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from footwork._support import extras
from footwork.agent import Agent, parts_of
from footwork.core.errors import SetupError
from footwork.journal.base import Journal
from footwork.journal.postgres import url
from footwork.run import Run
from footwork.runtime import control

if TYPE_CHECKING:
    from footwork.cluster.link import Link
    from footwork.cluster.sender import Sender


async def connect(
    address: str, agent: Agent[Any], note: Callable[[str], None] = lambda text: None
) -> Callable[[str, str], Awaitable[Run]]:
    """What `agent.arun(task, id=run_id)` does, as a function of the id and the task that has the workers do it."""
    return (await sender(address, agent, note)).run


async def sender(address: str, agent: Agent[Any], note: Callable[[str], None]) -> "Sender":
    driver, _ = parts_of(agent)
    refuse_person(driver.model.name)
    link = await link_to(address, driver.journal)
    from footwork.cluster.sender import Sender

    if not await link.has_workers():
        note(f"no worker of this journal is listening yet; start one with: footwork worker --cluster {link.address}")
    return Sender(link, driver)


def address_of(journal: Journal, run_id: str) -> str | None:
    """The cluster that a run was sent to, if any."""
    cluster_of = getattr(journal, "cluster_of", None)
    return cluster_of(_outermost(run_id)) if cluster_of else None


async def wake(journal: Journal, run_id: str) -> None:
    """Have a worker look at a run of a cluster, as something has been recorded that lets it go on."""
    address = address_of(journal, run_id)
    assert address
    await (await link_to(address, journal, recorded=True)).wake(_outermost(run_id))


async def link_to(address: str, journal: Journal, *, recorded: bool = False) -> "Link":
    for module in ("temporalio", "psycopg"):
        extras.require(module, "cluster", "A cluster")
    from footwork.cluster.link import Link
    from footwork.journal.postgres.journal import PostgresJournal

    if not isinstance(journal, PostgresJournal):
        raise SetupError(
            f"A cluster needs a journal that all its machines share. Set FOOTWORK_JOURNAL or --journal to {url.FORM}."
        )
    return await Link.open(address, journal, recorded=recorded)


def refuse_person(model: str) -> None:
    if model == "human":
        raise SetupError("A worker has no terminal, so a person cannot be its model. Name another with -m.")


def _outermost(run_id: str) -> str:
    """A child run is driven by whoever drives its caller."""
    return _outermost(caller) if (caller := control.caller_of(run_id)) else run_id
