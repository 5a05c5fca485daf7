"""A tuning set with one check of `steps` taken out at a time. Run: python -m benchmarks.ablation [CHECK]...

Replies are cached by request, so each row pays only for the passes that it changes.
"""

import argparse
from collections.abc import Callable
from typing import Any
from unittest import mock

from benchmarks.evaluating import MODEL, TUNING, evaluate
from footwork.evals.cache import Cached
from footwork.models import load_model


def returning(value: Any) -> Callable[..., Any]:
    return lambda *_: value


def no_objection(*_: Any) -> Any:
    """Stands in for a check that may ask the model."""
    yield from ()
    return ""


# What takes each check's place, under footwork.strategies.
WITHOUT: dict[str, tuple[str, Any]] = {
    "orders": ("steps.calls._unordered", no_objection),
    "conditions": ("steps.progress.Progress.unjudged", []),
    "identifiers": ("sources.Sources.unknown_identifier", returning(None)),
    "figures": ("sources.Sources.unknown_figure", returning(None)),
    "origins": ("steps.calls._is_left_open", no_objection),
    "queries": ("sources.Sources.unused_figure", returning(None)),
    "strangers": ("sources.Sources.has_another", returning(False)),
    "repeats": ("steps.calls.is_repeat", returning(False)),
    "looking": ("steps.strategy._must_call", returning(False)),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ablation", description=__doc__)
    parser.add_argument("checks", nargs="*", default=list(WITHOUT))
    parser.add_argument("--set", default=TUNING[0], choices=TUNING)
    options, model = parser.parse_args(), Cached(load_model(f"local:{MODEL}"))

    def show(row: str) -> None:
        total = evaluate(options.set, model)
        passed = f"{total['passed']} of {total['total']}"
        print(f"{row:14}{passed:>10}{total['unasked_effects']:9}{total['failed_as_completed']:21}", flush=True)

    print(f"{'without':14}{'passed':>10}{'unasked':>9}{'failed as completed':>21}")
    show("nothing")
    for check in options.checks:
        place, stand_in = WITHOUT[check]
        with mock.patch(f"footwork.strategies.{place}", stand_in):
            show(check)


if __name__ == "__main__":
    main()
