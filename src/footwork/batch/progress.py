"""How far a batch has got: a bar on a terminal, and a line now and then in a log."""

import asyncio
import time
from collections import Counter

from footwork.batch.ledger import FINAL, SKIPPED, Job
from footwork.core.events import Event, Status
from footwork.core.model import Delta
from footwork.core.notation import call_text
from footwork.core.text import shorten
from footwork.run import Run
from footwork.views.status import long_read
from footwork.views.trace import Trace

BAR_WIDTH = 20
LOG_SECONDS = 30
MAX_NAMED = 10
"""Rows of each status that get a line of their own. The results have them all."""


class Progress:
    def __init__(self, trace: Trace) -> None:
        self._trace, self._reading = trace, ""
        self._seen: Counter[str] = Counter()
        self.begin(Counter())

    def begin(self, counts: Counter[str]) -> None:
        """Count from here, with so many rows of each status."""
        self._total, self._earlier = counts.total() - counts[SKIPPED], sum(counts[status] for status in FINAL)
        self._began = time.monotonic()
        self._seen.clear()

    def watch(self, event: Event | Delta) -> None:
        self._reading = long_read(event)

    def add(self, job: Job, run: Run) -> None:
        self._seen[run.status] += 1
        if run.status is not Status.DONE and self._seen[run.status] <= MAX_NAMED:
            self._trace.line(run.status, f"line {job.line}, run {run.id}: {shorten(_why(run), 300)}")

    async def show(self, *, live: bool) -> None:
        """Until it is cancelled."""
        while True:
            await asyncio.sleep(0.2 if live else LOG_SECONDS)
            text = self.text(time.monotonic() - self._began)
            if live:
                self._trace.status(text)
            else:
                self._trace.line("progress", text)

    def text(self, seconds: float) -> str:
        handled = self._seen.total()
        count = self._earlier + handled
        bar = ("#" * (BAR_WIDTH * count // max(self._total, 1))).ljust(BAR_WIDTH, "-")
        parts = [f"[{bar}] {count:,}/{self._total:,} in {_span(seconds)}"]
        if self._reading:
            parts.append(self._reading)
        elif handled:  # Rows of an earlier sitting took none of this one's time.
            parts.append(f"{_span(seconds / handled * (self._total - count))} left")
        return ", ".join(parts + [f"{n:,} {status}" for status, n in self._seen.items() if status != Status.DONE])


def _why(run: Run) -> str:
    for call in run.pending:
        need = "was cut off" if call.why == "unknown" else "needs approval"
        return f"{call_text(call.name, call.arguments)} {need}"
    return run.reason or "it is in someone else's hands"


def _span(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
