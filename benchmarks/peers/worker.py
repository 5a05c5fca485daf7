"""Run one task on one peer. This runs in the peer's environment, so it must not import Footwork.

It reads its setup as a line of JSON, warms up and says so, reads the prompt, and writes the outcome.
"""

import importlib
import json
import os
import sys
import threading
import time


def main() -> None:
    channel, sys.stdout = sys.stdout, sys.stderr  # Peers print.
    setup = json.loads(input())
    tasks = importlib.import_module(setup["tools"])
    module = importlib.import_module(f"benchmarks.peers.agents.{setup['peer'].replace('-', '_')}")
    peer = module.Peer(tasks.TOOLS, setup["url"], setup["key"])
    peer.warm_up()
    print("ready", file=channel, flush=True)

    prompt = json.loads(input())
    outcome = {"answer": None, "error": "timed out"}

    def run() -> None:
        try:
            outcome.update(answer=peer.run(prompt), error=None)
        except Exception as error:
            outcome.update(error=f"{type(error).__name__}: {error}")

    start = time.perf_counter()
    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(setup["timeout"])
    facts = {"effects": tasks.EFFECTS, "seconds": round(time.perf_counter() - start, 2)}
    print(json.dumps(outcome | facts, default=str), file=channel, flush=True)
    os._exit(0)  # A peer that ran out of time cannot be stopped any other way.


if __name__ == "__main__":
    main()
