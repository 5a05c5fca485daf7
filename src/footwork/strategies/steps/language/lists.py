"""Find the other members of a list, given one: in a sentence, or in a tool's result."""

import json
import re
from itertools import pairwise
from typing import Any

from footwork.core.text import is_chinese
from footwork.strategies.steps.language import chinese, mentions, numerals
from footwork.strategies.steps.language.stems import stems

_AND = rf"\b(?:and|or)\b|&|{chinese.AND}"
_TAG = re.compile(r"[#@][A-Za-z][\w-]*")
_LINK = re.compile(
    rf"""['"’”》]?(?: ?[%a-z]{{1,8}}\b)?\s*(?:,?\s*(?:{_AND})|,)\s*"""
    r"""(?:(?:also|then|in|for|to|of|at|on|the|an?|from|how many|how much) )*(?:[a-z]+ (?=$))?['"‘“《$]?""",
    re.ASCII,
)


def beside(value: object, text: str, options: list[str]) -> list[str]:
    """The list that `value` stands in, as in "Paris, Rome and in Bern", or nothing if it stands alone.

    A member is one of `options`, or else has the look of `value`: an address, a number, a name, a code or a word.
    """
    written = str(value).replace("_", " ").casefold()
    runs: list[list[re.Match[str]]] = []
    for found in re.finditer(_look(str(value), text, options), text):
        if runs and _is_link(text[runs[-1][-1].end() : found.start()], found[0]):
            runs[-1].append(found)
        else:
            runs.append([found])
    for run in runs:
        gaps = " ".join(text[one.end() : other.start()] for one, other in pairwise(run))
        # A comma alone is as often an apposition, as in "Perth, Scotland".
        if re.search(_AND, gaps, re.ASCII) and written in (found[0].casefold() for found in run):
            return [found[0] for found in run]
    return []


def _is_link(gap: str, member: str) -> bool:
    """A unit may follow a number and a label may precede one, but no other word may come between members."""
    plain = re.sub(rf"{_AND}|\b(?:then|also)\b", "", gap, flags=re.ASCII)
    return bool(_LINK.fullmatch(gap)) and (not stems(plain) or bool(re.search(r"\d", member)))


def _look(value: str, text: str, options: list[str]) -> str:
    if options or is_chinese(value) or value in mentions.quotations(text):
        others = mentions.quotations(text) if value in mentions.quotations(text) else chinese.phrases(text)
        members = [option.replace("_", " ") for option in options] or others
        longest_first = "|".join(map(re.escape, sorted(members or [value], key=len, reverse=True)))
        return f"(?i)(?<![a-z])(?:{longest_first})(?![a-z])"
    for look in (mentions.EMAIL, mentions.PHONE, mentions.FILE, mentions.CODE, numerals.DIGITS, _TAG):
        if look.fullmatch(value):
            return look.pattern if look is not mentions.CODE else f"(?a){look.pattern}"
    word = r"(?!(?:and|or|the|an?|of|for|in|to|how|many|much|also)\b)[a-z]+"
    trailing = len(value.split()) - len(re.findall(r"\b[A-Z]", value))
    if value[:1].isupper():
        return rf"(?<!^)(?a:\b)[A-Z][\w'’.]*(?a:\b)(?: [A-Z][\w'’]*)*(?: {word}){{0,{trailing}}}"
    return rf"\b{word}(?: {word}){{{max(trailing - 1, 0)}}}\b"


def fellows(value: object, result: str) -> list[Any]:
    """What stands in `value`'s place in each item of a listed result."""
    try:
        data = json.loads(result)
    except (ValueError, RecursionError):
        items = [re.sub(r"^\W+", "", item) for item in re.split(r"[\n;；]", result) if item.strip()]
        if len(items) > 1 and any(item.startswith(str(value)) for item in items):
            return [re.split(r"\s*[:,(：，]| - ", item)[0] for item in items]
        plain = re.sub(r" ?\([^()]*\)", "", result)
        return beside(value, " " + re.sub(r"[;，；]|,(?! and| or|\d)", " and", plain), [])
    lists = [data] if isinstance(data, list) else list(data.values()) if isinstance(data, dict) else []
    for listed in (one for one in lists if isinstance(one, list)):
        rows = [item if isinstance(item, dict) else {"": item} for item in listed]
        for key in dict.fromkeys(key for row in rows for key in row):
            column = [row[key] for row in rows if key in row]
            if any(str(cell).casefold() == str(value).casefold() for cell in column):
                return column
    return []
