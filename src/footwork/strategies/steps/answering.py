"""The answer. What was done and what failed is told from the record, and the model's words are checked against it."""

import re

from footwork.core.state import Call
from footwork.core.strategy import Asking
from footwork.core.text import is_chinese, shorten, tokens
from footwork.strategies.steps import arithmetic
from footwork.strategies.steps.dialogue import Dialogue
from footwork.strategies.steps.evidence import Evidence, asked, came_good, told
from footwork.strategies.steps.excerpts import excerpt
from footwork.strategies.steps.language import mentions, numerals, words
from footwork.strategies.steps.language.stems import spaced, stems
from footwork.strategies.steps.sayings import say

SHORT_RESULT = 70
"""Tokens. A result this short is quoted: that is exact, and takes no time."""
LONGEST_QUOTE = 250
_CLAIM = re.compile(r"(?i)\b(?:sent|saved|e-?mailed|stored|booked|created|deleted|refunded)\b|已[经发保]")
_FAILURE = re.compile(
    r"(?i)^(?:error|fail|false$|no such|not found|could(?: not|n't)|cannot|unable|失败|错误|无法|未找到|找不到)"
    r"|(?:^|, )(?:(?:ok|success): false|status: (?:error|failed))\b"
)
"""How a tool says that it did nothing, if it does not raise."""


def answer(evidence: Evidence, dialogue: Dialogue, undone: list[str]) -> Asking[str]:
    turn, zh = evidence.state.turn, evidence.zh
    conclusions = [step.conclusion for step in turn.steps if step.conclusion]
    lines = yield from _findings(evidence, dialogue)
    lines += [_miss(call, zh) for call in _standing(evidence) if not came_good(call) and evidence.kind(call) != "acts"]
    lines += [_deed(call, zh) for call in _standing(evidence) if evidence.kind(call) == "acts"]
    lines += [one.text for one in conclusions if one.kind != "written"]
    lines += [say("undone", zh, part=line) for line in undone]
    paragraphs = [*(one.text for one in conclusions if one.kind == "written"), "\n".join(dict.fromkeys(lines))]
    return "\n\n".join(filter(None, paragraphs)) or say("nothing", zh)


def _findings(evidence: Evidence, dialogue: Dialogue) -> Asking[list[str]]:
    turn, small = evidence.state.turn, dialogue.abilities.small
    retold = {step.part for step in turn.steps if step.conclusion and step.conclusion.kind == "written"}
    calls = (call for step in turn.steps if step.part not in retold for call in step.calls)
    if not (found := [call for call in calls if came_good(call) and evidence.kind(call) != "acts"]):
        return []
    quoted = [_quote(call, evidence) for call in found]
    if winner := _winner(found, evidence):
        return [winner, *quoted]
    only_served = evidence.kind(turn.calls[-1]) != "looks" or bool(retold)
    plain = not words.JUDGES.search(turn.task) and not evidence.state.setup.instructions
    brief = all(tokens(evidence.gist(call)) <= SHORT_RESULT for call in found)
    # Only a model that is slow, and apt to misquote or to rank wrongly, is passed over.
    ranks = words.LEAST.search(turn.task) or words.MOST.search(turn.task)
    if (small and (only_served or ranks or (plain and brief))) or (evidence.zh and dialogue.abilities.weak_in_chinese):
        return quoted
    reply = yield from dialogue.saying(f"Step: {turn.task}").write(80 if small else None, line=small)
    if reply.cut_off or not _is_faithful(reply.text, evidence, found, small):
        return quoted
    return [reply.text, *quoted] if small else [reply.text]


def _winner(found: list[Call], evidence: Evidence) -> str | None:
    """The answer to "which is the colder?", when each result has one figure to go by."""
    task = evidence.state.turn.task
    quality = words.LEAST.search(task) or words.MOST.search(task)
    rivals = [call for call in found if call.name == found[0].name]
    figures = [evidence.figures(call, task) for call in rivals]
    if not quality or not re.search(r"(?i)\b(?:which|who|is .* or)\b|哪|谁", task) or len(rivals) < 2:
        return None
    if any(len(one) != 1 for one in figures) or len({one[0] for one in figures}) < len(figures):
        return None
    best = (min if quality.re is words.LEAST else max)(range(len(rivals)), key=lambda at: float(figures[at][0]))
    return say("winner", evidence.zh, subject=asked(rivals[best]), quality=quality[0].lower())


def _is_faithful(text: str, evidence: Evidence, found: list[Call], small: bool) -> bool:
    """A small model is trusted with no word of its own."""
    task, known = evidence.state.turn.task, evidence.text
    claim = _CLAIM.search(text)
    return (
        bool(text.strip())
        and not mentions.occurs(text, task)
        and (is_chinese(text) == evidence.zh or bool(evidence.state.setup.instructions))
        and all(n in known or mentions.occurs(numerals.value(n), known) for n in numerals.written(text))
        and all(mentions.occurs(name, known) for name in mentions.names(text))
        and (not small or stems(text) <= stems(known) | stems("yes no"))
        and not (claim and not any(claim[0] in told(call) for call in found))
    )


def _standing(evidence: Evidence) -> list[Call]:
    """The calls, less the misses that a later try at the same part made good."""
    steps = evidence.state.turn.steps
    made_good = {step.part: at for at, step in enumerate(steps) if step.calls and all(map(came_good, step.calls))}
    placed = ((at < made_good.get(step.part, 0), call) for at, step in enumerate(steps) for call in step.calls)
    return [
        call
        for is_past, call in placed
        if not is_past
        or call.status == "refused"
        or came_good(call)
        or (call.status == "ok" and evidence.kind(call) == "acts")
    ]


def _quote(call: Call, evidence: Evidence) -> str:
    result, zh = excerpt(evidence.gist(call), evidence.state.turn.task, LONGEST_QUOTE), evidence.zh
    if evidence.kind(call) == "computes":
        subject = arithmetic.spelt_out(call, evidence.catalogue.entry(call))
        return say("sum", zh, subject=subject, result=result) if subject else say("figure", zh, result=result)
    if (subject := shorten(asked(call), 80)) and not mentions.occurs(subject, result):
        return say("found", zh, subject=subject, result=result)
    return result if is_chinese(result) else say("foreign", zh, result=result)


def _miss(call: Call, zh: bool) -> str:
    why = shorten(told(call).removeprefix("Error: "), 200)
    return say("miss", zh, subject=shorten(asked(call), 80) or call.name, why=why)


def _deed(call: Call, zh: bool) -> str:
    result = shorten(told(call).removeprefix("Error: "), 300)
    if call.status != "ok" or _FAILURE.search(result):
        return say("failed", zh, tool=spaced(call.name), result=result)
    is_a_sentence = is_chinese(result) if zh else len(result.split()) > 1 and result[0].isupper()
    return result if is_a_sentence else say("done", zh, tool=spaced(call.name), result=result)
