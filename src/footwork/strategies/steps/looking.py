"""A part that changes nothing: look it up, follow what the result reveals, and work out any figure."""

from footwork.core.strategy import Asking
from footwork.reading import Proposal
from footwork.strategies.steps import arithmetic, calling, relevance
from footwork.strategies.steps.calling import Decision
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence, asked, came_good, told
from footwork.strategies.steps.hopping import hop
from footwork.strategies.steps.language import chinese, mentions, words
from footwork.strategies.steps.language.stems import stems
from footwork.strategies.steps.matching import STRONG, WEAK, Fit, choose, rank
from footwork.strategies.steps.mending import mend
from footwork.strategies.steps.transcript import MOST_STANDING_TOOLS

MOST_LOOKS = 4
"""Steps with look-ups that one part may take."""
SURE = 0.55
"""At this score the model is not asked whether it would rather answer."""


def look(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """The next calls for the part."""
    if not evidence.tries:
        return (yield from _begin(evidence, dialogue))
    last = evidence.tries[-1].calls
    if any(call.status == "refused" or call.result == "Done." for call in last):
        return []
    if evidence.kind(last[0]) == "computes" or len(evidence.tries) >= MOST_LOOKS:
        return (yield from compute(evidence, dialogue))
    if not all(map(came_good, last)) and (decision := (yield from mend(evidence, dialogue))):
        return decision
    if not any(map(came_good, evidence.calls)):
        return (yield from _try_another(evidence, dialogue))
    # A second hop that misses leaves the first result standing.
    further = (yield from hop(evidence, dialogue)) if any(map(came_good, last)) else []
    return further or (yield from compute(evidence, dialogue))


def compute(evidence: Evidence, dialogue: Dialogue, *, unasked: bool = False) -> Asking[Decision]:
    """The next call toward a figure. With `unasked`, a bare "work out …" counts, though it names no operation."""
    tools = [entry for entry in evidence.catalogue.entries if entry.kind == "computes"]
    if not tools or not (arithmetic.is_asked_for(evidence) or (unasked and arithmetic.is_hinted_at(evidence))):
        return []
    if wanted := arithmetic.sum_of(evidence):
        found = arithmetic.next_call(wanted, tools, evidence)
        return calling.new([Proposal(found[0].name, found[1])], evidence) if found else []
    computed = any(evidence.kind(call) == "computes" for call in evidence.calls)
    if computed or len(set(evidence.quantities(evidence.text))) < (1 if arithmetic.is_hinted_at(evidence) else 2):
        return []
    fits = [fit for fit in (yield from rank(evidence.part.core, evidence, dialogue)) if fit.entry.kind == "computes"]
    return (yield from calling.call_best(fits[:1], evidence.part.request, evidence, dialogue))


def subjects(evidence: Evidence) -> list[str]:
    """The things that the part names and that no call has been about."""
    request = evidence.part.request
    if evidence.zh and arithmetic.sum_of(evidence):
        return []
    named = chinese.phrases(request) if evidence.zh else mentions.names(request) + mentions.quotations(request)
    seen = " ".join(f"{asked(call)} {told(call)}" for call in evidence.finds)
    return [name for name in named if not mentions.occurs(name, seen)]


def _begin(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    part, topic = evidence.part, relevance.topic(evidence)
    ranked = yield from rank(topic, evidence, dialogue)
    readers = relevance.readers_among(ranked, topic, evidence)
    fits = relevance.usable_among(readers, evidence, dialogue)
    is_clear, named = bool(fits and fits[0].score >= STRONG), subjects(evidence)
    is_clear = is_clear and not (ranked[0].entry.kind == "computes" and arithmetic.sum_of(evidence))
    if not is_clear and not named and (decision := (yield from compute(evidence, dialogue, unasked=True))):
        return decision
    # A condition's own figure is its bound, and no subject.
    particulars = (
        mentions.particulars(part.core)
        if not evidence.is_check
        else evidence.identifiers(evidence.catalogue.any_label, part.core)
    )
    is_chat = words.CHATS.search(part.request) and not particulars and not relevance.must_be_looked_up(evidence)
    if evidence.state.turn.calls and not named and not particulars:
        decision = yield from _go_on(fits, evidence, dialogue)
    elif is_clear or not is_chat:
        decision = yield from _first_call(fits, readers, evidence, dialogue)
    else:
        return []
    return decision or (yield from compute(evidence, dialogue))


def _first_call(fits: list[Fit], readers: list[Fit], evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    fits = [fit for fit in fits if not relevance.is_for_something_else(fit, evidence)]
    if not (fits := [fit for fit in fits if fit.entry.parameters or fit.score >= WEAK or fit is fits[0]]):
        return []
    # What the best tool lacks may be just what a poorer one gives.
    sure = relevance.must_be_looked_up(evidence) or (readers[0].score >= SURE and fits[0].score >= WEAK)
    choice = yield from choose(fits, evidence.part.text, evidence, dialogue, or_answer=not sure)
    if not sure and not relevance.is_worth_a_call(choice, evidence):
        return []
    if decision := (yield from calling.call(choice, evidence)):
        return decision
    others = [fit for fit in fits if fit.entry is not choice.fit.entry and relevance.deserves_a_try(fit, evidence)]
    return (yield from calling.call_best(others, evidence.part.text, evidence, dialogue))


def _go_on(fits: list[Fit], evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """A later part that names nothing new asks to be told what was found, unless it points at that or at a tool."""
    core, request = evidence.part.core, evidence.part.request
    if (words.POINTS_BACK.search(core) or words.EACH.match(core)) and not evidence.is_check:
        fitting = [fit for fit in fits if fit.score >= WEAK and fit.entry.parameters]
        return (yield from calling.call_best(fitting, request, evidence, dialogue, evidence.revealed))
    used = {call.name for call in evidence.finds}
    unseen = stems(core) - stems(" ".join(f"{call.name} {asked(call)} {told(call)}" for call in evidence.finds))
    fresh = [fit for fit in fits if fit.entry.name not in used and (fit.score >= STRONG or unseen & fit.entry.title)]
    again = [fit for fit in fits[:1] if unseen - fit.entry.vocabulary and fit.score >= STRONG and not evidence.is_check]
    return (yield from calling.call_best(fresh or again, request, evidence, dialogue))


def _try_another(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """After a miss another tool gets a try, and after a guess two do."""
    tried = {call.name for call in evidence.calls}
    fits = yield from relevance.usable(relevance.topic(evidence), evidence, dialogue)
    guessed = all(fit.score < STRONG for fit in fits if fit.entry.name in tried)
    others = [fit for fit in fits if fit.entry.name not in tried and relevance.deserves_a_try(fit, evidence)]
    if not guessed:  # Among dozens of tools, one that is merely near would find something beside the point.
        least = SURE if len(evidence.catalogue.entries) > MOST_STANDING_TOOLS else relevance.SEARCH_FLOOR
        others = [fit for fit in others if fit.entry.searches or fit.score >= least]
    if len(tried) > 1 + guessed:
        return []
    return (yield from calling.call_best(others, evidence.part.request, evidence, dialogue))
