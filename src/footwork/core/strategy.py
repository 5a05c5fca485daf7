"""A strategy turns a run into requests, and replies into events."""

from abc import abstractmethod
from collections.abc import Generator
from typing import Protocol, TypeVar

from footwork.core.events import Event
from footwork.core.model import Reply, Request
from footwork.core.state import State

T = TypeVar("T")
Asking = Generator[Request, Reply, T]
"""Work that needs a model: it yields each request, is sent the reply, and returns a T."""


class Strategy(Protocol):
    """How a model is asked for the next step of a run. It does no I/O, and changes nothing in `state`."""

    @abstractmethod
    def think(self, state: State) -> Asking[list[Event]]:
        """Take as many passes as it needs, and return what to record.

        The same state and replies must lead to the same requests. That is what lets a run resume or replay from the
        middle of a step.
        """
