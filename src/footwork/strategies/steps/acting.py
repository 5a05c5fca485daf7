"""An order: look up what it lacks, and only then act."""

import re
from dataclasses import replace

from footwork.core import events as e
from footwork.core.strategy import Asking
from footwork.core.text import as_json
from footwork.reading import Proposal
from footwork.strategies.steps import arithmetic, calling, looking, orders, relevance
from footwork.strategies.steps.arguments import exact
from footwork.strategies.steps.arguments.blank import Missing
from footwork.strategies.steps.arguments.filling import lacking
from footwork.strategies.steps.arguments.repeating import calls_of
from footwork.strategies.steps.calling import Decision
from footwork.strategies.steps.catalogue import Entry
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence, came_good
from footwork.strategies.steps.excerpts import readable
from footwork.strategies.steps.language import hedges, mentions, moments, numerals, words
from footwork.strategies.steps.matching import STRONG, WEAK, Fit, best_first, choose
from footwork.strategies.steps.mending import mend
from footwork.strategies.steps.parameters import Parameter
from footwork.strategies.steps.sayings import say

MOST_LOOKS = 3
_BOTH = re.compile(r"(?:\band|&)(?: also)?(?: (?:to|in|into|as|on|by))?\b|[和及、]")
_SAYS_IT_IS_DONE = re.compile(r"(?i)\b(?:is|are|was|were|been|have|\w+['’](?:s|ve)) (?:\w+ed|done|sent|paid)\b|已")


def act(fits: list[Fit], evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    part = evidence.part
    if any(evidence.kind(call) == "acts" for call in evidence.calls):
        return (yield from mend(evidence, dialogue)) if evidence.tries[-1].calls[0].status == "failed" else []
    if hedges.withholds(evidence.state.turn.task, part, takes_a_time=_takes_a_time(fits[0].entry)):
        return calling.skip("no order", evidence)
    if not evidence.tries and (calling.builds_on_nothing(evidence) or _tells_of_a_failed_effect(evidence)):
        return calling.skip("no result", evidence)
    named = orders.named(fits, evidence)
    by_words_alone = fits[0].near is None and not fits[0].score
    choice = yield from choose(named or fits, part.request, evidence, dialogue, or_answer=by_words_alone)
    if choice.odds < 0:
        return calling.skip("no tool", evidence)
    entries = [fit.entry for fit in named] if len(named) > 1 and _BOTH.search(part.order) else [choice.fit.entry]
    if decision := (yield from _prepare(entries[0], evidence, dialogue)):
        return decision
    calls: list[Proposal] = []
    for entry in entries:
        try:
            if parameter := lacking(entry, evidence, dialogue):
                raise Missing(parameter)
            calls += [Proposal(entry.name, one) for one in (yield from calls_of(entry, evidence, choice.dialogue))]
        except Missing as missing:
            question = say("question", evidence.zh, wanted=missing.parameter.wanted, part=part.core)
            return (yield from _look_for(missing.parameter, evidence, dialogue)) or [e.Concluded(question, "question")]
    if left_out := _left_out(calls, evidence):
        return [e.Concluded(say("left out", evidence.zh, detail=left_out[0], part=part.core), "question")]
    return calling.new(calls, evidence)


def _tells_of_a_failed_effect(evidence: Evidence) -> bool:
    """As in "cancel it, and tell Jo that it is cancelled", once the cancelling has failed or was denied."""
    calls = [call for step in evidence.state.turn.steps[-1:] for call in step.calls if evidence.kind(call) == "acts"]
    return any(call.status != "ok" for call in calls) and bool(_SAYS_IT_IS_DONE.search(evidence.part.dictated))


def _takes_a_time(entry: Entry) -> bool:
    """As a parameter, or among the words of a message."""
    return any(one.role in ("moment", "content") for top in entry.parameters for one in (top, *top.fields))


def _left_out(calls: list[Proposal], evidence: Evidence) -> list[str]:
    """Figures, codes, addresses and quotations that no call has. Without them it would do something else."""
    order = moments.without(evidence.part.order)
    given = " ".join(readable(as_json(call.arguments)) for call in evidence.state.turn.calls)
    given += " " + " ".join(readable(as_json(call.arguments)) for call in calls)
    details: list[object] = [*mentions.CODE.findall(order), *mentions.EMAIL.findall(order)]
    if not evidence.calls:
        details += mentions.quotations(evidence.part.core)
        if not re.search(r"(?i)hour|小时|%", order):  # These may have been converted.
            details += map(numerals.value, numerals.written(mentions.PHONE.sub("", order)))
    return [str(one) for one in details if not mentions.occurs(one, given) and str(one) not in given]


def _prepare(entry: Entry, evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """What has to be found or worked out first, as in "email Ann the weather in Bern"."""
    part, about = evidence.part, exact.to_be_found(entry, evidence)
    if part.dictated or mentions.quotations(part.core) or "remind" in entry.senses:
        return []
    if not evidence.tries:
        if exact.refers_back(entry, evidence) and not arithmetic.is_asked_for(evidence):
            return []
        figure = arithmetic.is_asked_for(evidence) and not arithmetic.sum_of(evidence)
        if (about or figure) and (decision := (yield from _look_up(about or part.order, evidence, dialogue))):
            return decision
    elif about and not any(map(came_good, evidence.calls)) and not lacking(entry, evidence, dialogue):
        return calling.skip("no result", evidence)
    return (yield from looking.compute(evidence, dialogue))


def _look_up(about: str, evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    fits = yield from relevance.usable(about, evidence, dialogue)
    named = evidence.zh or mentions.names(f"- {about}")
    offered = [fit for fit in fits if fit.score >= STRONG or (named and fit.entry.searches)]
    return (yield from calling.call_best(offered, f"Find {about}", evidence, dialogue))


def _look_for(parameter: Parameter, evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """A call that may bring an argument that the order lacks, or bring it one step nearer."""
    misses = sum(not any(map(came_good, step.calls)) for step in evidence.tries)
    if len(evidence.tries) >= MOST_LOOKS or misses > 1:
        return []
    order = evidence.part.order
    if parameter.role == "identifier" and words.EARLIER.search(order) and not mentions.particulars(order):
        return []  # "It" was not among the results, and anything else that turned up would be a guess.
    givers = yield from relevance.readers(f"Find {parameter.wanted}", evidence, dialogue)
    giving = {fit.entry.name: fit.score for fit in givers}
    among = evidence.revealed if evidence.tries or words.POINTS_BACK.search(order) else []
    fits = [
        replace(fit, score=giving[fit.entry.name] + (0 if among else fit.score))
        for fit in (yield from relevance.usable(order, evidence, dialogue))
        if among or all(call.name != fit.entry.name for call in evidence.calls)
    ]
    offered = [fit for fit in best_first(fits) if giving[fit.entry.name] >= WEAK + 0.05 or fit.near is None]
    step = f"First find {parameter.wanted} for this: {order}"
    return (yield from calling.call_best(offered, step, evidence, dialogue, among))
