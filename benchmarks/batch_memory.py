"""Peak memory of `footwork batch` on a short file and a long one, with a scripted model that answers at once.

python -m benchmarks.batch_memory [ROWS ...]
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = (1_000, 100_000)
COMMAND = [sys.executable, "-m", "footwork", "batch", "tasks.csv", "-o", "results.csv", "-m", "script:script.json"]


def sitting(folder):
    """The peak resident megabytes and the seconds of one whole command."""
    start = time.perf_counter()
    settings = os.environ | {"FOOTWORK_HOME": str(folder / "home")}
    process = subprocess.Popen([*COMMAND, "-t", "calculator"], cwd=folder, env=settings, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), time.perf_counter() - start


def measure(rows, folder):
    (folder / "script.json").write_text(json.dumps(["Final Answer: " + "A sentence of the answer. " * 8]))
    with (folder / "tasks.csv").open("w", encoding="utf-8") as file:
        file.write("id,prompt\n")
        file.writelines(f"{number},Summarise review {number}: {'物流很快，包装完好。' * 8}\n" for number in range(rows))
    first, again = sitting(folder), sitting(folder)
    with (folder / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        assert (
            sum(row["id"] == str(at) and row["status"] == "done" for at, row in enumerate(csv.DictReader(file))) == rows
        )
    disk = sum(path.stat().st_size for path in (folder / "home").rglob("*.db")) / 2**20
    return f"| {rows:,} | {first[0]:.1f} MB | {first[1]:.0f} s | {again[1]:.1f} s | {disk:,.0f} MB |"


if __name__ == "__main__":
    print("| Rows | Peak memory | Time | The same command again | On disk |\n| --- | --- | --- | --- | --- |")
    for size in map(int, sys.argv[1:] or SIZES):
        with tempfile.TemporaryDirectory() as scratch:
            print(measure(size, Path(scratch)), flush=True)
