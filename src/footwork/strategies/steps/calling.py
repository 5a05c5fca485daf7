"""From a choice of tool to the events of a step."""

from collections.abc import Iterable, Sequence

from footwork.core import events as e
from footwork.core.state import call_key
from footwork.core.strategy import Asking
from footwork.reading import Proposal
from footwork.strategies.decisions import request
from footwork.strategies.steps.arguments.blank import Missing
from footwork.strategies.steps.arguments.repeating import calls_of
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence, came_good
from footwork.strategies.steps.language import mentions, splitting
from footwork.strategies.steps.matching import STRONG, WEAK, Choice, Fit, choose
from footwork.strategies.steps.sayings import say

Decision = list[e.Event]
"""The events of one step. There are none if the part needs no more."""


def call_best(
    fits: Sequence[Fit], step: str, evidence: Evidence, dialogue: Dialogue, among: Sequence[str] = ()
) -> Asking[Decision]:
    """A call to the best of `fits`, which change nothing. If that brings no new call, the next best gets one try."""
    for _ in range(2):
        if fits:
            choice = yield from choose(fits, step, evidence, dialogue)
            if decision := (yield from call(choice, evidence, among)):
                return decision
            fits = [fit for fit in fits if fit.entry is not choice.fit.entry]
    return []


def call(choice: Choice, evidence: Evidence, among: Sequence[str] = ()) -> Asking[Decision]:
    entry = choice.fit.entry
    try:
        calls = yield from calls_of(entry, evidence, choice.dialogue, among)
    except Missing:
        return []
    named, given = mentions.names(evidence.part.core), " ".join(str(one) for one in calls)
    is_beside_the_point = (named and not any(mentions.occurs(name, given) for name in named)) or not any(calls)
    is_a_guess = choice.fit.score < (STRONG if named else WEAK)
    if is_beside_the_point and is_a_guess and entry.parameters and not entry.spec.required:
        return []  # A guess that asks for everything always finds something.
    return new([Proposal(entry.name, arguments) for arguments in calls], evidence)


def new(calls: Iterable[Proposal], evidence: Evidence) -> Decision:
    """Those of `calls` that the run has not made yet."""
    made = {one.key for one in evidence.state.turn.calls}
    fresh = {key: one for one in calls if (key := call_key(one.name, one.arguments)) not in made}
    return request(evidence.state, list(fresh.values()))


def skip(why: str, evidence: Evidence) -> Decision:
    return [e.Concluded(say(why, evidence.zh, part=evidence.part.core), "skipped")]


def builds_on_nothing(evidence: Evidence) -> bool:
    """Whether the part before this one came to nothing, so that "it" has nothing to stand for."""
    if mentions.quotations(evidence.part.core) or evidence.part.dictated:
        return False
    steps = evidence.state.turn.steps
    for step in reversed(steps):
        if step.conclusion:
            return step.conclusion.kind == "skipped" and not splitting.depends(step.part or "")
        if step.calls and evidence.kind(step.calls[0]) == "computes":
            return not any(map(came_good, step.calls))
        if step.calls and evidence.kind(step.calls[0]) == "looks":
            return not any(came_good(one) for other in steps if other.part == step.part for one in other.calls)
    return False
