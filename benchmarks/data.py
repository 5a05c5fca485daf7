"""The files tool beside bare SQLite, at two sizes. Run: python -m benchmarks.data

Times are medians of five.
"""

import os
import random
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from footwork.toolbox import files_tool
from footwork.toolbox.files.paths import Folder

ROUNDS = 5
WORDS = [f"w{number}x" for number in range(20_000)]
SOUGHT = ("w40x", "w700x", "w9000x")


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_of(work: Callable[[], object]) -> float:
    return statistics.median(seconds_of(work) for _ in range(ROUNDS))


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


def main(sizes: Sequence[int] = (1000, 10_000)) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FOOTWORK_CACHE"] = folder
        os.chdir(folder)
        for documents in sizes:
            compare_searches(documents)


if __name__ == "__main__":
    main()
