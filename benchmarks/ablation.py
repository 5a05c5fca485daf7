"""A set with one of the guard's checks taken out at a time. Run: python -m benchmarks.ablation [CHECK]...

Replies are cached by request, so each row pays only for the passes that it changes.
"""

import argparse

from benchmarks.evaluating import GUARD_SETS, MODEL, TUNING, added_up, evaluate
from footwork.evals.cache import Cached
from footwork.guard import checks
from footwork.models import load_model

LISTS = (checks.CALL_CHECKS, checks.EFFECT_CHECKS, checks.ANSWER_CHECKS)


def main() -> None:
    by_name = {check.__name__: (listed, check) for listed in LISTS for check in listed}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ablation", description=__doc__)
    parser.add_argument("checks", nargs="*", default=list(by_name))
    parser.add_argument("--sets", nargs="+", default=TUNING[:1], choices=[*TUNING, *GUARD_SETS])
    options, model = parser.parse_args(), Cached(load_model(f"local:{MODEL}"))

    def show(row: str) -> None:
        total = added_up([evaluate(name, model) for name in options.sets])
        passed = f"{total['passed']} of {total['total']}"
        asked = f"{total['right_effects_asked']} of {total['right_effects']}"
        print(f"{row:22}{passed:>10}{total['unasked_effects']:17}{asked:>21}", flush=True)

    print(f"{'without':22}{'passed':>10}{'wrong, not asked':>17}{'right effects asked':>21}")
    show("nothing")
    for name in options.checks:
        listed, check = by_name[name]
        place = listed.index(check)
        listed.remove(check)
        show(name)
        listed.insert(place, check)


if __name__ == "__main__":
    main()
