"""Cut a task into the lines of a plan, in the user's own words. A small model is slower at this, and loses details."""

import re

from footwork.core.text import is_chinese
from footwork.strategies.steps.language import words
from footwork.strategies.steps.language.mentions import masked, names
from footwork.strategies.steps.language.parts import SENTENCE_END, Moods, apart, cut

Mark = tuple[str, str]
"""How a line of a plan begins, in English and in Chinese, when it belongs to a condition."""
CHECK: Mark = ("Check whether ", "查看是否：")
IF_SO: Mark = ("If so, ", "如果是，")
IF_NOT: Mark = ("If not, ", "否则，")
GIVEN: Mark = ("Given: ", "我已经给出：")
"""Begins a remark that holds the user's reply to a question."""

_JOINT = re.compile(
    r",\s+|，|\s+(?=(?:and|then|but)\s)|(?<![，,])(?=然后|接着|并且?[把将发存保写告]|再[把将发存乘除加减])"
)
_THEN = re.compile(r",(?!\d)|，|\bthen\b|就")
_ELSE = re.compile(r"[,，]?\s*(?:\b(?:and|or) )?(?=\botherwise\b|\bif not\b|否则|不然)")
_UNSAID_IF = re.compile(
    r"(?<![^，])([^，]+?(?=的话，?就)|[^，]*(?:[不没]|[低高少多大小]于|超过)[^，]*?)(?:的话，?就|的话，|就(?![行好可]))"
)
_COURTESY = re.compile(r"(?i)if (?:possible|you (?:can|could|would|like|please|don't mind))\b|如果(?:可以|方便)")


def marked(line: str, mark: Mark) -> bool:
    return line.startswith(mark)


def unmarked(line: str) -> str:
    return next((line.removeprefix(form) for form in (*CHECK, *IF_SO, *IF_NOT) if line.startswith(form)), line)


def depends(line: str) -> bool:
    """Whether the line waits for a condition's verdict."""
    return marked(line, IF_SO) or marked(line, IF_NOT)


def split(task: str, moods: Moods) -> list[str]:
    request, material = apart(task)
    lines: list[str] = []
    remarks: list[str] = []
    for sentence in cut(request, SENTENCE_END):
        found = _branches(re.sub(r"^(?:\d{1,2}[.)、]|[-*•])(?:\s+|$)", "", sentence), moods)
        if all(moods.of(unmarked(line)) in ("remark", "forbid") for line in found):
            remarks += [line for line in found if moods.of(line) == "remark" and line == unmarked(line)]
            continue
        text = unmarked(found[0])
        lines += [found[0].removesuffix(text) + " ".join([*remarks, text]), *found[1:]]
        remarks = []
    if len(lines) < 2:
        return [task.strip()]
    lines[-1] = " ".join([lines[-1], *remarks])
    return [lines[0] + material, *lines[1:]]


def _branches(sentence: str, moods: Moods) -> list[str]:
    """A sentence's lines, with its condition as a line of its own before those that depend on it."""
    zh, hidden = is_chinese(sentence), masked(sentence)
    if otherwise := words.OTHERWISE.match(hidden):
        return [IF_NOT[zh] + clause for clause in _clauses(sentence[otherwise.end() :], moods)]
    if not words.IF.search(hidden) and (unsaid := _UNSAID_IF.search(hidden)):
        return _branches(f"{sentence[: unsaid.start()]}如果{unsaid[1]}，{sentence[unsaid.end() :]}", moods)
    found = words.IF.search(hidden)
    if not found or _COURTESY.match(hidden, found.start()) or _is_reported(hidden[: found.start()], moods):
        return _clauses(sentence, moods)
    before = sentence[: found.start()].rstrip(" ,，")
    rest, *others = cut(sentence[found.end() :], _ELSE) or [""]
    earlier = _clauses(re.sub(r"(?i),? (?:and|then)$", "", before), moods)
    if earlier and not zh and not re.search(r"(?i)\b(?:and|then)$", before):
        dependent = [earlier.pop()]
        condition = _with_antecedent(rest, dependent[0])
    else:
        verbs = (at for at in re.finditer(r"(?<= )\w", masked(rest)) if words.ACTS.match(rest[at.start() :]))
        if not (joint := _THEN.search(masked(rest)) or next(verbs, None)):
            return [*earlier, CHECK[zh] + rest]
        condition, dependent = rest[: joint.start()], _clauses(rest[joint.start() :], moods)
    if not others and all(moods.of(clause) != "act" for clause in dependent):
        return [sentence]  # "What is the area if the side is 4?" supposes, and guards no effect.
    mark = IF_NOT if found[0].lower() == "unless" else IF_SO
    lines = [*earlier, CHECK[zh] + condition.strip(" .。!"), *(mark[zh] + clause for clause in dependent)]
    return [*lines, *(line for other in others for line in _branches(other, moods))]


def _with_antecedent(condition: str, order: str) -> str:
    """The condition comes first in the plan, so its "he" or "it" needs the name that the order gave."""
    hidden = masked(order)
    things = re.findall(r"\b[a-z]+ #?(?:[A-Z]+-?)?\d[\w-]*", hidden) or re.findall(r"^\w+ ([\w -]{1,30})$", hidden)
    meant = next(iter(things if condition.startswith("it") else names(hidden)), None)
    if not meant or names(condition):
        return condition
    return re.sub(r"^(?:he|she|it)\b(['’]s)?", lambda found: f"{meant} is" if found[1] else meant, condition)


def _is_reported(lead: str, moods: Moods) -> bool:
    """Whether an "if" after `lead` is part of a question, or of a message that is being dictated."""
    asking = re.search(r"(?i)\b(?:see|check|know|out|tell me|ask(?: \w+)?) $", lead)
    return bool(asking or (moods.of(lead) == "act" and re.search(r"(?i)\b(?:that|saying):? $|[:：说] ?$", lead)))


def _clauses(sentence: str, moods: Moods) -> list[str]:
    hidden, clauses, start = masked(sentence), [], 0
    for joint in _JOINT.finditer(hidden):
        if _parts_ways(hidden[start : joint.start()], hidden[joint.end() :], moods):
            clauses.append(sentence[start : joint.start()])
            start = joint.end()
    found = (words.bare(clause).strip() for clause in [*clauses, sentence[start:]])
    return [clause for clause in found if clause and moods.of(clause) != "forbid"]


def _parts_ways(before: str, after: str, moods: Moods) -> bool:
    """Whether a comma or an "and" stands between two requests, and not inside one."""
    if not words.bare(before) or (mood := moods.of(before)) == "remark":
        return False
    following = words.bare(after)
    passes_it_on = re.match(r"[a-z]+ (?:it|that|them|the (?:result|answer)) (?:to|in|into|on|as)\b", following)
    opens = bool(moods.opening(following) or words.FORBIDS.match(following) or passes_it_on)
    if re.match(r"(?:is|are|was|were|has|have|does) (?!(?:it|there|the|we|you|my|they)\b|[A-Z])", following):
        return False  # "… that is open and has a view"
    if re.match(r"\w+(?:,| and| or)\s", following) and not words.NEXT.match(after):
        return False  # In "login, search and mail", a word that could be a verb is a member of a list.
    if is_chinese(before + after):
        opens = (opens or moods.of(following) in ("act", "read")) and mood != "act"
    if (link := words.NEXT.match(after)) and (opens or "also" not in link[0]):
        return True
    # Inside a dictated message, "and" joins the message's words.
    dictating = mood == "act" and (words.DICTATES.search(before) or "remind" in words.senses(before))
    return opens and not (dictating and not words.EARLIER.search(following) and not following.endswith("?"))
