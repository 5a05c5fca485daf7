"""What durability costs: a step beyond the disk's own sync, a long run beside a short one, and listing many runs.

python -m benchmarks.journal
"""

import os
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from footwork import Agent, tool
from footwork.journal import open_journal
from footwork.models import Scripted

REPEATS = 5
COMMITS_A_STEP = 4  # The reply, the call, its start and its result.


@tool
def note(n: int) -> str:
    return f"noted {n}"


def step_ms(steps, journal):
    replies = [*(f'Action: note\nAction Input: {{"n": {n}}}' for n in range(steps)), "Final Answer: done"]
    agent = Agent(Scripted(replies), [note], journal=journal, max_steps=steps + 1)
    start = time.perf_counter()
    assert agent.run("go").status == "done"
    return (time.perf_counter() - start) / steps * 1000


def sync_ms(folder):
    """One page written and synced, as a commit must at the least."""
    with (folder / "sync").open("wb", buffering=0) as file:
        file.write(bytes(4096 * 400))
        os.fsync(file.fileno())
        file.seek(0)
        start = time.perf_counter()
        for _ in range(400):
            file.write(os.urandom(4096))
            getattr(os, "fdatasync", os.fsync)(file.fileno())
    return (time.perf_counter() - start) / 400 * 1000


def listing_ms(folder):
    """Listing reads only the table of runs, so that is all that is filled."""
    journal = open_journal(folder / "many.db")
    with closing(sqlite3.connect(folder / "many.db")) as db, db:
        rows = ((os.urandom(6).hex(), "a task " * 20, time.time(), "an answer " * 15) for _ in range(100_000))
        db.executemany("insert into runs values (null, ?, null, 0, 7, ?, 'local', 'done', ?, ?)", rows)
    start = time.perf_counter()
    (newest, *_) = open_journal(folder / "many.db").list(limit=20)
    assert journal.list(newest.id[:8], 2) == [newest]
    return (time.perf_counter() - start) * 1000


def main():
    with tempfile.TemporaryDirectory(dir=".") as name:
        folder = Path(name)
        step_ms(20, folder / "warm.db")
        rounds = [
            (sync_ms(folder), step_ms(100, None), step_ms(100, folder / f"{n}.db"), step_ms(1000, folder / f"{n}.db"))
            for n in range(REPEATS)
        ]
        sync, memory, short, long = map(statistics.median, zip(*rounds, strict=True))
        print(f"a step in memory           {memory:.2f} ms")
        print(f"a durable step             {short:.2f} ms, of which {COMMITS_A_STEP * sync:.2f} ms is the disk's sync")
        print(f"  beyond the sync          {short - COMMITS_A_STEP * sync:.2f} ms")
        print(f"a step of 1,000 steps      {long:.2f} ms, {long / short:.2f} times one of 100")
        print(f"listing with 100,000 runs  {listing_ms(folder):.1f} ms")


if __name__ == "__main__":
    main()
