"""An agent's parts, and how they are brought to a run: a new one, an old one, or a fork."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from footwork import strategies
from footwork.core import events as e
from footwork.core.arguments import shape
from footwork.core.errors import SetupError
from footwork.core.model import Model
from footwork.core.output import OutputType
from footwork.core.state import State
from footwork.core.tools import Tool
from footwork.journal.base import Journal
from footwork.journal.log import RunLog, Watcher
from footwork.runtime import control, rebuild
from footwork.runtime.loop import Runner, Scope


@dataclass
class Driver:
    model: Model
    tools: Mapping[str, Tool[..., Any]]
    setup: e.Setup
    journal: Journal
    output: OutputType | None
    watch: Watcher | None
    verbose: bool
    guests: dict[str, Model] = field(default_factory=dict)
    """Other models that have had a seat, kept at hand as their runs may need them again after a wait."""
    on_log: Callable[[RunLog], None] = lambda log: None
    """For a watcher that has to know which run an event belongs to."""

    async def opening(self) -> e.Setup:
        """The set-up for a run that starts now."""
        return replace(self.setup, seat=await seat_of(self.model, self.setup.seat.strategy), folder=str(Path.cwd()))

    async def start(
        self, run_id: str, task: str, earlier: State | None, scope: Scope, watchers: Sequence[Watcher] = ()
    ) -> State:
        self.check_deps(scope.deps)
        started = e.Started(run_id, task, await self.opening())
        with self.journal.claim(run_id):
            log = self.log(State(earlier.events if earlier else ()), watchers)
            log.append([started], 0.0, parent=earlier.run_id if earlier else None)
            return await self.drive(log, scope)

    async def resume(
        self, run_id: str, scope: Scope, watchers: Sequence[Watcher] = (), stand_in: Model | None = None
    ) -> State:
        with self.journal.claim(run_id):
            log = self.log(control.load(self.journal, run_id), watchers)
            if log.state.status in (e.Status.DONE, e.Status.LIMIT):
                return log.state
            self.check(log.state, scope)
            if log.state.turn.ended or log.state.turn.prompted or control.child_moved_on(self.journal, log.state):
                log.append([e.Resumed()])
            return await self.drive(log, scope, stand_in)

    async def branch(self, kept: State, forked: e.Forked, seated: e.Seated | None, scope: Scope) -> State:
        with self.journal.claim(forked.run_id):
            log = self.log(kept)
            log.append([forked, seated] if seated else [forked], parent=forked.origin)
            return await self.drive(log, scope)

    def check(self, state: State, scope: Scope) -> None:
        """Raise unless this agent can go on with the run."""
        if state.setup.client:
            return  # Its tools are not here, and never run here.
        rebuild.check_tools(state, self.tools)
        self.check_deps(scope.deps)
        changed = [f"The tool {one.name}" for one in state.setup.tools if one.agent != self.tools[one.name].spec.agent]
        if self.output and shape(self.output.schema) != shape(state.setup.output):
            changed.append("The output type")
        if changed:
            raise SetupError(
                f"{changed[0]} has changed since run {state.run_id} began. Put it back as it was, or start a new run."
            )

    def check_deps(self, deps: object) -> None:
        if deps is None and (needy := [name for name, tool in self.tools.items() if tool.needs_deps]):
            raise SetupError(
                f"The tool {needy[0]} takes its objects from deps, and there are none. In Python, pass deps= to the "
                "agent, or to run, resume or fork: they are never stored with a run."
            )

    def log(self, state: State, watchers: Sequence[Watcher] = ()) -> RunLog:
        watchers = [*watchers, *([self.watch] if self.watch else [])]
        if self.verbose:
            from footwork.views.trace import Trace

            watchers.append(trace := Trace(sys.stderr))
            trace.resume(state.events)
        self.on_log(log := RunLog(self.journal, state, watchers))
        return log

    async def drive(self, log: RunLog, scope: Scope, stand_in: Model | None = None) -> State:
        """The caller holds the run's claim."""

        def model_for(seat: e.Seat) -> Model:
            if stand_in and seat is log.state.host:
                return stand_in
            if seat is log.state.setup.seat:  # Whatever its name, the agent's model takes the seat the run began with.
                return self.model
            return ({self.model.name: self.model} | self.guests).get(seat.model) or rebuild.Deferred(seat)

        check_output = self.output.check if self.output else None
        if scope.tracer:
            from footwork.views.telemetry.spans import Spans

            log.watch(spans := Spans(scope.tracer, log))
            with spans.run():
                await Runner(log, self.tools, model_for, scope, check_output, spans.call).drive()
        else:
            await Runner(log, self.tools, model_for, scope, check_output).drive()
        return log.state


async def seat_of(model: Model, strategy: str) -> e.Seat:
    return strategies.seat(model, strategy, await model.open())
