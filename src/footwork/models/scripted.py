"""A model that says what it was told to, for tests and demonstrations."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self

from footwork._support.textfiles import read_json
from footwork.core.errors import ModelError, SetupError
from footwork.core.model import Abilities, Delta, Model, Reply, Request


class Scripted(Model):
    """A stand-in for a model that gives `replies` in order, for tests and demonstrations.

    Each new conversation starts at the first reply, and a resumed run goes on where it was.
    """

    def __init__(self, replies: Iterable[str], *, context: int | None = None) -> None:
        self._replies, self._context = list(replies), context
        if isinstance(replies, str | dict) or not all(isinstance(reply, str) for reply in self._replies):
            raise SetupError('A script is a list of strings, such as ["Final Answer: done"].')
        self.name = "scripted:" + hashlib.sha256(ascii(self._replies).encode()).hexdigest()[:8]
        self.settings = {"context": context} if context else {}

    @classmethod
    def from_file(cls, path: Path, *, context: int | None = None) -> Self:
        """A script from a file that holds a JSON array of strings."""
        replies = read_json(path)
        if not isinstance(replies, list) or not all(isinstance(reply, str) for reply in replies):
            raise SetupError(f'{path} must hold a JSON array of strings, such as ["Final Answer: done"].')
        script = cls(replies, context=context)
        script.name = f"script:{path.resolve()}"
        return script

    async def open(self) -> Abilities:
        return Abilities(context=self._context, in_process=True, scripted=True)

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        if request.position >= len(self._replies):
            raise ModelError(f"The script ran out after {len(self._replies)} replies. End it with a final answer.")
        emit(Delta(text := self._replies[request.position]))
        return Reply(text)
