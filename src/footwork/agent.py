"""The public face: a model, its tools, and the runs that they make together."""

import asyncio
import re
import secrets
import sys
from collections.abc import AsyncGenerator, Callable, Generator, Iterable
from typing import Any, Generic, Literal, Unpack

from footwork import strategies
from footwork._support.threads import wait_for
from footwork.core import events as e
from footwork.core.errors import SetupError
from footwork.core.model import Delta, Model
from footwork.core.output import OutputType
from footwork.core.signatures import Own
from footwork.core.state import State
from footwork.core.text import well_formed
from footwork.core.tools import Tool, by_name
from footwork.journal import JournalName, open_journal
from footwork.journal.base import Journal
from footwork.journal.log import RunLog, Watcher
from footwork.models import load_model
from footwork.models.settings import Settings
from footwork.run import Run, state_of
from footwork.runtime import control, forking, subagents
from footwork.runtime.driver import Driver, seat_of
from footwork.runtime.loop import Scope
from footwork.runtime.tool_sources import sourced_spec
from footwork.views.telemetry import check_telemetry, tracer_for

MAX_TASK = 1_000_000
"""Characters."""


class Agent(Generic[Own]):
    def __init__(
        self,
        model: str | Model = "local",
        tools: Iterable[Callable[..., Any]] = (),
        *,
        strategy: str = "auto",
        instructions: str = "",
        output: type[Own] | None = None,
        deps: object = None,
        journal: JournalName | Journal | None = None,
        max_steps: int = 20,
        max_seconds: float | None = None,
        approve: Literal["marked", "effects"] = "marked",
        verbose: bool = False,
        watch: Watcher | None = None,
        telemetry: object = None,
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
        check_telemetry(telemetry)
        model, named = as_model(model, settings), by_name(tools)
        typed = None if output is None else OutputType(output)
        seat = e.Seat(model.name, strategies.check(strategy), model.settings)
        specs, instructions = tuple(map(sourced_spec, named.values())), well_formed(instructions or "")
        schema = typed.schema if typed else None
        setup = e.Setup(seat, specs, instructions, max_steps, max_seconds, approve, output=schema)
        self._journal, self._deps, self._telemetry = open_journal(journal), deps, telemetry
        self._driver = Driver(model, named, setup, self._journal, typed, watch, verbose)

    def run(self, task: str, *, after: Run | str | None = None, id: str | None = None, deps: object = None) -> Run[Own]:
        """Work on `task` until the run ends or has to wait for a person.

        `after` is the previous turn of a conversation. An `id` that the journal already has resumes that run. `deps`
        is what tools find in their `Context`, in place of the agent's own.
        """
        return wait_for(lambda: self.arun(task, after=after, id=id, deps=deps))

    async def arun(
        self, task: str, *, after: Run | str | None = None, id: str | None = None, deps: object = None
    ) -> Run[Own]:
        return await self._start(task, after, id, deps)

    def stream(
        self, task: str, *, after: Run | str | None = None, id: str | None = None, deps: object = None
    ) -> Generator[e.Event | Delta]:
        """Like `run`, but yields each event, and the model's text as it is written. Leaving early cancels the run."""
        events = self.astream(task, after=after, id=id, deps=deps)
        try:
            while event := wait_for(lambda: anext(events, None)):
                yield event
        finally:
            if not sys.is_finalizing() and not events.ag_running:  # type: ignore[attr-defined]
                wait_for(events.aclose)

    async def astream(
        self, task: str, *, after: Run | str | None = None, id: str | None = None, deps: object = None
    ) -> AsyncGenerator[e.Event | Delta]:
        queue: asyncio.Queue[e.Event | Delta | None] = asyncio.Queue()
        running = asyncio.ensure_future(self._start(task, after, id, deps, queue.put_nowait))
        running.add_done_callback(lambda _: queue.put_nowait(None))
        try:
            while event := await queue.get():
                yield event
            running.result()
        finally:
            if running.cancel():
                await asyncio.wait([running])

    def get(self, run_id: str) -> Run[Own]:
        """A run as the journal has it now. The start of an id, or "last", names one too."""
        return self._run(control.load(self._journal, run_id))

    def decide(
        self,
        run_id: str,
        call_id: str,
        action: e.Action = "allow",
        *,
        arguments: dict[str, Any] | None = None,
        reason: str = "",
        result: object = None,
    ) -> Run[Own]:
        """Settle a call in `run.pending`. `resume` then goes on.

        One that waits for approval takes "allow", "edit" with `arguments`, or "deny" with a `reason`. One that was
        cut off takes "retry", "skip", or "supply" with its `result`.
        """
        return self._run(
            control.decide(self._journal, run_id, call_id, action, arguments=arguments, reason=reason, result=result)
        )

    def cancel(self, run_id: str) -> Run[Own]:
        """Ask a run to stop, from any thread or process."""
        return self._run(control.cancel(self._journal, run_id))

    def delete(self, run_id: str) -> None:
        """Remove a run and its child runs. Its forks and later turns keep all that they share with it."""
        control.delete(self._journal, control.find(self._journal, run_id))

    def resume(self, run_id: str, model: str | Model | None = None, *, deps: object = None) -> Run[Own]:
        """Go on with a run that was decided for, cut off, cancelled or failed. A finished run is returned as it is.

        `model` stands in for the run's own from here on.
        """
        return wait_for(lambda: self.aresume(run_id, model, deps=deps))

    async def aresume(self, run_id: str, model: str | Model | None = None, *, deps: object = None) -> Run[Own]:
        stand_in = None if model is None else self._welcome(model)
        if caller := control.caller_of(run_id := control.find(self._journal, run_id)):
            raise SetupError(f"Run {run_id} serves a call of run {caller}. Resume that one.")
        return self._run(await self._driver.resume(run_id, self._scope(deps), stand_in=stand_in))

    def fork(
        self,
        run_id: str,
        at: int,
        model: str | Model | None = None,
        *,
        steps: int | None = None,
        strategy: str = "auto",
        deps: object = None,
    ) -> Run[Own]:
        """A new run that keeps the steps before `at` and goes on from there. The original stays as it was.

        `model` takes the seat for `steps` steps and then hands it back. A person's default is one step, and any other
        model's is the rest of the run.
        """
        return wait_for(lambda: self.afork(run_id, at, model, steps=steps, strategy=strategy, deps=deps))

    async def afork(
        self,
        run_id: str,
        at: int,
        model: str | Model | None = None,
        *,
        steps: int | None = None,
        strategy: str = "auto",
        deps: object = None,
    ) -> Run[Own]:
        if steps is not None and (not isinstance(steps, int) or steps < 1 or model is None):
            raise SetupError("steps is how many steps another model takes: give a model, and a whole number from 1.")
        origin, scope = control.load(self._journal, run_id), self._scope(deps)
        kept, forked = forking.cut(self._journal, origin, at, new_id())
        self._driver.check(kept, scope)
        seated = None
        if model is not None or strategies.check(strategy) != "auto":
            guest = self._driver.model if model is None else self._welcome(model)
            seat = await seat_of(guest, strategies.check(strategy))
            seated = e.Seated(seat, steps or (1 if seat.abilities.person else None))
        return self._run(await self._driver.branch(kept, forked, seated, scope))

    def as_tool(self, name: str, description: str, *, approval: bool = False) -> Tool[..., str]:
        """This agent as another's tool, which takes a `task`. `description` tells that one's model what it is for."""
        if not (isinstance(description, str) and description.strip()):
            raise SetupError('Say what the agent is for, as in as_tool("research", "Find facts in the archive.").')
        # Only children that can never wait for a person run side by side.
        read_only = all(spec.read_only and not spec.approval for spec in self._driver.setup.tools)
        described = {"name": name, "description": description, "parameters": subagents.PARAMETERS}
        function = subagents.AgentTool(self._driver, self._deps, self.run)
        return Tool.from_json(described, function, read_only=read_only, approval=approval)

    async def _start(
        self, task: str, after: Run | str | None, run_id: str | None, deps: object, *watchers: Watcher
    ) -> Run[Own]:
        task, run_id = checked_task(task), None if run_id is None else checked_id(run_id)
        if run_id and self._journal.has(run_id):
            return self._run(await self._driver.resume(run_id, self._scope(deps), watchers))
        earlier, scope = self._earlier(after) if after else None, self._scope(deps)
        return self._run(await self._driver.start(run_id or new_id(), task, earlier, scope, watchers))

    def _scope(self, deps: object) -> Scope:
        return Scope(self._deps if deps is None else deps, tracer_for(self._telemetry))

    def _run(self, state: State) -> Run[Own]:
        return Run(state, self._driver.output)

    def _welcome(self, model: str | Model) -> Model:
        guest = as_model(model, {})
        self._driver.guests[guest.name] = guest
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


def parts_of(agent: Agent[Any]) -> tuple[Driver, Scope]:
    """For the server, which drives runs that no caller waits for."""
    return agent._driver, agent._scope(None)


def checked_id(run_id: object) -> str:
    if not (isinstance(run_id, str) and re.fullmatch(r"(?!last$)[\w.-]{1,128}", run_id)):
        raise SetupError(f"{run_id!r} cannot be a run's id. Use up to 128 letters, digits, _, . and -.")
    return run_id


def checked_task(task: object) -> str:
    if not isinstance(task, str) or not task.strip():
        raise SetupError("The task is empty. Say what the model should do.")
    if len(task) > MAX_TASK:
        raise SetupError(f"The task has {len(task):,} characters; the limit is {MAX_TASK:,}. Let a tool read it.")
    return well_formed(task)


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


def new_id() -> str:
    return secrets.token_hex(6)
