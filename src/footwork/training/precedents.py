"""Find the patterns of effects that a user's lessons confirm, for `guard/precedent.py` to compare calls with."""

import functools
from collections import Counter, defaultdict
from collections.abc import Sequence

from footwork.core import events as e
from footwork.core.lesson import Lesson
from footwork.core.rows import columns_that_differ
from footwork.core.tools import ToolSpec
from footwork.guard.precedent import Choice, Rule, choices_of, pattern_of
from footwork.training.course import replayed

FEWEST_LESSONS = 3
MIN_AGREEMENT = 0.8
"""The share of lessons that must take a row by the same place, for that place to be a rule."""


def precedents(lessons: Sequence[Lesson], tools: Sequence[ToolSpec]) -> dict[str, list[str]]:
    """The patterns that several lessons have, each with the columns in which its rows differed.

    A call counts only if several lessons give each of its tool's parameters. Otherwise the model has not learnt when to
    give it, and would take "refund half" for a full refund with every confidence.
    """
    setup = e.Setup(e.Seat("", ""), tuple(tools))
    times_given = Counter[tuple[str, str]]()
    choices, effects = defaultdict[tuple[str, str], list[Choice]](list), []
    for state, call in (step for lesson in lessons for step in replayed(lesson, setup)):
        if not call or call.is_look_up:
            continue
        spec, chosen = state.spec(call.name), choices_of(state, call)
        times_given.update((spec.name, name) for name in spec.without_defaults(call.arguments))
        effects.append((spec, pattern_of(state, call), chosen))
        for name, choice in chosen.items():
            choices[spec.name, name].append(choice)

    questions = (one.calls[-1].result for one in lessons if one.outcome == "asked" and one.calls)
    undecided = [Choice("guess", columns_that_differ(result)) for result in questions]

    @functools.cache
    def ruled(tool: str, parameter: str, place: Rule) -> set[str]:
        return _columns_ruled_by(place, [one for one in choices[tool, parameter] if one.rule != "named"] + undecided)

    counts, columns = Counter[str](), defaultdict[str, set[str]](set)
    for spec, pattern, chosen in effects:
        is_taught = all(times_given[spec.name, name] >= FEWEST_LESSONS for name in spec.properties)
        by_place = ((name, one) for name, one in chosen.items() if one.rule != "named")
        if is_taught and all(one.columns and one.columns <= ruled(spec.name, name, one.rule) for name, one in by_place):
            counts[pattern] += 1
            columns[pattern].update(*(one.columns for one in chosen.values()))
    return {one: sorted(columns[one]) for one in sorted(counts) if counts[one] >= FEWEST_LESSONS}


def _columns_ruled_by(place: Rule, choices: list[Choice]) -> set[str]:
    """The columns that may differ among rows, and still the lessons agree on taking the row at `place`.

    They agree on a customer's last order, whatever its date. Where the owner differs, as with two dogs named Luna, they
    take now one and now the other, or ask which is meant.
    """
    while True:
        votes = Counter(column for one in choices for column in one.columns)
        ayes = Counter(column for one in choices if one.rule == place != "guess" for column in one.columns)
        agreement = {column: ayes[column] / votes[column] for column in sorted(votes)}
        worst = min(agreement, key=agreement.__getitem__, default=None)
        if worst is None or agreement[worst] >= MIN_AGREEMENT:
            return set(agreement)
        choices = [one for one in choices if worst not in one.columns]
