"""Read a reply as it arrives, whether as server-sent events, lines of JSON or one JSON body.

httpx's own reader of events will not do: it goes by a Content-Type that home-made servers get wrong, and it drops a
last event that has no blank line after it.
"""

import asyncio
import contextlib
import json
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from dataclasses import replace
from typing import Any, Protocol

import httpx2

from footwork._support.network import lines
from footwork.core.model import Delta, NativeCall, Reply
from footwork.core.text import as_json, well_formed
from footwork.models.http.failures import Failure, dropped, refusal, reported

LINGER = 0.2
"""Seconds to wait for the end of a finished stream. Only a connection that was read to its end can be used again."""

DONE: dict[str, Any] = {"[DONE]": True}
"""The chunk that stands for a stream's proper end."""

_decode = json.JSONDecoder(strict=False, parse_constant=lambda _: None).decode


class Draft(Protocol):
    """A reply that is being put together from one protocol's chunks. Both methods may raise `Failure`."""

    def add(self, chunk: dict[str, Any]) -> list[Delta]: ...

    def finish(self) -> Reply: ...


async def read_reply(
    response: httpx2.Response, draft: Draft, emit: Callable[[Delta], None], clean: Callable[[str], str]
) -> Reply:
    """The reply in `response`, with all of its text well formed and put through `clean`."""

    def tidy(text: str) -> str:
        return clean(well_formed(text))

    async with contextlib.aclosing(chunks(response)) as stream:
        async for chunk in stream:
            try:
                deltas = draft.add(chunk)
            except (AttributeError, LookupError, TypeError, ValueError):
                raise Failure(f"it sent a reply of an unknown form: {as_json(chunk)}") from None
            for delta in deltas:
                emit(Delta(tidy(delta.text), reasoning=delta.reasoning))
    return _with_text(draft.finish(), tidy)


async def chunks(response: httpx2.Response) -> AsyncGenerator[dict[str, Any]]:
    """Each JSON object in a response. An error, in the status or in the stream, raises `Failure`."""
    if not response.is_success:
        await response.aread()
        raise refusal(response.status_code, response.headers, response.text or response.reason_phrase)
    source, unparsed, is_error = lines(response), list[str](), False
    async for line in source:
        if line.startswith((":", "event:", "id:", "retry:")):
            is_error = is_error or line.removeprefix("event:").strip() == "error"
        elif (data := line.removeprefix("\ufeff").removeprefix("data:").strip()) == "[DONE]":
            await _drain(source)
            yield DONE
            break
        elif data:
            unparsed.append(data)
            # One object may span lines. Then it is not tried again until its event, or the body, has ended.
            if len(unparsed) == 1 and (chunk := _parse(unparsed, is_error)) is not None:
                yield chunk
        elif unparsed and (chunk := _parse(unparsed, is_error)) is not None:
            yield chunk
    if unparsed:
        if (chunk := _parse(unparsed, is_error)) is None:
            raise dropped() if unparsed[0].startswith("{") else Failure(f"it sent no JSON but: {' '.join(unparsed)}")
        yield chunk


def _parse(unparsed: list[str], is_error: bool) -> dict[str, Any] | None:
    """The object that these lines hold, which empties the list, or None if they hold no JSON yet."""
    try:
        value = _decode("\n".join(unparsed))
    except (ValueError, RecursionError):
        return None
    unparsed.clear()
    if is_error or not isinstance(value, dict) or value.get("error") or value.get("object") == "error":
        raise reported(value)
    return value


async def _drain(source: AsyncIterator[str]) -> None:
    with contextlib.suppress(TimeoutError, httpx2.HTTPError):
        async with asyncio.timeout(LINGER):
            async for _ in source:
                pass


def _with_text(reply: Reply, change: Callable[[str], str]) -> Reply:
    def fields(extra: dict[str, Any]) -> dict[str, Any]:
        return extra and json.loads(change(as_json(extra)))

    calls = tuple(
        NativeCall(change(call.id), change(call.name), change(call.arguments), fields(call.extra))
        for call in reply.calls
    )
    text, reasoning = change(reply.text), change(reply.reasoning)
    return replace(reply, text=text, reasoning=reasoning, calls=calls, extra=fields(reply.extra))


class Shown:
    """Passes deltas on, except for those that a later attempt merely repeats."""

    def __init__(self, emit: Callable[[Delta], None]) -> None:
        self._emit = emit
        self._shown: dict[bool, list[str]] = {False: [], True: []}
        self._expected: dict[bool, str] = {}

    def start_over(self) -> None:
        for reasoning, pieces in self._shown.items():
            self._expected[reasoning] = "".join(pieces) + self._expected.get(reasoning, "")
            pieces.clear()

    def __call__(self, delta: Delta) -> None:
        pieces = self._shown[delta.reasoning]
        pieces.append(delta.text)
        expected = self._expected.pop(delta.reasoning, "")
        if not expected:
            self._emit(delta)
        elif expected.startswith(delta.text):
            self._expected[delta.reasoning] = expected.removeprefix(delta.text)
        elif delta.text.startswith(expected):
            self._emit(replace(delta, text=delta.text.removeprefix(expected)))
        else:
            self._emit(replace(delta, text="\n" + "".join(pieces)))
