"""The engine's slots: who gets which, the requests to one, and how far the reading of their prompts has got."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import httpx2

from footwork.core.model import Delta, Progress, Reply
from footwork.models.http.failures import dropped
from footwork.models.http.streaming import Draft, chunks, read_reply

KEPT_SECONDS = 0.2
"""How long a slot waits for its conversation's next request. If another took it, all would have to be read again."""


@dataclass
class Slot:
    """One of the engine's caches. It holds the last prompt that it was given, and reads only what a later one adds."""

    number: int
    prefix: str | None = None
    """The standing prefix that its prompt begins with."""
    adapted: bool | None = None
    """Whether it reads with the adapter. The engine takes even the first request that says so for a change."""
    conversation: str = ""
    """The one whose prompt it holds."""
    kept_until: float = 0.0


class Pool:
    """Slots that are lent to one request at a time. Runs on different event loops share it."""

    def __init__(self, numbers: range) -> None:
        self._free, self._lock = [Slot(number) for number in numbers], threading.Lock()

    def take(self, conversation: str) -> Slot | None:
        """The conversation's own slot, or else the one that has been free the longest. None if it has to wait."""
        with self._lock:
            own = [slot for slot in self._free if slot.conversation == conversation]
            if not (slots := own or [slot for slot in self._free if slot.kept_until <= time.monotonic()]):
                return None
            self._free.remove(slot := slots[0])
        slot.conversation = conversation
        return slot

    def give_back(self, slot: Slot) -> None:
        slot.kept_until = time.monotonic() + KEPT_SECONDS
        with self._lock:
            self._free.append(slot)


@dataclass
class Lease:
    """The use of one slot, for one request."""

    client: httpx2.AsyncClient
    slot: Slot
    on_progress: Callable[[Progress], None]
    _goal: int = 0
    _start: tuple[int, float] | None = field(default=None, repr=False)

    async def adapt(self, adapted: bool) -> None:
        """Turn the adapter on or off. The engine empties the slot at its next request, so one is made at once."""
        if self.slot.adapted != adapted:
            self.slot.adapted, self.slot.prefix = adapted, None
            await self.complete({"prompt": "\n", "n_predict": 0})

    def expect(self, tokens: int) -> None:
        """Report the next requests as parts of one read, of a prompt that has so many tokens."""
        self._goal, self._start = tokens, None

    async def complete(self, body: dict[str, Any]) -> dict[str, Any]:
        """The engine's reply to a request for one token at most."""
        reply: dict[str, Any] = {}
        async with self.client.stream("POST", "/completion", json=self._addressed(body)) as response:
            async for chunk in chunks(response):
                reply |= {} if self.take_progress(chunk) else chunk
        if not reply.get("stop"):
            raise dropped()
        return reply

    async def write(
        self, path: str, body: dict[str, Any], draft: Draft, emit: Callable[[Delta], None], clean: Callable[[str], str]
    ) -> Reply:
        """The reply that `draft` makes of the engine's stream."""
        async with self.client.stream("POST", path, json=self._addressed(body)) as response:
            return await read_reply(response, _Watched(draft, self), emit, clean)

    def take_progress(self, chunk: dict[str, Any]) -> bool:
        """Report the chunk, if all that it tells is how much of the prompt has been read."""
        if not (counts := chunk.get("prompt_progress")):
            return False
        if counts["total"] > self._goal:
            self.expect(counts["total"])
        self._start = first, began = self._start or (counts["processed"], time.monotonic())
        read, total = counts["processed"] - first, self._goal - first
        if 0 < read < total:
            self.on_progress(Progress(read, total, round((time.monotonic() - began) / read * (total - read))))
        return True

    def _addressed(self, body: dict[str, Any]) -> dict[str, Any]:
        adapter = {"id": 0, "scale": int(bool(self.slot.adapted))}
        return body | {"id_slot": self.slot.number, "lora": [adapter], "stream": True, "return_progress": True}


@dataclass(frozen=True)
class _Watched:
    draft: Draft
    lease: Lease

    def add(self, chunk: dict[str, Any]) -> list[Delta]:
        return [] if self.lease.take_progress(chunk) else self.draft.add(chunk)

    def finish(self) -> Reply:
        return self.draft.finish()
