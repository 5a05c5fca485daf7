"""Seconds with a real model, on an idle machine. Run: python -m benchmarks.speed [PART]... [--against CHECKOUT]

`first` is the README's task from an empty prompt cache, `tasks` a desk's tasks, `peer` the same under pydantic-ai,
`batch` 30 sums to save, and `chat` five turns of one conversation. All but `first` read the standing prompt before the
clock starts. Two versions take turns, so that a machine whose speed drifts is fair to both.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.evaluating import MODEL, TASKS, tasks_of
from footwork._support import paths
from footwork.evals.judge import judge

ROOT, DESK = TASKS.parents[1], "blind/cowork"
TOOLS = ("-t", str(TASKS / f"{DESK}.py"))
README_TASK = (
    "Please answer the question: 'who are you?'. And then save the answer to pdf file and save the answer to database!"
)
TASKS_AT_A_TIME = 3
CHAT = """
import asyncio, sys
from footwork import Agent
from footwork.runtime.tool_sources import load_tools

def turn(prompt, after):
    if hasattr(agent, "prepare"):  # As `footwork chat` does while the user types.
        asyncio.run(agent.prepare(after))
    return agent.run(prompt, after=after)

agent, fifth = Agent(sys.argv[1], load_tools(sys.argv[2]), approve="marked"), None
for prompt in sys.argv[3:]:
    fifth = turn(prompt, fifth)
print(turn(prompt, None).seconds, fifth.seconds)
"""
Rows = Iterator[dict[str, float]]
"""Figures by name. Those of one name are added up."""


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
    yield {"seconds for the first run": bench.footwork("run", README_TASK, cache=cache)[0]}
    yield {"seconds for the second": bench.footwork("run", README_TASK, cache=cache)[0]}


def tasks(bench: Bench) -> Rows:
    bench.footwork("run", "Hello", *TOOLS)
    lines = (TASKS / f"{DESK}.jsonl").read_text("utf-8").splitlines()[: bench.count]
    for at in range(0, len(lines), TASKS_AT_A_TIME):
        (bench.folder / "tasks.jsonl").write_text("\n".join(lines[at : at + TASKS_AT_A_TIME]), "utf-8")
        [result] = json.loads(bench.footwork("eval", "tasks.jsonl", *TOOLS, "--no-cache", "--json")[1])["results"]
        yield {name: result[name] for name in ("seconds", "passed", "tokens_read", "tokens_written")}


def batch(bench: Bench) -> Rows:
    if bench.checkout != ROOT:
        return
    prompts = (f"What is {row + 3}% of {row * 137 + 250}? Save it to the database." for row in range(30))
    lines = (json.dumps({"prompt": prompt}) for prompt in prompts)
    (bench.folder / "rows.jsonl").write_text("\n".join(lines), "utf-8")
    (bench.folder / "hello.jsonl").write_text('{"prompt": "Hello"}', "utf-8")
    for at_once in ("4", "1"):
        options = ("-j", at_once, "--fresh")
        bench.footwork("batch", "hello.jsonl", *options)
        yield {f"seconds with -j {at_once}": bench.footwork("batch", "rows.jsonl", *options)[0]}


def chat(bench: Bench) -> Rows:
    """The fifth turn is then run alone, so that the two differ only in the turns before."""
    bench.footwork("run", "Hello", *TOOLS)
    prompts = [task.prompt for task in tasks_of(DESK) if not task.effects][:5]
    command = [sys.executable, "-c", CHAT, f"local:{bench.model}", TOOLS[1], *prompts]
    seconds = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(bench.checkout / "src")})
    yield dict(zip(("seconds as a first turn", "seconds as a fifth"), map(float, seconds.split()), strict=True))


def peer(bench: Bench) -> Rows:
    if bench.checkout != ROOT:
        return
    out = bench.folder / "results.jsonl"
    options = ["--tasks", DESK, "--first", str(bench.count), "--model", bench.model, "--out", str(out)]
    subprocess.run([sys.executable, "-m", "benchmarks.peers", "pydantic-ai", *options], capture_output=True, check=True)
    rows = list(map(json.loads, out.read_text("utf-8").splitlines()))
    verdicts = [judge(task, row["answer"], row["effects"]) for task, row in zip(tasks_of(DESK), rows, strict=False)]
    yield {"seconds": sum(row["seconds"] for row in rows), "passed": sum(not one.failure for one in verdicts)}


def main() -> None:
    parts = {part.__name__: part for part in (first, tasks, peer, batch, chat)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="PART")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="another version, to time beside this one")
    parser.add_argument("--count", type=int, default=30, help="how many tasks for `tasks` and `peer`")
    parser.add_argument("--model", default=MODEL, help="whatever may follow local:")
    options = parser.parse_args()

    checkouts = {"this": ROOT} | ({"other": options.against.absolute()} if options.against else {})
    for part in options.parts:
        totals = {name: Counter[str]() for name in checkouts}
        with TemporaryDirectory() as folder:
            benches = [
                Bench(one, Path(mkdtemp(dir=folder)), options.model, options.count) for one in checkouts.values()
            ]
            for rows in zip_longest(*map(parts[part], benches), fillvalue={}):
                for total, row in zip(totals.values(), rows, strict=True):
                    total.update(row)
        for label in totals["this"]:
            cells = (f"{name} {total[label]:8.1f}" for name, total in totals.items() if label in total)
            print(f"{part:7}{label:28}", *cells, sep="   ", flush=True)


if __name__ == "__main__":
    main()
