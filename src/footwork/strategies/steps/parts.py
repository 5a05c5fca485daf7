"""Cut a task into its parts, in the user's own words. No model is asked: it would be slower, and lose details."""

import re
from dataclasses import dataclass
from typing import Literal

from footwork.core.text import is_chinese
from footwork.strategies.steps import words
from footwork.strategies.steps.mentions import masked

Mood = Literal["read", "write", "act", "forbid", "remark"]

CHECK = ("Check whether ", "查看是否：")
IF_SO = ("If so, ", "如果是，")
IF_NOT = ("If not, ", "否则，")
LONGEST_REQUEST = 1000
"""Characters. What lies beyond, or after a blank line, is material to work on and holds no orders."""

_SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\b[DS][rt])(?<!\b[a-z]\.[a-z])[.?!;]+['\"”]?\s+|[。？！；\n]\s*")
_JOINT = re.compile(
    r",\s*|，|\s+(?=(?:and|then|but)\s)|(?<![，,])(?=然后|接着|并且?[把将发存保写告]|再[把将发存乘除加减])"
)


@dataclass(frozen=True)
class Part:
    text: str
    """With any remarks that came with it."""
    core: str
    """The sentence that asks for something."""
    mood: Mood

    @property
    def order(self) -> str:
        """The core up to where it begins to dictate a text, and without what it rules out."""
        hidden = masked(self.core)
        end = words.QUOTES_NEXT.search(hidden) if self.mood == "act" else None
        kept = hidden[: end.start()] if end else self.core if self.mood != "act" else hidden
        return re.split(r"\b(?:not|instead of|rather than)\b|而不是", kept)[0].replace("□", "")


class Grammar:
    """Reads requests. It knows the verbs of the tools at hand as well as the common ones."""

    def __init__(self, tool_verbs: dict[str, Mood]) -> None:
        self._tool_verbs = tool_verbs

    def part(self, text: str) -> Part:
        request, _ = _apart(text)
        moods = [(sentence, self.mood(sentence)) for sentence in _cut(request, _SENTENCE_END)] or [(text, "remark")]
        core, mood = next((pair for pair in moods if pair[1] not in ("remark", "forbid")), (request, "remark"))
        return Part(text, core, mood)

    def mood(self, sentence: str) -> Mood:
        hidden = masked(sentence).strip()
        start = words.bare(hidden)
        if words.FORBIDS.match(start):
            return "forbid"
        if known := self._opening(start):
            return known
        # The order may follow a lead-in, as in "It is late, so lock up".
        later = [words.bare(clause) for clause in re.split("[,，]", start)[1:]]
        if known := next(filter(None, map(self._opening, later)), None):
            return known
        if is_chinese(sentence):
            asks = words.ASKS_IN_CHINESE.search(start)
            allowed = "".join(clause for clause in [start.split("，")[0], *later] if not words.FORBIDS.match(clause))
            return "act" if words.ACTS_IN_CHINESE.search(allowed) and not asks else "read" if asks else "remark"
        if hidden.endswith(("?", "？")) and not re.search(r"\b(?:can|could|would|will) you\b", hidden, re.IGNORECASE):
            return "read"
        return "remark" if words.STATES.match(start) or not start[:1].isalpha() else "act"

    def split(self, task: str) -> list[str]:
        request, material = _apart(task)
        parts: list[str] = []
        remarks = ""
        for sentence in _cut(request, _SENTENCE_END):
            found = self._branches(re.sub(r"^(?:\d{1,2}[.)、]|[-*•])(?:\s+|$)", "", sentence))
            if not any(self.mood(unmarked(part)) not in ("remark", "forbid") for part in found):
                remarks += "".join(f"{part} " for part in found if self.mood(part) == "remark")
                continue
            parts += [_with_remarks(found[0], remarks), *found[1:]]
            remarks = ""
        if len(parts) < 2:
            return [task.strip()]
        parts[-1] = f"{parts[-1]} {remarks}".strip()
        return [parts[0] + material, *parts[1:]]

    def _opening(self, start: str) -> Mood | None:
        """The mood that a clause's first words set, if they are known to set one."""
        if words.WRITES.match(start):
            return "write"
        if words.READS.match(start) or words.ASKS.match(start):
            return "read"
        if words.ACTS.match(start) or re.match(
            r"(?i)(?:do not|don['’]t) (?:let me )?forget|[把将](?![^，]*[乘除])", start
        ):
            return "act"
        return self._tool_verbs.get(start.split(" ")[0].lower())

    def _branches(self, sentence: str) -> list[str]:
        """A sentence's parts, with its condition as a part of its own before those that depend on it."""
        zh, hidden = is_chinese(sentence), masked(sentence)
        if other := words.OTHERWISE.match(hidden):
            return [IF_NOT[zh] + part for part in self._clauses(sentence[other.end() :])]
        found = words.IF.search(hidden)
        lead = hidden[: found.start()] if found else ""
        if (
            not found
            or re.search(r"(?i)\b(?:see|check|know|out|me|ask) $", lead)
            or _is_courtesy(hidden[found.start() :])
        ):
            return self._clauses(sentence)
        before, rest = sentence[: found.start()].rstrip(" ,，"), sentence[found.end() :]
        rest, *otherwise = _cut(rest, re.compile(r"[,，]?\s*(?:\b(?:and|or) )?(?=\botherwise\b|\bif not\b|否则|不然)"))
        if words.bare(before) and not re.search(r"(?i)\b(?:and|then)$", before) and not zh:
            *earlier, last = self._clauses(before)
            condition, dependent = rest, [last]
        else:
            earlier = self._clauses(re.sub(r"(?i),? (?:and|then)$", "", before)) if words.bare(before) else []
            joint = re.compile(r",(?!\d)|，|\bthen\b|就") if re.search(r",(?!\d)|，|\bthen\b|就", rest) else None
            verb = next((at for at in re.finditer(r"(?<= )\w", rest) if words.ACTS.match(rest[at.start() :])), None)
            if not (cut := joint.search(masked(rest)) if joint else verb):
                return self._clauses(sentence)
            condition, dependent = rest[: cut.start()], self._clauses(rest[cut.start() :])
        mark = IF_NOT if found[0].lower() == "unless" else IF_SO
        checked = [CHECK[zh] + condition.strip(" .。!"), *(mark[zh] + part for part in dependent)]
        return [*earlier, *checked, *(part for text in otherwise for part in self._branches(text))]

    def _clauses(self, sentence: str) -> list[str]:
        hidden, clauses, start = masked(sentence), [], 0
        for joint in _JOINT.finditer(hidden):
            before, after = hidden[start : joint.start()], hidden[joint.end() :]
            following = words.bare(after)
            if not words.bare(before) or (mood := self.mood(before)) == "remark":
                continue
            explicit = re.match(r"(?i)(?:and )?(?:then|after that|also)\b", after) or words.NEXT_IN_CHINESE.match(after)
            # Inside a dictated message, "and" joins the message's words and not two orders.
            dictating = mood == "act" and (words.QUOTES_NEXT.search(before) or re.search(r"(?i)\bremind|提醒", before))
            opens = bool(self._opening(following) or words.FORBIDS.match(following))
            if is_chinese(sentence):
                opens = (opens or self.mood(following) == "act") and mood != "act"
            if (explicit and (opens or "also" not in explicit[0])) or (opens and not dictating):
                clauses.append(sentence[start : joint.start()])
                start = joint.end()
        found = (words.bare(clause).strip() for clause in [*clauses, sentence[start:]])
        return [clause for clause in found if clause and self.mood(clause) != "forbid"]


def marked(text: str, mark: tuple[str, str]) -> str | None:
    """What follows `mark`, if `text` starts with it."""
    return next((text.removeprefix(form) for form in mark if text.startswith(form)), None)


def unmarked(text: str) -> str:
    return marked(text, IF_SO) or marked(text, IF_NOT) or text


def _with_remarks(part: str, remarks: str) -> str:
    return part if marked(part, CHECK) or unmarked(part) != part else remarks + part


def _is_courtesy(text: str) -> bool:
    return bool(
        re.match(r"(?i)if (?:possible|you (?:can|could|would|like|please|don't mind))\b|如果(?:可以|方便)", text)
    )


def _apart(task: str) -> tuple[str, str]:
    """The request, and the material that follows it."""
    gap = re.search(r"(?:\n[ \t]*\r?\n|[:：][ \t]*\r?\n)(?!\s*(?:\d{1,2}[.)、]|[-*•]) )", task[:LONGEST_REQUEST])
    end = gap.start() if gap else LONGEST_REQUEST
    return task[:end], task[end:]


def _cut(text: str, at: re.Pattern[str]) -> list[str]:
    ends = [found.end() for found in at.finditer(masked(text))]
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece for piece in pieces if piece]
