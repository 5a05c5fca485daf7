"""The tuning sets with one technique of `steps` taken out at a time. Run: python -m benchmarks.ablation [NAME]...

Replies are cached by request, so each row pays only for the passes that it changes.
"""

import pkgutil
import sys
from collections.abc import Callable
from typing import Any

from benchmarks.evaluating import TUNING, evaluate
from footwork import cli


def asking(value: Callable[..., Any]) -> Callable[..., Any]:
    """A stand-in for a function that may ask the model."""

    def stand_in(*given: Any, **_: Any) -> Any:
        yield from ()
        return value(*given)

    return stand_in


def absent(*_: Any) -> Any:
    return pkgutil.resolve_name("footwork.strategies.steps.arguments.blank:ABSENT")


# What each technique's absence replaces, under footwork.strategies.steps.
WITHOUT: dict[str, dict[str, Any]] = {
    "nothing": {},
    "conditions": {"conditions:judge": asking(lambda *_: True)},
    "a call for each item": {"arguments.repeating:_for_each": lambda entry, first, evidence: [first]},
    "second hops": {"looking:_hop": asking(lambda *_: [])},
    "another try after a miss": {"looking:_try_another": asking(lambda *_: [])},
    "look-ups for an order": {"acting:_look_for": asking(lambda *_: []), "acting:_look_up": asking(lambda *_: [])},
    "checks on an order's tool": {
        "orders:_is_ruled_out": lambda *_: False,
        "orders:_is_supported": asking(lambda *_: True),
    },
    "the model's say in the tool": {"matching:MODEL_WEIGHT": 0.0},
    "shared words": {"matching:WORDS_WEIGHT": 0.0},
    "the glossary": {"language.glossary:_GLOSSES": {}},
    "grounding": {"arguments.filling:grounded": lambda blank, value: value is not absent()},
    "sums by rule": {"arithmetic:sum_of": lambda evidence: None},
    "passing by reference": {"arguments.filling:exact": absent},
    "the encoder": {"dialogue:Dialogue.near": asking(lambda *_: ())},
}


def main() -> None:
    if sys.argv[1:2] == ["--without"]:
        for place, stand_in in WITHOUT[sys.argv[2]].items():
            module, _, path = place.partition(":")
            owner, _, name = path.rpartition(".")
            setattr(pkgutil.resolve_name(f"footwork.strategies.steps.{module}:{owner}"), name, stand_in)
        del sys.argv[1:3]
        return cli.main()
    print(f"{'without':30}{'passed':>12}{'unasked':>9}{'tokens written':>16}")
    for name in sys.argv[1:] or WITHOUT:
        sets = [evaluate(one, "--fresh", command=["-m", "benchmarks.ablation", "--without", name]) for one in TUNING]
        passed, total, unasked, written = (
            sum(one[key] for one in sets) for key in ("passed", "total", "unasked_effects", "tokens_written")
        )
        print(f"{name:30}{f'{passed} of {total}':>12}{unasked:9}{written:16}", flush=True)


if __name__ == "__main__":
    main()
