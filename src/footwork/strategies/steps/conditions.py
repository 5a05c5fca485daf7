"""Judge an "if" by the results so far. A wrong yes causes an effect, so it takes both the words and the model."""

import operator
import re

from footwork.core.strategy import Asking
from footwork.strategies.steps import mentions, words
from footwork.strategies.steps.dialogue import Dialogue, found_nothing
from footwork.strategies.steps.evidence import Evidence
from footwork.strategies.steps.excerpts import readable

# "No less than" holds "less than", so the longer forms go first.
_COMPARISONS = [
    (words.AT_LEAST, operator.ge),
    (words.AT_MOST, operator.le),
    (words.ABOVE, operator.gt),
    (words.BELOW, operator.lt),
]


def judge(condition: str, evidence: Evidence, dialogue: Dialogue) -> Asking[bool | None]:
    """Whether `condition` holds, or None if that is not clear."""
    calls = next((step.calls for step in reversed(evidence.steps) if step.calls), [])
    if not calls or any(call.status != "ok" or found_nothing(call.result or "") for call in calls):
        return None
    result = "\n".join(readable(call.result or "") for call in calls)
    subject = " ".join(str(value) for call in calls for value in call.arguments.values())
    negated = bool(words.NEGATES.search(condition))
    for wording, compare in _COMPARISONS:
        if (found := wording.search(condition)) and (
            bounds := mentions.numbers(condition[found.end() :]) or mentions.numbers(condition)[-1:]
        ):
            figure = yield from _figure(condition, result, subject, dialogue)
            return None if figure is None else compare(figure, float(bounds[0])) != negated
    claim = re.sub(r"(?i)\b(?:not|never)\b ?|n['’]t\b|[没不]", "", condition)
    telling = words.stems(claim) - words.stems(subject) or words.stems(claim)
    supported = any(_affirmed(stem, result) for stem in telling) or any(
        char in result for char in re.findall("下(.)", claim)
    )
    asked = dialogue.saying(f"Step: Going by that result, is it true that {claim}?")
    agreed = (yield from asked.pick("Answer:", [" Yes", " No"])) == " Yes"
    if supported == agreed:
        return supported != negated
    return False if not supported and not negated else None


def _affirmed(stem: str, result: str) -> bool:
    """Whether the result has the word, and does not deny it or count none of it."""
    for clause in re.split(r"[,.;，。；\n](?!\d)", result):
        if stem in words.stems(clause) and not re.search(r"(?i)\b(?:no|not|out of|false|none)\b|: 0$|[没不无]", clause):
            return True
    return False


def _figure(condition: str, result: str, subject: str, dialogue: Dialogue) -> Asking[float | None]:
    """The number in the result that the condition is about. The comparing is left to Python."""
    result = re.sub(r"\d\d?:\d\d", "", mentions.PHONE.sub("", result))
    figures = [n for n in dict.fromkeys(mentions.NUMBER.findall(result)) if n not in subject.split()]
    telling = words.stems(condition) - words.stems(subject)
    clauses = [clause for clause in re.split(r"[,;，。；\n](?!\d)|\. ", result) if telling & words.stems(clause)]
    figures = [n for n in figures if any(n in mentions.NUMBER.findall(clause) for clause in clauses)] or figures
    asked = dialogue.saying(f"Step: Which number in the result tells whether {condition}?")
    picked = yield from asked.pick("Answer: ", [f"{figure} " for figure in figures[:24]])
    return float(picked.replace(",", "")) if picked else None
