"""The agent loop: ask the core for the next move, perform it, and record it."""

import abc
import asyncio
import contextlib
import functools
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from footwork import strategies
from footwork._support import pictures
from footwork._support.threads import Job, in_thread_to_the_end
from footwork.core import events as e
from footwork.core.errors import ContextOverflow, ModelError, ModelUnavailable, Refused, ReplyLater
from footwork.core.findings import Finding
from footwork.core.model import Delta, Model, Reply, Request
from footwork.core.moves import Perform, Screen, Think, abort, give_up, next_move
from footwork.core.requests import RequestLog
from footwork.core.signatures import Context
from footwork.core.state import Role, State
from footwork.core.strategy import Strategy
from footwork.core.tools import AgentFunction, Tool
from footwork.core.turn import Call
from footwork.core.wrappers import unapproved_call
from footwork.models.http.sent import last_body
from footwork.runtime import contracts, escalation, orphaned_calls
from footwork.runtime.attachments import transcribed, with_ocr_text
from footwork.runtime.calls import call_tool, run_approval_rule
from footwork.runtime.claim import Claim
from footwork.runtime.hooks import HookChain
from footwork.runtime.nested_calls import look_ups_for
from footwork.runtime.stopwatch import Stopwatch
from footwork.runtime.stream import Stream

MAX_OVERFLOWS = 4
POLL_SECONDS = 0.2
CHILD_STOP_SECONDS = 5.0


@dataclass(frozen=True)
class Scope:
    """Objects for one run that are never stored, and are passed on to sub-agents."""

    deps: object = None
    tracer: Any = None
    clock: Stopwatch | None = None
    """The caller's clock, which pauses whenever this run's does."""
    stream: Stream | None = None
    hooks: HookChain = field(default_factory=HookChain)
    """The caller's hooks."""


class SubAgent(AgentFunction, abc.ABC):
    """What the loop needs of a tool that is an agent. `subagents.AgentTool` provides it."""

    @abc.abstractmethod
    def check_deps(self, deps: object) -> None:
        """Raise `SetupError` if its tools need `deps` and would get none."""

    @abc.abstractmethod
    async def serve(self, call: Call, caller: Claim, scope: Scope) -> e.Finished | e.Held | None:
        """Drive the call's child run until it ends or waits. Returns the call's outcome, if there is one yet."""


