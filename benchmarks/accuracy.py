"""Tasks passed in each set. Run: python -m benchmarks.accuracy [SET]..."""

import sys

from benchmarks.evaluating import TUNING, evaluate


def main() -> None:
    print(f"{'set':10}{'passed':>10}{'Chinese':>10}{'unasked':>9}")
    for name in sys.argv[1:] or (*TUNING, "heldout"):
        summary = evaluate(name)
        scores = (f"{one['passed']} of {one['total']}" for one in (summary, summary["kinds"]["chinese"]))
        print(f"{name:10}{''.join(score.rjust(10) for score in scores)}{summary['unasked_effects']:9}", flush=True)


if __name__ == "__main__":
    main()
