"""The server's runs. Each is driven in the background until it ends or waits, and then nothing of it is kept here."""

import asyncio
import contextlib
import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from footwork import cluster
from footwork._support.terminal import inert
from footwork._support.threads import in_thread
from footwork.agent import checked_task, new_id
from footwork.core import events as e
from footwork.core.errors import Conflict, FootworkError, SetupError
from footwork.core.model import Model
from footwork.core.state import State
from footwork.core.text import well_formed
from footwork.core.tools import Tool
from footwork.journal.base import Summary
from footwork.journal.log import RunLog
from footwork.runtime import control, forking
from footwork.runtime.driver import Driver, seat_of
from footwork.runtime.loop import Scope
from footwork.server import seat
from footwork.server.api.shapes import NewReply
from footwork.server.errors import ApiError
from footwork.server.feed import Feed

OWN = "web-"
"""How the id of a run from the console begins. Only these go on by themselves after a restart."""
CLIENTS = "api-"
_LOG = logging.getLogger("footwork")


class Desk:
    def __init__(self, driver: Driver, scope: Scope, max_runs: int) -> None:
        self.person = seat.Person()
        self.model: Model = self.person if driver.model.name == self.person.name else driver.model
        self.journal, self.setup, self.max_runs = driver.journal, driver.setup, max_runs
        self.feed, self.folder = Feed(driver.journal), str(Path.cwd())
        self._driver, self._scope = replace(driver, model=self.model, on_log=self._watch), scope
        self._driving: dict[str, asyncio.Task[None]] = {}
        self._opening = asyncio.Lock()

    def load(self, run_id: str) -> State:
        if not self.journal.has(well_formed(run_id)):
            raise ApiError(404, "not_found", f"There is no run {run_id!r}. /api/runs lists the ones there are.")
        return State(self.journal.read(run_id))

    async def search(self, text: str, status: e.Status | None, limit: int) -> list[Summary]:
        lines = self.journal.list(limit=None if text else limit, status=status)
        found = await in_thread(lambda: self.journal.search(text)) if text else set()
        return [one for one in lines if text in one.id or one.id in found][:limit]

    def waits_for_client(self, line: Summary) -> bool:
        if line.status is not e.Status.WAITING or not line.id.startswith(CLIENTS):
            return False
        return line.model != self.person.name or not self.load(line.id).turn.prompted

    def is_stalled(self, state: State) -> bool:
        if state.status is not e.Status.RUNNING or state.run_id in self._driving:
            return False
        with contextlib.suppress(Conflict), self.journal.claim(state.run_id):
            return True
        return False

    async def start(self, task: str, after: str | None, *, person: bool) -> str:
        task, earlier = checked_task(task), self.load(after) if after else State()
        if after and not earlier.turn.ended:
            raise Conflict(f"Run {after} is still {earlier.status}. Let it end, or cancel it, before the next turn.")
        self.check_room()
        self._driver.check_deps(self._scope.deps)
        started = e.Started(OWN + new_id(), task, replace(self.setup, seat=await self.seat(person), folder=self.folder))
        self.record(earlier, started, parent=after or None)
        return started.run_id

    async def fork(self, origin: State, at: int, steps: int | None, *, person: bool) -> str:
        if origin.setup.client:
            raise SetupError(f"Only its client can run the tools of run {origin.run_id}. Run that client again.")
        kept, forked = forking.cut(self.journal, origin, at, OWN + new_id())
        self._check(kept)
        sitter = await self.seat(person)
        # As a guest for longer than the run can last, a person leaves it its own model's name.
        seated = e.Seated(sitter, steps or (kept.setup.max_steps + 1 if person else None))
        self.record(kept, forked, *[seated] * (sitter != kept.host), parent=origin.run_id)
        return forked.run_id

    def decide(self, state: State, call_id: str, action: e.Action, **details: Any) -> None:
        if state.setup.client:
            raise SetupError(f"Run {state.run_id} waits for its client, which runs the tools. Cancel it, or wait.")
        self._check_own(state)
        self.feed.tell(state := control.decide(self.journal, state.run_id, call_id, action, **details))
        self.drive(state)

    def reply(self, state: State, new: NewReply) -> None:
        self._check(state)
        self.record(state, *seat.replied(state, new))

    async def hand_back(self, state: State) -> None:
        if self.model is self.person:
            raise SetupError("This server has no model to hand back to. Start it with one, as in -m local.")
        if not state.turn.prompted or state.turn.ended:
            raise Conflict(f"Run {state.run_id} is {state.status}, and waits for no person's reply.")
        sitter = await self.seat(person=False)
        self._check(state)
        self.record(state, e.Seated(sitter))

    def resume(self, state: State) -> None:
        if state.status in (e.Status.FAILED, e.Status.CANCELLED):
            self._check_own(state)
            self.record(state, e.Resumed())
        elif self.is_stalled(state):
            self.check_room()
            self.drive(state)

    def pick_up(self) -> None:
        """Go on with the runs that were in full swing when the server stopped."""
        for line in self.journal.list(OWN, status=e.Status.RUNNING):
            if line.model in (self.model.name, self.person.name):
                with contextlib.suppress(FootworkError):  # It is shown as stalled, and to resume it tells why.
                    self.resume(self.load(line.id))

    async def open_model(self) -> None:
        """Early, so that no request waits for a download. A person can be the model even if this fails."""
        try:
            await self.seat(person=False)
        except FootworkError as error:
            _LOG.error(inert(f"The model is not ready: {error}"))

    async def seat(self, person: bool) -> e.Seat:
        if person or self.model is self.person:
            return await seat_of(self.person, "auto")
        async with self._opening:  # Or each early request would start a download of its own.
            return await seat_of(self.model, self.setup.seat.strategy)

    def check_room(self, taken: int | None = None) -> None:
        if (len(self._driving) if taken is None else taken) >= self.max_runs:
            advice = "Try again in a moment, or start the server with a higher --max-runs."
            raise ApiError(429, "queue_full", f"The queue is full, with {self.max_runs} at work. {advice}")

    def record(self, state: State, *events: e.Event, parent: str | None = None) -> State:
        """Add `events` to a run, or make one of them, and take it from there."""
        self.check_room()
        log = self._driver.log(state)
        log.append(events, 0.0 if any(isinstance(one, e.Started) for one in events) else None, parent=parent)
        self.drive(log.state)
        return log.state

    def drive(self, state: State) -> None:
        """Take a run as far as it goes, if it is running. That of a cluster is left to its workers."""
        if state.status is e.Status.RUNNING:
            driver = None if cluster.address_of(self.journal, state.run_id) else self._driver_for(state)
            work = self._drive(driver, state.run_id, self._driving.get(state.run_id))
            self._driving[state.run_id] = asyncio.create_task(work)

    async def _drive(self, driver: Driver | None, run_id: str, previous: asyncio.Task[None] | None) -> None:
        try:
            if previous:  # It has recorded that the run waits, and is a moment from letting go.
                await previous
            if not driver:
                await cluster.wake(self.journal, run_id)
            # To resume would undo a cancel that came meanwhile.
            elif any(line.id == run_id for line in self.journal.list(run_id, status=e.Status.RUNNING)):
                await driver.resume(run_id, self._scope)
        except Exception as error:
            details = not isinstance(error, FootworkError)
            _LOG.error(inert(f"Run {run_id} has stalled: {error}"), exc_info=details)
        finally:
            if self._driving[run_id] is asyncio.current_task():
                del self._driving[run_id]

    def _check(self, state: State) -> None:
        """Raise, before anything is recorded, if the run could not go on from here."""
        self._driver_for(state)
        self.check_room()

    def _check_own(self, state: State) -> None:
        """A cluster's run needs none of this server's tools."""
        if cluster.address_of(self.journal, state.run_id):
            self.check_room()
        else:
            self._check(state)

    def _driver_for(self, state: State) -> Driver:
        """Whatever the journal says of a run, it gets only the model and the tools that the server was started with."""
        if caller := control.caller_of(state.run_id):
            raise SetupError(f"Run {state.run_id} serves a call of run {caller}. Go on from that one.")
        seats = [state.setup.seat, *(one.seat for one in state.events if isinstance(one, e.Seated))]
        models = {one.model: self.person if one.abilities.person else self.model for one in seats}
        driver = replace(self._driver, model=models[state.setup.seat.model], guests=models)
        if state.setup.client:
            return driver
        _check_place(state, self.folder, driver.tools)
        driver.check(state, self._scope)
        return driver

    def _watch(self, log: RunLog) -> None:
        log.watch(lambda latest: self.feed.tell(log.state, latest))


def _check_place(state: State, folder: str, tools: Mapping[str, Tool[..., Any]]) -> None:
    lacking = [spec.name for spec in state.setup.tools if spec.name not in tools]
    if lacking or state.setup.folder != folder:
        cause = f"has the tool {lacking[0]}" if lacking else f"works in {state.setup.folder}"
        raise SetupError(
            f"Run {state.run_id} {cause}, and this server does not. Start one that does, or use the command line."
        )
