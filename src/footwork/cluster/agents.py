"""The agent and the folder for each run on a worker, by the rules of `footwork resume`."""

import asyncio
import contextlib
import functools
from collections.abc import AsyncIterator

from footwork._support.threads import in_thread
from footwork.agent import Agent
from footwork.cluster import NO_PERSON
from footwork.core.errors import SetupError
from footwork.core.model import Model
from footwork.core.state import State
from footwork.journal import codec
from footwork.journal.base import Journal
from footwork.models.settings import Settings
from footwork.runtime import rebuild

MAX_KEPT = 32


class Agents:
    def __init__(self, journal: Journal, model: Model | None, tools: rebuild.Tools, settings: Settings) -> None:
        """`model` and `tools` are the worker's own, which stand in for those that a run names."""
        self._journal, self._model, self._tools, self._settings = journal, model, tools, settings
        self._kept: dict[str, Agent] = {}
        self._door = asyncio.Lock()
        self._folder, self._inside, self._empty = "", 0, asyncio.Event()

    @contextlib.asynccontextmanager
    async def lent_to(self, state: State) -> AsyncIterator[Agent]:
        """A process has one working folder, so a run of another folder waits for those at work, and is next."""
        async with self._door:
            while self._inside and self._folder != state.setup.folder:
                self._empty.clear()
                await self._empty.wait()
            rebuild.enter_folder(state)
            self._folder = state.setup.folder
            agent = await self._agent(state)
            self._inside += 1
        try:
            yield agent
        finally:
            self._inside -= 1
            self._empty.set()

    async def _agent(self, state: State) -> Agent:
        """The runs of a batch share it, and with it the model's connections."""
        model = self._model or rebuild.Deferred(state.host, self._settings)
        key = codec.dumps([model.name, state.host.settings, state.setup.tools, state.setup.folder])
        if key not in self._kept:
            tools = await in_thread(functools.partial(rebuild.tools_of, state, self._tools))
            if len(self._kept) >= MAX_KEPT:
                del self._kept[next(iter(self._kept))]
            self._kept[key] = Agent(model, tools.values(), journal=self._journal)
        agent = self._kept[key]
        abilities = state.seat.abilities if state.role == "guest" else await agent.open()
        if abilities.person:
            raise SetupError(NO_PERSON)
        return agent
