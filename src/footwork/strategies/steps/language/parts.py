"""One part of a task, and its mood: only an order can lead to an effect."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from footwork.core.text import is_chinese
from footwork.strategies.steps.language import words
from footwork.strategies.steps.language.mentions import masked

Mood = Literal["read", "write", "act", "forbid", "remark"]

LONGEST_REQUEST = 1500
"""Characters. What lies beyond, or after a blank line, is material to work on and holds no orders."""
SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\b[DS][rt])(?<!\b[A-Za-z])[.?!;]+['\"”]?\s+|[。？！；\n]\s*")
SUM = re.compile(r"[(（]*-?\d[\d.,]*(?:[)）\s]*(?:[-+*/×÷x^]|\*\*)[(（\s]*-?\d[\d.,]*[)）]*)+")
_IS_A_STATEMENT = re.compile(
    r"[\W\d]|\w{3,}ing\b|\w+[^eb]ed\b|(?![Ll]et)\w+['’]s "
    r"|\S+(?: [A-Z#\d]\S*)* (?:is|are|was|were|has|have|had|will|needs|wants|said|\w{3,}ed(?! \w+s\b))\b"
)
"""It begins with no word, a participle, or a subject and its verb."""
_RULES_OUT = re.compile(r"\b(?:not|instead of|rather than)\b|而不是|不要|不用")


@dataclass(frozen=True)
class Part:
    request: str
    """With any remarks that came with it."""
    core: str
    """The sentence that asks for something."""
    mood: Mood
    material: str = ""

    @property
    def text(self) -> str:
        return self.request + self.material

    @property
    def undictated(self) -> str:
        """The core up to what it dictates, with its quotations masked."""
        hidden = masked(self.core)
        dictation = words.DICTATES.search(hidden)
        return hidden[: dictation.end() if is_chinese(hidden) else dictation.start()] if dictation else hidden

    @property
    def order(self) -> str:
        """The core without what it quotes, dictates or rules out."""
        return _RULES_OUT.split(words.bare(self.undictated))[0].replace("□", "")

    @property
    def dictated(self) -> str:
        """What follows "saying", a colon or the like."""
        dictation = words.DICTATES.search(masked(self.core))
        return self.core[dictation.end() :].strip(" .。\n") if dictation else ""


class Moods:
    """Knows the verbs of the tools at hand as well as the common ones."""

    def __init__(self, tool_verbs: Mapping[str, Mood]) -> None:
        self._tool_verbs = tool_verbs

    def part(self, text: str) -> Part:
        request, material = apart(text)
        sentences = cut(request, SENTENCE_END)
        for sentence in sentences:
            if (mood := self.of(sentence)) not in ("remark", "forbid"):
                return Part(request, self._from_verb(sentence), mood, material)
        # "I want to book a room" is an order when it is all that was said. Beside a question it is only background.
        for sentence in sentences:
            if (wish := words.WISHES.match(sentence)) and words.ACTS.match(wished := sentence[wish.end() :].strip()):
                return Part(request, wished, "act", material)
        return Part(request, request, "remark", material)

    def of(self, sentence: str) -> Mood:
        hidden = masked(sentence).strip()
        start = words.bare(hidden)
        if wish := words.WISHES.match(start):
            return "read" if self.opening(start[wish.end() :].strip()) == "read" else "remark"
        clauses = [words.bare(clause) for clause in re.split("[,，]", start)]
        if words.FORBIDS.match(start) and not (is_chinese(start) and len(clauses) > 1):
            return "forbid"
        allowed = [clause for clause in clauses if not words.FORBIDS.match(clause)]
        if known := self.opening(start) or next(filter(None, map(self.opening, allowed[1:])), None):
            return known
        if self._requested(hidden) is not None and not is_chinese(sentence):
            return "act"
        if is_chinese(sentence):
            if words.ASKS_IN_CHINESE.search(start):
                return "read"
            is_requested = re.match("[给帮替请]|麻烦|[^，说]*“□+”[^了]*$", hidden)
            return "act" if is_requested or words.ACTS_IN_CHINESE.search("".join(allowed)) else "remark"
        if hidden.endswith(("?", "？")):
            return "read"
        return "remark" if words.STATES.match(start) or _IS_A_STATEMENT.match(start) or not start else "act"

    def opening(self, start: str) -> Mood | None:
        """The mood that a clause's first words set, if they are known to set one."""
        if re.match(r"[A-Za-z]+(?: #?[A-Z]*-?\d+)? (?:is|was|has|are|were) ", start) and not words.ASKS.match(start):
            return None  # In "Order 41 is late", the first word is no verb.
        if words.WRITES.match(start):
            return "write"
        if words.READS.match(start) or words.ASKS.match(start) or SUM.match(start):
            return "read"
        if re.match("[把将]", start):
            return "read" if re.search("[乘除]以|换算|相[加乘]|加起来|翻译", start.split("，")[0]) else "act"
        if words.ACTS.match(start) and not words.STATES.match(start):
            return "act"
        return self._tool_verbs.get(start.split(" ")[0].lower())

    def _requested(self, sentence: str) -> int | None:
        """Where a request begins that is marked as one, whatever its verb: "could you …", or "…, so …"."""
        for found in re.finditer(r"(?i)\b(?:(?:can|could|would|will) you|please)\b|(?<=, )so\b", sentence):
            if (verb := words.bare(sentence[found.start() :])) and verb[0].isalpha() and not words.STATES.match(verb):
                return found.start()
        return None

    def _from_verb(self, sentence: str) -> str:
        """An order without its lead-in, as in "It is late, so lock up"."""
        hidden = masked(sentence)
        for at in (0, *(comma.end() for comma in re.finditer(", ", hidden))):
            if mood := self.opening(words.bare(hidden[at:])):
                return sentence[at:] if mood == "act" else sentence
        return sentence[self._requested(hidden) or 0 :]


def apart(task: str) -> tuple[str, str]:
    """The request, and the material that follows it."""
    task = task[1:-1] if re.fullmatch(r'"[^"]{20,}"', task) else task
    gap = re.search(r"(?:\n[ \t]*\r?\n|[:：][ \t]*\r?\n)(?!\s*(?:\d{1,2}[.)、]|[-*•]) )", task[:LONGEST_REQUEST])
    end = gap.start() if gap else LONGEST_REQUEST
    return task[:end], task[end:]


def cut(text: str, at: re.Pattern[str]) -> list[str]:
    """`text` cut after each match that is not inside a quotation."""
    ends = [found.end() for found in at.finditer(masked(text))]
    pieces = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece for piece in pieces if piece]
