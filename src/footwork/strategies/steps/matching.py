"""Which tool a text is for. Three judges have a say: its meaning, its words, and the model."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from footwork.core.strategy import Asking
from footwork.core.text import is_chinese
from footwork.strategies.steps.catalogue import Catalogue, Entry
from footwork.strategies.steps.dialogue import REJECTED, Dialogue
from footwork.strategies.steps.evidence import Evidence
from footwork.strategies.steps.language import mentions, words
from footwork.strategies.steps.language.glossary import glosses
from footwork.strategies.steps.language.stems import stems
from footwork.strategies.steps.transcript import MOST_STANDING_TOOLS, formats, tool_line

# A score is the nearness in meaning, plus these times the share of words and the model's log-probability.
WORDS_WEIGHT, MODEL_WEIGHT = 0.3, 0.035
LABEL_BONUS = 0.25
"""For a tool that takes the very kind of identifier that the text gives."""
HEAD_BONUS = 0.08
"""For a tool that is named after the first thing in the text that any tool is named after."""
WEAK, STRONG = 0.2, 0.45
MARGIN = 0.15
"""How far behind the best a tool may be and still be put to the model."""
MOST_OFFERED = 3
_BEFORE_A_CODE = re.compile(rf"([a-z]+) (?={mentions.CODE.pattern})")


@dataclass(frozen=True)
class Fit:
    entry: Entry
    score: float
    near: float | None
    """Its nearness in meaning, if the model can tell. Without that, a low score only says that no word is shared."""


@dataclass(frozen=True)
class Choice:
    fit: Fit
    odds: float
    """The model's log-odds of a call against an answer in its own words. Zero if it was not asked."""
    dialogue: Dialogue
    """With the step put to the model, and so ready for the call's arguments."""


def rank(text: str, evidence: Evidence, dialogue: Dialogue) -> Asking[list[Fit]]:
    """Every tool, best first."""
    catalogue = evidence.catalogue
    gist = mentions.EMAIL.sub("email address", text[:400])
    nearness = yield from dialogue.near(
        _without_names(gist, catalogue), [entry.gist for entry in catalogue.entries], "match"
    )
    titles = set().union(*(entry.title for entry in catalogue.entries))
    nouns = words.ACTS.sub("", words.READS.sub("", words.bare(gist))).split()
    head = next(filter(None, (stems(word) & titles for word in nouns)), set()) if not is_chinese(gist) else set()
    code_labels = stems(" ".join(_BEFORE_A_CODE.findall(gist)))
    fits = []
    for at, entry in enumerate(catalogue.entries):
        shared = catalogue.overlap(entry, gist)
        takers = [one for one in entry.parameters if one.role == "identifier"]
        if code_labels & entry.title or any(one.label and evidence.identifiers(one.label, gist) for one in takers):
            bonus = LABEL_BONUS
        else:
            bonus = LABEL_BONUS / 2 if takers and mentions.CODE.search(gist) else 0.0
        if head & entry.title:
            bonus += HEAD_BONUS
        near = nearness[at] if nearness else None
        fits.append(Fit(entry, bonus + (shared if near is None else near + WORDS_WEIGHT * shared), near))
    return best_first(fits)


def _without_names(text: str, catalogue: Catalogue) -> str:
    """To the encoder a rare name outweighs the rest of its sentence, and says nothing of the tool."""
    plain = mentions.NAME.sub(lambda name: name[0] if stems(name[0]) & catalogue.vocabulary else "X", text)
    return f"{mentions.FILE.sub('a file', plain)} {glosses(text)}".strip()


def best_first(fits: Sequence[Fit]) -> list[Fit]:
    return sorted(fits, key=lambda fit: -fit.score)


def choose(
    fits: Sequence[Fit], step: str, evidence: Evidence, dialogue: Dialogue, *, or_answer: bool = False
) -> Asking[Choice]:
    """The best of `fits`, once the model has had its say on those that are close."""
    best = fits[0]
    if best.near is None or best.score < WEAK:
        offered = list(fits[:MOST_STANDING_TOOLS])
    else:
        offered = [fit for fit in fits[:MOST_OFFERED] if fit.score >= best.score - MARGIN]
    options = [f"Call: {fit.entry.name}(" for fit in offered] + (["Answer:"] if or_answer else [])
    # Tools that the standing prefix leaves out are shown only if there is something to learn from them.
    show = len(evidence.catalogue.entries) > MOST_STANDING_TOOLS and (len(options) > 1 or formats(best.entry.spec))
    dialogue = dialogue.saying("\n".join([*(tool_line(fit.entry.spec) for fit in offered if show), f"Step: {step}"]))
    scores = yield from dialogue.weigh("", options)
    call = math.log(sum(math.exp(max(score, -50)) for score in scores[: len(offered)]))
    weight = MODEL_WEIGHT if best.near is not None else 4 * MODEL_WEIGHT
    heard = (
        replace(fit, score=fit.score + weight * max(score - call, REJECTED))
        for fit, score in zip(offered, scores, strict=False)
    )
    return Choice(max(heard, key=lambda fit: fit.score), call - scores[-1] if or_answer else 0.0, dialogue)
