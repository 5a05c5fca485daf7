"""Store each request as a change to the one before it, so that a run's size grows with its length and no faster."""

from collections.abc import Iterator, Sequence
from typing import Any

from footwork.core.events import Event, Replied, Started, Unanswered
from footwork.core.model import Message, Reply, Request
from footwork.core.tools import ToolSpec

_PLAIN = ("standing", "native", "max_tokens", "schema", "prefill", "grammar", "raw")
_LISTS = ("stop", "weigh")


class RequestLog:
    """Remembers the last request of each purpose."""

    def __init__(self, events: Sequence[Event] = ()) -> None:
        """It goes on from where `events` leave off."""
        self._last: dict[str, Request] = {}
        self._tools: dict[str, ToolSpec] = {}
        for _ in self.recover(events):
            pass

    def record(self, request: Request, reply: Reply) -> Replied:
        replied = Replied(request.purpose, reply, *self._difference(request))
        self._last[request.purpose] = request
        return replied

    def record_failure(self, request: Request, error: str) -> Unanswered:
        """No later request is stored as a change to this one, so a reader that wants only replies can skip it."""
        return Unanswered(request.purpose, error, *self._difference(request))

    def _difference(self, request: Request) -> tuple[int, tuple[Message, ...], dict[str, Any]]:
        last = self._last.get(request.purpose) or Request(request.purpose, ())
        kept = len(last.messages)
        if request.messages[:kept] != last.messages:
            pairs = enumerate(zip(last.messages, request.messages, strict=False))
            kept = next((at for at, (old, new) in pairs if old != new), len(request.messages))
        before = _options(last)
        changed = {key: value for key, value in _options(request).items() if value != before[key]}
        return kept, request.messages[kept:], changed

    def recover(self, events: Sequence[Event]) -> Iterator[tuple[Request, Replied]]:
        """Each reply in `events`, with its exact request."""
        return ((request, event) for request, event in self.passes(events) if isinstance(event, Replied))

    def passes(self, events: Sequence[Event]) -> Iterator[tuple[Request, Replied | Unanswered]]:
        """Like `recover`, with the requests that got no reply too."""
        for event in events:
            if isinstance(event, Started):
                self._tools = {spec.name: spec for spec in event.setup.tools}
                # The conversation's messages carry over. The options do not, as a name may now mean another tool.
                self._last = {purpose: Request(purpose, last.messages) for purpose, last in self._last.items()}
            elif isinstance(event, Replied | Unanswered):
                last = self._last.get(event.purpose) or Request(event.purpose, ())
                options = _options(last) | event.changed
                options["tools"] = [self._tools[name] for name in options["tools"]]
                options |= {key: tuple(options[key]) for key in (*_LISTS, "tools")}
                request = Request(event.purpose, last.messages[: event.kept] + event.added, **options)
                if isinstance(event, Replied):
                    self._last[event.purpose] = request
                yield request, event


def _options(request: Request) -> dict[str, Any]:
    """All but the messages, as plain JSON. Tools go by name, as the run's first event holds the rest."""
    options = {key: getattr(request, key) for key in _PLAIN} | {key: list(getattr(request, key)) for key in _LISTS}
    return options | {"tools": [spec.name for spec in request.tools]}
