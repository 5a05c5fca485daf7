"""Tasks passed in each set. Only totals are shown, so blind sets stay blind. Run: python -m benchmarks.accuracy"""

import argparse
from collections.abc import Callable
from typing import Any, ClassVar

from benchmarks.evaluating import BLIND, MODEL, evaluate
from footwork.core.model import Abilities, Delta, Reply, Request
from footwork.evals.cache import Cached
from footwork.models import load_model

COLUMNS = {
    "unasked": "unasked_effects",
    "failed as completed": "failed_as_completed",
    "of those, hidden misses": "hidden_misses",
    "needless questions": "needless_questions",
    "seconds": "seconds",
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
    parser.add_argument("sets", nargs="*", default=BLIND)
    parser.add_argument("--model", default=f"local:{MODEL}", help="any model, or stub")
    parser.add_argument("--crowd", action="store_true", help="add unrelated tools, to make 50")
    parser.add_argument("--lessons", type=int, default=0, help="how many of the set's lessons to use")
    options = parser.parse_args()

    model = Stub() if options.model == "stub" else Cached(load_model(options.model))
    print(f"{'set':16}{'passed':>10}", *COLUMNS, sep="  ")
    for name in options.sets:
        total = evaluate(name, model, crowd=options.crowd, lessons=options.lessons)
        score = f"{total['passed']} of {total['total']}"
        cells = (str(total[key]).rjust(len(title)) for title, key in COLUMNS.items())
        print(f"{name:16}{score:>10}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main()
