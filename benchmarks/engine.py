"""Reading and writing speed by quantisation and threads. Run: python -m benchmarks.engine WEIGHTS.gguf..."""

import asyncio
import os
import subprocess
import sys
import time
from pathlib import Path

from footwork.core.model import Message, Request
from footwork.models import load_model
from footwork.models.local.engine import thread_count


async def measure(weights: str) -> str:
    model = load_model(f"local:{weights}")
    await model.open()
    asked = (Message("user", " ".join(f"Row {row} is fine." for row in range(25)) + " Tell a long story about it."),)
    start = time.perf_counter()
    read = (await model.reply(Request("read", asked, max_tokens=1), lambda _: None)).usage.input_tokens
    middle = time.perf_counter()
    written = (await model.reply(Request("write", asked, max_tokens=40), lambda _: None)).usage.output_tokens
    return f"{read / (middle - start):10.1f}{written / (time.perf_counter() - middle):10.1f}"


def main() -> None:
    if sys.argv[1:2] == ["--one"]:
        return print(asyncio.run(measure(sys.argv[2])))
    print(f"{'tokens a second':40}{'threads':>8}{'read':>10}{'written':>10}")
    cores = thread_count()
    for weights in sys.argv[1:]:
        for threads in sorted({max(cores // 2, 1), cores, cores * 2}):
            print(f"{Path(weights).name:40}{threads:8}", end="", flush=True)
            command = [sys.executable, "-m", "benchmarks.engine", "--one", weights]
            subprocess.run(command, env=os.environ | {"FOOTWORK_THREADS": str(threads)}, check=True)


if __name__ == "__main__":
    main()
