"""The answer. What was done and what failed is told from the record, and the model's own words are checked against it."""

import re

from footwork.core.state import Call, Step
from footwork.core.strategy import Asking
from footwork.core.text import is_chinese, shorten, tokens
from footwork.strategies.steps import mentions, words
from footwork.strategies.steps.dialogue import Dialogue, found_nothing
from footwork.strategies.steps.evidence import Evidence
from footwork.strategies.steps.excerpts import excerpt, readable

SHORT_RESULTS = 70
"""Tokens. Results this short are quoted: that is exact, and takes no time."""


def answer(evidence: Evidence, dialogue: Dialogue) -> Asking[str]:
    turn = evidence.state.turn
    zh = is_chinese(turn.task)
    looked = [call for call in turn.calls if not evidence.acts(call)]
    found = [call for call in looked if call.status == "ok" and not found_nothing(call.result or "")]
    told = [step.conclusion.text for step in turn.steps if step.conclusion and step.conclusion.kind == "written"]
    lines = []
    if found:
        lines += yield from _findings(evidence, dialogue, found)
    lines += [
        _miss(call, zh)
        for step in _dead_ends(turn.steps, found)
        for call in step.calls
        if call in looked and call not in found
    ]
    lines += [_deed(call, zh) for call in turn.calls if evidence.acts(call)]
    lines += [step.conclusion.text for step in turn.steps if step.conclusion and step.conclusion.kind != "written"]
    if turn.limit and turn.plan:
        lines.append(("未完成：" if zh else "Not done: ") + " ".join(turn.plan))
    return "\n\n".join(filter(None, [*told, "\n".join(dict.fromkeys(lines))]))


def _findings(evidence: Evidence, dialogue: Dialogue, found: list[Call]) -> Asking[list[str]]:
    turn = evidence.state.turn
    if any(step.conclusion and step.conclusion.kind == "written" for step in turn.steps[found[-1].step :]):
        return []  # The model has already put them into words.
    quoted = [_quote(call, evidence) for call in found]
    only_served = any(map(evidence.acts, turn.calls[-1:])) or _computes(found[-1], evidence)
    plain = not words.JUDGES.search(turn.task) and not evidence.state.setup.instructions
    brief = all(tokens(readable(call.result or "")) <= SHORT_RESULTS for call in found)
    # Only a model that is slow, and apt to misquote, is passed over.
    if dialogue.abilities.small and (only_served or (plain and brief) or is_chinese(turn.task)):
        return quoted
    reply = yield from dialogue.saying(f"Step: {turn.task}").write(200, line=dialogue.abilities.small)
    if reply.cut_off or not _is_faithful(reply.text, evidence, found):
        return quoted
    return [reply.text, *quoted] if dialogue.abilities.small else [reply.text]


def _is_faithful(text: str, evidence: Evidence, found: list[Call]) -> bool:
    task = evidence.state.turn.task
    figures = (float(number.replace(",", "")) for number in mentions.NUMBER.findall(text))
    known = f"{evidence.text} {' '.join(re.findall(r'[0-9]+', evidence.text))}"
    claims = re.search(r"(?i)\b(?:sent|saved|e-?mailed|stored|booked|created|deleted)\b|已[经发保]", text)
    return (
        bool(text.strip())
        and not mentions.occurs(text, task)
        and (is_chinese(text) == is_chinese(task) or bool(evidence.state.setup.instructions))
        and all(mentions.occurs(figure, known) for figure in figures)
        and not (claims and not any(claims[0] in (call.result or "") for call in found))
    )


def _dead_ends(steps: list[Step], found: list[Call]) -> list[Step]:
    """A miss is worth telling unless another try at the same part came good."""
    served = {step.part for step in steps if any(call in found for call in step.calls)}
    return [step for step in steps if step.part not in served or any(call in found for call in step.calls)]


def _computes(call: Call, evidence: Evidence) -> bool:
    return call.name in evidence.catalogue.by_name and evidence.catalogue.by_name[call.name].computes


def _quote(call: Call, evidence: Evidence) -> str:
    task = evidence.state.turn.task
    result = excerpt(readable(call.result or ""), task, 200)
    subject, zh = _subject(call), is_chinese(task)
    if _computes(call, evidence):
        if len(call.arguments) == 1 and isinstance(next(iter(call.arguments.values())), str):
            return f"{'计算结果：' * zh}{subject} = {result}"
        return f"计算结果：{result}" if zh else f"The result is {result}."
    if not subject or mentions.occurs(subject, result):
        return result if not zh or is_chinese(result) else f"查询结果：{result}"
    return f"{subject}的查询结果：{result}" if zh else f"{subject}: {result}"


def _miss(call: Call, zh: bool) -> str:
    why = shorten((call.result or "").removeprefix("Error: "), 200)
    return (
        f"没有得到{_subject(call)}的结果：{why}"
        if zh
        else f"I could not get a result for {_subject(call) or call.name}: {why}"
    )


def _deed(call: Call, zh: bool) -> str:
    result = shorten(readable(call.result or "").removeprefix("Error: "), 300)
    name = call.name.replace("_", " ")
    if call.status != "ok":
        return f"未能完成（{name}）：{result}" if zh else f"I could not do this ({name}): {result}"
    if zh:
        return f"已执行（{name}）：{result}"
    return result if len(result.split()) > 1 and result[0].isupper() else f"{name.capitalize()}: {result}"


def _subject(call: Call) -> str:
    return shorten(
        ", ".join(readable(str(value)) for value in call.arguments.values() if not isinstance(value, bool)), 80
    )
