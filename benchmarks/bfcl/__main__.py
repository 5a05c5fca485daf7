"""Score a way of calling tools on BFCL. Run: python -m benchmarks.bfcl native --out FILE"""

import argparse
import contextlib
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.bfcl import cases, native, ours
from benchmarks.bfcl.judge import failure
from benchmarks.evaluating import MODEL
from benchmarks.peers.results import Results
from benchmarks.peers.server import serve
from footwork.models import load_model

Attempt = Callable[[cases.Case], dict[str, Any]]
"""Gives `calls`, a list of (name, arguments), and anything else that is worth recording."""


@contextlib.contextmanager
def native_mode(options: argparse.Namespace) -> Iterator[Attempt]:
    with serve(options.template, options.model) as server:
        yield partial(native.attempt, server)


@contextlib.contextmanager
def footwork_mode(options: argparse.Namespace) -> Iterator[Attempt]:
    yield partial(ours.attempt, load_model(f"local:{options.model}"))


# A mode is a context manager that takes the options, starts what it needs, and yields an Attempt.
MODES = {"native": native_mode, "footwork": footwork_mode}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bfcl", description=__doc__)
    parser.add_argument("mode", choices=MODES)
    parser.add_argument(
        "--template", type=Path, help="a Jinja chat template with tool calls, for any model but SmolLM3"
    )
    parser.add_argument("--model", default=MODEL, help="whatever may follow local:")
    parser.add_argument("--first", type=int, metavar="N", help="only the first N cases")
    parser.add_argument("--out", type=Path, required=True, help="a JSON Lines file; cases already in it are skipped")
    parser.add_argument("--report", action="store_true", help="run nothing, and print the table so far")
    options = parser.parse_args()

    chosen = cases.load()[: options.first]
    results = Results(options.out, setup=f"{options.mode} on {options.model}")
    if not options.report and (waiting := [case for case in chosen if case.id not in results.rows]):
        with MODES[options.mode](options) as attempt:
            for case in waiting:
                start = time.perf_counter()
                outcome = attempt(case)
                row = results.add(case.id, outcome | {"seconds": round(time.perf_counter() - start, 2)})
                print(f"{case.id:20}{row['seconds']:7.1f} s  {failure(case, row['calls']) or 'passed'}", flush=True)
    print_table([(case, results.rows[case.id]) for case in chosen if case.id in results.rows])


def print_table(done: list[tuple[cases.Case, dict[str, Any]]]) -> None:
    print(f"\n{'category':14}{'passed':>12}{'share':>8}{'unparsed':>10}{'cut off':>9}{'s a case':>10}")
    for category in (*cases.CATEGORIES, "overall"):
        if part := [(case, row) for case, row in done if category in (case.category, "overall")]:
            passed = sum(failure(case, row["calls"]) is None for case, row in part)
            unparsed, cut_off, seconds = (
                sum(row.get(key, 0) for _, row in part) for key in ("unparsed", "cut_off", "seconds")
            )
            score = f"{passed} of {len(part)}"
            print(
                f"{category:14}{score:>12}{passed / len(part):8.1%}{unparsed:10}{cut_off:9}{seconds / len(part):10.1f}"
            )


if __name__ == "__main__":
    main()
