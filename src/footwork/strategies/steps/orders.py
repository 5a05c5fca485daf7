"""Which tools with effects an order could mean. Where there is doubt, it means none."""

import re
from dataclasses import replace

from footwork.core.strategy import Asking
from footwork.strategies.steps.catalogue import Entry
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence
from footwork.strategies.steps.language import mentions, moments, words
from footwork.strategies.steps.language.stems import spaced, stems
from footwork.strategies.steps.matching import STRONG, Fit, best_first, rank

NEAR_ENOUGH = 0.3
SIGN_BONUS = 0.12
EXCLUSIVE = {"send", "remove", "pay"}
"""Senses that no nearness in meaning can stand in for: removing is never mistaken for adding."""
TELLING = {"send", "remind", "plan"}
"""Senses that few tools share, so that the verb is enough."""

_PLACE = re.compile(
    r"(?i)\b(?:to|in|into|as|on) (?:an?|the|my|our) ([a-z-]+(?: [a-z-]+)?)|[存写加放][到成进入为]([^，。]+)"
)
_CHANNELS = [stems("email mail"), stems("sms text"), stems("fax"), stems("tweet"), stems("slack chat channel")]


def meant(evidence: Evidence, dialogue: Dialogue) -> Asking[list[Fit]]:
    """Best first."""
    part = evidence.part
    # "Write a poem" is no order to save one, but "write a poem to the file" is.
    has_a_place = _PLACE.search(part.order) or mentions.FILE.search(part.order)
    to_a_place = has_a_place and re.match("(?i)write|写", part.order)
    if part.mood != "act" and not (part.mood == "write" and to_a_place):
        return []
    senses, fits = words.senses(part.order), []
    for fit in (yield from rank(_in_context(evidence), evidence, dialogue)):
        if fit.entry.kind != "acts" or _is_ruled_out(fit, senses, evidence):
            continue
        if (yield from _is_supported(fit, senses, evidence, dialogue)):
            signs = bool(senses & fit.entry.senses) + _takes_what_is_given(fit.entry, part.order)
            fits.append(replace(fit, score=fit.score + SIGN_BONUS * signs))
    fileless = [fit for fit in fits if not any(one.role == "path" and one.required for one in fit.entry.parameters)]
    if fileless and not mentions.FILE.search(evidence.text):  # A tool for a file is the less likely if none is named.
        fits = fileless
    return best_first(fits)


def named(fits: list[Fit], evidence: Evidence) -> list[Fit]:
    """For each word of the order that tells these tools apart, the best one that has it in its name."""
    verb = "" if evidence.zh else evidence.part.order.split(" ")[0]
    telling = _said(evidence) - stems(verb)
    telling -= set.intersection(*(fit.entry.title for fit in fits)) if len(fits) > 1 else set()
    found = []
    for fit in fits:
        if telling & fit.entry.title:
            telling -= fit.entry.title
            found.append(fit)
    return found


def _is_ruled_out(fit: Fit, senses: set[str], evidence: Evidence) -> bool:
    entry, said = fit.entry, _said(evidence)
    if "remove" in senses and "remove" not in entry.senses:
        return True
    if senses == {"remind"} and entry.senses and entry.senses <= {"remove", "pay", "book"}:
        return True  # "Remind me to pay" is no order to pay.
    verb_or_channel = stems(" ".join(word for word in spaced(entry.name).split() if words.senses(word) & EXCLUSIVE))
    verb_or_channel |= stems("channel") & entry.vocabulary
    if entry.senses and entry.senses <= EXCLUSIVE and not senses & entry.senses and not said & verb_or_channel:
        return bool(senses) or fit.score < STRONG
    if senses and senses <= EXCLUSIVE and entry.senses and not senses & entry.senses:
        return not said & entry.title and not _names_its_place(entry, evidence.part.order)
    spoken = stems(mentions.EMAIL.sub("", evidence.part.order))
    asked = [channel for channel in _CHANNELS if channel & spoken and "send" in senses & entry.senses]
    offered = [channel for channel in _CHANNELS if channel & stems(entry.gist)]
    return bool(asked and offered and not any(channel in offered for channel in asked))


def _is_supported(fit: Fit, senses: set[str], evidence: Evidence, dialogue: Dialogue) -> Asking[bool]:
    """It takes two signs, from the verb, the other words, and the meaning of the whole."""
    entry, order, said = fit.entry, evidence.part.order, _said(evidence)
    verb = stems(order.split(" ")[0])
    own_verbs = stems(f"{spaced(entry.name).lstrip().split(' ')[0]} {entry.spec.description.split(' ')[0]}")
    shared = senses & entry.senses - {"other"}
    names = bool(said & entry.title - own_verbs) or _takes_what_is_given(entry, order) or _names_its_place(entry, order)
    if evidence.part.mood == "write":
        return names
    if shared & TELLING or (verb & own_verbs and not senses):  # Or a verb that only this tool has taught us.
        return True
    same_verb = bool(shared or verb & own_verbs or said & own_verbs & entry.title)
    nouns = min(len(said & entry.vocabulary - own_verbs - verb), 2) or int(names)
    # Chinese shares no word with an English tool, and "order them" has none to share.
    if shared - {"keep", "set"} and (evidence.zh or words.EARLIER.search(order)):
        nouns = nouns or int(sum(bool(shared & one.senses) for one in evidence.catalogue.entries) == 1)
    place = _PLACE.search(order)
    if fit.near is None:
        return names or (same_verb and bool(nouns or not place)) or evidence.zh
    if same_verb + nouns + (fit.near >= NEAR_ENOUGH) + (fit.near >= STRONG) < 2:
        return False
    if place and "keep" in senses and not names and not stems(place[0]) & entry.vocabulary:
        # "Save it to the spreadsheet" is near to any tool that saves, so the place has to fit as well.
        return max((yield from dialogue.near(place[1] or place[2], [entry.gist]))) >= STRONG
    return True


def _names_its_place(entry: Entry, order: str) -> bool:
    """As "on the board" does for a tool that speaks of a noticeboard."""
    place = stems(found[0]) if (found := _PLACE.search(order)) else set()
    return any(
        own.endswith(stem) or (len(own) > 3 and stem.endswith(own)) for stem in place for own in stems(entry.gist)
    )


def _takes_what_is_given(entry: Entry, order: str) -> bool:
    given = {"path": mentions.FILE, "email": mentions.EMAIL, "phone": mentions.PHONE}
    timed = "plan" in words.senses(order) and moments.DATE.search(order)
    return any(
        one.required and (given[one.role].search(order) if one.role in given else timed and one.role == "moment")
        for one in entry.parameters
    )


def _said(evidence: Evidence) -> set[str]:
    """The order's words, with each address or file name as the word for its kind."""
    order = mentions.PHONE.sub("phone", mentions.EMAIL.sub("email", _in_context(evidence)))
    return stems(mentions.FILE.sub(lambda name: f"file {name[0].rpartition('.')[2]}", order))


def _in_context(evidence: Evidence) -> str:
    """The order. If it is little more than its verb, as in "Can you book it?", the remarks that came with it too."""
    part = evidence.part
    return part.order if len(stems(part.order)) > 1 else f"{part.order} {part.request.replace(part.core, '')}".strip()
