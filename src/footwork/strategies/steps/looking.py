"""A part that changes nothing: look it up, follow what the result reveals, and work out any figure."""

import re
from dataclasses import replace

from footwork.core.strategy import Asking
from footwork.reading import Proposal
from footwork.strategies.steps import arithmetic, calling
from footwork.strategies.steps.calling import Decision
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence, asked, came_good, told
from footwork.strategies.steps.language import chinese, mentions, words
from footwork.strategies.steps.language.stems import stems
from footwork.strategies.steps.matching import MODEL_WEIGHT, STRONG, WEAK, Fit, best_first, choose, rank

MOST_LOOKS = 4
"""Steps with look-ups that one part may take."""
SEARCH_FLOOR = 0.28
"""The score of a tool that searches anything, for a text that names something."""
ENOUGH_TO_LOOK = 0.3


def look(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """The next calls for the part."""
    if not evidence.tries:
        return (yield from _begin(evidence, dialogue))
    last = evidence.tries[-1].calls
    if any(call.status == "refused" or call.result == "Done." for call in last):
        return []
    if evidence.kind(last[0]) == "computes":
        return (yield from compute(evidence, dialogue))
    if len(evidence.tries) >= MOST_LOOKS:
        return []
    if not any(map(came_good, last)):
        return (yield from _try_another(evidence, dialogue))
    return (yield from _hop(evidence, dialogue)) or (yield from compute(evidence, dialogue))


def readers(text: str, evidence: Evidence, dialogue: Dialogue) -> Asking[list[Fit]]:
    """The tools that only look, best first."""
    names_something = evidence.zh or mentions.particulars(text) or evidence.calls
    fits = (fit for fit in (yield from rank(text, evidence, dialogue)) if fit.entry.kind == "looks")
    floor = SEARCH_FLOOR if names_something else WEAK
    return best_first(
        [replace(fit, score=max(fit.score, floor + fit.score / 4)) if fit.entry.searches else fit for fit in fits]
    )


def compute(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    tools = [entry for entry in evidence.catalogue.entries if entry.kind == "computes"]
    if not tools or not arithmetic.is_asked_for(evidence):
        return []
    if wanted := arithmetic.sum_of(evidence):
        found = arithmetic.next_call(wanted, tools, evidence)
        return calling.new([Proposal(found[0].name, found[1])], evidence) if found else []
    if (
        any(evidence.kind(call) == "computes" for call in evidence.calls)
        or len(set(evidence.quantities(evidence.text))) < 2
    ):
        return []
    return (yield from _let_the_model_compute(evidence, dialogue))


def _let_the_model_compute(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    fits = [fit for fit in (yield from rank(evidence.part.core, evidence, dialogue)) if fit.entry.kind == "computes"]
    return (yield from calling.call_best(fits[:1], evidence.part.request, evidence, dialogue))


def _begin(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    part, turn = evidence.part, evidence.state.turn
    fits = yield from readers(_topic(evidence), evidence, dialogue)
    offered = calling.usable(fits, evidence, dialogue)
    best = offered[0].score if offered else 0.0
    named = subjects(evidence)
    is_sum = arithmetic.sum_of(evidence) and not (best >= STRONG and (named or not turn.calls))
    if (is_sum or (not named and best < STRONG)) and (decision := (yield from compute(evidence, dialogue))):
        return decision
    if not named and best < STRONG and evidence.quantities(part.core) and _suits_a_calculator(evidence):
        if decision := (yield from _let_the_model_compute(evidence, dialogue)):
            return decision
    if turn.calls and not named and not mentions.particulars(part.core):
        # It asks to be told what was found, unless it is plainly for a tool that has not been used.
        used = {call.name for call in turn.calls if came_good(call)}
        points = words.POINTS_BACK.search(part.core) or words.EACH.search(part.core)
        offered = [fit for fit in offered if fit.entry.name not in used or (points and not evidence.is_check)]
        offered = [fit for fit in offered if fit.score >= (WEAK if points and not evidence.is_check else STRONG)]
        among = evidence.revealed if points else ()
        return (yield from calling.call_best(offered, part.request, evidence, dialogue, among))
    if not offered or (words.CHATS.search(part.core) and not mentions.particulars(part.core) and best < STRONG):
        return []
    # What a better tool lacks may be just what this one gives.
    sure = evidence.is_check or fits[0].score >= STRONG + WEAK / 2 or words.GOES_ON.match(part.request)
    choice = yield from choose(offered, part.text, evidence, dialogue, or_answer=not sure)
    if not sure and not _is_worth_a_call(choice.fit, choice.odds, evidence):
        return []
    others = [fit for fit in offered if fit.entry is not choice.fit.entry and fit.score >= ENOUGH_TO_LOOK]
    return (yield from calling.call(choice, evidence)) or (
        yield from calling.call_best(others[:1], part.text, evidence, dialogue)
    )


def _is_worth_a_call(fit: Fit, odds: float, evidence: Evidence) -> bool:
    if fit.near is None:
        return odds > 0 or fit.score >= STRONG
    if fit.entry.searches and (mentions.names(evidence.part.request) or mentions.quotations(evidence.part.request)):
        return True
    return fit.score + MODEL_WEIGHT * max(min(odds, 3), -6) >= ENOUGH_TO_LOOK


def _suits_a_calculator(evidence: Evidence) -> bool:
    return bool(
        re.search(
            r"(?i)calcul|comput|work out|root|squared?|power|%|percent|\d\s*[+*/×÷^]|计算|等于|平方", evidence.part.core
        )
    )


def _topic(evidence: Evidence) -> str:
    """What to match tools with. "And in Lima?" takes its topic from the turn before."""
    part, turns = evidence.part, evidence.state.turns
    if len(turns) > 1 and not evidence.state.turn.steps and words.GOES_ON.match(part.request):
        return f"{turns[-2].task[:200]} {part.request}"
    return part.request if len(part.request) < 300 else part.core


def subjects(evidence: Evidence) -> list[str]:
    """The things that the part names and that no call has been about."""
    request = evidence.part.request
    named = chinese.phrases(request) if evidence.zh else mentions.names(request) + mentions.quotations(request)
    seen = " ".join(f"{asked(call)} {told(call)}" for call in evidence.finds)
    arithmetic_only = evidence.zh and arithmetic.sum_of(evidence)
    return [] if arithmetic_only else [name for name in named if not mentions.occurs(name, seen)]


def _try_another(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """After a miss, one other tool gets a try."""
    if sum(not any(map(came_good, step.calls)) for step in evidence.tries) > 1:
        return []
    tried = {call.name for call in evidence.calls}
    fits = calling.usable((yield from readers(_topic(evidence), evidence, dialogue)), evidence, dialogue)
    others = [fit for fit in fits if fit.entry.name not in tried and fit.score >= ENOUGH_TO_LOOK - 0.05]
    return (yield from calling.call_best(others, evidence.part.request, evidence, dialogue))


def _hop(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """A call for the words of the question that the results so far do not speak of."""
    part = evidence.part
    found = [call for call in evidence.calls if came_good(call)]
    seen = stems(" ".join(f"{call.name} {asked(call)} {told(call)[:4000]}" for call in found))
    question = words.READS.sub("", words.bare(part.core))
    pieces = chinese.phrases(question) if evidence.zh else question.split()
    if not (open_words := " ".join(piece for piece in pieces if stems(piece) - seen)):
        return []
    used = {call.name for call in found}
    indirect = words.INDIRECT.search(part.request) or words.EACH.search(part.core) or len(found) < len(evidence.calls)
    among = evidence.revealed if indirect else []
    fits = calling.usable((yield from readers(open_words, evidence, dialogue)), evidence, dialogue)
    own = max((fit.score for fit in fits if fit.entry.name in used and not fit.entry.searches), default=0.0)
    offered = [
        fit
        for fit in fits
        if (fit.entry.searches and among)
        or (
            fit.entry.name not in used
            and not fit.entry.searches
            and (fit.score >= max(STRONG, own) or (fit.score > own - WEAK and stems(open_words) & fit.entry.vocabulary))
        )
    ]
    return (yield from calling.call_best(offered, part.request, evidence, dialogue, among))


def is_plain(evidence: Evidence, dialogue: Dialogue) -> Asking[bool]:
    """Whether a look-up is what the part is for, whatever its verb, as with "run a search"."""
    fits = yield from readers(evidence.part.order, evidence, dialogue)
    verb = stems(evidence.part.order.split(" ")[0])
    harmless = words.senses(evidence.part.order) <= {"other", "set"} or (fits and verb & fits[0].entry.vocabulary)
    return bool(fits and harmless and fits[0].score >= STRONG)
