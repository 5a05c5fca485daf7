"""From a task to its plan."""

from footwork.core.state import State
from footwork.core.strategy import Asking
from footwork.core.text import is_chinese
from footwork.strategies.steps import orders, relevance
from footwork.strategies.steps.catalogue import Catalogue
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence
from footwork.strategies.steps.language import mentions, splitting, words
from footwork.strategies.steps.language.stems import stems
from footwork.strategies.steps.matching import STRONG, Fit


def plan(state: State, catalogue: Catalogue, dialogue: Dialogue) -> Asking[list[str]]:
    """The task's lines. One that only adds a detail to the line before it is joined to that."""
    if answered := _answered(state, catalogue):
        return answered
    lines = splitting.split(state.turn.task, catalogue.moods)
    if len(lines) == 1:
        return lines
    joined: list[str] = []
    before: Fit | None = None
    for line in lines:
        evidence = Evidence(state, catalogue, line)
        fits = yield from orders.meant(evidence, dialogue)
        if before and not _opens_the_other_branch(line, joined[-1]) and _is_detail(evidence, fits, before):
            link = "，" if is_chinese(line) else " " if joined[-1][-1] in ".!?" else ", and "
            joined[-1] += link + evidence.part.text
            continue
        joined.append(line)
        if not fits and evidence.part.mood in ("read", "act") and not evidence.is_check:
            fits = yield from relevance.readers(evidence.part.request, evidence, dialogue)
        before = fits[0] if fits else None
    return joined


def _opens_the_other_branch(line: str, previous: str) -> bool:
    return splitting.marked(line, splitting.IF_NOT) and not splitting.marked(previous, splitting.IF_NOT)


def _answered(state: State, catalogue: Catalogue) -> list[str]:
    """If the task is the reply to a question, what is left of the plan that was waiting for it."""
    turn = state.turns[-2] if len(state.turns) > 1 else None
    if not turn or not turn.steps or not (last := turn.steps[-1]).conclusion or last.conclusion.kind != "question":
        return []
    reply = words.bare(state.turn.task)
    if catalogue.moods.opening(reply) or words.FORBIDS.match(reply) or not last.part or len(reply) > 200:
        return []
    return [f"{splitting.GIVEN[is_chinese(last.part)]}{reply.rstrip('.。')}\n{last.part}", *(turn.plan or [])]


def _is_detail(evidence: Evidence, fits: list[Fit], before: Fit) -> bool:
    """Such as "Send one each" or "mark it urgent": it speaks of the last tool's options, or says nothing new."""
    part, entry = evidence.part, before.entry
    if part.mood != "act" or part.dictated:
        return False
    optional = [one for one in entry.parameters if not one.required]
    options = set().union(*(one.stems | stems(str(one.form.get("enum", ""))) for one in optional)) - entry.title
    speaks_of_options = bool(stems(part.core) & options)
    if not fits or fits[0].entry is not entry:
        return speaks_of_options and (not fits or fits[0].score < STRONG or len(stems(part.core) & options) > 1)
    new_words = stems(part.core) - entry.vocabulary - {"separat", "separatel"}
    nothing_new = not new_words and not mentions.particulars(part.core.lower())
    return nothing_new or (speaks_of_options and not stems(part.core) & entry.title)
