"""Small helpers to measure, classify and shorten text."""

import functools
import json
import re
import unicodedata
from typing import Any

_encode = json.JSONEncoder(ensure_ascii=False).encode
JSON_STRING = r'"(?:[^"\\]|\\.)*"'
"""The pattern of one string in JSON, with its quotes."""
_DIGITS = re.compile(r"[0-9]+")
_HAN = re.compile(r"[\u4e00-\u9fff]")


def well_formed(text: str) -> str:
    """`text` without lone surrogates, which no file, socket or database accepts."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def as_json(value: object) -> str:
    """JSON on one line, with Chinese and other scripts left as they are."""
    return _encode(value)


def folded(text: str) -> str:
    """The text in a form for comparing, whatever its case or the width of its characters."""
    return unicodedata.normalize("NFKC", text).casefold()


def is_chinese(text: str) -> bool:
    """Whether `text` is written in Chinese, rather than quoting a little of it."""
    return len(_HAN.findall(text)) > len(re.findall(r"[A-Za-z]+", text))


def tokens(text: str) -> int:
    """Estimate the tokens in `text`. If that is too low, the model reports an overflow and the run sends less.

    Three bytes count as one token. Digits count extra, as Qwen spends one on each, and another before each number.
    """
    numbers = _DIGITS.findall(text)
    return (len(text.encode("utf-8", "replace")) + 2 * (len(numbers) + sum(map(len, numbers)))) // 3 + 1


def dollars(cost: float | None) -> str:
    """Format a cost for a person. An unknown cost is never shown as zero."""
    if cost is None:
        return "price unknown"
    if cost >= 1 or not cost:
        return f"${cost:,.2f}"
    return re.sub("0{1,4}$", "", f"${max(cost, 1e-6):.6f}")


def duration(seconds: float) -> str:
    """Format a length of time for a person."""
    if seconds >= 7200:
        return f"{seconds / 3600:.1f} hours"
    return f"{seconds / 60:.0f} minutes" if seconds >= 90 else f"{seconds:.0f} s"


def terms(text: str) -> set[str]:
    """Words, and pairs of characters for the scripts that put no space between words."""
    words = re.findall(r"[a-z0-9]+", text.casefold())
    return {*words, *re.findall(r"(?=([^\W\x00-\x7f]{2}))", text.casefold())}


def stems(text: str) -> dict[str, str]:
    """Map the first six letters of each term to the term, so that InvoiceLines and "invoice line" are alike."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return {term.removesuffix("s")[:6]: term for term in sorted(terms(spaced))}


_stems_of_task = functools.lru_cache(4)(stems)


def shared_words(task: str, text: str) -> list[str]:
    """The words of `task` that `text` has too, longest first. Numbers and words of three letters say too little."""
    wanted = _stems_of_task(task)
    shared = (wanted[stem] for stem in stems(text) if stem in wanted)
    telling = (word for word in shared if not word.isascii() or (len(word) > 3 and not word.isdigit()))
    return sorted(telling, key=lambda word: (-len(word), word))


def is_prose(value: object) -> bool:
    """Whether it is a sentence or more, rather than a name or a code."""
    return isinstance(value, str) and (len(value.split()) > 2 or len(value.encode()) - len(value) > 16)


def shorten(text: str, length: int) -> str:
    """`text` on one line of at most `length` characters."""
    line = " ".join(text[: length * 8].split())
    return line if len(line) <= length and len(text) <= length * 8 else line[: length - 1] + "…"


def clip(text: str, budget: int) -> str:
    """`text` within about `budget` tokens: its start and end, around a mark that says how much is left out."""
    if (size := tokens(text)) <= budget:
        return text
    keep = len(text) * budget // size
    head, tail = text[: keep * 3 // 4], text[len(text) - keep // 4 :]
    return f"{head}\n[… cut: {len(text) - len(head) - len(tail)} of {len(text)} characters not shown …]\n{tail}"


def json_object(given: str | dict[str, Any]) -> dict[str, Any]:
    """JSON text or a dict as a plain object that can be stored, or {}. A model's arguments can hold anything."""
    try:
        value = json.loads(given) if isinstance(given, str) else given
        value = json.loads(well_formed(json.dumps(value, ensure_ascii=False, allow_nan=False)))
    except (ValueError, TypeError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
