"""Runs on many machines. Temporal says which worker takes a run, and the shared journal holds all that is in it.

Temporal's SDK is imported only once a cluster is named.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from footwork.agent import Agent
from footwork.core.errors import SetupError
from footwork.journal.postgres import open_queue

if TYPE_CHECKING:
    from footwork.cluster.sender import Sender

NO_PERSON = "A worker has no terminal, so a person cannot be its model. Name another with -m."


async def connect(address: str, agent: Agent[Any], note: Callable[[str], None] = lambda text: None) -> "Sender":
    """What records the agent's runs here and has the workers drive them."""
    from footwork.models import Human

    if isinstance(agent.model, Human):
        raise SetupError(NO_PERSON)
    queue = await open_queue(agent.journal, address)
    from footwork.cluster.sender import Sender

    if not await queue.has_workers():
        note(f"no worker of this journal is listening yet; start one with: footwork worker --cluster {queue.address}")
    return Sender(queue, agent)
