"""Measure the runtime's own cost beside its peers'. Run: python -m benchmarks.overhead"""

import argparse
import contextlib
import os
import platform
import random
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from benchmarks.overhead.process import started
from benchmarks.overhead.report import Figures, report
from benchmarks.overhead.server import serve
from benchmarks.overhead.task import CALLS, STEPS
from benchmarks.peers.environment import python_for

PEERS = ("langchain", "openai-agents", "smolagents", "pydantic-ai")
DISTRIBUTIONS = {"pydantic-ai": "pydantic-ai-slim"}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.overhead", description=__doc__)
    parser.add_argument("--rounds", type=positive, default=5, help="fresh processes for each contestant")
    parser.add_argument("--runs", type=positive, default=8, help="timed runs in each process, after its first")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS)
    options = parser.parse_args()

    pythons = dict.fromkeys(["bare", "footwork"], Path(sys.executable))
    pythons |= {peer: python_for(peer) for peer in options.peers}
    figures = {name: Figures(version(name, python)) for name, python in pythons.items()}
    with serve() as url:
        print("Warming up", file=sys.stderr)
        for name, python in pythons.items():
            with started(name, python, url):  # Not counted: this compiles the bytecode and fills the disk cache.
                pass
        for number in range(options.rounds):
            print(f"Round {number + 1} of {options.rounds}", file=sys.stderr)
            order = random.Random(number).sample(list(pythons.items()), len(pythons))
            play_round(dict(order), url, options.runs, figures)
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    print(f"Median (middle half) of {options.rounds} processes, each with 1 + {options.runs} runs of {CALLS} calls")
    print(report(figures, options.peers))


def play_round(pythons: Mapping[str, Path], url: str, runs: int, figures: Mapping[str, Figures]) -> None:
    """Start each contestant afresh. Then they take turns run by run, so that other work on the machine hits all."""
    with contextlib.ExitStack() as processes:
        timers = {}
        for name, python in pythons.items():
            start = time.perf_counter()
            timers[name] = processes.enter_context(started(name, python, url))
            figures[name].starts.append(time.perf_counter() - start)
        for _ in range(runs):
            for name, timer in timers.items():
                wall, cpu = timer()
                figures[name].steps.append(wall / STEPS)
                figures[name].cpu.append(cpu / STEPS)


def version(name: str, python: Path) -> str:
    if name == "bare":
        return "http.client"
    code = f"from importlib.metadata import version; print(version({DISTRIBUTIONS.get(name, name)!r}))"
    return subprocess.check_output([python, "-c", code], text=True).strip()


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return number


if __name__ == "__main__":
    main()
