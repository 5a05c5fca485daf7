"""The tables and files tools beside their bare engines, at two sizes. Run: python -m benchmarks.data

Each sum is the first in a process of its own, once the libraries are imported. Times are medians of five.
"""

import os
import random
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import duckdb

from footwork.toolbox import files_tool, tables_tool
from footwork.toolbox.files.paths import Folder

ROUNDS = 5
SUM = "select sum(amount) from 'sales.csv'"
WORDS = [f"w{number}x" for number in range(20_000)]
SOUGHT = ("w40x", "w700x", "w9000x")


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_of(work: Callable[[], object]) -> float:
    return statistics.median(seconds_of(work) for _ in range(ROUNDS))


def write_sales(rows: int, *, messy: bool) -> None:
    draw = random.Random(1)
    with Path("sales.csv").open("w", encoding="utf-8") as file:
        file.write("Sales report\n" * messy + "id,day,region,item,amount\n")
        for row in range(1, rows + 1):
            amount = draw.randrange(1_000_000) / 100
            cell = f'"¥{amount:,.2f}"' if messy else f"{amount:.2f}"
            file.write(
                f"{row},2026-{row % 12 + 1:02}-{row % 28 + 1:02},{draw.choice('NESW')},item {row % 999},{cell}\n"
            )


def one_sum(who: str) -> None:
    import footwork.toolbox.tables.answers  # noqa: F401

    work = (lambda: tables_tool()(SUM)) if who == "tool" else (lambda: duckdb.connect().execute(SUM).fetchall())
    print(seconds_of(work), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)


def sums(who: str, rounds: int = ROUNDS) -> tuple[float, float]:
    """Seconds, and the peak in MB."""
    command = [sys.executable, __file__, who]
    runs = [list(map(float, subprocess.check_output(command).split())) for _ in range(rounds)]
    return statistics.median(run[0] for run in runs), max(run[1] for run in runs)


def compare_sums(rows: int) -> None:
    write_sales(rows, messy=False)
    (ours, peak), (bare, _) = sums("tool"), sums("engine")
    write_sales(rows, messy=True)
    messy, messy_peak = sums("tool", 1)
    print(f"sum of {rows:,} rows: {ours:.3f} s, {ours / bare:.2f} x DuckDB, {peak:.0f} MB", end="; ")
    print(f"with a title and ¥1,200.50: {messy:.1f} s, {messy / bare:.0f} x, {messy_peak:.0f} MB")


def compare_searches(documents: int) -> None:
    draw, weights = random.Random(1), [1 / rank for rank in range(1, len(WORDS) + 1)]
    folder = Path(f"documents-{documents}").absolute()
    folder.mkdir()
    with closing(sqlite3.connect(f"bare-{documents}.db")) as db, db:
        db.execute("create virtual table passages using fts5 (text, tokenize = porter)")
        for number in range(documents):
            words = draw.choices(WORDS, weights, k=600)
            passages = [" ".join(words[at : at + 60]) for at in range(0, 600, 60)]
            (folder / f"{number}.txt").write_text("\n".join(passages))
            db.executemany("insert into passages values (?)", zip(passages))

    def bare() -> None:
        with closing(sqlite3.connect(f"bare-{documents}.db")) as db:
            query = "select text from passages where passages match ? order by rank limit 40"
            db.execute(query, (" OR ".join(SOUGHT),)).fetchall()

    def check() -> None:
        for path in Folder(folder).documents(folder):
            path.stat()

    files = files_tool(folder)
    indexing = seconds_of(lambda: [files(search="x") for _ in range(5)])
    ours, query, walk = median_of(lambda: files(search=" ".join(SOUGHT))), median_of(bare), median_of(check)
    print(f"search of {documents:,} documents: {ours * 1000:.1f} ms; FTS5 {query * 1000:.1f} ms", end="; ")
    print(f"check for changes {walk * 1000:.1f} ms; {ours / (2 * query + walk):.2f} x (2 x FTS5 + check)", end="; ")
    print(f"indexed in {indexing:.1f} s")


def main() -> None:
    if sys.argv[1:]:
        return one_sum(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FOOTWORK_CACHE"] = folder
        os.chdir(folder)
        for rows in (100_000, 1_000_000):
            compare_sums(rows)
        for documents in (1000, 10_000):
            compare_searches(documents)


if __name__ == "__main__":
    main()
