"""A run's working time."""

import contextlib
import time
from collections.abc import Iterator


class Stopwatch:
    """Measures a run's working time. A pause also pauses `outer`, the clock of the run's caller."""

    def __init__(self, elapsed: float, outer: "Stopwatch | None" = None) -> None:
        self._zero, self._outer = time.monotonic() - elapsed, outer
        self._stopped, self._pauses = 0.0, 0

    def read(self) -> float:
        return (self._stopped if self._pauses else time.monotonic()) - self._zero

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        if not self._pauses:
            self._stopped = time.monotonic()
        self._pauses += 1
        try:
            with self._outer.paused() if self._outer else contextlib.nullcontext():
                yield
        finally:
            self._pauses -= 1
            if not self._pauses:
                self._zero += time.monotonic() - self._stopped
