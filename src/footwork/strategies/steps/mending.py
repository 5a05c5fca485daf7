"""A tool's error often says what to ask for instead. Make the same call again with that."""

import difflib
import re
from typing import Any

from footwork.core.arguments import BadArguments, coerce
from footwork.core.state import Call
from footwork.core.strategy import Asking
from footwork.reading import Proposal
from footwork.strategies.steps import calling
from footwork.strategies.steps.calling import Decision
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence, came_good, told
from footwork.strategies.steps.language import mentions
from footwork.strategies.steps.language.stems import stems

SAME = 0.75
_INSTEAD = re.compile(
    r"(?i)(?:use|try|look up) ['\"]?([^,;'\"]{1,40}?)['\"]? instead|did you mean ['\"]?([^'\"?]{1,40})"
)
_CHOICES = re.compile(
    r"(?i)(?:choose from|one of|(?:available|valid|known|supported)[\w ]*:|options are|可选)[:：]? ?([^.;。]+)"
)


def mend(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """Once for each part. With effects, only for a value that the request itself gives."""
    if sum(not all(map(came_good, step.calls)) for step in evidence.tries) != 1:
        return []
    calls = []
    for call in (call for call in evidence.tries[-1].calls if not came_good(call) and call.status != "refused"):
        if (arguments := (yield from _mended(call, evidence, dialogue))) is not None:
            try:
                calls.append(Proposal(call.name, coerce(evidence.catalogue.entry(call).spec.parameters, arguments)[0]))
            except BadArguments:
                continue
    return calling.new(calls, evidence)


def _mended(call: Call, evidence: Evidence, dialogue: Dialogue) -> Asking[dict[str, Any] | None]:
    entry, error = evidence.catalogue.entry(call), told(call)
    content = [one.name for one in entry.parameters if one.role == "content"]
    texts = {name: value for name, value in call.arguments.items() if isinstance(value, str) and name not in content}
    if entry.kind == "looks" and len(call.arguments) == 1 and re.search(r"(?i)instead|merged|moved|replaced", error):
        [(name, value)] = call.arguments.items()
        if isinstance(value, int) and len(newer := set(re.findall(r"\d+", error)) - {str(value)}) == 1:
            return {name: newer.pop()}
    blamed = [name for name, value in texts.items() if mentions.occurs(value, error)] or list(texts)
    if len(blamed) != 1 or (entry.kind == "acts" and call.status != "failed"):
        return None
    [name], others = blamed, [str(value) for value in call.arguments.values()]
    if choices := _CHOICES.search(error):
        options = [one.strip(" '\"[]") for one in re.split(r",? or |,? and |[,、]", choices[1])]
        meant = yield from _meant([one for one in options if one and one not in others], evidence, dialogue)
        misspelt = difflib.get_close_matches(texts[name], options, 1, 0.8) if entry.kind == "looks" else []
        return call.arguments | {name: meant or misspelt[0]} if meant or misspelt else None
    if entry.kind == "acts":
        return None
    if instead := _INSTEAD.search(error):
        return call.arguments | {name: instead[1] or instead[2]}
    if name not in entry.spec.required and texts[name].islower() and call.status == "ok":
        return {key: value for key, value in call.arguments.items() if key != name}  # The filter was the model's idea.
    # The request may name the same thing in a second way.
    second = [one for one in mentions.names(evidence.part.request) if not mentions.occurs(one, " ".join(others))]
    is_alone = len(evidence.calls) == 1 and call.status == "failed" and len(texts) == 1
    return call.arguments | {name: second[0]} if is_alone and len(second) == 1 else None


def _meant(options: list[str], evidence: Evidence, dialogue: Dialogue) -> Asking[str | None]:
    """The one option that the request names, abbreviates or translates."""
    request = evidence.part.request
    named = [one for one in options if mentions.occurs(one, request) or set() < stems(one) <= stems(request)]
    for option in options[:20] if not named else ():
        letters = re.compile(".*".join(map(re.escape, option)), re.IGNORECASE)
        abbreviates = option.isupper() and any(map(letters.match, mentions.names(request)))
        pairs = sorted(set(re.findall(r"(?=([\u4e00-\u9fff]{2}))", request)))[:40]
        if abbreviates or max((yield from dialogue.near(option, pairs)), default=0) >= SAME:
            named.append(option)
    return named[0] if len(named) == 1 else None
