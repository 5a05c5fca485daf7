"""The public face: a model, its tools, and the runs that they make together.

Some methods only record a wish, and `drive` carries it out. `run`, `resume` and `fork` do one and then the other.
"""

import asyncio
import contextlib
import copy
import functools
import inspect
import sys
import warnings
from collections.abc import AsyncGenerator, Callable, Collection, Generator, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Generic, Self, TypeVar, Unpack

from footwork import strategies
from footwork._support.threads import in_thread, wait_for
from footwork.core import events as e
from footwork.core.approval import Approve
from footwork.core.errors import Conflict, SetupError
from footwork.core.hooks import Hooks
from footwork.core.lesson import Lesson
from footwork.core.model import Abilities, Delta, Model
from footwork.core.output import OutputType
from footwork.core.signatures import Own
from footwork.core.state import State
from footwork.core.strategy import Strategy
from footwork.core.text import well_formed
from footwork.core.tools import Tool, by_name
from footwork.journal import Journal, JournalName, open_journal
from footwork.lessons.book import Lessons
from footwork.lessons.store import LessonSource
from footwork.lessons.teaching import lesson_of
from footwork.models.names import as_model
from footwork.models.settings import Settings
from footwork.options import Functions, RunOptions, check_limits, check_names
from footwork.run import Run
from footwork.runtime import (
    abandoned_streams,
    contracts,
    exit_warning,
    feed,
    forks,
    ids,
    lookup,
    records,
    subagents,
    warming,
)
from footwork.runtime.blocking import without_blocking
from footwork.runtime.claim import Watcher
from footwork.runtime.driver import Driver, StandIn
from footwork.runtime.hooks import HookChain
from footwork.runtime.loop import Scope
from footwork.runtime.stream import Stream
from footwork.runtime.submission import Submission
from footwork.runtime.tool_sources import sourced_spec
from footwork.views.telemetry import check_telemetry, tracer_for

T = TypeVar("T")
RUNS_WITH_OWN_TOOLS = 1000
"""For this many of its latest runs, an agent remembers the tools that were given to that run alone."""
_NO_JOURNAL = (
    "This run has an id, but its agent has no journal on disk, so a restarted program would repeat its effects. "
    'Give the agent journal="runs.db", or journal=":memory:" if that is meant.'
)


