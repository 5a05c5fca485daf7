"""The values that the evidence holds for an argument. The model may choose among them, and never add to them."""

import re
from dataclasses import replace
from typing import Any

from footwork.core.arguments import BadArguments, coerce
from footwork.strategies.steps.arguments.blank import Blank
from footwork.strategies.steps.evidence import asked, told
from footwork.strategies.steps.excerpts import clauses
from footwork.strategies.steps.language import mentions, moments, numerals, words
from footwork.strategies.steps.language.glossary import glosses
from footwork.strategies.steps.language.stems import spaced, stems

MOST = 24
_BOUND = re.compile(r"(?i)min|max|limit|threshold|least|most|above|below|under|over|than|budget")
_COUNT = re.compile(r"(?i)quantity|qty|count|num|times|copies|nights|guests|people|seats")


def candidates(blank: Blank) -> list[Any] | None:
    """None for a role whose values cannot be listed."""
    finders = {"number": _numbers, "identifier": _identifiers, "email": _addresses, "phone": _addresses}
    if blank.parameter.role == "list" and blank.parameter.item.role in ("email", "phone", "identifier"):
        items = candidates(replace(blank, parameter=blank.parameter.item)) or []
        return [spare] if (spare := [one for one in items if blank.spare([str(one)])]) else []
    if blank.parameter.role == "currency":
        return _currencies(blank)
    if not (finder := finders.get(blank.parameter.role)):
        return None
    schema, fitting = {"properties": {"value": blank.parameter.form}}, []
    for found in dict.fromkeys(finder(blank)):
        try:
            fitting.append(coerce(schema, {"value": found})[0]["value"])
        except BadArguments:
            continue
    return fitting[:MOST]


def _numbers(blank: Blank) -> list[str]:
    """Those that were worked out for the part, else its own, else those of the results. Each is used once."""
    evidence, parameter, request = blank.evidence, blank.parameter, _counting(blank)
    worked_out = [told(call) for call in evidence.finds[:1] if evidence.kind(call) == "computes"]
    if worked_out and (evidence.finds[0] in evidence.calls or words.EARLIER.search(request)):
        return _unused(numerals.written(worked_out[0]), blank) or _unused(evidence.quantities(request), blank)
    if "minute" in f"{parameter.name} {parameter.notes}" and (hours := _hours(request)):
        return hours
    own = _unused(evidence.quantities(request), blank)
    digits = [number for number in own if number in numerals.written(request)]
    # In "three circles, of radius 5, 10 and 15", the number in words only counts the others.
    own = digits if len(digits) > sum(one.role == "number" for one in blank.entry.parameters) else own
    own += [share for share in numerals.shares(request) if numerals.show(float(share) * 100) in own]
    own += [f"-{number}" for number in own if f" - {number}" in request]
    if not parameter.required or (own and not (words.EARLIER.search(request) or evidence.calls)):
        return own
    about = f"{evidence.state.turn.task} {parameter.name}"
    found = _unused([number for call in evidence.finds for number in evidence.figures(call, about)], blank)
    if blank.acts and len(set(found)) > 1:  # An effect never rests on a guess between figures.
        rows = [row for call in evidence.finds[:1] for row in evidence.gist(call).splitlines()]
        theirs = [row for row in rows if blank.used and mentions.occurs(blank.used[0], row)] if len(rows) > 1 else rows
        found = [number for number in found if len(theirs) == 1 and number in numerals.written(theirs[0])]
    one = ["1"] if _COUNT.search(parameter.name) and re.search(r"(?i)\b(?:an?|one)\b|一", request) else []
    elsewhere = [] if blank.acts else blank.spare(evidence.quantities(evidence.text.replace(blank.part.text, "")))
    return own + found or one or elsewhere


def _counting(blank: Blank) -> str:
    """The request without the figures that belong to a date or to a message."""
    request = blank.part.request
    if any(one.role == "moment" for top in blank.entry.parameters for one in (top, *top.fields)):
        request = moments.without(request)
    if not blank.parameter.required and not _BOUND.search(f"{blank.parameter.name} {blank.parameter.notes}"):
        request = re.sub(rf"(?i)(?:{words.ABOVE.pattern}|{words.BELOW.pattern})(?: than)? ?\W?[\d.,]+", "", request)
    if any(one.role == "content" for one in blank.entry.parameters):
        request = request.replace(blank.part.dictated or "\0", "")
    return mentions.QUOTED.sub("", request) if blank.acts else request


