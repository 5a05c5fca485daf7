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
from footwork.strategies.steps.matching import MODEL_WEIGHT, STRONG, WEAK, Choice, Fit, best_first, choose, rank
from footwork.strategies.steps.mending import mend

MOST_LOOKS = 4
"""Steps with look-ups that one part may take."""
SEARCH_FLOOR = 0.28
"""The score of a tool that searches anything, for a text that names something."""
ENOUGH_TO_LOOK, SURE = 0.3, 0.55
MANY_TOOLS = 3
SAME_THING = 0.65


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
    if not all(map(came_good, last)) and (decision := (yield from mend(evidence, dialogue))):
        return decision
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


def _begin(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    part = evidence.part
    fits = yield from readers(_topic(evidence), evidence, dialogue)
    offered = calling.usable(fits, evidence, dialogue)
    is_clear, named = bool(offered and offered[0].score >= STRONG), subjects(evidence)
    if not is_clear and not named and (decision := (yield from compute(evidence, dialogue, unasked=True))):
        return decision
    if evidence.state.turn.calls and not named and not mentions.particulars(part.core):
        return (yield from _go_on(offered, evidence, dialogue)) or (yield from compute(evidence, dialogue))
    if not offered or (words.CHATS.search(part.core) and not mentions.particulars(part.core) and not is_clear):
        return (yield from compute(evidence, dialogue))
    # What a better tool lacks may be just what this one gives.
    offered = [fit for fit in offered if not _is_for_something_else(fit, evidence)]
    if not offered:
        return []
    sure = _must_be_looked_up(evidence) or fits[0].score >= SURE
    # A tool that takes nothing always finds something, so it is no good as a guess.
    offered = [fit for fit in offered if fit.entry.parameters or fit.score >= WEAK] or offered
    choice = yield from choose(offered, part.text, evidence, dialogue, or_answer=not sure)
    if not sure and not _is_worth_a_call(choice, evidence):
        return (yield from compute(evidence, dialogue))
    others = [fit for fit in offered if fit.entry is not choice.fit.entry and _deserves_a_try(fit, evidence)]
    return (yield from calling.call(choice, evidence)) or (
        yield from calling.call_best(others, part.text, evidence, dialogue)
    )


def _go_on(offered: list[Fit], evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """A later part that names nothing new asks to be told what was found, unless it points at that or at a new tool."""
    core, finds = evidence.part.core, evidence.finds
    if (words.POINTS_BACK.search(core) or words.EACH.match(core)) and not evidence.is_check:
        offered = [fit for fit in offered if fit.score >= WEAK]
        return (yield from calling.call_best(offered, evidence.part.request, evidence, dialogue, evidence.revealed))
    used, unseen = (
        {call.name for call in finds},
        stems(core) - stems(" ".join(f"{asked(one)} {told(one)}" for one in finds)),
    )
    fresh = [fit for fit in offered if fit.entry.name not in used and (fit.score >= STRONG or unseen & fit.entry.title)]
    again = [
        fit for fit in offered[:1] if unseen - fit.entry.vocabulary and fit.score >= STRONG and not evidence.is_check
    ]
    return (yield from calling.call_best(fresh or again, evidence.part.request, evidence, dialogue))


def _must_be_looked_up(evidence: Evidence) -> bool:
    """Whether the model could only make the answer up. Then any tool is a better bet, however poor its fit."""
    request = evidence.part.request
    if evidence.is_check or (len(evidence.state.turns) > 1 and words.GOES_ON.match(request)):
        return True
    specific = evidence.zh or mentions.names(request) or re.search(r"\bthe \w+(?:['’]s| \w+s\b)", request)
    has_choice = len(evidence.catalogue.entries) >= MANY_TOOLS
    is_private = words.OURS.search(request) or any(
        " " in name or not name.isalpha() for name in mentions.names(request)
    )
    is_private = is_private or any(evidence.identifiers(label, request) for label in sorted(evidence.catalogue.labels))
    is_private = is_private or re.search(r"(?i)\b(?:costs?|price|today|right now)\b", request)
    return bool(has_choice and (is_private or (specific and words.WANTS_A_FIGURE.search(request))))


def _is_for_something_else(fit: Fit, evidence: Evidence) -> bool:
    """Whether a question names what it wants, and a tool that is near in subject gives something else.

    Among many tools one is likely to be meant, so only the few are doubted in this way.
    """
    if (
        len(evidence.catalogue.entries) >= MANY_TOOLS
        or fit.entry.searches
        or fit.near is None
        or fit.near >= SAME_THING
    ):
        return False
    wanted = words.WANTED.search(evidence.part.core)
    return bool(wanted and stems(wanted[1]) and not stems(wanted[1].split()[-1]) & stems(fit.entry.gist))


def _deserves_a_try(fit: Fit, evidence: Evidence) -> bool:
    return fit.score >= SEARCH_FLOOR or (_must_be_looked_up(evidence) and not any(map(came_good, evidence.calls)))


def _is_worth_a_call(choice: Choice, evidence: Evidence) -> bool:
    fit, request = choice.fit, evidence.part.request
    if fit.near is None:
        return choice.odds > 0 or fit.score >= STRONG
    if fit.entry.searches and (
        mentions.names(request) or any(not one.islower() for one in mentions.quotations(request))
    ):
        return True
    if len(evidence.catalogue.entries) >= MANY_TOOLS and stems(request) & stems(fit.entry.gist):
        return True
    return fit.score + MODEL_WEIGHT * max(min(choice.odds, 3), -6) >= ENOUGH_TO_LOOK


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
    """After a miss, another tool gets a try. A miss from a tool that fitted well is the answer."""
    tried = {call.name for call in evidence.calls}
    fits = calling.usable((yield from readers(_topic(evidence), evidence, dialogue)), evidence, dialogue)
    guessing = all(fit.score < STRONG for fit in fits if fit.entry.name in tried)
    if sum(not any(map(came_good, step.calls)) for step in evidence.tries) > (2 if guessing else 1):
        return []
    others = [fit for fit in fits if fit.entry.name not in tried and fit.entry.parameters]
    others = [fit for fit in others if fit.score >= SEARCH_FLOOR or (guessing and _deserves_a_try(fit, evidence))]
    return (yield from calling.call_best(others, evidence.part.request, evidence, dialogue))


def _hop(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """A call for the words of the question that the results so far do not speak of."""
    part = evidence.part
    found = [call for call in evidence.calls if came_good(call)]
    seen = stems(" ".join(f"{call.name} {asked(call)} {told(call)[:4000]}" for call in found))
    question = words.READS.sub("", words.bare(part.core))
    used = {call.name for call in found}
    if decision := (yield from _search_instead(question, seen, evidence, dialogue)):
        return decision
    # "The length of Rome" is what the look-up of Rome was for, in whatever words its result says so.
    question = re.sub(r"\bthe \w+ of (?=(?:the )?[A-Z])", "", question)
    pieces = chinese.phrases(question) if evidence.zh else question.split()
    if not (open_words := " ".join(piece for piece in pieces if stems(piece) and not stems(piece) & seen)):
        return []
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
            and (fit.entry.spec.required or among)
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


def _search_instead(question: str, seen: set[str], evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """If the figure that is asked for is neither in the result nor what its tool is for, a search may have it."""
    entries = [evidence.catalogue.entry(call) for call in evidence.calls]
    focus = re.search(r"(?i)how many (?:more |fewer )?([a-z]+s)\b|\b(cost|price)", question)
    wanted = stems(focus[1] or focus[2]) if focus else set()
    if (
        not wanted
        or wanted & seen.union(*(entry.vocabulary for entry in entries))
        or any(one.searches for one in entries)
    ):
        return []
    fits = [fit for fit in (yield from readers(question, evidence, dialogue)) if fit.entry.searches]
    return (yield from calling.call_best(fits[:1], evidence.part.request, evidence, dialogue))
