"""Drive a run: claim it, run the loop until it ends or waits, and release it.

After an error, the run is left `failed`, `waiting` or `cancelled`. Only a worker leaves it `running`, for another.
"""

import asyncio
import contextlib
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from footwork import strategies
from footwork.core import events as e
from footwork.core.arguments import shape
from footwork.core.errors import FootworkError, JournalError, ModelError, SetupError
from footwork.core.model import Abilities, Model
from footwork.core.moves import abort
from footwork.core.output import OutputType
from footwork.core.state import Role, State
from footwork.core.strategy import Strategy
from footwork.core.text import shorten
from footwork.core.tools import Tool
from footwork.journal.base import Journal
from footwork.journal.log import RunLog
from footwork.lessons.book import Lessons
from footwork.runtime import contracts, rebuild, records, trust
from footwork.runtime.blocking import without_blocking
from footwork.runtime.briefs import briefs_for
from footwork.runtime.claim import Claim, Watcher
from footwork.runtime.hooks import HookChain
from footwork.runtime.loop import Loop, Scope, SubAgent

if TYPE_CHECKING:
    from footwork.views.trace import Trace

StandIn = Model | Callable[[e.Seat], Model]
"""A model to take the place of the run's own, or a function that chooses one for each seat."""


@dataclass(frozen=True)
class Driver:
    """Drives runs with an agent's live objects, which a journal cannot store: its model, tools and hooks."""

    model: Model
    tools: Mapping[str, Tool[..., Any]]
    setup: e.Setup
    journal: Journal
    strategy: contracts.CheckedStrategy | None
    """The user's own strategy, if there is one."""
    hooks: HookChain
    output: OutputType | None
    watch: Watcher | None
    verbose: bool
    lessons: Lessons | None = None
    other_models: dict[str, Model] = field(default_factory=dict)
    """The other models that have had a seat, by name, as their runs may need them again after a wait."""
    abilities: dict[str, Abilities] = field(default_factory=dict)
    """The abilities of each model that has been opened, by name."""

    async def open(self, model: Model) -> Abilities:
        self.abilities[model.name] = await contracts.open_model(model)
        return self.abilities[model.name]

    def seat(self, model: Model, strategy: str) -> e.Seat:
        return contracts.seat_of(model, strategy, self.abilities.get(model.name))

    def with_setup(self, setup: e.Setup) -> "Driver":
        """A driver whose new runs have `setup`, and only the tools that it names."""
        own = {spec.name for spec in setup.tools if not spec.external}
        if lacking := own - self.tools.keys():
            raise SetupError(f"The setup has the tool {min(lacking)}, and the agent does not. Give it to the agent.")
        return replace(self, setup=setup, tools={name: tool for name, tool in self.tools.items() if name in own})

    async def open_for_a_run(self) -> None:
        """Open the model, to fail early. A `ModelError` is ignored if a second model can take its steps."""
        with contextlib.suppress(*[ModelError] if self.setup.escalate else []):
            await self.open(self.model)

    @property
    def setup_may_block(self) -> bool:
        """Whether `new_setup` may have to wait for a file or a database."""
        return bool(self.lessons) or any("brief" in tool.options for tool in self.tools.values())

    def new_setup(self, task: str, earlier: Sequence[str] = (), owner: str = "") -> e.Setup:
        """The setup of a run that starts now, after the `earlier` tasks of its conversation."""
        seat = self.seat(self.model, self.setup.seat.strategy)
        briefs = briefs_for("\n".join([task, *earlier]), self.tools, owner)
        setup = replace(self.setup, seat=seat, folder=str(Path.cwd()), briefs=briefs, owner=owner)
        setup = replace(setup, always=trust.granted(setup))
        return self.lessons.chosen_for(task, setup) if self.lessons else setup

    def check(self, state: State, deps: object) -> None:
        """Raise unless this agent can go on with the run."""
        rebuild.check_tools(state, self.tools)
        self.check_deps(state.setup, deps)
        if self.output and shape(self.output.schema) != shape(state.setup.output):
            raise rebuild.changed("The output type has changed", state)
        for name in state.setup.hooks:
            if name not in self.hooks.names:
                raise SetupError(f"Run {state.run_id} has the hook {name}. Go on with it from an agent that has too.")

    def check_deps(self, setup: e.Setup, deps: object) -> None:
        for spec in setup.tools:
            function = None if spec.external else self.tools[spec.name].function
            if isinstance(function, SubAgent):
                function.check_deps(deps)
            elif function and deps is None and self.tools[spec.name].needs_deps:
                raise SetupError(
                    f"The tool {spec.name} takes its objects from deps, and there are none. In Python, pass deps= to "
                    "the agent, or to run, resume or fork: they are never stored with a run."
                )

    async def resume(self, state: State, scope: Scope, *, reopen: bool, **options: Any) -> State:
        """Drive a run that is already in the journal. A cancelled or failed one continues only with `reopen`."""
        if state.status not in (e.Status.DONE, e.Status.LIMIT):
            self.check(state, scope.deps)

        def record() -> RunLog:
            log = RunLog(self.journal, state)
            log.refresh()  # Another driver may have had it until a moment ago.
            return (records.reopen if reopen else records.follow_child)(self.journal, log.state)

        return await self.drive(state.run_id, record, scope, **options)

    async def drive(
        self,
        run_id: str,
        record: Callable[[], RunLog],
        scope: Scope,
        *,
        watchers: Sequence[Watcher] = (),
        stand_in: StandIn | None = None,
        leave: asyncio.Event | None = None,
    ) -> State:
        """Claim the run and drive it. `record` creates or loads it under the claim, so it never lacks a driver."""
        async with Claim(self.journal, run_id) as claim:
            with contextlib.ExitStack() as span:
                try:
                    trace = self._show(claim, await claim.take(record, scope.clock), watchers)
                    loop = self._loop(claim, scope, stand_in, leave)
                    if scope.tracer:
                        from footwork.views.telemetry.spans import Spans

                        spans = Spans(scope.tracer, lambda: claim.state)
                        claim.watchers.append(spans)
                        span.enter_context(spans.run())
                        loop.around_call = spans.call
                    await loop.run()
                    if trace:
                        trace.account(claim.state)
                except asyncio.CancelledError:
                    await claim.stop(interrupt=not (leave and leave.is_set()))
                    raise
                except BaseException as error:
                    # On a worker, a journal outage does not fail the run: another worker retries it.
                    will_be_retried = leave is not None and isinstance(error, JournalError)
                    await claim.stop(None if will_be_retried else _failure(error))
                    raise
        if claim.state.status is not e.Status.WAITING:
            return claim.state
        # A last-moment cancel saw the run still claimed, and left it to this driver to finish.
        return (await without_blocking(self.journal, records.finish_cancel, RunLog(self.journal, claim.state))).state

    def _show(self, claim: Claim, unseen: Sequence[e.Event], watchers: Sequence[Watcher]) -> "Trace | None":
        """Attach the watchers to the claim, and show them `unseen`. Returns the trace, if the agent is verbose."""
        claim.watchers += filter(None, [*watchers, self.watch])
        trace = None
        if self.verbose:
            from footwork.views.trace import Trace

            trace = Trace(sys.stderr)
            trace.resume(claim.state.events[: len(claim.state.events) - len(unseen)])
            claim.watchers.append(trace)
        for event in unseen:
            claim.show(event)
        return trace

    def _loop(self, claim: Claim, scope: Scope, stand_in: StandIn | None, leave: asyncio.Event | None) -> Loop:
        def model_for(seat: e.Seat, role: Role) -> Model:
            if callable(stand_in) and not hasattr(stand_in, "reply"):
                return stand_in(seat)
            if stand_in and role != "guest":
                return cast(Model, stand_in)
            if role == "first":  # Use the agent's model, even if the run recorded another name.
                return self.model
            return ({self.model.name: self.model} | self.other_models).get(seat.model) or rebuild.Deferred(seat)

        def strategy_for(seat: e.Seat) -> Strategy:
            return strategies.make(seat, self.strategy, self.output.check if self.output else None)

        return Loop(claim, self.tools, self.hooks, scope, model_for, strategy_for, leave)


def _failure(error: BaseException) -> e.Ended:
    if isinstance(error, FootworkError):
        return abort(str(error), unavailable=isinstance(error, SetupError))
    return abort(f"An exception stopped the run: {type(error).__name__}: {shorten(str(error), 300)}")
