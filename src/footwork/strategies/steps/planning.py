"""From a task to its plan."""

import re

from footwork.core.strategy import Asking
from footwork.core.text import is_chinese
from footwork.strategies.steps import mentions, words
from footwork.strategies.steps.choosing import STRONG, Fit, Matcher
from footwork.strategies.steps.parts import CHECK, IF_NOT, IF_SO, Grammar, Part, marked, unmarked


def plan(task: str, grammar: Grammar, matcher: Matcher) -> Asking[list[str]]:
    """The task's parts. One that only adds a detail to the order before it is joined to that order."""
    texts = grammar.split(task)
    parts: list[str] = []
    before: Fit | None = None
    for text in texts if len(texts) > 1 else []:
        part = grammar.part(unmarked(text))
        fits = [] if marked(text, CHECK) else (yield from matcher.actions(part))
        same_branch = parts and all(
            bool(marked(text, mark)) <= bool(marked(parts[-1], mark)) for mark in (IF_SO, IF_NOT)
        )
        if before and same_branch and part.mood == "act" and _is_detail(part, fits, before):
            parts[-1] += f"{'，' if is_chinese(text) else ' ' if parts[-1][-1] in '.!?' else ', and '}{part.text}"
            continue
        parts.append(text)
        before = fits[0] if fits else None
    return parts or texts


def _is_detail(part: Part, fits: list[Fit], before: Fit) -> bool:
    """Such as "Send one each" or "mark it urgent": it has no tool of its own, or the same tool and nothing new."""
    if not fits or fits[0].entry is not before.entry:
        parameters = words.stems(str(before.entry.spec.parameters))
        return (not fits or fits[0].score < STRONG) and bool(words.stems(part.order) & parameters)
    new = words.stems(re.sub(r"(?i)\b(?:each|one|both|separate\w*)\b", "", part.core)) - before.entry.vocabulary
    return not mentions.particulars(re.sub(r"\b[A-Z]+\b", "", part.core)) and len(new) <= 0
