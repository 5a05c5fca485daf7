"""Make one contestant's runs. This runs in the peers' environments, so it must not import Footwork.

It makes a run at once and another for each line that it reads, and writes the seconds that each took.
"""

import importlib
import itertools
import sys
import time

from benchmarks.overhead import task


def main(contestant: str, url: str) -> None:
    channel, sys.stdout = sys.stdout, sys.stderr  # Peers may print.
    run = importlib.import_module(f"benchmarks.overhead.contestants.{contestant.replace('-', '_')}").prepare(url)
    for _ in itertools.chain(["first"], sys.stdin):
        task.stamped.clear()
        wall, cpu = time.perf_counter(), time.process_time()
        answer = run()
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        if task.stamped != [*range(1, task.CALLS + 1)] or answer != task.ANSWER:
            raise SystemExit(f"Expected {task.CALLS} calls and {task.ANSWER!r}, but got {task.stamped} and {answer!r}.")
        print(wall, cpu, file=channel, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
