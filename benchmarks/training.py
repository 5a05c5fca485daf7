"""A desk's tasks, before and after training on its lessons. Run: python -m benchmarks.training FOLDER [DESK]...

Each model is trained into FOLDER with default settings. Training and replies are kept, so a run that was stopped
goes on where it was. Only totals are shown, so blind sets stay blind.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from benchmarks.chart import stacked_bars
from benchmarks.evaluating import MODEL, TASKS, evaluate, lessons_of
from footwork import Agent
from footwork._support.threads import wait_for
from footwork.evals.cache import Cached
from footwork.models import load_model
from footwork.runtime.tool_sources import load_tools
from footwork.training import train

DESKS = ("blind/kennels", "blind/printshop")
GROUPS = ("recurring", "near misses", "one-offs")
COLUMNS = ("passed", "no denial", *GROUPS, "wrong, not asked", "asked", "s a pass")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.training", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("desks", nargs="*", default=DESKS)
    parser.add_argument("--lessons", type=int, nargs="+", default=[0, 240], help="how many; 0 is untrained")
    parser.add_argument("--base", default=MODEL, help="whatever may follow local:")
    parser.add_argument("--time", action="store_true", help="use no cached reply. The machine must be idle")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth task")
    parser.add_argument("--group", choices=GROUPS, help="only these tasks")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the last desk's passes as SVG")
    options = parser.parse_args()

    print(f"{'desk':16}{'lessons':>18}", *(title.rjust(9) for title in COLUMNS), sep="  ")
    for desk in options.desks:
        only = [task for task, group in groups_of(desk).items() if options.group in (group, None)][:: options.every]
        bars = {}
        for count in options.lessons:
            show(desk, str(count), total := measure(desk, count, only, options))
            bars[f"{count} lessons"] = {group: sum(passes) for group, passes in by_group(desk, total).items()}
        if options.chart:
            options.chart.write_text(stacked_bars(f"Tasks passed at {Path(desk).name}", bars, len(only)), "utf-8")


def measure(desk: str, count: int, only: list[str], options: argparse.Namespace) -> dict[str, Any]:
    """Train on `count` lessons, and run the tasks. The model is let go on return, as the next fit needs its memory."""
    name, tools = f"local:{options.base}", load_tools(str(TASKS / f"{desk}.py"))
    if count:
        folder = options.folder / f"{Path(desk).name}-{count}"
        name = train(lessons_of(desk, count), tools, folder, base=options.base).model
    model = load_model(name) if options.time else Cached(load_model(name))
    if options.time:  # The standing prompts are read before the clock starts.
        wait_for(Agent(model, tools).prepare)
    return evaluate(desk, model, "auto", only)


def show(desk: str, lessons: str, total: dict[str, Any]) -> None:
    padded = (cell.rjust(max(len(title), 9)) for cell, title in zip(row(desk, total), COLUMNS, strict=True))
    print(f"{desk:16}{lessons:>18}", *padded, sep="  ", flush=True)


def groups_of(desk: str) -> dict[str, str]:
    """Each task's group, by its id."""
    tasks = map(json.loads, (TASKS / f"{desk}.jsonl").read_text("utf-8").splitlines())
    return {one["id"]: "near misses" if one["near"] else "recurring" if one["routine"] else "one-offs" for one in tasks}


def by_group(desk: str, total: dict[str, Any]) -> dict[str, list[bool]]:
    """Whether each task of each group passed."""
    group_of = groups_of(desk)
    return {name: [not one["failure"] for one in total["tasks"] if group_of[one["task"]] == name] for name in GROUPS}


def row(desk: str, total: dict[str, Any]) -> list[str]:
    return [
        f"{total['passed']} of {total['total']}",
        str(total["passed_with_no_denial"]),
        *(f"{sum(group)} of {len(group)}" for group in by_group(desk, total).values()),
        str(total["unasked_effects"]),
        f"{total['right_effects_asked']} of {total['right_effects']}",
        str(total["seconds_per_pass"] or "-"),
    ]


if __name__ == "__main__":
    main()
