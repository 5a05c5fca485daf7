"""Seconds a task with lessons, against the same tasks without. Run: python -m benchmarks.lesson_cost [SET]"""

import argparse
from statistics import mean, median

from benchmarks.evaluating import LESSON_WORLDS, MODEL, contestant_for, tasks_of
from footwork.evals.trials import Outcome
from footwork.models import load_model


def figures(outcomes: list[Outcome]) -> dict[str, float]:
    """One runaway answer can move the mean, so the median stands beside it."""
    seconds = [one.seconds or 0 for one in outcomes]
    return {
        "passed": sum(not one.failure for one in outcomes),
        "mean seconds": mean(seconds),
        "median seconds": median(seconds),
        "mean tokens read": mean(one.tokens_read for one in outcomes),
        "mean tokens written": mean(one.tokens_written for one in outcomes),
    }


def report(untaught: list[Outcome], taught: list[Outcome]) -> None:
    before, after = figures(untaught), figures(taught)
    print(f"\n{f'{len(taught)} tasks':20}{'no lessons':>12}{'lessons':>12}{'ratio':>8}")
    for name in before:
        ratio = f"{after[name] / before[name]:.2f}" if before[name] else "-"
        print(f"{name:20}{before[name]:12.4g}{after[name]:12.4g}{ratio:>8}")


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
        print(f"{task.id:40}", *(f"{done[-1].seconds or 0:8.1f} s" for done in outcomes.values()), flush=True)

    report(outcomes[0], outcomes[options.lessons])


if __name__ == "__main__":
    main()