class Agent(Generic[Own]):
    """A model and its tools. Each task that it is given becomes a `Run`.

    `run` is all that most programs need. A mistake in the set-up raises `SetupError` at once, but a run that goes
    badly is returned, with its `status` and `reason`.
    """

    def __init__(
        self,
        model: str | Model = "local",
        tools: Functions = (),
        *,
        strategy: str | Strategy = "auto",
        instructions: str = "",
        output: type[Own] | None = None,
        deps: object = None,
        hooks: Iterable[Hooks] = (),
        lessons: LessonSource | None = None,
        escalate: str | Model | None = None,
        journal: JournalName | Journal | None = None,
        max_steps: int = 20,
        max_seconds: float | None = None,
        max_cost: float | None = None,
        approve: Approve = "auto",
        verbose: bool = False,
        watch: Watcher | None = None,
        telemetry: object = None,
        **settings: Unpack[Settings],
    ) -> None:
        """No model is loaded or contacted until the first run.

        Args:
            model: A name such as "local", "ollama:llama3.2" or "human", or a `Model`.
            tools: The functions that the model may call.
            strategy: "auto", "steps", "react", "native", or a `Strategy`.
            instructions: Text that the model is given with every task.
            output: A type for the answer. `run.output` is then an instance of it.
            deps: Any object of yours, which tools and hooks find in their `Context`.
            hooks: Checks that may change or refuse requests, calls, results and answers.
            lessons: Solved tasks to show to the model: a JSON Lines file, or a list.
            escalate: A second model, which takes the steps that the first cannot.
            journal: Where runs are kept: a SQLite file, a PostgreSQL URL or a `Journal`. By default, in memory.
            max_steps: How many steps the model may take before it has to answer.
            max_seconds: How long a run may work. Waiting for a person does not count.
            max_cost: The US dollars after which a run asks the model no more.
            approve: Which calls wait for a person, beside those of tools with `approval`. "auto": a small model's
                effects that the guard cannot vouch for. "effects": all effects. "marked": no others.
            verbose: Print each step to standard error.
            watch: A function that is called with each event, once it is recorded.
            telemetry: True, False or an OpenTelemetry `TracerProvider`. By default, as the process is set up.
            **settings: For a model that is given by name, such as `base_url` or `temperature`.
        """
        check_limits(max_steps, max_seconds, max_cost, approve)
        check_telemetry(telemetry)
        if settings:
            own = [name for name in inspect.signature(Agent).parameters if name != "settings"]
            check_names("Agent", settings, [*own, *Settings.__annotations__])
        model, named, chain = as_model(model, settings), by_name(tools), HookChain(hooks)
        typed = None if output is None else OutputType(output)
        second = None if escalate is None else as_model(escalate, {})
        setup = e.Setup(
            contracts.seat_of(model, strategies.name_of(strategy), None),
            tuple(map(sourced_spec, named.values())),
            well_formed(instructions or ""),
            max_steps,
            max_seconds,
            approve,
            output=typed.schema if typed else None,
            hooks=chain.names,
            max_cost=max_cost,
            escalate=contracts.seat_of(second, "auto", None) if second else None,
        )
        own_strategy = None if isinstance(strategy, str) else contracts.CheckedStrategy(strategy)
        book = None if lessons is None else Lessons(lessons)
        self._driver = Driver(
            model, named, setup, open_journal(journal), own_strategy, chain, typed, watch, verbose, book
        )
        self.escalate = self._register(second) if second else None
        """The model that takes a step which the agent's own cannot."""
        self._deps, self._telemetry, self._journal_left_out = deps, telemetry, journal is None
        self._tools_of_runs: dict[str, Mapping[str, Tool[..., Any]]] = {}

    @property
    def model(self) -> Model:
        """The agent's own model."""
        return self._driver.model

    @property
    def journal(self) -> Journal:
        """Where its runs are kept."""
        return self._driver.journal

    @property
    def lessons(self) -> Lessons | None:
        """Its lessons, to list, add to or remove from. None if it was made without `lessons`."""
        return self._driver.lessons

    @property
    def setup(self) -> e.Setup:
        """What a run records of this agent: its tools' schemas, its instructions and its limits."""
        return self._driver.setup

    @property
    def seat(self) -> e.Seat:
        """The model with its strategy, which is settled once the model has been opened."""
        return self._driver.seat(self.model, self.setup.seat.strategy)

    def using(self, model: str | Model, strategy: str = "auto") -> Self:
        """This agent with another model. The two share their tools, hooks and journal."""
        other, model = copy.copy(self), as_model(model, {})
        setup = replace(self.setup, seat=contracts.seat_of(model, strategies.name_of(strategy), None))
        other._driver = replace(self._driver, model=model, setup=setup)
        return other

    def as_tool(
        self, name: str, description: str, *, approval: bool | Callable[..., object] | None = None
    ) -> Tool[..., str]:
        """This agent as another's tool, which takes a `task`. `description` tells that one's model what it is for."""
        function = subagents.AgentTool(self._driver, self._deps, lambda task: self.run(task).state)
        return subagents.as_tool(function, name, description, approval)

    # Record, and then drive.

    def run(self, task: str, *, deps: object = None, **options: Unpack[RunOptions]) -> Run[Own]:
        """Work on `task` until the run ends or has to wait for a person.

        `deps` is what tools and hooks find in their `Context`, in place of the agent's own.
        """
        return wait_for(lambda: self.arun(task, deps=deps, **options))

    async def arun(self, task: str, *, deps: object = None, **options: Unpack[RunOptions]) -> Run[Own]:
        """The async form of `run`."""
        return await self._start(task, deps, options)

    def stream(self, task: str, *, deps: object = None, **options: Unpack[RunOptions]) -> Generator[e.Event | Delta]:
        """Like `run`, but yields each event, and the model's text as it is written. Leaving early cancels the run."""
        events = self.astream(task, deps=deps, **options)
        try:
            while event := wait_for(lambda: anext(events, None)):
                yield event
        finally:
            if not sys.is_finalizing() and not events.ag_running:  # type: ignore[attr-defined]
                wait_for(events.aclose)

    async def astream(
        self, task: str, *, deps: object = None, **options: Unpack[RunOptions]
    ) -> AsyncGenerator[e.Event | Delta]:
        """The async form of `stream`."""
        stream = Stream()
        async with contextlib.aclosing(stream.read(self._start(task, deps, options, stream))) as events:
            async for event in events:
                yield event

    def resume(
        self, run_id: str, model: str | Model | None = None, *, deps: object = None, tools: Functions = ()
    ) -> Run[Own]:
        """Go on with a run that was submitted, decided for, cancelled or failed. A finished run is returned as it is.

        `model` stands in for the run's own from here on. `tools` are those that were given to this run alone.
        """
        return wait_for(lambda: self.aresume(run_id, model, deps=deps, tools=tools))

    async def aresume(
        self, run_id: str, model: str | Model | None = None, *, deps: object = None, tools: Functions = ()
    ) -> Run[Own]:
        """The async form of `resume`."""
        stand_in = None if model is None else self._register(model)
        try:
            return await self._go_on(run_id, self._scope(deps), tools, reopen=True, stand_in=stand_in)
        except Conflict:
            # A decision wakes a cluster's workers, and one of them may have got there first.
            if not await self._io(lambda: lookup.cluster_of(self.journal, lookup.load(self.journal, run_id))):
                raise
        async for _ in self.follow(run_id):
            pass
        return await self._io(self.get, run_id)

    def settle(self, run: Run[Own], *, deps: object = None) -> Run[Own]:
        """Ask at the terminal about each call that `run` waits for, and go on with it, until it ends.

        It is returned still waiting if the person says "later", or if nobody is there to answer.
        """
        from footwork.runtime.asking import ask_for_decision
        from footwork.views.trace import Trace

        while run.pending and run.pending[0].why != "client":
            decide = functools.partial(self.decide, run.id, run.pending[0].id)
            if not ask_for_decision(run.state, decide, Trace(sys.stderr)):
                break
            run = self.resume(run.id, deps=deps)
        return run

    def fork(
        self,
        run_id: str,
        at: int,
        model: str | Model | None = None,
        *,
        steps: int | None = None,
        strategy: str = "auto",
        deps: object = None,
        tools: Functions = (),
    ) -> Run[Own]:
        """A new run that keeps the steps before `at` and goes on from there. The original stays as it was.

        `model` takes the seat for `steps` steps and then hands it back. A person's default is one step, and any other
        model's is the rest of the run.
        """
        return wait_for(lambda: self.afork(run_id, at, model, steps=steps, strategy=strategy, deps=deps, tools=tools))

    async def afork(
        self,
        run_id: str,
        at: int,
        model: str | Model | None = None,
        *,
        steps: int | None = None,
        strategy: str = "auto",
        deps: object = None,
        tools: Functions = (),
    ) -> Run[Own]:
        """The async form of `fork`."""
        origin, fork_id, scope = await self._io(lookup.load, self.journal, run_id), ids.new(), self._scope(deps)
        driver = self._driver_for(fork_id, tools, like=origin.run_id)
        driver.check(forks.prefix(origin, at), scope.deps)
        guest = self._guest(model, steps, strategy)
        if guest and (await driver.open(guest)).person:
            steps = steps or 1
        seated = e.Seated(driver.seat(guest, strategy), steps) if guest else None
        return self._run(
            await driver.drive(fork_id, lambda: records.fork(self.journal, origin, at, fork_id, seated), scope)
        )

    # Record. These need no model and run nothing. They wait for the journal, so async code calls them in a thread.

    def submit(self, task: str, **options: Unpack[RunOptions]) -> str:
        """Put a run on record and return its id. `resume` drives it, here or in another process."""
        submission = self._submission(task, **options)
        return submission.record_once(self._driver_for(submission.run_id, options.get("tools", ())))

    def submit_chat(
        self,
        messages: Sequence[object],
        *,
        setup: e.Setup | None = None,
        after: Run | str | None = None,
        id: str | None = None,
    ) -> str:
        """Like `submit`, for OpenAI-style messages that end with a user's message or with the results of tools.

        `setup` is a changed copy of `agent.setup`, such as one with a client's external tools. `after` is a run that
        stands for all turns but the last.
        """
        submission = Submission.of_chat(messages, after.state if isinstance(after, Run) else after, id)
        return submission.record_once(self._driver.with_setup(setup) if setup else self._driver)

    def submit_fork(
        self,
        run_id: str,
        at: int,
        model: str | Model | None = None,
        *,
        steps: int | None = None,
        strategy: str = "auto",
        owner: str = "",
        id: str | None = None,
    ) -> str:
        """Put a fork on record and return its id. Without `steps`, `model` keeps the seat.

        With an `id` of your own, to ask again makes no second fork.
        """
        origin, fork_id = lookup.load(self.journal, run_id), ids.new() if id is None else ids.require_valid(id)
        if forks.is_on_record(self.journal, fork_id, origin.run_id, at):
            return fork_id
        guest = self._guest(model, steps, strategy)
        driver = self._driver_for(fork_id, like=origin.run_id)
        seated = e.Seated(driver.seat(guest, strategy), steps) if guest else None
        return records.fork(self.journal, origin, at, fork_id, seated, owner).state.run_id

    def decide(
        self,
        run_id: str,
        call_id: str,
        action: e.Action = "allow",
        *,
        arguments: dict[str, Any] | None = None,
        reason: str = "",
        result: object = None,
        leave_out: Collection[str] = (),
        unseen: bool = False,
    ) -> Run[Own]:
        """Settle a call in `run.pending`. `resume` then goes on.

        One that waits for approval takes "allow", "edit" with `arguments`, "deny" with a `reason` that corrects the
        model, or "always", which also allows the tool from now on. One that was cut off takes "retry", "skip", or
        "supply" with its `result`. An edit keeps the arguments that it does not name, but for those in `leave_out`,
        which go back to their defaults. `unseen` says that no person looked, so that the run is not taken as confirmed.
        """
        details = {"arguments": arguments, "reason": reason, "result": result, "leave_out": leave_out, "unseen": unseen}
        return self._run(records.decide(self.journal, run_id, call_id, action, **details).state)

    def supply(self, run_id: str, results: Mapping[str, object]) -> Run[Own]:
        """Give calls to external tools their results, by call id. A `ToolError` stands for a call that failed."""
        return self._run(records.supply(self.journal, run_id, results).state)

    def reply(self, run_id: str, text: str, *, is_answer: bool = False, position: int | None = None) -> Run[Own]:
        """Reply to `run.prompt` as the model would, or with the bare answer. A slip raises `BadReply`.

        With `run.position`, a reply to a prompt that has been answered meanwhile raises `Conflict`.
        """
        log = records.reply(
            self.journal, run_id, text, is_answer=is_answer, position=position, strategy=self._driver.strategy
        )
        return self._run(log.state)

    def hand_over(self, run_id: str) -> Run[Own]:
        """Give this agent's model the seat of the person whom the run waits for."""
        self._register(self.model)
        return self._run(records.hand_over(self.journal, run_id, self.seat).state)

    def reopen(self, run_id: str) -> Run[Own]:
        """Let a failed or cancelled run be driven again."""
        log = records.reopen(self.journal, records.load_and_recover(self.journal, run_id).state)
        return self._run(records.announce(log).state)

    def cancel(self, run_id: str) -> Run[Own]:
        """Ask a run to stop, from any thread or process."""
        return self._run(records.cancel(self.journal, run_id).state)

    def delete(self, run_id: str) -> None:
        """Remove a run and its child runs. Its forks and later turns keep all that they share with it."""
        records.delete(self.journal, lookup.find(self.journal, run_id))

    def teach(self, run: Run | str) -> Lesson:
        """Keep a run that went well as a lesson, from the next run on. Returns what was saved."""
        if not self.lessons:
            raise SetupError('This agent has nowhere to keep a lesson. Give it lessons="lessons.jsonl", or lessons=[].')
        lesson = lesson_of((run if isinstance(run, Run) else self.get(run)).state)
        self.lessons.add(lesson)
        return lesson

    # Drive.

    async def open(self) -> Abilities:
        """Get the model ready now, so that no run waits for a download."""
        return await self._driver.open(self.model)

    async def prepare(self, after: Run | str | None = None) -> None:
        """Like `open`, and a local model also reads its standing prompt, and the conversation up to `after`."""
        await warming.read_ahead(self._driver, after.state if isinstance(after, Run) else after)

    def check(self, run: Run | None = None, *, deps: object = None) -> None:
        """Raise `SetupError` unless this agent has what it takes to drive `run`, or a new run."""
        deps = self._scope(deps).deps
        if run:
            self._driver_for(run.id).check(run.state, deps)
        else:
            self._driver.check_deps(self.setup, deps)

    async def drive(
        self,
        run_id: str,
        model: StandIn | None = None,
        *,
        deps: object = None,
        leave: asyncio.Event | None = None,
        watch: Watcher | None = None,
    ) -> Run[Own]:
        """Like `aresume`, but a recorded cancel or failure stands. `model` may be a function that fills each seat.

        Once `leave` is set, the run is left `running` for another driver, as soon as no effect is under way.
        """
        return await self._go_on(
            run_id, self._scope(deps), (), reopen=False, stand_in=model, leave=leave, watchers=[watch] if watch else []
        )

    # Read.

    def get(self, run_id: str) -> Run[Own]:
        """A run as the journal has it now. The start of an id, or "last", names one too."""
        return self._run(lookup.load_for_display(self.journal, run_id))

    def runs(self, status: e.Status | str | None = None, *, limit: int | None = None) -> list[Run[Own]]:
        """The journal's runs, newest first. Child runs are left out, as their callers show what they wait for."""
        return [self._run(state) for state in lookup.top_level(self.journal, status, limit)]

    def follow(
        self, run_id: str, *, position: int | None = None, through_waits: bool = False
    ) -> AsyncGenerator[e.Event | Delta]:
        """The events of a run, whoever drives it, until it ends or waits. It can go on from a `run.position`."""
        return feed.follow(self.journal, run_id, position, through_waits)

    async def _start(self, task: str, deps: object, options: RunOptions, stream: Stream | None = None) -> Run[Own]:
        submission, tools = self._submission(task, **options), options.get("tools", ())
        run_id, scope = submission.run_id, replace(self._scope(deps), stream=stream)
        watchers = [stream.put] if stream else []
        with abandoned_streams.open_for(self.journal, run_id, stream):
            if await self._io(submission.is_on_record, self.journal):
                return await self._go_on(run_id, scope, tools, reopen=True, watchers=watchers)
            driver = self._driver_for(run_id, tools)
            driver.check_deps(driver.setup, scope.deps)
            await abandoned_streams.stop_if_left(self.journal, submission.after)
            await abandoned_streams.wait_if_cancelled(self.journal, submission.after)
            await driver.open_for_a_run()
            opening = await in_thread(lambda: submission.first_events(driver)) if submission.is_slow(driver) else None
            record = functools.partial(submission.record, driver, opening)
            run = self._run(await driver.drive(run_id, record, scope, watchers=watchers))
            if not stream:
                exit_warning.remember(run.state)
            return run

    async def _go_on(self, run_id: str, scope: Scope, tools: Functions, **options: Any) -> Run[Own]:
        state = await self._io(lookup.load, self.journal, run_id)
        lookup.refuse_child(state)
        return self._run(await self._driver_for(state.run_id, tools).resume(state, scope, **options))

    def _submission(
        self, task: str, *, after: Run | str | None = None, tools: Functions = (), **rest: Any
    ) -> Submission:
        check_names("A run", rest, RunOptions.__annotations__)
        if rest.get("id") and self._journal_left_out and (tools or not all(one.read_only for one in self.setup.tools)):
            warnings.warn(_NO_JOURNAL, stacklevel=1)
        return Submission(task, after.state if isinstance(after, Run) else after, **rest)

    def _driver_for(self, run_id: str, tools: Functions = (), like: str | None = None) -> Driver:
        """With the tools for that run alone: those given now, or else earlier to it or to the run that it is `like`."""
        own = by_name(tools) or self._tools_of_runs.get(like or run_id)
        if not own:
            return self._driver
        together = by_name([*self._driver.tools.values(), *own.values()])
        self._tools_of_runs[run_id] = own
        for oldest in list(self._tools_of_runs)[:-RUNS_WITH_OWN_TOOLS]:
            self._tools_of_runs.pop(oldest, None)
        specs = (*self.setup.tools, *map(sourced_spec, own.values()))
        return replace(self._driver, tools=together, setup=replace(self.setup, tools=specs))

    def _guest(self, model: str | Model | None, steps: int | None, strategy: str) -> Model | None:
        """Who takes the seat in a fork, if anything about it is to change."""
        if steps is not None and (not isinstance(steps, int) or steps < 1 or model is None):
            raise SetupError("steps is how many steps another model takes: give a model, and a whole number from 1.")
        if strategies.name_of(strategy) == "auto" and model is None:
            return None
        return self._register(self.model if model is None else model)

    def _register(self, model: str | Model) -> Model:
        other = as_model(model, {})
        self._driver.other_models[other.name] = other
        return other

    def _scope(self, deps: object) -> Scope:
        return Scope(self._deps if deps is None else deps, tracer_for(self._telemetry))

    def _run(self, state: State | lookup.EarlierTurn) -> Run[Own]:
        exit_warning.forget(state.turn.run_id)
        return Run(state, self._driver.output, self._driver.strategy)

    async def _io(self, function: Callable[..., T], *arguments: Any) -> T:
        return await without_blocking(self.journal, function, *arguments)
