"""Judge an "if" by the results so far. A wrong yes causes an effect, so it takes both the words and the model."""

import operator
import re

from footwork.core.state import Call
from footwork.core.strategy import Asking
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence, asked, came_good
from footwork.strategies.steps.excerpts import clauses
from footwork.strategies.steps.language import chinese, mentions, numerals, words
from footwork.strategies.steps.language.glossary import glosses
from footwork.strategies.steps.language.stems import stems

SAME_MEANING = 0.8
LIKELY = 1.0
"""How far in log-probability a figure may trail the model's choice and still have to agree with it."""
DOUBT = -2.0
"""The model's log-odds of a yes, below which it vetoes what the words say."""

# "No less than" holds "less", so the longer forms go first.
_COMPARISONS = [
    (words.AT_LEAST, operator.ge),
    (words.AT_MOST, operator.le),
    (words.ABOVE, operator.gt),
    (words.BELOW, operator.lt),
]
_DENIES = re.compile(r"(?i)\b(?:no|not|out of|false|none|nothing)\b|(?<![\d.])0(?![\d.:])|[没不无未]")
_COUNTS = re.compile(r"\d \D*s\b")
_MAY_BE_A_FRACTION = re.compile(r"(?i)\d\.\d|price|cost|[$€£元]")


def judge(evidence: Evidence, dialogue: Dialogue) -> Asking[bool | None]:
    """Whether the condition that is `evidence`'s line holds, or None if that is not clear."""
    condition = evidence.part.core
    calls = next((step.calls for step in reversed(evidence.steps) if step.calls), [])
    if not calls or not all(map(came_good, calls)):
        return None
    seen = " ".join(f"{asked(call)} {evidence.gist(call)}" for call in evidence.finds)
    if (named := mentions.names(condition)) and not any(mentions.occurs(name.split()[-1], seen) for name in named):
        return None  # The results are about something else.
    verdicts = set()
    for call in calls:
        verdicts.add((yield from _holds(condition, call, evidence, dialogue)))
    negated = bool(words.NEGATES.search(condition))
    if None in verdicts or (negated and len(verdicts) > 1):
        return None
    return (any(verdicts) if re.search(r"(?i)\b(?:or|either|any)\b|或", condition) else all(verdicts)) != negated


def _holds(condition: str, call: Call, evidence: Evidence, dialogue: Dialogue) -> Asking[bool | None]:
    """Leaving any "not" aside."""
    for wording, compare in _COMPARISONS:
        if found := wording.search(plain := re.sub("freezing|零度", "0", condition)):
            bounds = numerals.numbers(plain[found.end() :]) or evidence.quantities(plain)[-1:]
            if not bounds or len(wording.findall(plain)) > 1:
                return None
            figures = yield from _figures(condition, call, evidence, dialogue)
            verdicts = {compare(figure, float(bounds[0])) for figure in figures}
            return verdicts.pop() if len(verdicts) == 1 else None
    claim = re.sub(r"(?i)\b(?:not|never|no)\b ?|n['’]t\b|[没不]", "", condition)
    supported = yield from _is_stated(claim, call, evidence, dialogue)
    if supported is False or (evidence.zh and dialogue.abilities.weak_in_chinese):
        return bool(supported)
    yes, no = yield from dialogue.saying(f"Step: Going by that result, is it true that {claim}?").weigh(
        "Answer:", [" Yes", " No"]
    )
    if supported:
        return True if yes - no > DOUBT else None
    return False if yes <= no or not words.NEGATES.search(condition) else None


def _is_stated(claim: str, call: Call, evidence: Evidence, dialogue: Dialogue) -> Asking[bool | None]:
    """True if the result says what the claim says, in its words or in others, and False if it denies that."""
    known = stems(f"{asked(call)} {call.name}")
    telling = stems(claim) - known or stems(claim) - stems(asked(call)) or stems(claim)
    wants_none = bool(re.search(r"(?i)\bout of\b|sold out|缺货|卖完", claim))
    stated = [one for one in clauses(evidence.gist(call)) if bool(_DENIES.search(one)) == wants_none]
    if any(telling & stems(one) for one in stated):
        return True
    if telling & stems(evidence.gist(call)):
        return False
    # The encoder puts a word near its opposite, so it is trusted only to cross from Chinese, and only when sure.
    said = [one.rpartition(": ")[2].strip() for one in stated[:16]]
    for piece in (piece for piece in chinese.phrases(claim) if evidence.zh and stems(piece) & telling):
        nearness = yield from dialogue.near(piece, said)
        if any(one and one in piece for one in said) or max(nearness, default=0) >= SAME_MEANING:
            return True
    return None


def _figures(condition: str, call: Call, evidence: Evidence, dialogue: Dialogue) -> Asking[list[float]]:
    """The numbers in the result that the condition may be about. The comparing is left to Python."""
    line = next(step.part for step in evidence.steps if call in step.calls)
    about = "price cost fare amount total" if re.search(r"[$€£¥]\d", condition) else f"{condition} {line}"
    figures = list(dict.fromkeys(evidence.figures(call, about)))[:24]
    if _COUNTS.search(condition) and not _MAY_BE_A_FRACTION.search(f"{condition} {glosses(condition)}"):
        figures = [figure for figure in figures if "." not in figure] or figures  # Things are counted in whole numbers.
    asking = dialogue.saying(f"Step: Which number in the result tells whether {condition}?")
    scores = yield from asking.weigh("Answer: ", [f"{figure} " for figure in figures])
    return [float(figure) for figure, score in zip(figures, scores, strict=True) if score > max(scores) - LIKELY]
