"""The calls and steps that follow from one that was made: one for each item of a list, a second hop, a total."""

import re
from typing import Any

from footwork.core.arguments import BadArguments, alternatives, coerce
from footwork.core.state import Step
from footwork.core.text import is_chinese
from footwork.strategies.steps import mentions, words
from footwork.strategies.steps.catalogue import Entry
from footwork.strategies.steps.evidence import Evidence
from footwork.strategies.steps.excerpts import readable

MOST_ITEMS = 20


def for_each(entry: Entry, arguments: dict[str, Any], evidence: Evidence) -> list[dict[str, Any]]:
    """`arguments`, and the same for every other member of a list that one of them was taken from."""
    part = evidence.part
    taken = " ".join(map(str, arguments.values()))
    for name, value in arguments.items():
        if not isinstance(value, str | int) or isinstance(value, bool) or len(str(value)) > 60:
            continue
        options = [
            str(one) for form in alternatives(entry.spec.properties.get(name, {})) for one in form.get("enum", [])
        ]
        others: list[Any] = []
        if not entry.computes and (not entry.acts or mentions.occurs(value, part.order) or options):
            others = mentions.beside(value, part.order if entry.acts else part.core, options)
            others = [one.replace(" ", "_") if one.replace(" ", "_") in options else one for one in others]
        if not others and words.EACH.search(part.order) and not mentions.occurs(value, part.text):
            listed = (mentions.fellows(value, call.result or "") for call in evidence.reads if not evidence.acts(call))
            others = next(filter(None, listed), [])
        calls = [arguments]
        for other in dict.fromkeys(
            one for one in others if isinstance(one, str | int) and not mentions.occurs(one, taken)
        ):
            try:
                calls.append(coerce(entry.spec.parameters, arguments | {name: other})[0])
            except BadArguments:
                continue
        if len(calls) > 1:
            return calls
    return [arguments]


def revealed(step: Step, evidence: Evidence) -> list[str]:
    """The names in a step's results that were not known before it."""
    known = f"{evidence.state.turn.task} {[call.arguments for call in evidence.state.turn.calls]}"
    results = " ".join(f"- {readable(call.result or '')[:2000]}" for call in step.calls)
    found = [name for name in mentions.names(results) if not mentions.occurs(name, known)]
    return list(dict.fromkeys(found))[:8]


def unanswered(step: Step, evidence: Evidence) -> set[str]:
    """The words of the part's question that nothing so far speaks of."""
    calls = [call for one in evidence.state.turn.steps if one.part == step.part for call in one.calls]
    seen = " ".join(f"{call.name} {call.arguments} {readable(call.result or '')[:4000]}" for call in calls)
    question = words.READS.sub("", words.bare(evidence.part.core))
    return set() if is_chinese(question) else words.stems(question) - words.stems(seen)


def is_indirect(question: str) -> bool:
    """Whether it asks about something that it only describes, as "the author of" or "the person who" does."""
    pattern = r"(?i)\b(?:the \w+(?: \w+)? (?:of|who|that|which|where|I|we|behind|for)|whoever|whose|her|his|their)\b|\w['’]s \w+['’]s"
    return bool(re.search(pattern, question))


def needs_arithmetic(evidence: Evidence, since: int) -> bool:
    """Whether the part asks for a figure that no call from step `since` on has worked out."""
    steps = evidence.state.turn.steps[since:]
    computers = {entry.spec.name for entry in evidence.catalogue.entries if entry.computes}
    done = any(call.name in computers for step in steps for call in step.calls)
    return bool(computers and not done and words.COMPUTES.search(mentions.masked(evidence.part.text)))
