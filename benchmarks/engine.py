"""The engine's speed by its weights and settings. Run: python -m benchmarks.engine WEIGHTS...

Each row plans a few of florist's requests as `steps` would, in a process of its own, and differs from the first row in
one thing. The standing prompt is read before the clock starts.
"""

import asyncio
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from typing import Any
from unittest import mock

import xllamacpp

from benchmarks.evaluating import TASKS, tasks_of
from footwork import Agent
from footwork.models import Message, Request, load_model
from footwork.models.local import model as local
from footwork.models.local.machine import thread_count
from footwork.runtime.tool_sources import load_tools
from footwork.strategies.steps import prompt

REQUESTS = 4


def engine_parameters(ngram: int) -> Any:
    """With prompt lookup: after `ngram` tokens that stand earlier in the prompt, the next four are tried at once."""
    parameters = xllamacpp.xllamacpp.CommonParams()
    if ngram:
        parameters.speculative.types = [xllamacpp.common_speculative_type.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
        parameters.speculative.ngram_simple.size_n, parameters.speculative.ngram_simple.size_m = ngram, 4
    return parameters


async def measure(weights: str) -> str:
    model = load_model(f"local:{weights}")
    await model.open()
    standing = prompt.standing(Agent(model, load_tools(str(TASKS / "florist.py"))).setup, 6000)
    seconds, tokens = {"read": 0.0, "written": 0.0}, {"read": 0, "written": 0}
    for number, task in enumerate(tasks_of("florist")[:: 30 // REQUESTS][: REQUESTS + 1]):
        record = Message("user", f"Request: {task.prompt}\n{prompt.LANGUAGE} English\n")
        request = Request("plan", (*standing, record), len(standing), prefill=prompt.GOAL, raw=True, stop=("\nCall",))
        for kind, limit in (("read", 1), ("written", 30)):
            start = time.perf_counter()
            usage = (await model.reply(replace(request, max_tokens=limit), lambda _: None)).usage
            if number:  # The first has loaded the standing prompt.
                seconds[kind] += time.perf_counter() - start
                tokens[kind] += usage.input_tokens - usage.cached_tokens if kind == "read" else usage.output_tokens
    return "".join(f"{tokens[kind] / seconds[kind]:10.1f}" for kind in seconds)


def one(weights: str, threads: int, batch: int, ngram: int, flash: bool) -> None:
    os.environ["FOOTWORK_THREADS"] = str(threads)
    options = {"flash_attn_type": xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_ENABLED} if flash else {}
    with (
        tempfile.TemporaryDirectory() as folder,
        # Flash attention saves a prompt in another layout, which must not replace the usual one.
        mock.patch.dict(os.environ, {"FOOTWORK_CACHE": folder} if flash else {}),
        mock.patch.object(local, "shared_engine", partial(local.shared_engine, **options)),
        mock.patch.object(local, "BATCH", batch),
        mock.patch.object(xllamacpp, "CommonParams", lambda: engine_parameters(ngram)),
    ):
        speeds = asyncio.run(measure(weights))
    print(f"{speeds}{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:10.2f}")


def main() -> None:
    if sys.argv[1:2] == ["--one"]:
        return one(**json.loads(sys.argv[2]))
    first, *others = sys.argv[1:]
    cores = thread_count()
    usual = {"weights": first, "threads": cores, "batch": local.BATCH, "ngram": 0, "flash": False}
    changes = [{}, {"threads": max(cores // 2, 1)}, {"threads": cores * 2}, {"batch": 8}, {"batch": 512}]
    changes += [{"ngram": 2}, {"ngram": 3}, {"flash": True}, *({"weights": weights} for weights in others)]
    print(f"{'tokens a second':40}{'read':>10}{'written':>10}{'peak GB':>10}")
    for change in changes:
        row = ", ".join(f"{name} {os.path.basename(str(value))}" for name, value in change.items())  # noqa: PTH119
        print(f"{row or 'as shipped':40}", end="", flush=True)
        subprocess.run([sys.executable, "-m", "benchmarks.engine", "--one", json.dumps(usual | change)], check=True)


if __name__ == "__main__":
    main()