@dataclass
class Loop:
    """Drives one claimed run until it ends or has to wait."""

    claim: Claim
    tools: Mapping[str, Tool[..., Any]]
    hooks: HookChain
    scope: Scope
    model_for: Callable[[e.Seat, Role], Model]
    strategy_for: Callable[[e.Seat], Strategy]
    leave: asyncio.Event | None = None
    """Set on a worker's shutdown. The run is left to another driver as soon as no call with effects is running."""
    around_call: Callable[[str], contextlib.AbstractContextManager[object]] = contextlib.nullcontext

    def __post_init__(self) -> None:
        self._seated: tuple[e.Seat, Role, Model, Strategy] | None = None
        self._mover: asyncio.Task[None] | None = None
        self._move: object = None
        self._requests = RequestLog(self.state.events)

    @property
    def state(self) -> State:
        return self.claim.state

    async def run(self) -> None:
        """Make moves until the run ends or waits. They run in their own task, so a hung one can be abandoned."""
        while True:
            self._mover = asyncio.ensure_future(self._make_moves())
            if await self._supervise(self._mover):
                return

    async def _make_moves(self) -> None:
        while self._mover is asyncio.current_task() and not self._may_leave():
            recorded, self.state.turn.elapsed = self.state.turn.elapsed, self.claim.clock.read()
            self._move = next_move(self.state, hooked=bool(self.hooks))
            match self._move:
                case None:
                    self.state.turn.elapsed = recorded  # So the run that is returned equals the one on record.
                    return
                case Think():
                    await self._think()
                    await asyncio.sleep(0)  # Yield to the event loop, or a cancel might never be seen.
                case Screen(call):
                    await self._screen(call)
                case Perform(calls) if self._lacks_reader(calls[0]):
                    await self._wait_for_reader()
                case Perform(calls):
                    await self._perform(calls)
                case e.Event() as event:
                    await self._propose([event])

    def _lacks_reader(self, call: Call) -> bool:
        stream = self.scope.stream
        return bool(stream and not stream.has_reader and not self.state.spec(call.name).read_only)

    async def _wait_for_reader(self) -> None:
        assert self.scope.stream
        with self.claim.clock.paused():
            await self.scope.stream.wait_for_reader()

    def _may_leave(self) -> bool:
        if not (self.leave and self.leave.is_set()):
            return False
        under_way = (call for call in self.state.turn.open_calls if call.status == "running")
        return all(self.state.spec(call.name).read_only for call in under_way)

    def _must_cut_short(self) -> bool:
        """Whether to abort the current move: the run was cancelled, its time is up, or the worker is leaving."""
        is_late = self.claim.clock.read() >= (self.state.setup.max_seconds or float("inf"))
        takes_time = isinstance(self._move, Think | Screen | Perform)
        return takes_time and (self.state.turn.interrupted or is_late or self._may_leave())

    async def _supervise(self, task: asyncio.Task[None]) -> bool:
        """Wait for `task`, polling for a reason to abort it. Returns whether it ran to its end."""
        try:
            while not (await asyncio.wait([task], timeout=POLL_SECONDS))[0]:
                await self.claim.catch_up()
                if not task.done() and self._must_cut_short():
                    return False
            task.result()
            return True
        finally:
            self._mover = self._move = None
            if task.cancel():
                has_child = any(call.child for call in self.state.turn.open_calls)  # A child must record its stop.
                await asyncio.wait([task], timeout=CHILD_STOP_SECONDS if has_child else POLL_SECONDS)
                while self.claim.writes_under_way and not task.done():
                    await asyncio.wait([task], timeout=POLL_SECONDS)

    async def _think(self) -> None:
        if reasons := escalation.before_step(self.state):
            return await self._escalate(reasons, None)
        decision = await self._decide()
        if self.state.turn.interrupted:  # The replies are on record, so a resume decides without asking again.
            return
        if reasons := escalation.after_decision(decision, self.state):
            return await self._escalate(reasons, escalation.doubted_call(decision, self.state))
        await self._propose(decision)

    async def _escalate(self, reasons: list[Finding], call: e.Requested | None) -> None:
        assert self.state.setup.escalate
        _, seat = await self._open(self.state.setup.escalate, "guest")
        proposed = e.Effect(call.name, call.arguments) if call else None
        reason = "; ".join(map(str, reasons))
        await self.claim.propose(e.Seated(seat, steps=1, reason=reason, findings=tuple(reasons), proposed=proposed))

    async def _decide(self) -> list[e.Event]:
        try:
            model, strategy = await self._take_seat()
        except ModelError as error:
            if not escalation.is_possible(self.state):
                raise
            return [e.Ended(e.Status.FAILED, reason=str(error), unavailable=True)]
        if not self.state.seat.abilities.sees:
            for image in list(self.state.untranscribed.values()):
                await self.claim.record(await in_thread_to_the_end(functools.partial(transcribed, image)))
        turn, recorded = self.state.turn, deque(self.state.unread)
        thinking = strategy.think(self.state)
        try:
            request = next(thinking)
            while True:
                earlier = recorded.popleft() if recorded else None
                if earlier and earlier.purpose == request.purpose:
                    request = thinking.send(earlier.reply)
                else:
                    request = thinking.send(await self._ask(model, request))
        except StopIteration as stop:
            decision: list[e.Event] = stop.value
        except ReplyLater:
            decision = [e.Prompted()]
        except Refused as refusal:
            decision = [abort(f"A hook refused the request to the model: {refusal}")]
        except ModelError as error:
            if isinstance(error, ContextOverflow) and turn.overflows < MAX_OVERFLOWS:
                decision = [e.Overflowed(str(error))]
            else:
                failed = e.Ended(e.Status.FAILED, reason=str(error), unavailable=isinstance(error, ModelUnavailable))
                decision = [give_up(turn, turn.limit) if turn.limit else failed]
        return decision

    async def _propose(self, events: list[e.Event]) -> None:
        """Record these events. If the last is an answer, the hooks see it first."""
        await self.claim.propose(*events[:-1], *await self.hooks.before_answer(events[-1], self.state, self._context()))

    async def _ask(self, model: Model, request: Request) -> Reply:
        request, changes = await self.hooks.before_request(request, self._context())
        seat = self.state.seat
        position = self.state.passes - self.state.seated_at[seat.model]
        placed = replace(request, position=position, conversation=self.state.conversation)
        try:
            with last_body() as body, self.claim.clock.paused() if seat.abilities.person else contextlib.nullcontext():
                reply = await contracts.ask(model, placed, self._show_text)
        except ModelError as error:
            await self.claim.record(*changes, self._requests.record_failure(request, str(error), body))
            raise
        await self.claim.record(*changes, self._requests.record(request, reply, body))
        return reply

    def _show_text(self, delta: Delta) -> None:
        if delta.progress or not self.hooks.screens_answers:  # A hook may yet change or refuse the text.
            self.claim.show(delta)

    async def _take_seat(self) -> tuple[Model, Strategy]:
        seat, role = self.state.seat, self.state.role
        if not self._seated or self._seated[:2] != (seat, role):
            model, actual = await self._open(seat, role)
            if actual != seat:  # `Seated` also discards any replies that were meant for the earlier seat.
                await self.claim.record(e.Seated(actual, stand_in=True))
            self._seated = self.state.seat, self.state.role, model, self.strategy_for(actual)
        return self._seated[2:]

    async def _open(self, seat: e.Seat, role: Role) -> tuple[Model, e.Seat]:
        """Open the seat's model. Returns it, and the seat updated with the abilities that it reports."""
        model = self.model_for(seat, role)
        with self.claim.clock.paused():
            abilities = await contracts.open_model(model)
        return model, contracts.seat_of(model, strategies.asked_for(seat), abilities)

    async def _screen(self, call: Call) -> None:
        context = self._context(call.id)
        defaults = self.tools[call.name].plain_defaults() if self.hooks and call.name in self.tools else {}
        changed, changes = await self.hooks.before_call(call, self.state.spec(call.name), defaults, context)
        if changes and changes[-1].refusal:
            return await self.claim.record(*changes, e.Finished(call.id, f"Not run: {changes[-1].refusal}", "refused"))
        has_rule = self.state.spec(call.name).approval_rule and call.name in self.tools
        exempt = has_rule and not await run_approval_rule(self.tools[call.name], changed, context)
        await self.claim.record(*changes, e.Screened(call.id, changed.arguments if changes else None, exempt))

    async def _perform(self, calls: tuple[Call, ...]) -> None:
        if self.state.spec(calls[0].name).external:
            await self.claim.propose(*(e.Held(call.id, "client") for call in calls))
        elif not await self._begin(calls):
            return
        elif len(calls) == 1:
            await self._call(calls[0])
        else:
            # Wait for all before raising, or a straggler would write to a run that has moved on.
            for error in await asyncio.gather(*map(self._call, calls), return_exceptions=True):
                if error:
                    raise error

    async def _begin(self, calls: tuple[Call, ...]) -> bool:
        try:
            return await self.claim.propose(*(e.Begun(call.id) for call in calls))
        except asyncio.CancelledError:
            # Cancelled during the write. No tool has started, so record that the calls had no effect.
            if begun := [call.id for call in self.state.turn.open_calls if call.status == "running"]:
                await self.claim.record(*map(e.Withdrawn, begun))
            raise

    async def _call(self, call: Call) -> None:
        tool, outcome = self.tools[call.name], None
        with self.around_call(call.id):
            if isinstance(tool.function, SubAgent):
                scope = replace(self.scope, clock=self.claim.clock, hooks=self.hooks)
                outcome = await tool.function.serve(call, self.claim, scope)
            else:
                outcome = await self._call_function(tool, call)
            if isinstance(outcome, e.Finished):
                await self.hooks.after_call(call, tool.spec, outcome, self._context(call.id), self.claim.record)
            elif outcome:
                await self.claim.record(outcome)

    async def _call_function(self, tool: Tool[..., Any], call: Call) -> e.Finished | e.Held:
        job = None if tool.spec.read_only else Job()
        is_approved = call.decision or call.name in self.state.turn.always
        outer = unapproved_call.set(None if is_approved else (call.name, tool.function))
        try:
            context = self._context(call.id)
            context = replace(context, look_ups=look_ups_for(call, self.tools, self.hooks, context))
            outcome = await call_tool(tool, call, context, job)
            if isinstance(outcome, e.Finished) and outcome.images and self._needs_ocr():
                return await in_thread_to_the_end(functools.partial(with_ocr_text, outcome))
            return outcome
        finally:
            with contextlib.suppress(ValueError):  # An abandoned task may be closed from another context.
                unapproved_call.reset(outer)
            if job and job.give_up():
                await in_thread_to_the_end(lambda: orphaned_calls.hold(self.claim.journal, call.id, job))

    def _needs_ocr(self) -> bool:
        """Whether to read a tool's pictures now. Read later, for another model, their text would escape the hooks."""
        return not self.state.seat.abilities.sees or (self.hooks.screens_results and pictures.has_ocr())

    def _context(self, call_id: str = "") -> Context:
        state, deps = self.state, self.scope.deps
        request = "" if state.caller else state.turn.request  # A sub-agent's task is another model's words.
        return Context(state.run_id, call_id, deps, state.setup.owner, request, state.has_untrusted_text)
