"""Arguments that are passed as they stand, by reference, so that the model never types them."""

import re
from typing import Any

from footwork.core.state import Step, Turn
from footwork.core.text import is_chinese
from footwork.strategies.steps.arguments.blank import ABSENT, Blank
from footwork.strategies.steps.catalogue import Entry
from footwork.strategies.steps.evidence import Evidence, asked, came_good
from footwork.strategies.steps.excerpts import readable
from footwork.strategies.steps.language import chinese, lists, mentions, moments, words
from footwork.strategies.steps.language.stems import spaced, stems
from footwork.strategies.steps.parameters import RECIPIENT

_THIRD_PERSON = re.compile(r"(?i)\b(?:he|she|they|their|his|her)\b")
_ANOTHER_FORMAT = re.compile(r"(?i)yy|iso|date-time|format(?!.*hh:mm)")


def exact(blank: Blank) -> Any:
    finders = {"content": _content, "path": _path, "moment": _moment, "text": _text}
    finder = finders.get(blank.parameter.role)
    if finder and (labelled := _labelled(blank).get(blank.parameter.name)):
        return labelled
    return (finder and finder(blank)) or ABSENT


def subject(entry: Entry, evidence: Evidence) -> str:
    """The order without its verb, its recipient, its time and the words that name the tool: what it is to carry."""
    order = moments.without(mentions.FILE.sub("", mentions.PHONE.sub("", mentions.EMAIL.sub("", evidence.part.order))))
    if is_chinese(order):
        return found[1] if (found := re.search("[把将](.+?)(?:保?存|发|写|加|记|导|用|通过)", order)) else ""
    order = words.ACTS.sub("", order)
    if any(RECIPIENT.search(one.name) for one in entry.parameters):
        order = re.sub(r"^ (?:(?:my|our) \w+|[A-Z]\w+(?: [A-Z]\w+)?)|\bto [A-Z]\w+(?: [A-Z]\w+)?", "", order)
    return " ".join(word for word in order.split() if not stems(word) or not stems(word) <= entry.vocabulary)


def refers_back(entry: Entry, evidence: Evidence) -> bool:
    """Whether the order means something that was found or written: "save it", "save the poem", or just "save"."""
    if latest(evidence) is None:
        return False
    if words.EARLIER.search(evidence.part.order):
        return True
    about = subject(entry, evidence)
    if evidence.zh:
        return bool(about) or not re.search("提醒|告诉|通知", evidence.part.core)
    return not stems(about) or (len(stems(about)) <= 2 and bool(re.search(r"\b(?:the|its|that)\b", about)))


def to_be_found(entry: Entry, evidence: Evidence) -> str:
    """What the order is to carry, if it only describes that, as "the weather in Bern" does."""
    about = subject(entry, evidence)
    carries = any(one.role in ("content", "list") and one.required for one in entry.parameters)
    definite = evidence.zh or re.search(r"(?i)\b(?:the|our|my|today's|what|how|every\w*|all)\b|['’]s\b", about)
    # "Tell Ann to bring the keys" gives the message. It does not ask for one to be found.
    is_message = re.search(
        r"\b(?:to (?!the\b|an?\b|my\b|our\b)|asking |about (?![A-Z]))[a-z]|\b(?:is|are|has)\b", about
    )
    return about if carries and definite and not is_message and "remind" not in entry.senses else ""


def latest(evidence: Evidence) -> str | None:
    """The last thing that was written or found before this part, exactly and whole."""
    for turn in reversed(evidence.state.turns):
        for step in reversed(turn.steps):
            if step not in evidence.tries and (made := _made(step, evidence)):
                return _last_word(turn, step) or made
        if turn.ended and turn.ended.answer:
            return turn.ended.answer
    return None


def _made(step: Step, evidence: Evidence) -> str:
    if step.conclusion:
        return step.conclusion.text if step.conclusion.kind == "written" else ""
    found = (call for call in step.calls if came_good(call) and evidence.kind(call) != "acts")
    return "\n".join(readable(call.result or "") for call in found)


def _last_word(turn: Turn, step: Step) -> str | None:
    """In a later turn, "that" is the answer that the user saw, unless the turn went on to do something with it."""
    return turn.ended.answer if turn.ended and step is turn.steps[-1] else None


def _labelled(blank: Blank) -> dict[str, str]:
    """The quotations that follow a parameter's name, as in "with the subject 'Minutes'"."""
    request, found = blank.part.request, {}
    for quotation in mentions.QUOTED.finditer(request):
        before = re.sub("titled|called|named", "title name", " ".join(request[: quotation.start()].split()[-1:])[-12:])
        label = stems(before[-4:] if is_chinese(before) else before)
        for one in blank.entry.parameters:
            known_as = one.stems if is_chinese(before) and not one.required else stems(spaced(one.name))
            if label & known_as - blank.entry.title and not one.is_a_person:
                found[one.name] = quotation[quotation.lastindex or 0]
    return found


