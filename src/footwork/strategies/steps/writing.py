"""A part that the model answers in its own words."""

import re

from footwork.core import events as e
from footwork.core.strategy import Asking
from footwork.strategies.steps import calling, relevance
from footwork.strategies.steps.calling import Decision
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence, came_good, told
from footwork.strategies.steps.excerpts import excerpt
from footwork.strategies.steps.language import mentions, numerals, words
from footwork.strategies.steps.language.stems import stems
from footwork.strategies.steps.matching import STRONG, rank
from footwork.strategies.steps.sayings import say

EXTRACT_TOKENS = 300
_BOAST = re.compile(
    r"(?i)\b(?:been|I have|I've|successfully) (?:\w+ )?(?:sent|saved|written|stored|added|booked|deleted|set)\b"
)


def wants_a_tool(evidence: Evidence, dialogue: Dialogue) -> Asking[bool]:
    """Whether a request for words needs a look-up first: "translate" when a tool does, or "describe" a named thing."""
    core = words.bare(evidence.part.core)
    fits = yield from relevance.readers(core, evidence, dialogue)
    if words.RETELLS.match(core):
        return bool(fits and (mentions.names(core) or mentions.FILE.search(core) or fits[0].score >= STRONG))
    is_poetry = core.lower().startswith(("write", "compose", "draft", "make", "come", "think", "invent", "写", "编"))
    verb = stems(core[:2] if evidence.zh else core.split(" ")[0])
    return any(
        verb & fit.entry.title or (fit.score >= STRONG and not is_poetry and stems(core) & fit.entry.title)
        for fit in fits[:2]
    )


def write(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    part = evidence.part
    retells = words.RETELLS.match(words.bare(part.core))
    if retells and evidence.zh and dialogue.abilities.weak_in_chinese:
        # The model would garble it, so the source's own sentences stand in for a summary.
        sources = "\n".join(told(call) for call in evidence.finds if call in evidence.calls) or part.material.strip()
        if sources := sources or "\n".join(map(told, evidence.finds[:1])):
            return [e.Concluded(say("extract", True, text=excerpt(sources, part.core, EXTRACT_TOKENS)))]
    reply = yield from dialogue.saying(f"Step: {part.text}").write()
    boasts = len(reply.text) < 120 and _BOAST.search(reply.text)
    if boasts and part.mood != "remark" and not retells:
        return calling.skip("no tool", evidence)
    return [e.Concluded(f"{reply.text} […]" if reply.cut_off else reply.text)] if reply.text else []


def recall(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """After look-ups that found nothing, what the model is sure of, marked as such. It is trusted with no figure."""
    core = words.bare(evidence.part.core)
    if any(map(came_good, evidence.calls)) or not words.ASKS.match(core) or words.OURS_OR_NOW.search(core):
        return []
    entries = [evidence.catalogue.entry(call) for call in evidence.calls]
    if mentions.quotations(core) or any(stems(core) & entry.title for entry in entries if not entry.searches):
        return []  # The right tool was asked, and has nothing.
    # Without the misses in sight, as it would only repeat them.
    asking = Dialogue(dialogue.abilities, dialogue.standing, (), dialogue.budget).saying(f"Step: {evidence.part.text}")
    call, answer = yield from asking.weigh("", ["Call:", "Answer:"])
    if call > answer:
        return []
    reply = yield from asking.write(80, line=True)
    if reply.cut_off or not reply.text or set(numerals.written(reply.text)) - set(numerals.written(core)):
        return []
    return [e.Concluded(say("from memory", evidence.zh, text=reply.text))]


def unmarked_tool(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """If a question is plainly for a tool that may have effects, say so, and let the model invent nothing."""
    if evidence.part.mood != "read":
        return []
    best = next(iter((yield from rank(evidence.part.core, evidence, dialogue))), None)
    if best and best.score >= STRONG and best.entry.kind == "acts" and not best.entry.senses:
        return [e.Concluded(say("unmarked", evidence.zh, tool=best.entry.name), "skipped")]
    return []
