"""Before a conversation's next turn, wait for the last run to stop if it was cancelled or its stream abandoned."""

import asyncio
import contextlib
from collections.abc import Iterator

from footwork.core.state import State
from footwork.journal.base import Journal
from footwork.runtime import lookup, records
from footwork.runtime.blocking import without_blocking
from footwork.runtime.stream import Stream

STOP_SECONDS = 10
_open: dict[tuple[int, str], Stream] = {}


@contextlib.contextmanager
def open_for(journal: Journal, run_id: str, stream: Stream | None) -> Iterator[None]:
    """Register a run's stream for as long as the run is driven."""
    key = (id(journal), run_id)
    is_ours = stream is not None and _open.setdefault(key, stream) is stream
    try:
        yield
    finally:
        if is_ours:
            del _open[key]


async def wait_if_cancelled(journal: Journal, run: State | str | None) -> None:
    """Wait for a run that has just been cancelled to end, which it does only once its driver has noticed."""
    if not run or (isinstance(run, State) and run.turn.ended):
        return
    run_id = run.run_id if isinstance(run, State) else run
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(STOP_SECONDS):
            while await without_blocking(journal, _is_stopping, journal, run_id):
                await asyncio.sleep(0.05)


def _is_stopping(journal: Journal, run_id: str) -> bool:
    if not lookup.is_claimed(journal, lookup.find(journal, run_id)):  # The usual case, which needs no events read.
        return False
    turn = lookup.load(journal, run_id).turn
    return turn.interrupted and not turn.ended


async def stop_if_left(journal: Journal, run: State | str | None) -> None:
    """Cancel the run if its stream was abandoned. Python closes a generator late, and never while it is referenced."""
    if not (run and _open):
        return
    run_id = run.run_id if isinstance(run, State) else await without_blocking(journal, lookup.find, journal, run)
    stream = _open.get((id(journal), run_id))
    if stream and not stream.has_reader:
        await without_blocking(journal, records.cancel, journal, run_id)
        while _open.get((id(journal), run_id)) is stream:
            await asyncio.sleep(0.01)
