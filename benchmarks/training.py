"""A desk's tasks, before and after training on its lessons. Run: python -m benchmarks.training FOLDER [DESK]...

Each model is trained into FOLDER with default settings. Training and replies are kept, so a run that was stopped
goes on where it was. Only totals are shown, so blind sets stay blind.
"""

import argparse
import json
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks.evaluating import MODEL, TASKS, evaluate, lessons_of
from footwork.evals.cache import Cached
from footwork.models import load_model
from footwork.runtime.tool_sources import load_tools
from footwork.strategies import trained
from footwork.training import train

DESKS = ("blind/kennels", "blind/printshop")
COLUMNS = ("passed", "no denial", "recurring", "near misses", "one-offs", "wrong, not asked", "asked", "s a pass")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.training", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("desks", nargs="*", default=DESKS)
    parser.add_argument("--lessons", type=int, nargs="+", default=[0, 240], help="how many; 0 is untrained")
    parser.add_argument("--time", action="store_true", help="use no cached reply. The machine must be idle")
    options = parser.parse_args()

    print(f"{'desk':16}{'lessons':>18}", *(title.rjust(9) for title in COLUMNS), sep="  ")
    for desk in options.desks:
        for count in options.lessons:
            name = f"local:{MODEL}"
            if count:
                folder = options.folder / f"{Path(desk).name}-{count}"
                name = train(lessons_of(desk, count), load_tools(str(TASKS / f"{desk}.py")), folder).model
            model = load_model(name) if options.time else Cached(load_model(name))
            show(desk, str(count), evaluate(desk, model, strategy="auto"))
            if count and not options.time:
                with mock.patch.object(trained, "_out_of_its_depth", lambda *_: None):
                    show(desk, f"{count}, mix-in only", evaluate(desk, model, strategy="auto"))


def show(desk: str, lessons: str, total: dict[str, Any]) -> None:
    padded = (cell.rjust(max(len(title), 9)) for cell, title in zip(row(desk, total), COLUMNS, strict=True))
    print(f"{desk:16}{lessons:>18}", *padded, sep="  ", flush=True)


def row(desk: str, total: dict[str, Any]) -> list[str]:
    passed = {task["task"] for task in total["tasks"] if not task["failure"]}
    groups: dict[str, list[bool]] = {"routine": [], "near": [], "one-off": []}
    for task in map(json.loads, (TASKS / f"{desk}.jsonl").read_text("utf-8").splitlines()):
        groups["near" if task["near"] else "routine" if task["routine"] else "one-off"].append(task["id"] in passed)
    return [
        f"{total['passed']} of {total['total']}",
        str(total["passed_with_no_denial"]),
        *(f"{sum(group)} of {len(group)}" for group in groups.values()),
        str(total["unasked_effects"]),
        f"{total['right_effects_asked']} of {total['right_effects']}",
        str(total["seconds_per_pass"] or "-"),
    ]


if __name__ == "__main__":
    main()