def _unlabelled(blank: Blank) -> list[str]:
    return [one for one in mentions.quotations(blank.part.core) if one not in _labelled(blank).values()]


def _content(blank: Blank) -> str | None:
    part, evidence = blank.part, blank.evidence
    quoted = [one for one in blank.spare(_unlabelled(blank)) if not mentions.FILE.fullmatch(one)]
    if len(quoted) > 1 and lists.beside(quoted[0], part.core, []):
        return quoted[0]  # Each of the others gets a call of its own.
    if len(quoted) == 1 and not (part.dictated and len(part.dictated) > len(quoted[0]) + 8):
        return quoted[0]
    if part.dictated and not re.search(r"(?i)\bthe (?:result|total|answer|sum)\b|结果", part.dictated):
        return None if _THIRD_PERSON.search(part.dictated) else part.dictated
    if part.material.strip() and not evidence.steps:
        return part.material.strip(":： \t\r\n")
    return _prepared(blank) or (latest(evidence) if part.dictated or refers_back(blank.entry, evidence) else None)


def _prepared(blank: Blank) -> str | None:
    """What was worked out or found for this very order. The look-up of its recipient does not count."""
    evidence = blank.evidence
    if worked_out := [step for step in evidence.tries if evidence.kind(step.calls[0]) == "computes"]:
        return _made(worked_out[-1], evidence)
    if not evidence.tries or not (about := to_be_found(blank.entry, evidence)) or refers_back(blank.entry, evidence):
        return None
    first = evidence.tries[0]
    topics = filter(None, map(asked, first.calls))
    is_about_it = all(stems(topic) & stems(about) or mentions.occurs(topic, about) for topic in topics)
    return _made(first, evidence) if is_about_it else None


def _text(blank: Blank) -> str | None:
    """A tool's one text is what the part quotes, or else what "it" stands for."""
    if blank.acts and blank.parameter.required and RECIPIENT.search(blank.parameter.name) and not blank.among:
        return chinese.addressee(blank.part.order)
    texts = [one for one in blank.entry.parameters if one.required and one.role in ("text", "content")]
    if texts != [blank.parameter] or blank.among or (blank.acts and blank.parameter.is_a_person):
        return None
    if (quoted := _unlabelled(blank)) and not any(map(came_good, blank.evidence.calls)):
        return quoted[0] if len(quoted) == 1 or not blank.used else None
    if blank.acts and blank.part.dictated:
        return blank.part.dictated
    whole = re.fullmatch("text|content", blank.parameter.name) and not blank.evidence.calls
    return latest(blank.evidence) if whole and words.EARLIER.search(blank.part.order) else None


def _path(blank: Blank) -> str | None:
    core = blank.part.core
    named = [one for one in mentions.quotations(core) if mentions.FILE.search(one)] or mentions.FILE.findall(core)
    named = named or mentions.FOLDER.findall(core)
    # Chinese runs into a file's name with no space between.
    trimmed = [
        re.sub(r"^.*(?:一下|总结|概括|读取?|打开|[存写][到成为入]|[把将在到])(?=[^.])", "", name) for name in named
    ]
    return next(iter(blank.spare(trimmed)), None)


def _moment(blank: Blank) -> str | None:
    """A date or a time as the user wrote it, or on the 24-hour clock. Any other format is left to the model."""
    name, notes = blank.parameter.name.lower(), blank.parameter.notes
    text = blank.part.request.replace(blank.part.dictated, "") if blank.part.dictated else blank.part.request
    text = text if moments.DATE.search(text) or moments.times(text) else blank.part.request
    dates = blank.spare(moments.DATE.findall(text))
    clock = "HH:MM" in notes.upper() or "24" in notes
    times = blank.spare([moments.on_the_clock(time) if clock else time for time in moments.times(text)])
    if _ANOTHER_FORMAT.search(notes):
        dates = [date for date in dates if re.fullmatch(moments.ISO_DATE, date) and "YYYY-MM-DD" in notes.upper()]
        if not dates:
            return None
    others = " ".join(one.name for one in blank.entry.parameters if one is not blank.parameter)
    if re.search("date|day", name) and "time" not in name:
        times = []
    elif "time" in name and (clock or re.search("date|day", others)) and "date" not in name + notes.lower():
        dates = []
    return " ".join(dates[:1] + times[:1])
