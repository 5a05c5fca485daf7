"""Time one contestant in a fresh process. This runs in the peers' environments, so it must not import Footwork."""

import importlib
import json
import sys
import time
from collections.abc import Callable

from benchmarks.overhead import task


def main(contestant: str, url: str, runs: str) -> None:
    channel, sys.stdout = sys.stdout, sys.stderr  # Peers may print.
    run = importlib.import_module(f"benchmarks.overhead.contestants.{contestant.replace('-', '_')}").prepare(url)
    timed(run)
    first_ended = time.time()
    json.dump({"first_ended": first_ended, "seconds": [timed(run) for _ in range(int(runs))]}, channel)


def timed(run: Callable[[], object]) -> float:
    """Seconds for one run, which counts only if it did all of the work."""
    task.stamped.clear()
    start = time.perf_counter()
    answer = run()
    seconds = time.perf_counter() - start
    if task.stamped != [*range(1, task.CALLS + 1)] or answer != task.ANSWER:
        raise SystemExit(f"Expected {task.CALLS} calls and {task.ANSWER!r}, but got {task.stamped} and {answer!r}.")
    return seconds


if __name__ == "__main__":
    main(*sys.argv[1:])
