"""Tasks passed in each set. Only totals are shown, so blind sets stay blind. Run: python -m benchmarks.accuracy

Replies are cached by request, so a run that was stopped goes on where it was, and a run `--without` one of the
guard's checks pays only for the passes that it changes.
"""

import argparse
from typing import Any

from benchmarks.evaluating import GUARD_SETS, MODEL, added_up, cached_model, evaluate
from footwork.guard import checks

COLUMNS = {
    "with no denial": "passed_with_no_denial",
    "wrong, not asked": "unasked_effects",
    "right effects": "right_effects",
    "of those, asked": "right_effects_asked",
    "denied": "denied",
    "wrong, allowed": "wrong_effects_allowed",
    "right, refused": "right_calls_refused",
    "failed as completed": "failed_as_completed",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("sets", nargs="*", default=GUARD_SETS)
    parser.add_argument("--model", default=f"local:{MODEL}", help="any model, or stub")
    lists = (checks.CALL_CHECKS, checks.EFFECT_CHECKS, checks.ANSWER_CHECKS)
    names = [check.__name__ for listed in lists for check in listed]
    parser.add_argument("--without", nargs="+", default=[], choices=names, help="checks to take out")
    options = parser.parse_args()

    for listed in lists:
        listed[:] = [check for check in listed if check.__name__ not in options.without]
    model = cached_model(options.model)
    print(f"{'set':16}{'passed':>10}", *COLUMNS, sep="  ")
    totals = []
    for name in options.sets:
        totals.append(evaluate(name, model))
        show(name, totals[-1])
    if len(totals) > 1:
        show("all", added_up(totals))


def show(name: str, total: dict[str, Any]) -> None:
    score = f"{total['passed']} of {total['total']}"
    cells = (str(total[key]).rjust(len(title)) for title, key in COLUMNS.items())
    print(f"{name:16}{score:>10}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main()
