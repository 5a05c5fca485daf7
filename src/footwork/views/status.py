"""What a run is doing at this moment, for a line that a terminal redraws."""

import threading
import time
from collections.abc import Callable

from footwork.core.events import Event
from footwork.core.model import Delta, Progress
from footwork.core.text import duration

TICK_SECONDS = 1
NOTICEABLE_SECONDS = 5


class Activity:
    """Passes a text to `show`, and again each second with the time that it has lasted."""

    def __init__(self, show: Callable[[str], None], lock: threading.RLock) -> None:
        self._show, self._lock = show, lock
        self._text, self._since, self._is_ticking = "", 0.0, False

    def set(self, text: str = "") -> None:
        """An empty text stops it."""
        with self._lock:
            if text or self._text:
                self._show(text)
            self._text, self._since = text, time.monotonic()
            if text and not self._is_ticking:
                self._is_ticking = True
                threading.Thread(target=self._tick, daemon=True).start()

    def _tick(self) -> None:
        while self._is_ticking:
            time.sleep(TICK_SECONDS)
            with self._lock:
                self._is_ticking = bool(self._text)
                if self._text and (seconds := time.monotonic() - self._since) >= TICK_SECONDS:
                    self._show(f"{self._text} ({seconds:.0f} s)")


def long_read(event: Event | Delta) -> str:
    """How far the model has got, if the event tells of a read that will take a while."""
    progress = event.progress if isinstance(event, Delta) else None
    return reading(progress) if progress and progress.seconds_left > NOTICEABLE_SECONDS else ""


def reading(progress: Progress) -> str:
    return f"reading {progress.read:,} of {progress.total:,} tokens, {duration(progress.seconds_left)} left"
