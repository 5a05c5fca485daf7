"""Seconds with a real model, on an idle machine. Run: python -m benchmarks.speed [PART]... [--against CHECKOUT]

`first` is the README's task from an empty prompt cache, `tasks` a desk's tasks, `batch` the same as a batch, `chat`
five turns of one conversation, and `peer` the desk's tasks under pydantic-ai. All but `first` read the standing prompt
before the clock starts.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.evaluating import MODEL, TASKS, tasks_of
from footwork._support import paths
from footwork.evals.judge import judge

ROOT, DESK = TASKS.parents[1], "blind/cowork"
TOOLS = ("-t", str(TASKS / f"{DESK}.py"))
README_TASK = (
    "Please answer the question: 'who are you?'. And then save the answer to pdf file and save the answer to database!"
)
Rows = Iterator[tuple[str, float]]


@dataclass(frozen=True)
class Bench:
    """The command line of one checkout, in a folder of its own."""

    checkout: Path
    folder: Path
    model: str
    count: int
    """How many of the desk's tasks are used."""

    def footwork(self, *words: str, cache: Path | None = None) -> tuple[float, str]:
        """The seconds that the command took, and its output."""
        places = {"PYTHONPATH": self.checkout / "src", "FOOTWORK_HOME": self.folder, "FOOTWORK_CACHE": cache}
        env = os.environ | {name: str(place) for name, place in places.items() if place}
        command, start = [sys.executable, "-m", "footwork", *words, "-m", f"local:{self.model}"], time.perf_counter()
        done = subprocess.run(command, cwd=self.folder, env=env, stdin=subprocess.DEVNULL, capture_output=True)
        if not done.stdout:
            raise SystemExit(done.stderr.decode(errors="replace"))
        return time.perf_counter() - start, done.stdout.decode()


def first(bench: Bench) -> Rows:
    (cache := bench.folder / "cache").mkdir()
    (cache / "models").symlink_to(paths.cache() / "models")
    yield "the first run", bench.footwork("run", README_TASK, cache=cache)[0]
    yield "the second", bench.footwork("run", README_TASK, cache=cache)[0]


def tasks(bench: Bench) -> Rows:
    bench.footwork("run", "Hello", *TOOLS)
    options = ("--limit", str(bench.count), "--no-cache", "--json")
    [result] = json.loads(bench.footwork("eval", str(TASKS / f"{DESK}.jsonl"), *TOOLS, *options)[1])["results"]
    yield "a task", result["seconds"] / bench.count
    yield "a passed task", result["seconds"] / max(result["passed"], 1)


def batch(bench: Bench) -> Rows:
    lines = (json.dumps({"prompt": task.prompt}) for task in tasks_of(DESK)[: bench.count])
    (bench.folder / "rows.jsonl").write_text("\n".join(lines), "utf-8")
    (bench.folder / "hello.jsonl").write_text('{"prompt": "Hello"}', "utf-8")
    for at_once in ("1", "4") if bench.checkout == ROOT else ("1",):
        options = (*TOOLS, "-j", at_once, "--fresh", "--yes")
        bench.footwork("batch", "hello.jsonl", *options)
        yield f"a row, {at_once} at once", bench.footwork("batch", "rows.jsonl", *options)[0] / bench.count


def chat(bench: Bench) -> Rows:
    """The fifth turn is then run alone, so that the two differ only in the turns before."""
    bench.footwork("run", "Hello", *TOOLS)
    prompts = [task.prompt for task in tasks_of(DESK) if not task.effects][:5]
    program = (
        "import sys; from footwork import Agent; from footwork.runtime.tool_sources import load_tools\n"
        "agent, run = Agent(sys.argv[1], load_tools(sys.argv[2]), approve='marked'), None\n"
        "for prompt in sys.argv[3:]: run = agent.run(prompt, after=run)\n"
        "print(agent.run(prompt).seconds, run.seconds)"
    )
    command = [sys.executable, "-c", program, f"local:{bench.model}", TOOLS[1], *prompts]
    seconds = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(bench.checkout / "src")})
    yield from zip(("as a first turn", "as a fifth turn"), map(float, seconds.split()), strict=True)


def peer(bench: Bench) -> Rows:
    if bench.checkout != ROOT:
        return
    out = bench.folder / "results.jsonl"
    options = ["--tasks", DESK, "--first", str(bench.count), "--model", bench.model, "--out", str(out)]
    subprocess.run([sys.executable, "-m", "benchmarks.peers", "pydantic-ai", *options], capture_output=True, check=True)
    rows = list(map(json.loads, out.read_text("utf-8").splitlines()))
    verdicts = [judge(task, row["answer"], row["effects"]) for task, row in zip(tasks_of(DESK), rows, strict=False)]
    passed = sum(not one.failure for one in verdicts)
    yield "pydantic-ai, a passed task", sum(row["seconds"] for row in rows) / max(passed, 1)


def main() -> None:
    parts = {part.__name__: part for part in (first, tasks, batch, chat, peer)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="PART")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="another version, to time beside this one")
    parser.add_argument("--count", type=int, default=30, help="how many of the desk's tasks")
    parser.add_argument("--model", default=MODEL, help="whatever may follow local:")
    options = parser.parse_args()

    checkouts = {"this": ROOT} | ({"other": options.against.absolute()} if options.against else {})
    for part in options.parts:
        for name, checkout in checkouts.items():
            with tempfile.TemporaryDirectory() as folder:
                for label, seconds in parts[part](Bench(checkout, Path(folder), options.model, options.count)):
                    print(f"{name:7}{label:28}{seconds:8.1f} s", flush=True)


if __name__ == "__main__":
    main()
