"""Numbers, in digits or in words."""

import re

from footwork.strategies.steps.language.moments import ISO_DATE

DIGITS = re.compile(
    r"(?<![A-Za-z\d.^])(?<![A-Za-z]-)(?:(?<![\d)])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,200})(?:\.\d+)?(?:e[+-]?\d{1,2}\b)?"
)
PERCENT = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(?:%|per ?cent)")

_UP_TO_19 = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_UNITS: dict[str, float] = {
    **{word: value for value, word in enumerate(_UP_TO_19.split())},
    **{word: 10 * at for at, word in enumerate(_TENS, 2)},
    **{digit: value for value, digit in enumerate("零一二三四五六七八九")},
    **{"half": 0.5, "quarter": 0.25, "halve": 0.5, "twice": 2, "double": 2, "triple": 3, "两": 2, "半": 0.5},
}
_SMALL = {"dozen": 12, "hundred": 100, "十": 10, "百": 100, "千": 1000}
_LARGE = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "万": 10**4, "亿": 10**8}
_WORD = "|".join(sorted((word for word in _UNITS | _SMALL | _LARGE if word.isascii()), key=len, reverse=True))
_SPELT = re.compile(
    rf"\b(?:{_WORD})(?:[ -](?:a )?(?:{_WORD}))*\b"
    r"|(?<![周期第\d])[零一二两三四五六七八九十][零一二两三四五六七八九十百千万亿]*(?![下共起些半])|一半"
)
_SCALED = re.compile(rf"({DIGITS.pattern}) ?({'|'.join(_SMALL | _LARGE)})")


def written(text: str) -> list[str]:
    """The numbers that `text` has in digits. Dates and times of day are not numbers."""
    plain = re.sub(rf"{ISO_DATE}|\d\d?:\d\d|(?<!\S)\S+@\S+", " ", text)
    plain = _SCALED.sub(lambda found: show(value(found[1]) * (_SMALL | _LARGE)[found[2]]), plain)
    return [re.sub(r"^(-?)0+(?=\d)", r"\1", number.replace(",", "")) for number in DIGITS.findall(plain)]


def numbers(text: str) -> list[str]:
    """Those in digits, then those in words. A lone "one" is more often an article than a number."""
    plain = _SCALED.sub(" ", text[:1].lower() + text[1:])  # Further on, a capital marks a name.
    spelt = [numeral for numeral in _SPELT.findall(plain) if numeral not in ("one", "一")]
    return written(text) + [show(read(numeral)) for numeral in spelt]


def shares(text: str) -> list[str]:
    """Each percentage as a fraction of one."""
    return [show(float(number) / 100) for number in PERCENT.findall(text)]


def read(numeral: str) -> float:
    """The value of "two dozen" or 三千五百."""
    total = group = unit = 0.0
    for word in re.findall(rf"{_WORD}|[^\x00-\x7f]", numeral.lower().replace("一半", "半")):
        if word in _LARGE:
            total, group, unit = total + (group + unit or 1) * _LARGE[word], 0, 0
        elif word in _SMALL:
            group, unit = group + (unit or 1) * _SMALL[word], 0
        else:
            unit += _UNITS[word]
    return total + group + unit


def value(number: str) -> int | float:
    plain = number.replace(",", "")
    return int(plain) if plain.lstrip("-").isdecimal() else float(plain)


def show(number: float) -> str:
    return f"{number:.15g}"
