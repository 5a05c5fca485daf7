"""Store each request as a diff from the previous one, so that a run's size grows linearly with its length."""

import bisect
import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from footwork.core.events import Event, Finished, Replied, Started, Unanswered
from footwork.core.model import Image, Message, Reply, Request
from footwork.core.tools import ToolSpec

_PLAIN = ("standing", "native", "max_tokens", "schema", "prefill", "grammar", "raw", "aside", "adapted")
_LISTS = ("stop", "weigh")


class RequestLog:
    """Turns requests into diffs and back. It remembers the last request of each purpose."""

    def __init__(self, events: Sequence[Event] = ()) -> None:
        self._last: dict[str, Request] = {}
        self._events, self._bodies = events, dict[str, dict[str, str]]()
        self._tools: dict[str, ToolSpec] = {}
        self._images: dict[str, Image] = {}
        for _ in self.recover(events):
            pass

    def record(self, request: Request, reply: Reply, body: Mapping[str, Any]) -> Replied:
        texts = _as_texts(body, request)
        replied = Replied(request.purpose, reply, *self._difference(request), self._sent(request.purpose, texts))
        self._last[request.purpose] = request
        if texts:
            self._bodies[request.purpose] = texts
        return replied

    def record_failure(self, request: Request, error: str, body: Mapping[str, Any]) -> Unanswered:
        """The event for a request that failed. No later diff is based on it, so readers may skip it."""
        sent = self._sent(request.purpose, _as_texts(body, request))
        return Unanswered(request.purpose, error, *self._difference(request), sent)

    def _sent(self, purpose: str, texts: dict[str, str]) -> dict[str, Any]:
        if not texts:
            return {}
        last = self._bodies.get(purpose) or _joined(_changes(self._events, purpose))
        kept = {name: _common_start(last.get(name, ""), text) for name, text in texts.items()}
        return {name: [kept[name], text[kept[name] :]] for name, text in texts.items()}

    def _difference(self, request: Request) -> tuple[int, tuple[Message, ...], dict[str, Any]]:
        last = self._last.get(request.purpose) or Request(request.purpose, ())
        kept = len(last.messages)
        if request.messages[:kept] != last.messages:
            pairs = enumerate(zip(last.messages, request.messages, strict=False))
            kept = next((at for at, (old, new) in pairs if old != new), len(request.messages))
        before = _options(last)
        changed = {key: value for key, value in _options(request).items() if value != before[key]}
        added = request.messages[kept:]
        if any(message.images for message in added):  # A picture is stored once, with the event that brought it.
            known = {image.id: replace(image, data="") for event in self._events for image in _images_of(event)}
            added = _with_images(added, known)
        return kept, added, changed

    def recover(self, events: Sequence[Event]) -> Iterator[tuple[Request, Replied]]:
        """Each reply in `events`, with its exact request."""
        return ((request, event) for request, event in self.passes(events) if isinstance(event, Replied))

    def passes(self, events: Sequence[Event]) -> Iterator[tuple[Request, Replied | Unanswered]]:
        """Like `recover`, with the requests that got no reply too."""
        for event in events:
            self._images |= {image.id: image for image in _images_of(event)}
            if isinstance(event, Started):
                self._tools = {spec.name: spec for spec in event.setup.tools}
                # The conversation's messages carry over. The options do not, as a name may now mean another tool.
                self._last = {purpose: Request(purpose, last.messages) for purpose, last in self._last.items()}
            elif isinstance(event, Replied | Unanswered):
                last = self._last.get(event.purpose) or Request(event.purpose, ())
                options = _options(last) | event.changed
                options["tools"] = [self._tools[name] for name in options["tools"]]
                options |= {key: tuple(options[key]) for key in (*_LISTS, "tools")}
                request = Request(
                    event.purpose, last.messages[: event.kept] + _with_images(event.added, self._images), **options
                )
                if isinstance(event, Replied):
                    self._last[event.purpose] = request
                yield request, event


def body_of(events: Sequence[Event], at: int) -> dict[str, str]:
    """The JSON of each field that went to a server for the pass `events[at]`. Empty if none is on record."""
    one = events[at]
    assert isinstance(one, Replied | Unanswered)
    return _joined(itertools.chain([one.sent], _changes(events[:at], one.purpose)))


def _changes(events: Sequence[Event], purpose: str) -> Iterator[dict[str, Any]]:
    return (one.sent for one in reversed(events) if isinstance(one, Replied) and one.purpose == purpose and one.sent)


def _joined(changes: Iterator[dict[str, Any]]) -> dict[str, str]:
    """Rebuild the latest body from its diffs, which come newest first and are read only as far as needed."""
    latest = next(changes, {})
    pieces = {name: [text] for name, (_, text) in latest.items()}
    missing = {name: kept for name, (kept, _) in latest.items() if kept}
    while missing and (earlier := next(changes, None)):
        for name, length in missing.items():
            kept, text = earlier[name]
            pieces[name].append(text[: max(length - kept, 0)])
        missing = {name: min(length, earlier[name][0]) for name, length in missing.items() if earlier[name][0]}
    return {name: "".join(reversed(some)) for name, some in pieces.items()}


def _images_of(event: Event) -> Sequence[Image]:
    if isinstance(event, Started):
        return [one.image for one in event.attachments if one.image]
    return event.images if isinstance(event, Finished) else ()


def _with_images(messages: tuple[Message, ...], images: Mapping[str, Image]) -> tuple[Message, ...]:
    return tuple(
        replace(one, images=tuple(images.get(image.id, image) for image in one.images)) if one.images else one
        for one in messages
    )


def _as_texts(body: Mapping[str, Any], request: Request) -> dict[str, str]:
    texts = {name: json.dumps(part, ensure_ascii=False, separators=(",", ":")) for name, part in body.items()}
    for image in (image for message in request.messages for image in message.images):
        texts = {name: text.replace(image.data, "…") for name, text in texts.items()}
    return texts


def _common_start(old: str, new: str) -> int:
    return bisect.bisect_left(range(len(new)), True, key=lambda at: not old.startswith(new[: at + 1]))


def _options(request: Request) -> dict[str, Any]:
    """A request's fields other than the messages, as JSON. Tools are only named, as `Started` has their specs."""
    options = {key: getattr(request, key) for key in _PLAIN} | {key: list(getattr(request, key)) for key in _LISTS}
    return options | {"tools": [spec.name for spec in request.tools]}
