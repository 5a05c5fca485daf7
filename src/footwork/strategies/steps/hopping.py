"""The call that a result reveals: the birthplace of the designer, or the price in another currency."""

import re

from footwork.core.strategy import Asking
from footwork.strategies.steps import calling, relevance
from footwork.strategies.steps.calling import Decision
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence, asked, came_good, told
from footwork.strategies.steps.language import chinese, words
from footwork.strategies.steps.language.stems import stems
from footwork.strategies.steps.matching import STRONG, WEAK, Fit

_FIGURE = re.compile(r"(?i)how many (?:more |fewer )?([a-z]+s)\b|\b(cost|price)")


def hop(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """A call for the words of the question that the results so far do not speak of."""
    part, found = evidence.part, [call for call in evidence.calls if came_good(call)]
    entries = [evidence.catalogue.entry(call) for call in found]
    seen = stems(" ".join(f"{call.name} {list(call.arguments)} {asked(call)} {told(call)[:4000]}" for call in found))
    question = words.READS.sub("", words.bare(part.core))

    # If the figure that is asked for is neither in the result nor what its tool is for, a search may have it.
    figure = stems(wanted[1] or wanted[2]) if (wanted := _FIGURE.search(question)) else set()
    if figure and not figure & seen and not any(entry.searches or figure & entry.vocabulary for entry in entries):
        searches = [fit for fit in (yield from relevance.readers(question, evidence, dialogue)) if fit.entry.searches]
        if decision := (yield from calling.call_best(searches[:1], part.request, evidence, dialogue)):
            return decision

    # "The length of Rome" is what the look-up of Rome was for, in whatever words its result says so.
    question, described = re.subn(r"\bthe \w+ of (?=(?:the )?[A-Z])", "", question)
    pieces = chinese.phrases(question) if evidence.zh else question.split()
    if not (open_words := " ".join(piece for piece in pieces if stems(piece) and not stems(piece) & seen)):
        return []
    indirect = words.INDIRECT.search(part.request) or words.EACH.search(part.core) or found != evidence.calls
    among = evidence.revealed if indirect else []
    fits = yield from relevance.usable(open_words, evidence, dialogue)
    to_beat = max((fit.score for fit in fits if fit.entry in entries and not fit.entry.searches), default=0.0)

    def may_know(fit: Fit) -> bool:
        if fit.entry.searches:
            return bool(among)
        shares_a_word = stems(open_words) & fit.entry.vocabulary and fit.score > to_beat - WEAK
        is_new = fit.entry not in entries and fit.entry.spec.required
        takes_a_name = described and among and fit.entry.parameters and fit.entry.parameters[0].is_a_person
        return bool(is_new and (shares_a_word or takes_a_name or fit.score >= max(STRONG, to_beat)))

    return (yield from calling.call_best(list(filter(may_know, fits)), part.request, evidence, dialogue, among))
