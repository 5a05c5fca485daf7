"""Whether a part is for a tool that looks, and for which. A look-up costs a second, and a made-up answer far more."""

import re
from dataclasses import replace

from footwork.core.strategy import Asking
from footwork.strategies.steps.arguments.filling import lacking
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence
from footwork.strategies.steps.language import mentions, words
from footwork.strategies.steps.language.stems import stems
from footwork.strategies.steps.matching import MODEL_WEIGHT, STRONG, WEAK, Choice, Fit, best_first, rank
from footwork.strategies.steps.transcript import MOST_STANDING_TOOLS

SEARCH_FLOOR = 0.28
"""The least score of a tool that searches anything, for a text that names something."""
CROWDED = 0.12
"""What that rises by among dozens of tools, as some one of them is near to any text by chance."""
WORTH_A_CALL, SAME_THING = 0.3, 0.65
MANY_TOOLS = 3
"""With this many, it is likely that one of them is meant."""


def readers(text: str, evidence: Evidence, dialogue: Dialogue) -> Asking[list[Fit]]:
    """The tools that only look, best first."""
    return readers_among((yield from rank(text, evidence, dialogue)), text, evidence)


def readers_among(ranked: list[Fit], text: str, evidence: Evidence) -> list[Fit]:
    floor = SEARCH_FLOOR if evidence.zh or mentions.particulars(text) or evidence.calls else WEAK
    fits = [fit for fit in ranked if fit.entry.kind == "looks"]
    # A search of the inbox or the shop is no place for a name that an encyclopedia may know.
    widest = [fit for fit in fits if fit.entry.knows_anything] or [fit for fit in fits if fit.entry.searches]
    if len(fits) > MOST_STANDING_TOOLS and (evidence.zh or mentions.names(text) or evidence.calls):
        floor += CROWDED
    return best_first([replace(f, score=max(f.score, floor + f.score / 4)) if f in widest else f for f in fits])


def usable(text: str, evidence: Evidence, dialogue: Dialogue) -> Asking[list[Fit]]:
    """Those readers for whose arguments there is something to go on."""
    return usable_among((yield from readers(text, evidence, dialogue)), evidence, dialogue)


def usable_among(fits: list[Fit], evidence: Evidence, dialogue: Dialogue) -> list[Fit]:
    return [fit for fit in fits if not lacking(fit.entry, evidence, dialogue)]


def topic(evidence: Evidence) -> str:
    """What to match tools with. "And in Lima?" takes its topic from the turn before."""
    part = evidence.part
    if _goes_on(evidence):
        return f"{evidence.state.turns[-2].task[:200]} {part.request}"
    return part.request if len(part.request) < 300 else part.core


def must_be_looked_up(evidence: Evidence) -> bool:
    """Whether the model could only make the answer up. Then any tool is a better bet, however poor its fit."""
    request, catalogue = evidence.part.request, evidence.catalogue
    if evidence.is_check or _goes_on(evidence):
        return True
    names = mentions.names(request)
    is_private = (
        words.OURS_OR_NOW.search(request)
        or any(not name.isalpha() for name in names)
        or (catalogue.labels and evidence.identifiers(catalogue.any_label, request))
    )
    is_specific = evidence.zh or names or re.search(r"\bthe \w+(?:['’]s| \w+s\b)", request)
    # "The capital of Peru" says what it wants, and no tool speaks of that. "Who feeds Rex?" says too little.
    is_vague = names and not words.WANTED.search(request)
    is_unknown = is_private or is_vague or (is_specific and words.WANTS_A_FIGURE.search(request))
    return bool(is_unknown) and len(catalogue.entries) >= MANY_TOOLS


def deserves_a_try(fit: Fit, evidence: Evidence) -> bool:
    """As a second choice. A tool that takes nothing always finds something, so it is no good as a guess."""
    return bool(fit.entry.parameters) and (fit.score >= SEARCH_FLOOR or must_be_looked_up(evidence))


def is_for_something_else(fit: Fit, evidence: Evidence) -> bool:
    """Whether a question names what it wants, and a lone tool that is near in subject gives something else."""
    if len(evidence.catalogue.entries) >= MANY_TOOLS or fit.entry.searches or (fit.near or 1) >= SAME_THING:
        return False
    wanted = words.WANTED.search(evidence.part.core)
    return bool(wanted and stems(wanted[1]) and not stems(wanted[1].split()[-1]) & stems(fit.entry.gist))


def is_worth_a_call(choice: Choice, evidence: Evidence) -> bool:
    fit, request = choice.fit, evidence.part.request
    if fit.near is None:
        return choice.odds > 0 or fit.score >= STRONG
    titles = [quotation for quotation in mentions.quotations(request) if not quotation.islower()]
    if fit.entry.searches and (titles or mentions.names(request)):
        return True
    if len(evidence.catalogue.entries) >= MANY_TOOLS and stems(request) & stems(fit.entry.gist):
        return True
    return fit.score + MODEL_WEIGHT * max(min(choice.odds, 3), -6) >= WORTH_A_CALL


def is_only_a_look(evidence: Evidence, dialogue: Dialogue) -> Asking[bool]:
    """Whether what sounds like an order is plainly for a reader, as "run a search" is."""
    order = evidence.part.order
    fits = yield from readers(order, evidence, dialogue)
    if not fits or fits[0].score < STRONG:
        return False
    return words.senses(order) <= {"other"} or bool(stems(order.split(" ")[0]) & stems(fits[0].entry.gist))


def _goes_on(evidence: Evidence) -> bool:
    is_first = len(evidence.state.turn.steps) == len(evidence.tries)
    return len(evidence.state.turns) > 1 and is_first and bool(words.GOES_ON.match(evidence.part.request))
