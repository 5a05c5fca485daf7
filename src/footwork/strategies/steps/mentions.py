"""The values that a text holds: numbers, addresses, names, quotations and lists. Arguments are taken from these."""

import json
import re
from typing import Any

from footwork.strategies.steps import words

QUOTED = re.compile(
    r"""(?<![A-Za-z0-9])'(.{1,2000}?)'(?![A-Za-z0-9])|"([^"]+)"|“([^”]+)”|‘(.{1,2000}?)’(?![a-z])|「([^」]+)」|《([^》]+)》"""
)
EMAIL = re.compile(r"(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+")
PHONE = re.compile(r"(?<![\d.-])(?!\d{4}-\d\d-\d\d)(?=(?:[ +()-]{0,2}\d){7})[+(]?\d+(?:[ ()-]{1,2}\d+)*(?!\.\d)")
NUMBER = re.compile(r"(?<![A-Za-z\d.])-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,200})(?:\.\d+)?(?:e[+-]?\d{1,2}\b)?")
_CODE = r"\b[A-Za-z]+-?\d[\w-]*"
_NAME = re.compile(rf"(?<![.?!:] )(?<!^)\b(?!I\b)[A-Z][a-z]+(?: [A-Z][a-z]+)*|{_CODE}", re.ASCII)
_SPELT = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_WORDS: dict[str, float] = {word: value for value, word in enumerate(f"{_SPELT} seventeen eighteen nineteen".split())}
_WORDS |= {
    f"{word}ty": 10 * at for at, word in enumerate(["twen", "thir", "for", "fif", "six", "seven", "eigh", "nine"], 2)
}
_WORDS |= {"half": 0.5, "halve": 2, "quarter": 0.25, "twice": 2, "double": 2, "triple": 3}
_WORDS |= {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2, "半": 0.5}
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "十": 10,
    "百": 100,
    "千": 10**3,
    "万": 10**4,
}
_ENGLISH = "|".join(word for word in sorted(_WORDS | _SCALES, key=len, reverse=True) if word.isascii())
_NUMERAL = re.compile(
    rf"\b(?:{_ENGLISH})(?:[ -](?:a )?(?:{_ENGLISH}))*\b|(?<![周期第\d])[零一二两三四五六七八九十][零一二两三四五六七八九十百千万]*(?![下共起些])|半",
    re.IGNORECASE,
)


def quotations(text: str) -> list[str]:
    return [found[found.lastindex or 0] for found in QUOTED.finditer(text)]


def masked(text: str) -> str:
    """`text` at the same length with its quotations and brackets filled in, so that no rule reads what is inside."""
    hidden = QUOTED.sub(lambda found: found[0][0] + "□" * (len(found[0]) - 2) + found[0][-1], text)
    return re.sub(r"(?<=\()[^()]*(?=\))", lambda found: "□" * len(found[0]), hidden)


def numbers(text: str) -> list[str]:
    """The numbers in `text`, as digits and in order, with those that are spelt out last."""
    plain = re.sub(r"\d+(?:[-:]\d+)+(?<=\d{4})|\d{4}(?:-\d\d){2}", " ", EMAIL.sub(" ", text))
    found = [number.replace(",", "") for number in NUMBER.findall(plain)]
    return found + [f"{_spelt(numeral):.15g}" for numeral in _NUMERAL.findall(plain)]


def _spelt(numeral: str) -> float:
    total = part = 0.0
    for word in re.findall(rf"{_ENGLISH}|[^\x00-\x7f]", numeral.lower()):
        if word not in _SCALES:
            part += _WORDS[word]
        elif _SCALES[word] > total > 0 or word.isascii():
            total, part = (
                (total * (_SCALES[word] <= total)) + ((total * (_SCALES[word] > total) + part) or 1) * _SCALES[word],
                0,
            )
        else:
            total, part = total + (part or 1) * _SCALES[word], 0
    return total + part


def names(text: str) -> list[str]:
    """Capitalised phrases and codes, apart from a sentence's first word."""
    return _NAME.findall(text)


def particulars(text: str) -> list[str]:
    """All that makes `text` about one thing and no other."""
    return [*names(text), *quotations(text), *EMAIL.findall(text), *NUMBER.findall(text)]


def occurs(value: object, text: str) -> bool:
    """Whether `value` could have been copied from `text`."""
    if isinstance(value, int | float):
        return any(float(number) == value for number in numbers(text))
    return _plain(str(value)) in _plain(text)


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text.casefold()).strip()


def beside(value: object, text: str, options: list[str]) -> list[str]:
    """The other members of the list in `text` that `value` belongs to, as in "Paris, Rome and in Bern".

    A member is one of `options`, or else has the look of `value`: an address, a number, a name or a code.
    """
    written = str(value).replace("_", " ")
    looks = [EMAIL.pattern, r"\d+(?:[-.]\d+)*", _CODE, r"[A-Z][\w'’]*(?: [A-Z][\w'’]*)*", r"[a-z]+"]
    looks += [rf"[\u4e00-\u9fff]{{{len(written)}}}", rf"[a-z]+(?: [a-z]+){{{written.count(' ')}}}"]
    if options:
        look = f"(?i:{'|'.join(re.escape(option.replace('_', ' ')) for option in options)})"
    elif not (look := next((look for look in looks if re.fullmatch(look, written, re.ASCII)), "")):
        return []
    link = (
        rf"""['"’”]?{words.AND}(?:(?:also|in|for|to|of|at|on|the|from|how many|how much) )*(?:[a-z]+ (?=\d))?['"‘“]?"""
    )
    if not (found := re.search(re.escape(written), text, re.IGNORECASE)):
        return []
    after = re.match(rf"(?:{link}(?:{look}))+", text[found.end() :], re.ASCII)
    before = re.search(rf"(?:(?:{look}){link})+$", text[max(found.start() - 200, 0) : found.start()], re.ASCII)
    # A comma alone is as often an apposition, as in "Perth, Scotland".
    listed = f"{before[0] if before else ''}\n{after[0] if after else ''}"
    if not re.search(words.AND, listed.replace(",", " "), re.ASCII):
        return []
    members = [member.strip() for member in re.split(rf"{link}|\n", listed, flags=re.ASCII)]
    return [member for member in members if member and (not member.islower() or words.stems(member))]


def fellows(value: object, result: str) -> list[Any]:
    """What stands in `value`'s place in the other items of a listed result."""
    try:
        data = json.loads(result)
    except (ValueError, RecursionError):
        lines = [re.sub(r"^\W+", "", line) for line in result.splitlines()]
        if len(lines) > 1 and any(line.startswith(str(value)) for line in lines):
            return [re.split(r"\s*[:,(：，]| - ", line)[0] for line in lines if not line.startswith(str(value))]
        return beside(
            value, re.sub(r"[;，；]|,(?=[^,]*$)(?! and| or)", " and", re.sub(r" ?\([^()]*\)", "", result)), []
        )
    lists = [data] if isinstance(data, list) else list(data.values()) if isinstance(data, dict) else []
    for items in (items for items in lists if isinstance(items, list)):
        rows = [item if isinstance(item, dict) else {"": item} for item in items]
        for key in dict.fromkeys(key for row in rows for key in row):
            column = [row[key] for row in rows if key in row]
            if any(str(cell).casefold() == str(value).casefold() for cell in column):
                return [cell for cell in column if str(cell).casefold() != str(value).casefold()]
    return []
