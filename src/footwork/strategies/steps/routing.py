"""The next step for one line of the plan: act, look, write, or say why not."""

import re
from dataclasses import replace

from footwork.core.strategy import Asking
from footwork.strategies.steps import acting, calling, looking, orders, relevance, writing
from footwork.strategies.steps.calling import Decision
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence, came_good
from footwork.strategies.steps.language import words
from footwork.strategies.steps.language.stems import stems

_TELL_ME = re.compile("(?i)(?:tell|show|give|let) (?:me|us)|告诉我")
_ADDS_A_NUMBER = re.compile(r"(?i)add (?:\w+ )?\d")
_MAY_ONLY_ASK = re.compile("(?i)give|make|create")
"""Verbs that only look like orders in "give the price" and "make a list"."""


def step(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    part = evidence.part
    if actions := (yield from orders.meant(evidence, dialogue)):
        return (yield from acting.act(actions, evidence, dialogue))
    points_back = words.POINTS_BACK.search(part.core) or words.EARLIER.search(part.core)
    if points_back and not evidence.tries and not evidence.is_check and calling.builds_on_nothing(evidence):
        return [] if _TELL_ME.match(part.order) else calling.skip("no result", evidence)
    if _ADDS_A_NUMBER.match(part.order) and evidence.finds:  # With no tool that adds things, it is a sum.
        decision = yield from looking.compute(replace(evidence, mood="read"), dialogue)
        if decision or evidence.calls:
            return decision
    is_an_order = part.mood == "act" and (words.senses(part.order) or evidence.zh)
    if (
        is_an_order
        and not _MAY_ONLY_ASK.match(part.order)
        and not (yield from relevance.is_only_a_look(evidence, dialogue))
    ):
        return calling.skip("no tool", evidence)
    may_look = part.mood != "write" or (yield from writing.wants_a_tool(evidence, dialogue))
    if may_look and (decision := (yield from looking.look(evidence, dialogue))):
        return decision
    return [] if evidence.is_check else (yield from _in_words(evidence, dialogue))


def _in_words(evidence: Evidence, dialogue: Dialogue) -> Asking[Decision]:
    """What is left to say once the part needs no more calls."""
    part = evidence.part
    if evidence.tries:
        retells = words.RETELLS.match(part.order) and any(map(came_good, evidence.calls))
        return (yield from (writing.write if retells else writing.recall)(evidence, dialogue))
    if evidence.state.turn.calls and part.mood != "write" and not looking.subjects(evidence):
        return []  # It asks to be told what was found, and the answer does that.
    if decision := (yield from writing.unmarked_tool(evidence, dialogue)):
        return decision
    if _would_pretend(evidence):
        return calling.skip("no tool", evidence)
    return (yield from writing.write(evidence, dialogue))


def _would_pretend(evidence: Evidence) -> bool:
    """Asked to do what no tool does, or for what only a tool could know, a small model makes it up."""
    part, catalogue = evidence.part, evidence.catalogue
    if part.mood == "act":
        return bool(stems(part.order) & catalogue.vocabulary)
    if part.mood != "read" or words.CHATS.search(part.request) or len(catalogue.entries) < relevance.MANY_TOOLS:
        return False
    names_a_tool = any(len(entry.title) > 1 and entry.title <= stems(part.core) for entry in catalogue.entries)
    return names_a_tool or bool(words.OURS_OR_NOW.search(part.core) and stems(part.core) & catalogue.vocabulary)