def _unused(numbers: list[str], blank: Blank) -> list[str]:
    """Less one for each that the call has already taken, as it is or as a share."""
    left = list(numbers)
    for taken in numerals.written(" ".join(blank.used)):
        forms = [float(taken), abs(float(taken)), round(float(taken) * 100, 9)]
        if same := next((one for form in forms for one in left if float(one) == form), None):
            left.remove(same)
    return left


def _hours(request: str) -> list[str]:
    """A length of time that is given in hours, in minutes."""
    found = re.search(r"(?i)(half an|an|[\w.]+)[ -]?(?:hours?\b|个?小时)", request)
    given = {"an": ["1"], "one": ["1"]}.get(found[1], numerals.numbers(found[1])) if found else []
    return [numerals.show(float(number) * 60) for number in given]


def _currencies(blank: Blank) -> list[str] | None:
    """Their codes, if enough of them are known."""
    text = blank.evidence.text.replace("$", " USD ").replace("€", " EUR ").replace("£", " GBP ")
    codes = list(dict.fromkeys(re.findall(r"(?a)\b[A-Z]{3}\b", f"{text} {glosses(text)}".replace("RMB", "CNY"))))
    if re.search(r"(?i)(?:canadian|australian|singapore|zealand|kong) dollar", text):
        return None
    enough = len(codes) >= sum(one.role == "currency" for one in blank.entry.parameters)
    return blank.spare(codes) if enough else None


def _identifiers(blank: Blank) -> list[str]:
    evidence, label, request = blank.evidence, blank.parameter.label, blank.part.request
    if revealed := [one for one in blank.among if mentions.CODE.fullmatch(one)]:
        return revealed
    others = "|".join(sorted(evidence.catalogue.labels - {label}))
    foreign = evidence.identifiers(others, request) if others else []
    codes = [code for code in mentions.CODE.findall(request) if code not in foreign]
    loose = [number for number in numerals.written(moments.without(request)) if number not in foreign]
    if own := evidence.identifiers(label, request) or codes:
        return own
    given = set(evidence.identifiers(label, evidence.state.turn.task))
    if len(given) == 1 and re.search(r"(?i)\b(?:it|that|this)\b|[它该]", blank.part.order) and not evidence.calls:
        return list(given)
    for call in evidence.finds:
        result = evidence.gist(call)
        keys = f"{label}|id|{re.escape(spaced(blank.parameter.name))}".strip("|")
        if found := evidence.identifiers(keys, result) or mentions.CODE.findall(result):
            return _meant(found, result, blank)
    if words.EARLIER.search(request) or words.POINTS_BACK.search(request) or f"the {label}" in request:
        loose = evidence.identifiers(label, evidence.text) or mentions.CODE.findall(evidence.text) or loose
    return loose if blank.acts else loose + mentions.quotations(request)


def _addresses(blank: Blank) -> list[str]:
    """Those in the part itself, else those that were looked up. One from another part is someone else's."""
    evidence, part = blank.evidence, blank.part
    pattern = mentions.EMAIL if blank.parameter.role == "email" else mentions.PHONE
    undictated = part.request.replace(part.dictated or "\0", "") + part.material[:200]
    if own := pattern.findall(mentions.QUOTED.sub("", undictated)) or pattern.findall(part.order):
        return own
    named = [name for name in mentions.names(part.order) if not stems(name) <= blank.entry.vocabulary]
    for call in evidence.finds:
        about = f"{asked(call)} {told(call)}"
        is_theirs = call in evidence.calls or not named or any(mentions.occurs(name, about) for name in named)
        if is_theirs and (found := pattern.findall(evidence.gist(call))):
            return _meant(found, told(call), blank)
    points_back = re.search(r"(?i)\b(?:me|him|her|them|same)\b|[我他她]", part.order)
    return pattern.findall(evidence.text) if points_back and not named else []


def _meant(found: list[str], result: str, blank: Blank) -> list[str]:
    """Of several in one result, those on the lines that the part speaks of. An effect never rests on a guess."""
    if len(set(found)) == 1 or words.EACH.search(blank.part.order):
        return found
    wanted = stems(blank.part.request) - blank.entry.title
    rows = result.splitlines() if "\n" in result else re.split(r"[;；]", result) if ";" in result else clauses(result)
    scored = [(len(wanted & stems(row)), one) for row in rows for one in found if one in row]
    best = [one for score, one in scored if score == max(scored)[0]]
    return best if len(set(best)) == 1 or not blank.acts else []
