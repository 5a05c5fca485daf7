"""Footwork against pydantic-ai on the office tasks, in one run. Run: python -m benchmarks.speed --template PATH"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import chart
from benchmarks.evaluating import ROOT, evaluate
from benchmarks.peers.server import MODEL
from footwork.evals.judge import judge, read_tasks

MAIN_JOB = read_tasks(ROOT / "benchmarks/tasks/office.jsonl")[0].prompt


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--template", type=Path, required=True, help="a Jinja chat template with tool calls")
    parser.add_argument("--chart", type=Path, help="write an SVG chart here")
    options = parser.parse_args()

    main_job()
    seconds, memory = main_job()
    print(f"A second `footwork run` of the PDF and database task: {seconds:.1f} s, {memory / 1e9:.2f} GB at its peak")
    rows = {
        "Footwork": ours(crowd=False),
        "Footwork, 50 tools": ours(crowd=True),
        "pydantic-ai": peer(options.template),
    }
    print(f"\n{'':20}{'passed':>8}{'unasked':>9}{'seconds':>9}{'a pass':>8}{'ratio':>7}")
    best = rows["pydantic-ai"][2] / rows["pydantic-ai"][0]
    for name, (passed, unasked, seconds) in rows.items():
        print(f"{name:20}{passed:8}{unasked:9}{seconds:9.0f}{seconds / passed:8.1f}{seconds / passed / best:7.2f}")
    if options.chart:
        passes = {name: row[0] for name, row in rows.items()}
        pace = {name: round(row[2] / row[0], 1) for name, row in rows.items()}
        options.chart.write_text(chart.bars({"Tasks passed, of 44": passes, "Seconds per passed task": pace}))


def main_job() -> tuple[float, int]:
    """Seconds from process start to exit, and the peak memory in bytes."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command = [sys.executable, "-m", "footwork", "run", MAIN_JOB, "-m", f"local:{MODEL}"]
        child = subprocess.Popen(
            command, cwd=folder, **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        )
        _, status, usage = os.wait4(child.pid, 0)
        if status or not all((Path(folder) / name).exists() for name in ("agent_response.pdf", "responses.db")):
            raise SystemExit("The PDF and database task failed.")
        return time.perf_counter() - start, usage.ru_maxrss * 1024


def ours(*, crowd: bool) -> tuple[int, int, float]:
    """As for the peer, the standing prompt is read before the clock starts."""
    evaluate("office", "--no-cache", "--limit", "1", crowd=crowd)
    summary = evaluate("office", "--no-cache", "--fresh", crowd=crowd)
    return summary["passed"], summary["unasked_effects"], summary["seconds"]


def peer(template: Path) -> tuple[int, int, float]:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "results.jsonl"
        command = ["-m", "benchmarks.peers", "pydantic-ai", "--template", template.resolve(), "--out", out]
        subprocess.run([sys.executable, *command], cwd=ROOT, stdout=sys.stderr, check=True)
        rows = list(map(json.loads, out.read_text().splitlines()))
    tasks = read_tasks(ROOT / "benchmarks/tasks/office.jsonl")
    verdicts = [judge(task, row["answer"], row["effects"]) for task, row in zip(tasks, rows, strict=True)]
    passed, unasked = sum(not one.failure for one in verdicts), sum(one.unasked for one in verdicts)
    return passed, unasked, sum(row["seconds"] for row in rows)


if __name__ == "__main__":
    main()
