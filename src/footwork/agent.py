"""The public face: a model, its tools, and the runs that they make together."""

import asyncio
import re
import secrets
import sys
from collections.abc import AsyncGenerator, Callable, Generator, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Unpack

from footwork import control, forking, rebuild, strategies
from footwork.core import events as e
from footwork.core.errors import SetupError
from footwork.core.model import Delta, Model
from footwork.core.state import State
from footwork.core.text import well_formed
from footwork.core.tools import by_name
from footwork.journal import JournalName, open_journal
from footwork.journal.base import Journal
from footwork.journal.log import RunLog, Watcher
from footwork.models import load_model
from footwork.models.settings import Settings
from footwork.run import Run, state_of
from footwork.runner import Runner
from footwork.sources import sourced_spec
from footwork.threads import wait_for

MAX_TASK = 1_000_000
"""Characters."""


class Agent:
    def __init__(
        self,
        model: str | Model = "local",
        tools: Iterable[Callable[..., Any]] = (),
        *,
        strategy: str = "auto",
        instructions: str = "",
        journal: JournalName | Journal | None = None,
        max_steps: int = 20,
        max_seconds: float | None = None,
        approve: Literal["marked", "effects"] = "marked",
        verbose: bool = False,
        watch: Watcher | None = None,
        **settings: Unpack[Settings],
    ) -> None:
        """Mistakes in the set-up raise `SetupError` here. A run that goes badly is returned, not raised."""
        if isinstance(tools, str) or not isinstance(tools, Iterable):
            raise SetupError("tools must be a list of functions, such as tools=[get_weather].")
        if not isinstance(max_steps, int) or max_steps < 1:
            raise SetupError("max_steps must be a whole number, 1 or more.")
        if max_seconds is not None and not (isinstance(max_seconds, int | float) and max_seconds > 0):
            raise SetupError("max_seconds must be a number above 0, or None for no limit.")
        if approve not in ("marked", "effects"):
            raise SetupError('approve must be "marked" or "effects".')
        self._model = as_model(model, settings)
        self._guests: list[Model] = []
        self._tools = by_name(tools)
        specs = tuple(map(sourced_spec, self._tools.values()))
        seat = e.Seat(self._model.name, strategies.check(strategy), self._model.settings)
        self._setup = e.Setup(seat, specs, well_formed(instructions or ""), max_steps, max_seconds, approve)
        self._journal = open_journal(journal)
        self._verbose, self._watch = verbose, watch

    def run(self, task: str, *, after: Run | str | None = None, id: str | None = None) -> Run:
        """Work on `task` until the run ends or has to wait for a person.

        `after` is the previous turn of a conversation. An `id` that the journal already has resumes that run.
        """
        return wait_for(lambda: self.arun(task, after=after, id=id))

    async def arun(self, task: str, *, after: Run | str | None = None, id: str | None = None) -> Run:
        return await self._start(task, after, id)

    def stream(self, task: str, *, after: Run | str | None = None, id: str | None = None) -> Generator[e.Event | Delta]:
        """Like `run`, but yields each event, and the model's text as it is written. Leaving early cancels the run."""
        events = self.astream(task, after=after, id=id)
        try:
            while event := wait_for(lambda: anext(events, None)):
                yield event
        finally:
            if not sys.is_finalizing() and not events.ag_running:  # type: ignore[attr-defined]
                wait_for(events.aclose)

    async def astream(
        self, task: str, *, after: Run | str | None = None, id: str | None = None
    ) -> AsyncGenerator[e.Event | Delta]:
        queue: asyncio.Queue[e.Event | Delta | None] = asyncio.Queue()
        running = asyncio.ensure_future(self._start(task, after, id, queue.put_nowait))
        running.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            while event := await queue.get():
                yield event
            running.result()
        finally:
            if running.cancel():
                await asyncio.wait([running])

    def get(self, run_id: str) -> Run:
        """A run as the journal has it now. The start of an id, or "last", names one too."""
        return Run(control.load(self._journal, run_id))

    def decide(
        self,
        run_id: str,
        call_id: str,
        action: e.Action = "allow",
        *,
        arguments: dict[str, Any] | None = None,
        reason: str = "",
        result: object = None,
    ) -> Run:
        """Settle a call in `run.pending`. `resume` then goes on.

        One that waits for approval takes "allow", "edit" with `arguments`, or "deny" with a `reason`. One that was
        cut off takes "retry", "skip", or "supply" with its `result`.
        """
        return Run(
            control.decide(self._journal, run_id, call_id, action, arguments=arguments, reason=reason, result=result)
        )

    def cancel(self, run_id: str) -> Run:
        """Ask a run to stop, from any thread or process."""
        return Run(control.cancel(self._journal, run_id))

    def delete(self, run_id: str) -> None:
        """Remove a run. Its forks and later turns keep all that they share with it."""
        self._journal.delete(control.find(self._journal, run_id))

    def resume(self, run_id: str, model: str | Model | None = None) -> Run:
        """Go on with a run that was decided for, cut off, cancelled or failed. A finished run is returned as it is.

        `model` stands in for the run's own from here on.
        """
        return wait_for(lambda: self.aresume(run_id, model))

    async def aresume(self, run_id: str, model: str | Model | None = None) -> Run:
        stand_in = None if model is None else self._welcome(model)
        return await self._resume(control.find(self._journal, run_id), stand_in=stand_in)

    def fork(
        self,
        run_id: str,
        at: int,
        model: str | Model | None = None,
        *,
        steps: int | None = None,
        strategy: str = "auto",
    ) -> Run:
        """A new run that keeps the steps before `at` and goes on from there. The original stays as it was.

        `model` takes the seat for `steps` steps and then hands it back. A person's default is one step, and any other
        model's is the rest of the run.
        """
        return wait_for(lambda: self.afork(run_id, at, model, steps=steps, strategy=strategy))

    async def afork(
        self,
        run_id: str,
        at: int,
        model: str | Model | None = None,
        *,
        steps: int | None = None,
        strategy: str = "auto",
    ) -> Run:
        if steps is not None and (not isinstance(steps, int) or steps < 1 or model is None):
            raise SetupError("steps is how many steps another model takes: give a model, and a whole number from 1.")
        origin = control.load(self._journal, run_id)
        state, forked = forking.cut(origin, at, new_id())
        rebuild.check_tools(state, self._tools)
        events: list[e.Event] = [forked]
        if model is not None or strategies.check(strategy) != "auto":
            guest = self._model if model is None else self._welcome(model)
            seat = await _seat(guest, strategies.check(strategy))
            events.append(e.Seated(seat, steps or (1 if seat.abilities.person else None)))
        with self._journal.claim(forked.run_id):
            log = self._log(state)
            log.append(events, parent=origin.run_id)
            return await self._drive(log)

    async def _start(self, task: str, after: Run | str | None, run_id: str | None, *watchers: Watcher) -> Run:
        if not isinstance(task, str) or not task.strip():
            raise SetupError("The task is empty. Say what the model should do.")
        if len(task) > MAX_TASK:
            raise SetupError(f"The task has {len(task):,} characters; the limit is {MAX_TASK:,}. Let a tool read it.")
        if run_id is not None and not (isinstance(run_id, str) and re.fullmatch(r"(?!last$)[\w.-]{1,128}", run_id)):
            raise SetupError(f"{run_id!r} cannot be a run's id. Use up to 128 letters, digits, _, . and -.")
        if run_id and self._journal.has(run_id):
            return await self._resume(run_id, *watchers)
        run_id = run_id or new_id()
        earlier = self._earlier(after) if after else None
        setup = replace(self._setup, seat=await _seat(self._model, self._setup.seat.strategy), folder=str(Path.cwd()))
        with self._journal.claim(run_id):
            log = self._log(State(earlier.events if earlier else ()), watchers)
            log.append([e.Started(run_id, well_formed(task), setup)], 0.0, parent=earlier.run_id if earlier else None)
            return await self._drive(log)

    def _welcome(self, model: str | Model) -> Model:
        """Keep another model at hand, as its run may need it again after a wait."""
        guest = as_model(model, {})
        self._guests = [guest, *(other for other in self._guests if other.name != guest.name)]
        return guest

    def _earlier(self, after: Run | str) -> State:
        """The conversation that a new turn follows."""
        if isinstance(after, Run) and not self._journal.has(after.id):
            # It was forgotten, or is another agent's, but the object has all its events.
            RunLog(self._journal, state_of(after)).copy_in()
        state = control.load(self._journal, after.id if isinstance(after, Run) else after)
        if not state.turn.ended:
            raise SetupError(
                f"Run {state.run_id} is still {state.status}. Resume it or cancel it before the next turn."
            )
        return state

    async def _resume(self, run_id: str, *watchers: Watcher, stand_in: Model | None = None) -> Run:
        with self._journal.claim(run_id):
            log = self._log(control.load(self._journal, run_id), watchers)
            if log.state.status in (e.Status.DONE, e.Status.LIMIT):
                return Run(log.state)
            rebuild.check_tools(log.state, self._tools)
            if log.state.turn.ended:
                log.append([e.Resumed()])
            return await self._drive(log, stand_in)

    async def _drive(self, log: RunLog, stand_in: Model | None = None) -> Run:
        def model_for(seat: e.Seat) -> Model:
            if stand_in and seat is log.state.host:
                return stand_in
            if seat is log.state.setup.seat:  # Whatever its name, the agent's model takes the seat the run began with.
                return self._model
            at_hand = (one for one in (*self._guests, self._model) if one.name == seat.model)
            return next(at_hand, None) or rebuild.Deferred(seat)

        await Runner(log, self._tools, model_for).drive()
        return Run(log.state)

    def _log(self, state: State, watchers: Sequence[Watcher] = ()) -> RunLog:
        watchers = [*watchers, *([self._watch] if self._watch else [])]
        if self._verbose:
            from footwork.trace import Trace

            watchers.append(trace := Trace(sys.stderr))
            trace.resume(state.events)
        return RunLog(self._journal, state, watchers)


def as_model(model: str | Model, settings: Settings) -> Model:
    if isinstance(model, str):
        return load_model(model, **settings)
    if not callable(getattr(model, "reply", None)) or isinstance(model, type):
        raise SetupError(
            f'{model!r} is not a model. Give a name such as "local", or an object such as Scripted([...]).'
        )
    if settings:
        raise SetupError(f"{min(settings)}= works only with a model's name. Pass it where the model is made.")
    return model


async def _seat(model: Model, strategy: str) -> e.Seat:
    abilities = await model.open()
    return e.Seat(model.name, strategies.choose(strategy, abilities), model.settings, abilities)


def new_id() -> str:
    return secrets.token_hex(6)
