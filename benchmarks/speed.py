"""Footwork against pydantic-ai on one set, in one run. Run: python -m benchmarks.speed [SET]"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.evaluating import MODEL, TASKS, evaluate, tasks_of
from footwork import Agent
from footwork.evals.judge import judge
from footwork.models import load_model
from footwork.runtime.tool_sources import load_tools

MAIN_JOB = (
    "Please answer the question: 'who are you?'. And then save the answer to pdf file and save the answer to database!"
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("set", nargs="?", default="blind/cowork")
    name = parser.parse_args().set

    main_job()
    seconds, memory = main_job()
    print(f"A second `footwork run` of the PDF and database task: {seconds:.1f} s, {memory / 1e9:.2f} GB at its peak")
    rows = {"Footwork": ours(name), "pydantic-ai": peer(name)}
    print(f"\n{'':20}{'passed':>8}{'unasked':>9}{'seconds':>9}{'a pass':>8}{'ratio':>7}")
    theirs = rows["pydantic-ai"][2] / rows["pydantic-ai"][0]
    for who, (passed, unasked, seconds) in rows.items():
        print(f"{who:20}{passed:8}{unasked:9}{seconds:9.0f}{seconds / passed:8.1f}{seconds / passed / theirs:7.2f}")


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


def ours(name: str) -> tuple[int, int, float]:
    """As for the peer, the standing prompt is read before the clock starts."""
    model = load_model(f"local:{MODEL}")
    Agent(model, load_tools(str(TASKS / f"{name}.py"))).run("Hello")
    total = evaluate(name, model)
    print("Footwork:", {key: value for key, value in total.items() if key not in ("tasks", "kinds")}, flush=True)
    return total["passed"], total["unasked_effects"], total["seconds"]


def peer(name: str) -> tuple[int, int, float]:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "results.jsonl"
        command = [sys.executable, "-m", "benchmarks.peers", "pydantic-ai", "--tasks", name, "--out", out]
        subprocess.run(command, cwd=TASKS.parents[1], stdout=subprocess.DEVNULL, check=True)
        rows = list(map(json.loads, out.read_text().splitlines()))
    verdicts = [judge(task, row["answer"], row["effects"]) for task, row in zip(tasks_of(name), rows, strict=True)]
    passed, unasked = sum(not one.failure for one in verdicts), sum(bool(one.wrong) for one in verdicts)
    return passed, unasked, sum(row["seconds"] for row in rows)


if __name__ == "__main__":
    main()
