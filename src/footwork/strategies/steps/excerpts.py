"""Pick from a result what bears on a task. On a CPU, every twenty tokens that a model reads cost a second."""

import json
import operator
import re
from collections import Counter
from collections.abc import Container
from typing import Any

from footwork.core.text import clip, tokens
from footwork.strategies.steps.language import chinese, mentions, numerals, words
from footwork.strategies.steps.language.parts import LONGEST_REQUEST
from footwork.strategies.steps.language.stems import stems

CUT = "[…]"
_SUPERLATIVE = re.compile(r"(?i)(?<!\bat )\b(?:\w{3,}est|most|least)\b|最")
_BOUND = re.compile(
    rf"(?i)\b(?P<of>\w+(?: \w+)?) (?:(?P<above>{words.ABOVE.pattern})|{words.BELOW.pattern})(?: than)? "
    r"\W?(?P<limit>\d+(?:\.\d+)?)\b"
)
_MONEY = stems("price cost fare fee amount total usd eur gbp cny")


def readable(result: str) -> str:
    """A JSON result as plain lines, which are shorter and easier for a small model. Any other result as it is."""
    try:
        return _lines(json.loads(result)) if result.startswith(("{", "[")) else result
    except (ValueError, RecursionError):
        return result


def _lines(data: Any, separator: str = "\n") -> str:
    if isinstance(data, dict):
        return ", ".join(f"{key.replace('_', ' ')}: {_lines(value, '; ')}" for key, value in data.items()) or "none"
    if isinstance(data, list):
        between = separator if any(isinstance(item, dict | list) for item in data) else ", "
        return between.join(_lines(item, "; ") for item in data) or "none"
    return data if isinstance(data, str) else json.dumps(data)


def found_nothing(result: str) -> bool:
    """A long result is a find, whatever words it has."""
    return bool(words.NOTHING_FOUND.search(result)) if len(result) < 200 else result.startswith("Error")


def excerpt(text: str, about: str, budget: int) -> str:
    """The sentences or lines that share the rarest words with `about`, in their order and with each gap marked."""
    if tokens(text) <= budget:
        return text
    if text.isspace():
        return ""
    pieces = [piece for piece in re.split(r"(?<=[.!?]) +|(?<=[。！？\n])", text) if piece.strip()]
    wanted = _terms(about[:LONGEST_REQUEST])
    shared = [wanted & _terms(piece) for piece in pieces]
    spread = Counter(term for terms in shared for term in terms)
    worth = [sum(1 / spread[term] for term in sorted(terms)) for terms in shared]
    kept: set[int] = set()
    for at in sorted(range(len(pieces)), key=lambda at: -worth[at]):
        if (budget := budget - tokens(pieces[at])) < 0:
            break
        kept.add(at)
    if not kept:
        best = pieces[worth.index(max(worth))]
        return f"{clip(best, budget + tokens(best))} {CUT}"
    shown = [pieces[at] if at in kept else CUT for at in range(len(pieces)) if at in kept or at - 1 in kept or at == 0]
    return " ".join(shown).replace("\n ", "\n").strip()


def clauses(text: str) -> list[str]:
    return re.split(r"[，。；、\n]|[,;](?!\d)|\. | and ", text)


def figures(text: str, about: set[str], besides: Container[str] = ()) -> list[str]:
    """The quantities in the clauses that share most stems with `about`. That is all of them, if none shares any."""
    plain = re.sub(r"\d{3}-\d{4}|\+\d[\d -]{6,}|\b(?:id|no\.): \d+|#\d+", "", mentions.FILE.sub("", text))
    found = [(one, [n for n in numerals.written(one) if n not in besides]) for one in clauses(plain)]
    scored = [(len(about & stems(clause)), numbers) for clause, numbers in found if numbers]
    best = max((score for score, _ in scored), default=0)
    return [number for score, numbers in scored if score == best for number in numbers]


def _terms(text: str) -> set[str]:
    return stems(text) | set(re.findall(r"\d{2,}", text))


def rows_asked_for(text: str, question: str) -> str:
    """Of a list, the rows that the question names, or the one that is "the cheapest". Otherwise all of `text`."""
    question = question[:LONGEST_REQUEST]
    rows = text.splitlines() if "\n" in text else text.split("; ")
    named = mentions.names(question) + chinese.people(question) + re.findall(r"(?<![\d.$])\d{3,}\b", question)
    is_table = len(rows) > 1 and len({row.partition(":")[0] for row in rows[1:]}) == 1
    theirs = [row for row in rows if is_table and any(mentions.occurs(name, row) for name in named)]
    if theirs and len(theirs) < len(rows):
        rows, text = theirs, "\n".join(theirs)
    if is_table and words.EACH.search(question) and (kept := _within_bound(rows, question)) is not None:
        return "\n".join(kept) or "none"
    quality = words.LEAST.search(question) or words.MOST.search(question)
    if not quality or len(rows) < 2 or not _SUPERLATIVE.search(question):
        return text
    about = stems(question) | (_MONEY if re.search("cheap|expensive|dear|便宜|贵", quality[0]) else set())
    # A table's first field names the row.
    column = [figures(row.partition(", ")[2] if is_table and ", " in row else row, about) for row in rows]
    if any(len(found) != 1 for found in column):
        return text
    values = [float(found[0]) for found in column]
    best = min(values) if quality.re is words.LEAST else max(values)
    return "\n".join(row for row, value in zip(rows, values, strict=True) if value == best)


def _within_bound(rows: list[str], question: str) -> list[str] | None:
    """The rows with "a stock below 5", or None if there is no bound or a row has no one figure for it."""
    if not (bound := _BOUND.search(question)):
        return None
    about, limit = stems(bound["of"]), float(bound["limit"])
    column = [figures(row, about) for row in rows]
    if any(len(found) != 1 for found in column):
        return None
    is_within = operator.gt if bound["above"] else operator.lt
    return [row for row, [figure] in zip(rows, column, strict=True) if is_within(float(figure), limit)]
