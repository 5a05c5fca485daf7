"""A watcher that turns one stretch of a run, from its start or a resume to its end or a wait, into spans."""

import contextlib
import time
from collections.abc import Callable, Iterator

from opentelemetry import trace

from footwork.core import events as e
from footwork.core.model import Delta, Usage
from footwork.core.requests import RequestLog
from footwork.core.state import State
from footwork.views.telemetry import conventions
from footwork.views.telemetry.conventions import ERROR, STATUS, Attributes


class Spans:
    def __init__(self, tracer: trace.Tracer, state: Callable[[], State]) -> None:
        self._tracer, self._get_state, self._content = tracer, state, conventions.wants_content()
        self._usage, self._elapsed = Usage(), self._state.turn.elapsed
        self._requests = RequestLog(self._state.events)

    @property
    def _state(self) -> State:
        return self._get_state()

    def __call__(self, event: e.Event | Delta) -> None:
        match event:
            case Delta() | e.Unanswered():  # The event after a failed request ends its span.
                return
            case e.Replied(reply=reply):
                [(request, _)] = self._requests.recover([event])
                self._usage += reply.usage
                content = conventions.chat_content(request.messages, reply) if self._content else {}
                self._chat(event, conventions.response(reply) | content, event.purpose, request.max_tokens)
            case e.Overflowed():
                self._chat(event, {ERROR: "ContextOverflow"})
            case e.Ended(status=e.Status.FAILED, answer=None, aborted=False):
                self._chat(event, {ERROR: "ModelError"})
        self._elapsed = event.elapsed

    @contextlib.contextmanager
    def run(self) -> Iterator[None]:
        with self._current(*conventions.agent(self._state)) as found:
            try:
                yield
            finally:
                status = self._state.status
                found |= conventions.usage(self._usage) | {STATUS: status.value}
                found |= {ERROR: status.value} if status in (e.Status.FAILED, e.Status.LIMIT) else {}
                found |= conventions.agent_content(self._state) if self._content else {}

    @contextlib.contextmanager
    def call(self, call_id: str) -> Iterator[None]:
        """Current while the tool runs, so that the tool's own spans and a child run's fall under it."""
        calls = self._state.turn.steps[-1].calls
        at = [call.id for call in calls].index(call_id)
        with self._current(*conventions.tool(self._state, calls[at])) as found:
            try:
                yield
            finally:
                call = calls[at]
                found[STATUS] = call.status
                if call.status == "failed" or call.why == "unknown":
                    found[ERROR] = "tool_error" if call.status == "failed" else "unknown_outcome"
                found |= conventions.tool_content(call) if self._content else {}

    @contextlib.contextmanager
    def _current(self, name: str, attributes: Attributes) -> Iterator[Attributes]:
        """Yields a place for what is known only at the end. An error's words may be content, so only its type goes."""
        span, found = self._tracer.start_span(name, attributes=_known(attributes)), Attributes()
        try:
            with trace.use_span(span, record_exception=False, set_status_on_exception=False):
                yield found
        except Exception as error:
            found[ERROR] = type(error).__name__
            raise
        finally:
            _end(span, found)

    def _chat(self, event: e.Event, found: Attributes, purpose: str | None = None, limit: int | None = None) -> None:
        # The pass took all the working time since the last event. Loading the model is not among that.
        now, took = time.time_ns(), int(max(event.elapsed - self._elapsed, 0) * 1e9)
        seat = self._state.seat
        name, attributes = conventions.chat(self._state, seat, purpose, limit)
        kind = trace.SpanKind.INTERNAL if seat.abilities.in_process else trace.SpanKind.CLIENT
        _end(self._tracer.start_span(name, kind=kind, attributes=_known(attributes), start_time=now - took), found)


def _end(span: trace.Span, attributes: Attributes) -> None:
    span.set_attributes(_known(attributes))
    if ERROR in attributes:
        span.set_status(trace.StatusCode.ERROR)
    span.end()


def _known(attributes: Attributes) -> Attributes:
    return {name: value for name, value in attributes.items() if value is not None}
