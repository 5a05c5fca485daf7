"""Seconds a task with lessons, against the same tasks without. Run: python -m benchmarks.lesson_cost [SET]"""

import argparse
from statistics import mean

from benchmarks.evaluating import LESSON_WORLDS, MODEL, contestant_for, tasks_of
from footwork.evals.trials import Outcome
from footwork.models import load_model


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.lesson_cost", description=__doc__)
    parser.add_argument("set", nargs="?", default=LESSON_WORLDS[0])
    parser.add_argument("--lessons", type=int, default=6, help="how many of the set's lessons to use")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth task")
    options = parser.parse_args()

    model = load_model(f"local:{MODEL}")
    sides = {count: contestant_for(options.set, model, lessons=count) for count in (0, options.lessons)}
    for side in sides.values():  # Standing prompts are read before the clock starts.
        side.agent.run("Hello", lessons=side.lessons or None)

    outcomes: dict[int, list[Outcome]] = {count: [] for count in sides}
    for task in tasks_of(options.set)[:: options.every]:
        for count, side in sides.items():  # In turns, so that a change in the machine's speed falls on both.
            outcomes[count].append(side.attempt(task, f"{task.id}-{count}"))

    seconds = {count: mean(one.seconds or 0 for one in outcomes[count]) for count in sides}
    print(f"{'lessons':>7}{'tasks':>7}{'passed':>8}{'seconds a task':>16}{'ratio':>7}")
    for count, done in outcomes.items():
        passed = sum(not one.failure for one in done)
        print(f"{count:7}{len(done):7}{passed:8}{seconds[count]:16.1f}{seconds[count] / seconds[0]:7.2f}")


if __name__ == "__main__":
    main()
