"""The server's runs. A request records a wish, and a task then drives the run until it ends or waits."""

import asyncio
import contextlib
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from footwork import Agent, FootworkError, Model, ModelError, Run, SetupError, Status, Tool
from footwork._support.terminal import inert
from footwork.core.events import Seat
from footwork.core.text import well_formed
from footwork.models import Human, RemoteHuman
from footwork.runtime import lookup
from footwork.runtime.blocking import without_blocking
from footwork.runtime.submission import CONSOLE
from footwork.server.drafts import Draft
from footwork.server.errors import ApiError

T = TypeVar("T")
OWNER = CONSOLE
"""The label of the runs that go on by themselves after a restart."""
_LOG = logging.getLogger("footwork")


class BackgroundRuns:
    """Its plain methods wait for the journal, so async code calls them through `read`."""

    def __init__(self, agent: Agent[Any], max_runs: int, tools: Sequence[Tool[..., Any]]) -> None:
        """`tools` are the agent's."""
        self.tools = {tool.name: tool for tool in tools}
        self.person = agent.using(RemoteHuman())
        self.served = self.person if isinstance(agent.model, Human) else agent
        self.journal, self.max_runs, self.folder = agent.journal, max_runs, str(Path.cwd())
        self._driving: dict[str, asyncio.Task[None]] = {}
        self.drafts: dict[str, Draft] = {}
        self.clients = Counter[str]()
        """How many requests to the endpoint wait for each run."""
        self._recording = 0
        self._opening = asyncio.Lock()

    def get(self, run_id: str) -> Run:
        if not self.journal.has(well_formed(run_id)):
            raise ApiError(404, "not_found", f"There is no run {run_id!r}. /api/runs lists the ones there are.")
        return self.served.get(run_id)

    def is_stalled(self, run: Run) -> bool:
        """Whether it could go on, but nothing drives it."""
        # A wish that is being recorded may be about this run, which is then a moment from being driven.
        if run.status is not Status.RUNNING or self._recording or run.id in self._driving:
            return False
        if lookup.is_claimed(self.journal, run.id):
            return False
        return not self.journal.read(run.id, run.position)  # Its driver may have finished since `run` was read.

    def check(self, run: Run) -> None:
        """Raise, before anything is recorded, if the run could not go on. A cluster's needs nothing of this server."""
        if not lookup.cluster_of(self.journal, run.state):
            lookup.refuse_child(run.state)
            self.check_here(run)

    def check_here(self, run: Run) -> None:
        """Whatever the journal says of a run, it gets only the tools that the server was started with."""
        served = {spec.name for spec in self.served.setup.tools}
        local = [spec.name for spec in run.state.setup.tools if not spec.external]
        lacking = [name for name in local if name not in served]
        if lacking or (local and run.state.setup.folder != self.folder):
            cause = f"has the tool {lacking[0]}" if lacking else f"works in {run.state.setup.folder}"
            raise SetupError(
                f"Run {run.id} {cause}, and this server does not. Start one that does, or use the command line."
            )
        self.served.check(run)

    def reopen(self, run_id: str) -> str:
        """A run that waits for someone is left to wait."""
        run = self.get(run_id)
        if run.status in (Status.RUNNING, Status.FAILED, Status.CANCELLED):
            self.check(run)
            self.served.reopen(run_id)
        return run_id

    def check_room(self, taken: int) -> None:
        if taken >= self.max_runs:
            advice = "Try again in a moment, or start the server with a higher --max-runs."
            raise ApiError(429, "queue_full", f"The queue is full, with {self.max_runs} at work. {advice}")

    async def read(self, function: Callable[[], T]) -> T:
        return await without_blocking(self.journal, function)

    async def agent(self, *, person: bool) -> Agent[Any]:
        """The agent with a person or the served model in its seat, ready for a run."""
        agent = self.person if person else self.served
        async with contextlib.nullcontext() if person else self._opening:  # Or each request would start a download.
            with contextlib.suppress(*[ModelError] if agent.escalate else []):
                await agent.open()
        return agent

    async def record(self, wish: Callable[[], str]) -> str:
        """Call `wish`, which records something and returns the run's id. The run is then taken from there."""
        self.check_room(len(self._driving) + self._recording)
        self._recording += 1
        try:
            run_id = await without_blocking(self.journal, wish)
            self._driving[run_id] = asyncio.create_task(self._drive(run_id, self._driving.get(run_id)))
        finally:
            self._recording -= 1
        return run_id

    async def wait(self, run_id: str, seconds: float) -> bool:
        """Until the run's driver here lets go, but no longer than `seconds`. Returns whether it did."""
        if task := self._driving.get(run_id):
            return bool((await asyncio.wait([task], timeout=seconds))[0])
        await asyncio.sleep(seconds)
        return False

    @contextlib.contextmanager
    def client_waiting(self, run_id: str) -> Iterator[None]:
        self.clients[run_id] += 1
        try:
            yield
        finally:
            self.clients -= Counter([run_id])

    async def pick_up(self) -> None:
        """Go on with the console's runs that were at work when the server stopped."""
        models = (self.served.model.name, self.person.model.name)
        for line in await self.read(lambda: self.journal.list(status=Status.RUNNING)):
            with contextlib.suppress(FootworkError):  # To resume it by hand tells why it could not go on.
                if line.model in models and (await self.read(partial(self.get, line.id))).owner == OWNER:
                    await self.record(partial(self.reopen, line.id))

    async def open_model(self) -> None:
        """Early, so that no request waits for a download. A person can be the model even if this fails."""
        try:
            await (await self.agent(person=False)).prepare()
        except FootworkError as error:
            _LOG.error(inert(f"The model is not ready: {error}"))

    async def _drive(self, run_id: str, previous: asyncio.Task[None] | None) -> None:
        try:
            if previous:  # It is at work, or has recorded that the run waits and is a moment from letting go.
                await previous
            if await self.read(lambda: self._is_ours_to_drive(run_id)):
                self.drafts[run_id] = Draft()
                await self.served.drive(run_id, self._model_for, watch=self.drafts[run_id])
        except Exception as error:
            _LOG.error(inert(f"Run {run_id} has stopped: {error}"), exc_info=not isinstance(error, FootworkError))
        finally:
            self.drafts.pop(run_id, None)
            if self._driving[run_id] is asyncio.current_task():
                del self._driving[run_id]

    def _is_ours_to_drive(self, run_id: str) -> bool:
        state = lookup.load(self.journal, run_id)
        is_taken = lookup.cluster_of(self.journal, state) or lookup.is_claimed(self.journal, run_id)
        return state.status is Status.RUNNING and not is_taken

    def _model_for(self, seat: Seat) -> Model:
        """No model is ever loaded by a name in the journal."""
        second = self.served.escalate
        if seat.abilities.person or seat.model == self.person.model.name:
            return self.person.model
        return second if second and seat.model == second.name else self.served.model
