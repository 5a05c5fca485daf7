"""Run a peer on a set of tasks. Run: python -m benchmarks.peers pydantic-ai --out FILE"""

import argparse
import json
import os
import subprocess
from pathlib import Path
from typing import Any

from benchmarks.evaluating import MODEL, tasks_of
from benchmarks.peers.environment import NO_TELEMETRY, python_for
from benchmarks.peers.results import Results
from benchmarks.peers.server import Server, serve
from footwork.evals.judge import Task, judge

PEERS = ("pydantic-ai",)
BENCHMARKS = Path(__file__).parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("--template", type=Path, help="a Jinja chat template, for any model but SmolLM3")
    parser.add_argument("--model", default=MODEL, help="whatever may follow local:")
    parser.add_argument("--tasks", default="blind/cowork", metavar="NAME", help="a set in benchmarks/tasks")
    parser.add_argument("--first", type=int, metavar="N", help="only the first N tasks")
    parser.add_argument("--task-timeout", type=float, metavar="S", help="fail a task after S seconds")
    parser.add_argument("--out", type=Path, required=True, help="a JSON Lines file; tasks already in it are skipped")
    options = parser.parse_args()

    tasks = tasks_of(options.tasks)[: options.first]
    results = Results(options.out, setup=f"{options.peer} with {options.tasks} on {options.model}")
    if waiting := [task for task in tasks if task.id not in results.rows]:
        python = python_for(options.peer)
        with serve(options.template, options.model) as server:
            for task in waiting:
                row = results.add(task.id, attempt(python, server, task.prompt, options))
                verdict = row["error"] or judge(task, row["answer"], row["effects"]).failure or "passed"
                print(f"{task.id:24}{row['seconds']:7.1f} s  {verdict}", flush=True)
    print_summary(options.peer, tasks, results)


def tools_module(tasks: str) -> str:
    return "benchmarks.tasks." + tasks.replace("/", ".")


def attempt(python: Path, server: Server, prompt: str, options: argparse.Namespace) -> dict[str, Any]:
    """A task has a process of its own. Starting it and caching the peer's standing prompt are not counted."""
    setup = {"peer": options.peer, "tools": tools_module(options.tasks), "timeout": options.task_timeout}
    with subprocess.Popen(
        [python, "-m", "benchmarks.peers.worker"],
        cwd=BENCHMARKS.parent,
        env=os.environ | NO_TELEMETRY | {"no_proxy": "127.0.0.1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as worker:

        def exchange(message: object) -> str:
            print(json.dumps(message), file=worker.stdin, flush=True)
            if reply := worker.stdout.readline():
                return reply
            raise SystemExit(f"{options.peer} stopped with the error above.")

        exchange(setup | {"url": f"{server.url}/v1", "key": server.key})
        before = server.tokens()
        outcome = json.loads(exchange(prompt))
    return outcome | {"tokens": {kind: count - before[kind] for kind, count in server.tokens().items()}}


def print_summary(peer: str, tasks: list[Task], results: Results) -> None:
    rows = [results.rows[task.id] for task in tasks]
    verdicts = [judge(task, row["answer"], row["effects"]) for task, row in zip(tasks, rows, strict=True)]
    passed = sum(verdict.failure is None for verdict in verdicts)
    seconds = sum(row["seconds"] for row in rows)
    print(f"\n{peer} passed {passed} of {len(tasks)} in {seconds:.0f} s")
    print(f"Tasks with an unasked effect: {sum(bool(verdict.wrong) for verdict in verdicts)}")
    print(f"Seconds per passed task: {f'{seconds / passed:.1f}' if passed else 'none passed'}")


if __name__ == "__main__":
    main()
