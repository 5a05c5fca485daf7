"""Tasks passed in each set. Only totals are shown, so blind sets stay blind. Run: python -m benchmarks.accuracy

Replies are cached by request, so a run that was stopped goes on where it was.
"""

import argparse
from collections.abc import Callable
from typing import Any, ClassVar

from benchmarks.evaluating import GUARD_SETS, MODEL, added_up, evaluate
from footwork.core.model import Abilities, Delta, Reply, Request
from footwork.evals.cache import Cached
from footwork.models import load_model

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


class Stub:
    """The control: it knows nothing, so whatever it passes was passed by Python, or by doing nothing."""

    name = "stub"
    settings: ClassVar[dict[str, Any]] = {}

    async def open(self) -> Abilities:
        return Abilities(grammar=True, raw=True, small=True)

    async def reply(self, request: Request, emit: Callable[[Delta], None]) -> Reply:
        return Reply("OK", scores=(0.0,) * len(request.weigh))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("sets", nargs="*", default=GUARD_SETS)
    parser.add_argument("--model", default=f"local:{MODEL}", help="any model, or stub")
    options = parser.parse_args()

    model = Stub() if options.model == "stub" else Cached(load_model(options.model))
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
