"""Numbers and dates as people type them. Each notation gives a cell's plain form, or None if the cell is not in it."""

import re
import unicodedata
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from functools import partial

Notation = Callable[[str], str | None]
MISSING = {"", "-", "--", "–", "—", "/", "n/a", "na", "#n/a", "null", "none", "nan", "无"}
"""What stands for no value among numbers or dates."""

_CURRENCY = re.compile("[A-Z]{0,2}[$€£¥₹₩]|元|USD|EUR|GBP|CNY|RMB|JPY|CHF|HKD|CAD|AUD")
_GROUPING = str.maketrans("", "", ",. '’")
_SCALES = {"%": -2, "万": 4, "亿": 8}
_NUMBER = {
    mark: re.compile(
        rf"([-−+(]?) ?(?:{_CURRENCY.pattern})? ?([-−(]?)"
        rf"(0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{group} '’]\d{{2,3}}){{0,4}}[{group} '’]\d{{3}}|(?=[{mark}]\d))"
        rf"(?:[{mark}](\d{{1,30}}))?([eE][+-]\d\d?)? ?([%万亿]?) ?(?:{_CURRENCY.pattern})?([-)]?)",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_TIME = re.compile(r"(?:T| )(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)?$", re.IGNORECASE)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"\b({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b", re.IGNORECASE)


def tidy(cell: str) -> str:
    """Without outer spaces, or the ="007" by which a program keeps Excel from dropping zeros."""
    cell = cell.strip().removeprefix("\ufeff")
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def currency_of(cell: str) -> str:
    found = _CURRENCY.search(unicodedata.normalize("NFKC", cell))
    return "" if not found else "¥" if found[0] == "元" else found[0]


def number(cell: str, mark: str) -> str | None:
    """`mark` is the decimal mark. 007, +8613800138000 and sixteen digits are codes, and so no numbers."""
    if not (parts := _NUMBER[mark].fullmatch(unicodedata.normalize("NFKC", cell))):
        return None
    early, late, whole, decimals, exponent, scale, after = parts.groups("")
    sign = (early + late + after).replace("−", "-")
    is_phone = sign == "+" and len(whole) > 7 and not decimals
    if is_phone or sign not in ("", "+", "-", "()"):
        return None
    plain = "-" * (sign in ("-", "()")) + (whole.translate(_GROUPING) or "0") + (decimals and f".{decimals}")
    return format(Decimal(plain + exponent).scaleb(_SCALES.get(scale, 0)), "f") if exponent or scale else plain


def date(cell: str, *, day_first: bool) -> str | None:
    text = unicodedata.normalize("NFKC", cell)
    clock = _TIME.search(text)
    day = _day(text[: clock.start()] if clock else text, day_first)
    if not day:
        return None
    hour, minute, second = (int(part or 0) for part in clock.groups()[:3]) if clock else (0, 0, 0)
    if clock and clock[4]:
        hour = hour % 12 + 12 * (clock[4].lower() == "pm")
    try:
        return str(datetime(*day, hour, minute, second)).removesuffix(" 00:00:00")
    except ValueError:
        return None


def _day(text: str, day_first: bool) -> tuple[int, int, int] | None:
    """The year, month and day."""
    if parts := re.fullmatch(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?[日号]?", text, re.ASCII):
        return int(parts[1]), int(parts[2]), int(parts[3])
    if name := _MONTH.search(text):
        parts = re.fullmatch(r"\W*(\d\d?)(?:st|nd|rd|th)?\W+(\d{4}|\d\d)", _MONTH.sub(" ", text), re.ASCII)
        return (_year(parts[2]), _MONTHS.index(name[1].lower()) + 1, int(parts[1])) if parts else None
    if parts := re.fullmatch(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)", text, re.ASCII):
        if parts[2] == "." and not day_first:  # Nobody who puts the month first writes dots.
            return None
        day, month = (parts[1], parts[3]) if day_first else (parts[3], parts[1])
        return _year(parts[4]), int(month), int(day)
    return None


def _year(digits: str) -> int:
    """Two digits are read as Excel reads them."""
    return int(digits) if len(digits) == 4 else int(digits) + (2000 if int(digits) < 30 else 1900)


NUMBERS: dict[str, Notation] = {"point": partial(number, mark="."), "comma": partial(number, mark=",")}
DATES: dict[str, Notation] = {"day": partial(date, day_first=True), "month": partial(date, day_first=False)}


def kind_of(cell: str) -> str:
    """Roughly, for telling a header from a row."""
    if any(notation(cell) for notation in DATES.values()):
        return "date"
    return "number" if any(notation(cell) for notation in NUMBERS.values()) else "text" if cell else ""
