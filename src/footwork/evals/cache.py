"""A model that remembers its replies, so that an experiment pays only for the requests that it changed."""

import contextlib
import hashlib
import json
import os
from collections.abc import Callable, Iterable
from dataclasses import replace

from footwork._support import paths
from footwork.core.model import Abilities, Delta, Model, Reply, Request
from footwork.journal import codec


class Cached(Model):
    def __init__(self, model: Model) -> None:
        self._model, self.name, self.settings = model, model.name, model.settings
        self.hits, self._varies = 0, False

    @property
    def is_on_disk(self) -> bool:
        return getattr(self._model, "is_on_disk", True)

    async def open(self) -> Abilities:
        abilities = await self._model.open()
        self._varies = abilities.person or abilities.scripted  # They may answer the same request in two ways.
        return abilities

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        if self._varies:
            return await self._model.reply(request, emit)
        identity = getattr(self._model, "identity", self.name)
        if request.adapted:
            identity += getattr(self._model, "adapter", "")
        wherever = replace(request, position=0, conversation="")
        key = hashlib.sha256(codec.dumps([identity, dict(self.settings), wherever]).encode()).hexdigest()
        file = paths.cache() / "replies" / key[:2] / f"{key[2:40]}.json"
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            reply = codec.build(Reply, json.loads(file.read_bytes()))
            self.hits += 1  # It keeps its cost, so that an evaluation shows what a run costs.
            return reply
        reply = await self._model.reply(request, emit)
        with contextlib.suppress(OSError):
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = file.with_suffix(f".{os.getpid()}")
            draft.write_bytes(codec.dumps(reply).encode())
            draft.replace(file)
        return reply


def forget(replies: Iterable[Reply]) -> None:
    """Remove the cache's copies of these replies."""
    unwanted = {codec.dumps(reply).encode() for reply in replies}
    sizes = set(map(len, unwanted))
    for file in (paths.cache() / "replies").glob("*/*.json"):
        with contextlib.suppress(FileNotFoundError):
            if file.stat().st_size in sizes and file.read_bytes() in unwanted:
                file.unlink()
