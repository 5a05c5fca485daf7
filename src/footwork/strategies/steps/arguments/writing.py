"""Arguments that the model has to write: a text, or a value of any other shape."""

import json
import re
from dataclasses import replace
from typing import Any

from footwork.core.strategy import Asking
from footwork.core.text import is_chinese
from footwork.strategies.steps.arguments import choices
from footwork.strategies.steps.arguments.blank import ABSENT, Blank
from footwork.strategies.steps.evidence import asked, told
from footwork.strategies.steps.language import chinese, glossary, lists, mentions, numerals, words
from footwork.strategies.steps.language.stems import spaced, stems

LATER = 0.15
"""What a phrase loses in nearness for each one before it."""
_END = '\nEND: /"[,)}]?/'
_TIGHT = {"item_separator": ", ", "key_separator": ": ", "whitespace_flexible": False}


def text(blank: Blank) -> Asking[Any]:
    if named := blank.spare(choices.mentioned(blank.parameter, blank.said)):
        return (yield from blank.pick(named))
    if blank.among and blank.parameter.role == "text":
        return (yield from _revealed(blank))
    if _copies_only(blank):
        if blank.parameter.role == "content":
            order = words.bare(blank.part.core).rstrip("。")
            return blank.part.dictated or order.rpartition(chinese.addressee(order) or "\0")[2].lstrip("，") or order
        return (yield from _likeliest(_phrases(blank), blank))
    written = yield from _quoted(blank, r"start: BODY END" + "\n" + r'BODY: /([^"\\\x00-\x1f]|\\[nt\\])+/')
    names = blank.spare(mentions.names(blank.part.request))
    is_made_up = str(written).isupper() and str(written) not in blank.evidence.text
    if is_made_up and "name" in blank.parameter.notes and len(names) == 1:
        return names[0]  # The model made up a code, where the name will do.
    if blank.parameter.role == "content" and (dictated := stems(blank.part.dictated)):
        faithful = written is not ABSENT and len(dictated & stems(written)) * 3 >= len(dictated) * 2
        return written if faithful else blank.part.dictated
    return written


def copy(blank: Blank, garbled: Any) -> Asking[Any]:
    """The request's own word, where the model wrote one that only begins like it."""
    start = re.escape(str(garbled)[:2])
    alike = re.findall(rf"(?i)\b{start}[\w-]*", blank.part.request) if isinstance(garbled, str) else []
    return (yield from blank.pick([word for word in alike if stems(word) - blank.entry.vocabulary]))


def expression(blank: Blank) -> Asking[Any]:
    """A sum of the numbers that are known, and of no others."""
    known = blank.evidence.quantities(blank.evidence.text) + numerals.shares(blank.part.request)
    if blank.entry.kind != "computes":
        return (yield from text(blank))
    numbers = " | ".join(map(json.dumps, dict.fromkeys([*known[:24], "1", "2", "100"])))
    term = rf'term: {numbers} | "(" sum ")" | /[a-z]{{3,5}}/ "(" sum ")"'
    return (yield from _quoted(blank, f"start: sum END\nsum: term (/ ?([-+*\\/^%]|\\*\\*) ?/ term)*\n{term}"))


def shaped(blank: Blank) -> Asking[Any]:
    """A list, or any other JSON value."""
    form = blank.parameter.form
    if named := choices.mentioned(blank.parameter, blank.said):
        return named
    if blank.among and blank.parameter.item.role == "text":
        return [(yield from _revealed(replace(blank, lead=blank.lead + "[")))]
    if form.get("items", {}).get("type") == "string" and "enum" not in form["items"] and _copies_only(blank):
        phrases = _phrases(blank)
        listed = (lists.beside(phrase, blank.part.request, []) for phrase in phrases)
        return next(filter(None, listed), phrases[:1]) or ABSENT
    shape = {key: value for key, value in form.items() if key not in ("description", "default")}
    if "type" not in shape:
        shape = {"anyOf": [{"type": kind} for kind in ("number", "string", "boolean", "array")]}
    grammar = f"start: value /[,)]/\nvalue: %json {json.dumps(shape | {'x-guidance': _TIGHT})}"
    written = yield from blank.dialogue.continue_with(blank.lead, grammar)
    return _parsed(written[:-1]) if written else ABSENT


def _revealed(blank: Blank) -> Asking[Any]:
    return (yield from blank.pick(blank.evidence.labelled(blank.parameter.name) or list(blank.among)))


def _copies_only(blank: Blank) -> bool:
    return blank.dialogue.abilities.weak_in_chinese and is_chinese(blank.part.request)


def _likeliest(phrases: list[str], blank: Blank) -> Asking[Any]:
    """The phrase that is most like what the parameter describes, leaning to the earlier ones."""
    parameter, request = blank.parameter, blank.part.request
    people = [name for name in chinese.people(request) if any(one.startswith(name) for one in phrases)]
    if parameter.is_a_person and people:
        return people[0]
    codes = [one for one in phrases if mentions.CODE.fullmatch(one)]
    if codes and re.search(r"(?i)\b(?:reference|number|id|code)\b", parameter.notes):
        return codes[0]
    has_a_person = any(one.is_a_person for top in blank.entry.parameters for one in (top, *top.fields))
    others = [one for one in phrases if one not in codes and not (has_a_person and one in people)] or phrases
    nearness = yield from blank.dialogue.near(f"{spaced(parameter.name)}: {parameter.notes}", others[:8])
    scores = [near - LATER * at for at, near in enumerate(nearness)] or [0.0]
    return others[scores.index(max(scores))] if others else ABSENT


def _phrases(blank: Blank) -> list[str]:
    """The request's phrases that could be the value, in order, as Chinese puts its topic first."""
    evidence, request = blank.evidence, words.bare(blank.part.request)
    for word in glossary.listed_words(mentions.masked(request)):
        if stems(glossary.glosses(word)) & evidence.catalogue.vocabulary:  # It says what is wanted, and not of whom.
            request = request.replace(word, "，")
    own = [phrase for phrase in chinese.phrases(request) if not words.ACTS_IN_CHINESE.fullmatch(phrase[:-1])]
    owners = [phrase for phrase in own if f"的{phrase}" not in request or "倍" in request]
    if blank.acts and (verb := re.search(f"[把将]|{words.ACTS_IN_CHINESE.pattern}", request)):
        owners.sort(key=lambda phrase: request.find(phrase) < verb.start())  # An order's object follows its verb.
    earlier = [phrase for call in evidence.finds[:1] for phrase in chinese.phrases(told(call))[1:6]]
    tried = [asked(call) for call in evidence.calls if call.name == blank.entry.name]
    found = earlier if words.POINTS_BACK.search(blank.part.core) and earlier else [*owners, *own]
    return [phrase for phrase in blank.spare(found or chinese.phrases(blank.part.request)) if phrase not in tried]


def _quoted(blank: Blank, grammar: str) -> Asking[Any]:
    written = yield from blank.dialogue.continue_with(blank.lead + '"', grammar + _END, stop=('"',))
    if not written:
        return ABSENT
    inside = re.sub('".*', "", written).strip()
    return _parsed(f'"{inside}"')


def _parsed(written: str) -> Any:
    try:
        return json.loads(written)
    except ValueError:
        return ABSENT
