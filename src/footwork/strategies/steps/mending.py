"""A tool's error often says what to ask for instead. Make the same call again with that."""

import contextlib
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
    r"""(?i)(?:merged|moved) (?:in)?to (?:\w+ )?#?(\d+)|(?:use|try|look up) ['"]?([^,;'"]{1,40}?)['"]? instead"""
    r"""|did you mean ['"]?([^'"?]{1,40})"""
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
        for arguments in (yield from _mended(call, evidence, dialogue)):
            with contextlib.suppress(BadArguments):
                calls.append(Proposal(call.name, coerce(evidence.catalogue.entry(call).spec.parameters, arguments)[0]))
    return calling.new(calls, evidence)


def _mended(call: Call, evidence: Evidence, dialogue: Dialogue) -> Asking[list[dict[str, Any]]]:
    entry, error = evidence.catalogue.entry(call), told(call)
    content = [one.name for one in entry.parameters if one.role == "content"]
    given = {name: value for name, value in call.arguments.items() if type(value) in (str, int) and name not in content}
    blamed = [name for name, value in given.items() if mentions.occurs(value, error)] or list(given)
    if len(blamed) != 1 or (entry.kind == "acts" and call.status != "failed"):
        return []
    [name], others = blamed, [str(value) for value in call.arguments.values()]
    if choices := _CHOICES.search(error):
        options = [one.strip(" '\"[]") for one in re.split(r",? or |,? and |[,、]", choices[1])]
        values = yield from _meant([one for one in options if one and one not in others], evidence, dialogue)
        if entry.kind == "acts":
            values = values if len(values) == 1 else []
        else:
            values = values or difflib.get_close_matches(str(given[name]), options, 1, 0.8)
    elif entry.kind == "acts":
        return []
    elif name not in entry.spec.required and str(given[name]).islower() and call.status == "ok":
        return [{key: value for key, value in call.arguments.items() if key != name}]  # It was the model's own filter.
    else:
        values = _instead(call, others, evidence)
    return [call.arguments | {name: value} for value in values]


def _instead(call: Call, tried: list[str], evidence: Evidence) -> list[str]:
    """What the error points to, or else a second way in which the request names the same thing."""
    if found := _INSTEAD.search(told(call)):
        return [found[found.lastindex or 0]]
    second = [one for one in mentions.names(evidence.part.request) if not mentions.occurs(one, " ".join(tried))]
    return second if len(second) == len(tried) == len(evidence.calls) == 1 and call.status == "failed" else []


def _meant(options: list[str], evidence: Evidence, dialogue: Dialogue) -> Asking[list[str]]:
    """The options that the request names, abbreviates or translates."""
    request = evidence.part.request
    named = [one for one in options if mentions.occurs(one, request) or set() < stems(one) <= stems(request)]
    for option in options[:20] if not named else ():
        letters = re.compile(".*".join(map(re.escape, option)), re.IGNORECASE)
        abbreviates = option.isupper() and any(map(letters.match, mentions.names(request)))
        pairs = sorted(set(re.findall(r"(?=([\u4e00-\u9fff]{2}))", request)))[:40]
        if abbreviates or max((yield from dialogue.near(option, pairs)), default=0) >= SAME:
            named.append(option)
    return named
