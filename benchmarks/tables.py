"""The tables tool on clean and untidy files, as ratios to DuckDB on the clean one. Run: python -m benchmarks.tables

Each sum is the first in a process of its own, once the libraries are imported. Times are CPU seconds, over all
threads, and medians of three. `--scale 0.1` makes every file a tenth as long.
"""

import argparse
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

ROUNDS = 3
SUM = "select sum(amount) from 'sales.csv'"


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    total: Decimal


def long_file(scale: float, untidy: bool) -> Iterator[str]:
    """Untidy, it has a title, amounts like ¥1,200.50 and a total."""
    draw, total = random.Random(1), 0
    yield "Sales report\n" * untidy + "id,day,region,item,amount\n"
    for row in range(1, int(1_000_000 * scale) + 1):
        total += (cents := draw.randrange(1_000_000))
        amount = f'"¥{cents / 100:,.2f}"' if untidy else f"{cents / 100:.2f}"
        yield f"{row},2026-{row % 12 + 1:02}-{row % 28 + 1:02},{draw.choice('NESW')},item {row % 999},{amount}\n"
    yield f'Total,,,,"¥{total / 100:,.2f}"\n' * untidy


def wide_file(scale: float, untidy: bool) -> Iterator[str]:
    """Untidy, it has a title."""
    draw = random.Random(1)
    yield "Sales report\n" * untidy + ",".join([*(f"q{at}" for at in range(999)), "amount\n"])
    for _ in range(int(5000 * scale)):
        yield ",".join(str(draw.randrange(10_000)) for _ in range(1000)) + "\n"


def one_sum(who: str) -> None:
    import duckdb

    if who == "tool":
        import chardet  # noqa: F401
        import sqlglot.dialects.duckdb  # noqa: F401

        import footwork.toolbox.tables.answers  # noqa: F401
        from footwork.toolbox import tables
    start = time.process_time()
    total = tables(SUM).split("\n")[1] if who == "tool" else duckdb.connect().execute(SUM).fetchall()[0][0]
    print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000, total)


def cost_of(who: str) -> Cost:
    command = [sys.executable, __file__, "--one", who]
    runs = [subprocess.check_output(command, text=True).split() for _ in range(ROUNDS)]
    seconds, peaks = ([float(run[at]) for run in runs] for at in (0, 1))
    return Cost(statistics.median(seconds), max(peaks), round(Decimal(runs[0][2]), 2))


def compare(title: str, lines: Callable[[float, bool], Iterator[str]], scale: float) -> None:
    bare = None
    for untidy in (False, True):
        with Path("sales.csv").open("w", encoding="utf-8") as file:
            file.writelines(lines(scale, untidy))
        if not bare:
            bare = cost_of("engine")
            print(f"{title}\n  DuckDB, clean: {bare.seconds:.2f} s, {bare.megabytes:.0f} MB")
        ours = cost_of("tool")
        assert ours.total == bare.total, (ours, bare)
        time_ratio, memory_ratio = ours.seconds / bare.seconds, ours.megabytes / bare.megabytes
        print(f"  tables, {'untidy' if untidy else 'clean'}: {ours.seconds:.2f} s ({time_ratio:.1f} x),", end=" ")
        print(f"{ours.megabytes:.0f} MB ({memory_ratio:.1f} x)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0)
    parser.add_argument("--one", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.one:
        return one_sum(options.one)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        compare(f"{1_000_000 * options.scale:,.0f} rows of 5 columns", long_file, options.scale)
        compare(f"{5000 * options.scale:,.0f} rows of 1,000 columns", wide_file, options.scale)


if __name__ == "__main__":
    main()
