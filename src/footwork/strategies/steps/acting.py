"""An order: make sure which tool it means, look up what it lacks, and only then act."""

import re
from dataclasses import replace

from footwork.core import events as e
from footwork.core.strategy import Asking
from footwork.reading import Proposal
from footwork.strategies.steps import arithmetic, calling, looking
from footwork.strategies.steps.arguments import exact
from footwork.strategies.steps.arguments.blank import Missing
from footwork.strategies.steps.arguments.filling import lacking
from footwork.strategies.steps.arguments.repeating import calls_of
from footwork.strategies.steps.calling import Decision
from footwork.strategies.steps.catalogue import Entry
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence, came_good
from footwork.strategies.steps.language import mentions, words
from footwork.strategies.steps.language.stems import stems
from footwork.strategies.steps.matching import STRONG, WEAK, Fit, best_first, choose, rank
from footwork.strategies.steps.parameters import Parameter
from footwork.strategies.steps.sayings import say

SENSE_BONUS = 0.12
NEAR_ENOUGH = 0.3
MOST_LOOKS = 3
_PLACE = re.compile(
    r"(?i)\b(?:to|in|into|as|on) (?:an?|the|my|our) ([a-z]+(?: [a-z]+)?)|[存写加放][到成进入为]([^，。]+)"
)
_BOTH = re.compile(r"(?:\band|&)(?: also)?(?: (?:to|in|into|as|on|by))?\b|[和及、]")


def meant(evidence: Evidence, dialogue: Dialogue) -> Asking[list[Fit]]:
    """The tools with effects that the part could be an order for, best first."""
    part = evidence.part
    place = _PLACE.search(part.order)
    # "Write a poem" is no order to save one, but "write a poem to the file" is.
    if part.mood != "act" and not (part.mood == "write" and place and re.match("(?i)write|写", part.order)):
        return []
    senses, fits = words.senses(part.order), []
    for fit in (yield from rank(part.order, evidence, dialogue)):
        # However near in meaning, removing is never mistaken for adding.
        opposed = ("remove" in senses) != ("remove" in fit.entry.senses) and (senses | fit.entry.senses) != {"remove"}
        opposed = opposed or (fit.entry.senses == {"remove"} and not senses and fit.score < STRONG)
        if fit.entry.kind == "acts" and not opposed and (yield from _is_supported(fit, senses, evidence, dialogue)):
            fits.append(replace(fit, score=fit.score + SENSE_BONUS * bool(senses & fit.entry.senses)))
    return best_first(fits)


def _is_supported(fit: Fit, senses: set[str], evidence: Evidence, dialogue: Dialogue) -> Asking[bool]:
    """It takes two signs of three: the verb, another word, and the meaning of the whole."""
    entry, order = fit.entry, evidence.part.order
    said = stems(mentions.EMAIL.sub("email", mentions.PHONE.sub("phone", order)))
    verb = bool(senses & entry.senses - {"other"}) or bool(stems(order.split(" ")[0]) & entry.title)
    own_verbs = stems(" ".join(word for word in entry.gist.split() if words.ACTS.fullmatch(word)))
    names = bool(said & entry.title - own_verbs) or (
        stems(order.split(" ")[0]) <= entry.title - stems(entry.name.split("_")[0]) and bool(said & entry.title)
    )
    noun = names or bool(said & entry.vocabulary - own_verbs)
    if fit.near is None:
        return (verb and (noun or not _PLACE.search(order))) or names or evidence.zh
    if evidence.part.mood == "write":
        return names
    if verb + noun + (fit.near >= NEAR_ENOUGH) + (fit.near >= STRONG) < 2:
        return False
    if not names and "keep" in senses and (place := _PLACE.search(order)):
        # "Save it to the spreadsheet" is near to any tool that saves, so the place has to fit as well.
        where = place[1] or place[2]
        return (
            bool(stems(where) & entry.vocabulary) or max((yield from dialogue.near(where, [entry.gist]))) >= NEAR_ENOUGH
        )
    return True


def act(fits: list[Fit], evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    part = evidence.part
    if any(evidence.kind(call) == "acts" for call in evidence.calls):
        return []
    if not evidence.tries and calling.builds_on_nothing(evidence):
        return calling.skip("no result", evidence)
    named = [fit for fit in fits if _is_named(fit.entry, fits, part.order)]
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
    return calling.new(calls, evidence)


def _is_named(entry: Entry, fits: list[Fit], order: str) -> bool:
    """Whether the order has a word that is in this tool's name and in no other's."""
    own = entry.title.difference(*(fit.entry.title for fit in fits if fit.entry is not entry))
    return bool(
        own & stems(mentions.FILE.sub(lambda name: name[0].rpartition(".")[2], mentions.EMAIL.sub("email", order)))
    )


def _prepare(entry: Entry, evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """What has to be found or worked out first, as in "email Ann the weather in Bern"."""
    part, about = evidence.part, exact.subject(entry, evidence)
    if part.dictated or mentions.quotations(part.core) or "remind" in entry.senses:
        return []
    if not evidence.tries and (decision := (yield from _look_up(about, entry, evidence, dialogue))):
        return decision
    if len(evidence.tries) == 1 and not any(map(came_good, evidence.calls)) and not lacking(entry, evidence, dialogue):
        return calling.skip("no result", evidence)
    return (
        []
        if exact.refers_back(entry, evidence) and not evidence.tries
        else (yield from looking.compute(evidence, dialogue))
    )


def _look_up(about: str, entry: Entry, evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    figure = arithmetic.is_asked_for(evidence) and not arithmetic.sum_of(evidence)
    definite = evidence.zh or re.search(r"(?i)\b(?:the|our|my|today's|what|how|every\w*|all)\b|['’]s\b", about)
    carries = any(one.role in ("content", "list") and one.required for one in entry.parameters)
    # "Tell Ann to bring the keys" gives the message. It does not ask for one to be found.
    is_message = re.search(r"\b(?:to (?!the\b|an?\b|my\b|our\b)|asking |about (?![A-Z]))[a-z]", about)
    if not figure and (not carries or not definite or is_message or exact.refers_back(entry, evidence)):
        return []
    fits = yield from looking.readers(evidence.part.order if figure else about, evidence, dialogue)
    named = evidence.zh or mentions.names(f"- {about}")
    offered = [
        fit for fit in calling.usable(fits, evidence, dialogue) if fit.score >= STRONG or (named and fit.entry.searches)
    ]
    return (
        yield from calling.call_best(offered, evidence.part.order if figure else f"Find {about}", evidence, dialogue)
    )


def _look_for(parameter: Parameter, evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """A call that may bring an argument that the order lacks, or bring it one step nearer."""
    misses = sum(not any(map(came_good, step.calls)) for step in evidence.tries)
    if len(evidence.tries) >= MOST_LOOKS or misses > 1:
        return []
    order = evidence.part.order
    giving = {
        fit.entry.name: fit.score
        for fit in (yield from looking.readers(f"Find {parameter.wanted}", evidence, dialogue))
    }
    among = evidence.revealed if evidence.tries or words.POINTS_BACK.search(order) else []
    fits = [
        replace(fit, score=giving[fit.entry.name] + (0 if among else fit.score))
        for fit in calling.usable((yield from looking.readers(order, evidence, dialogue)), evidence, dialogue)
        if among or all(call.name != fit.entry.name for call in evidence.calls)
    ]
    offered = [fit for fit in best_first(fits) if giving[fit.entry.name] >= WEAK + 0.05 or fit.near is None]
    return (
        yield from calling.call_best(
            offered, f"First find {parameter.wanted} for this: {order}", evidence, dialogue, among
        )
    )
