"""A person who is not at this terminal."""

from collections.abc import Callable

from footwork.core.errors import ReplyLater
from footwork.core.model import Abilities, Delta, Model, Reply, Request


class RemoteHuman(Model):
    """A person who replies later, from elsewhere. The run waits with a `prompt` until `agent.reply` is called."""

    name = "human"  # As at the terminal, so that a run can move between the two.

    async def open(self) -> Abilities:
        return Abilities(person=True, in_process=True)

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        raise ReplyLater
