"""Measure the runtime's own cost beside its peers'. Run: python -m benchmarks.overhead"""

import argparse
import json
import os
import platform
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.overhead.report import Figures, report
from benchmarks.overhead.server import serve
from benchmarks.overhead.task import CALLS, KEY, STEPS
from benchmarks.peers.environment import NO_TELEMETRY, python_for
from footwork import paths

PEERS = ("langchain", "openai-agents", "smolagents", "pydantic-ai")
DISTRIBUTIONS = {"pydantic-ai": "pydantic-ai-slim"}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.overhead", description=__doc__)
    parser.add_argument("--rounds", type=positive, default=7, help="fresh processes for each contestant")
    parser.add_argument("--runs", type=positive, default=5, help="timed runs in each process, after its first")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS)
    options = parser.parse_args()

    pythons = dict.fromkeys(["bare", "footwork"], Path(sys.executable))
    pythons |= {peer: python_for(peer) for peer in options.peers}
    names = list(pythons)
    figures = {name: Figures(version(name, python)) for name, python in pythons.items()}
    with serve() as url:
        print("Warming up", file=sys.stderr)
        for name in names:  # Not counted: this compiles the bytecode and fills the disk cache.
            measure(name, pythons[name], url, 1)
        for number in range(options.rounds):
            print(f"Round {number + 1} of {options.rounds}", file=sys.stderr)
            # Taking turns, in a rotating order, spreads the machine's other work over all of them.
            for name in names[number % len(names) :] + names[: number % len(names)]:
                step, start = measure(name, pythons[name], url, options.runs)
                figures[name].steps.append(step)
                figures[name].starts.append(start)
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    print(f"Median (lowest-highest) of {options.rounds} processes, each with 1 + {options.runs} runs of {CALLS} calls")
    print(report(figures, options.peers))


def measure(name: str, python: Path, url: str, runs: int) -> tuple[float, float]:
    """Seconds for a step once the process is warm, and from its start to the end of its first run."""
    command = [str(python), "-m", "benchmarks.overhead.worker", name, url, str(runs)]
    root, env = Path(__file__).parents[2], environment()
    started = time.time()  # The one clock that every platform shares between processes.
    worker = subprocess.run(command, cwd=root, env=env, stdout=subprocess.PIPE)
    if worker.returncode:
        raise SystemExit(f"{name} stopped with the error above.")
    outcome = json.loads(worker.stdout)
    return median(outcome["seconds"]) / STEPS, outcome["first_ended"] - started


def environment() -> dict[str, str]:
    # The user's own keys, proxies and tracing settings have no business in a measurement.
    unwanted = ("OPENAI_", "LANGCHAIN_", "LANGSMITH_", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
    return {
        **{name: value for name, value in os.environ.items() if not name.upper().startswith(unwanted)},
        **NO_TELEMETRY,
        "LANGSMITH_TRACING": "false",
        "OPENAI_API_KEY": KEY,
        "no_proxy": "127.0.0.1",
        # Without bytecode, which uv does not install, a start would mostly measure the compiler.
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(paths.cache() / "benchmarks" / "bytecode"),
    }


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
