"""A contestant's process, from the outside."""

import contextlib
import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.overhead.task import KEY
from benchmarks.peers.environment import NO_TELEMETRY
from footwork._support import paths

Timer = Callable[[], tuple[float, float]]
"""Makes one more run, and returns its seconds on the clock and on the CPU."""


@contextlib.contextmanager
def started(name: str, python: Path, url: str) -> Iterator[Timer]:
    """A fresh process that has just ended its first run."""
    with subprocess.Popen(
        [python, "-m", "benchmarks.overhead.worker", name, url],
        cwd=Path(__file__).parents[2],
        env=_environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as worker:

        def outcome() -> tuple[float, float]:
            if not (worker.stdout and (line := worker.stdout.readline())):
                raise SystemExit(f"{name} stopped with the error above.")
            wall, cpu = map(float, line.split())
            return wall, cpu

        def run() -> tuple[float, float]:
            print(file=worker.stdin, flush=True)
            return outcome()

        outcome()
        yield run


def _environment() -> dict[str, str]:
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
