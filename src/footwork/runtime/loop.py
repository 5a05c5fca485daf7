"""The one loop: ask the core for the next move, perform it, record it."""

import abc
import asyncio
import contextlib
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from footwork import strategies
from footwork.core import events as e
from footwork.core.errors import Conflict, ContextOverflow, FootworkError, ModelError, ModelUnavailable
from footwork.core.model import Abilities, Delta, Model, Reply, Request
from footwork.core.moves import Perform, Think, give_up, next_move
from footwork.core.outcomes import Later
from footwork.core.requests import RequestLog
from footwork.core.state import Call, State
from footwork.core.strategy import Strategy
from footwork.core.text import well_formed
from footwork.core.tools import AgentFunction, Tool
from footwork.journal.log import RunLog
from footwork.runtime.calls import call_tool
from footwork.runtime.stopwatch import Stopwatch
from footwork.strategies.typed import Check

MAX_OVERFLOWS = 4
POLL_SECONDS = 0.2
CHILD_STOP_SECONDS = 5.0


@dataclass(frozen=True)
class Scope:
    """What a run is lent while it is driven, and lends its children in turn. None of it is stored."""

    deps: object = None
    tracer: Any = None
    clock: Stopwatch | None = None
    """The caller's, which stands still whenever the run's own does."""


class Delegate(AgentFunction, abc.ABC):
    @abc.abstractmethod
    async def serve(self, call: Call, log: RunLog, record: Callable[[e.Event], None], scope: Scope) -> None:
        """Take the call's child run as far as it goes, and `record` what the caller's `log` needs to know."""


class Runner:
    """Drives one run until it ends or has to wait. The caller holds the run's claim."""

    def __init__(
        self,
        log: RunLog,
        tools: Mapping[str, Tool[..., Any]],
        model_for: Callable[[e.Seat], Model],
        scope: Scope,
        check_output: Check | None = None,
        around_call: Callable[[str], contextlib.AbstractContextManager[object]] = contextlib.nullcontext,
    ) -> None:
        self._log, self._tools, self._model_for = log, tools, model_for
        self._scope, self._check_output, self._around_call = scope, check_output, around_call
        self._seated: tuple[e.Seat, Model, Abilities, Strategy] | None = None
        self._clock = Stopwatch(self._state.turn.elapsed, scope.clock)
        self._requests = RequestLog()
        deque(self._requests.recover(self._state.events), maxlen=0)

    @property
    def _state(self) -> State:
        return self._log.state

    async def drive(self) -> None:
        try:
            while move := self._settle():
                await self._watch_over(self._think() if isinstance(move, Think) else self._perform(move.calls))
        except asyncio.CancelledError:
            if self._state.status is e.Status.RUNNING:
                self._record(e.Interrupted())
                self._settle()
            raise

    def _settle(self) -> Think | Perform | None:
        """Record all that follows by rule alone, up to the next move that takes time."""
        self._state.turn.elapsed = self._clock.read()
        while isinstance(move := next_move(self._state), e.Event):
            self._propose(move)
        return move

    async def _watch_over(self, work: Awaitable[None]) -> None:
        """Let `work` finish, unless the run is cancelled from outside or its time runs out."""
        task, limit = asyncio.ensure_future(work), self._state.setup.max_seconds or float("inf")
        try:
            while not (await asyncio.wait([task], timeout=POLL_SECONDS))[0]:
                self._log.catch_up()
                if self._state.turn.interrupted or self._clock.read() >= limit:
                    return
            task.result()
        finally:
            if task.cancel():
                has_child = any(call.child for call in self._state.turn.open_calls)  # It has its own stop to record.
                await asyncio.wait([task], timeout=CHILD_STOP_SECONDS if has_child else POLL_SECONDS)

    async def _think(self) -> None:
        model, abilities, strategy = await self._take_seat()
        turn, recorded = self._state.turn, deque(self._state.unread)
        thinking = strategy.think(self._state)
        try:
            request = next(thinking)
            while True:
                if recorded and (earlier := recorded.popleft()).purpose == request.purpose:
                    request = thinking.send(earlier.reply)
                else:
                    request = thinking.send(await self._ask(model, abilities, request))
        except StopIteration as stop:
            decision = stop.value
        except Later:
            decision = [e.Prompted()]
        except ModelError as error:
            if isinstance(error, ContextOverflow) and turn.overflows < MAX_OVERFLOWS:
                decision = [e.Overflowed(str(error))]
            else:
                failed = e.Ended(e.Status.FAILED, reason=str(error), unavailable=isinstance(error, ModelUnavailable))
                decision = [give_up(turn, turn.limit) if turn.limit else failed]
        if not self._state.turn.interrupted:  # The replies are on record, so a resume decides without asking again.
            self._propose(*decision)

    async def _ask(self, model: Model, abilities: Abilities, request: Request) -> Reply:
        def emit(delta: Delta) -> None:
            self._log.show(replace(delta, purpose=request.purpose))

        position = self._state.passes - self._state.seated_at[self._state.seat.model]
        with self._clock.paused() if abilities.person else contextlib.nullcontext():
            try:
                reply = await model.reply(replace(request, position=position), emit)
            except FootworkError:
                raise
            except Exception as error:  # A model of the user's own knows nothing of ModelError.
                raise ModelError(well_formed(f"{model.name} failed: {type(error).__name__}: {error}")) from error
        self._record(self._requests.record(request, reply))
        return reply

    async def _take_seat(self) -> tuple[Model, Abilities, Strategy]:
        seat = self._state.seat
        if not self._seated or self._seated[0] is not seat:
            model = self._model_for(seat)
            with self._clock.paused():
                abilities = await model.open()
            was_auto = seat.strategy == strategies.choose("auto", seat.abilities)
            actual = strategies.seat(model, "auto" if was_auto else seat.strategy, abilities)
            if actual != seat:  # This also sets aside any replies that were meant for the earlier seat.
                self._record(e.Seated(actual, stand_in=True))
            strategy = strategies.make(actual.strategy, abilities, self._check_output)
            self._seated = self._state.seat, model, abilities, strategy
        return self._seated[1:]

    async def _perform(self, calls: tuple[Call, ...]) -> None:
        if self._state.setup.client:
            self._propose(*(e.Held(call.id, "client") for call in calls))
            return
        if not self._propose(*(e.Begun(call.id) for call in calls)):
            return
        if len(calls) == 1:
            return await self._call(calls[0])
        # None is left running when another fails or is stopped, as it would write to a run that has moved on.
        for error in await asyncio.gather(*map(self._call, calls), return_exceptions=True):
            if error:
                raise error

    async def _call(self, call: Call) -> None:
        tool = self._tools[call.name]
        with self._around_call(call.id):
            if isinstance(tool.function, Delegate):
                await tool.function.serve(call, self._log, self._record, replace(self._scope, clock=self._clock))
            else:
                self._record(await call_tool(tool, call, self._state.run_id, self._scope.deps))

    def _propose(self, *events: e.Event) -> bool:
        """Record a choice, unless a cancellation came first. Then the choice has to be made again."""
        try:
            self._log.append(events, self._clock.read())
        except Conflict:
            self._log.catch_up()
            return False
        return True

    def _record(self, event: e.Event) -> None:
        """Record a fact, which stays true whatever came first."""
        while not self._propose(event):
            pass
