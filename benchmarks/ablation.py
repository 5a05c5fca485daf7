"""The tuning sets with one technique of `steps` taken out at a time. Run: python -m benchmarks.ablation [NAME]...

Replies are cached by request, so each row pays only for the passes that it changes.
"""

import argparse
import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks.evaluating import ROOT, TUNING
from benchmarks.peers.server import MODEL
from footwork import Agent
from footwork.evals.cache import Cached
from footwork.evals.judge import read_tasks
from footwork.evals.report import summary
from footwork.evals.trials import Contestant, Outcome
from footwork.models import load_model
from footwork.sources import load_tools, module_of
from footwork.strategies.steps.arguments.blank import ABSENT


def asking(value: Callable[..., Any]) -> Callable[..., Any]:
    """A stand-in for a function that may ask the model."""

    def stand_in(*given: Any, **_: Any) -> Any:
        yield from ()
        return value(*given)

    return stand_in


# What each technique's absence replaces, under footwork.strategies.steps.
WITHOUT: dict[str, dict[str, Any]] = {
    "nothing": {},
    "conditions": {"conditions.judge": asking(lambda *_: True)},
    "a call for each item": {"arguments.repeating._for_each": lambda entry, first, evidence: [first]},
    "second hops": {"looking.hop": asking(lambda *_: [])},
    "another try after a miss": {"looking._try_another": asking(lambda *_: [])},
    "mending from an error": {"looking.mend": asking(lambda *_: []), "acting.mend": asking(lambda *_: [])},
    "look-ups for an order": {"acting._look_for": asking(lambda *_: []), "acting._look_up": asking(lambda *_: [])},
    "checks on an order's tool": {
        "orders._is_ruled_out": lambda *_: False,
        "orders._is_supported": asking(lambda *_: True),
    },
    "the model's say in the tool": {"matching.MODEL_WEIGHT": 0.0},
    "shared words": {"matching.WORDS_WEIGHT": 0.0},
    "the glossary": {"language.glossary._GLOSSES": {}},
    "grounding": {"arguments.filling.grounded": lambda blank, value: value is not ABSENT},
    "sums by rule": {"arithmetic.sum_of": lambda evidence: None},
    "passing by reference": {"arguments.filling.exact": lambda blank: ABSENT},
    "the encoder": {"dialogue.Dialogue.near": asking(lambda *_: ())},
}


def score(name: str, model: Cached) -> list[Outcome]:
    source = str(ROOT / "benchmarks" / "tasks" / f"{name}.py")
    contestant = Contestant(name, Agent(model, load_tools(source)), [], [module_of(source).EFFECTS], model)
    return [contestant.attempt(task, task.id) for task in read_tasks(Path(source).with_suffix(".jsonl"))]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ablation", description=__doc__)
    parser.add_argument("rows", nargs="*", default=list(WITHOUT))
    parser.add_argument("--sets", default=",".join(TUNING))
    options, model = parser.parse_args(), Cached(load_model(f"local:{MODEL}"))
    print(f"{'without':30}{'passed':>12}{'unasked':>9}{'tokens written':>16}")
    for row in options.rows:
        with contextlib.ExitStack() as patches:
            for place, stand_in in WITHOUT[row].items():
                patches.enter_context(mock.patch(f"footwork.strategies.steps.{place}", stand_in))
            total = summary(row, [outcome for name in options.sets.split(",") for outcome in score(name, model)])
        passed = f"{total['passed']} of {total['total']}"
        print(f"{row:30}{passed:>12}{total['unasked_effects']:9}{total['tokens_written']:16}", flush=True)


if __name__ == "__main__":
    main()
