"""The ways in which one cell can be read, and the SQL that tidies it."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

MISSING = {"", "-", "--", "–", "—", "/", "n/a", "na", "#n/a", "null", "none", "nan", "无"}
"""What stands for no value among numbers or dates."""
SCALES = {"%": "0.01", "‰": "0.001", "万": "10000", "亿": "100000000"}
ORDERS = ("ymd", "dmy", "mdy")
DURATION = re.compile(r"-?\d{1,6}:[0-5]\d(:[0-5]\d(\.\d{1,6})?)?", re.ASCII)
CURRENCY = re.compile("[A-Z]{0,2}[$€£¥₹₩₽₺₫฿]|USD|EUR|GBP|CNY|RMB|JPY|CHF|HKD|CAD|AUD|元")

UNTIDY = {"": "{} < '!'", "=": """prefix({}, '="')"""} | {space: f"suffix({{}}, '{space}')" for space in " \t\n"}
"""The SQL conditions on a cell that `tidy` would change, each by the character that it looks for."""
_LOOKALIKES = dict.fromkeys("\u200b\u200e\u200f\u2060", "") | dict.fromkeys("\xa0\u2007\u2009\u202f\u3000", " ")

_GROUPED = {
    ".": r"[1-9]\d?(?:,\d\d){1,5},\d{3}|[1-9]\d{0,2}(?P<group>[, '’])\d{3}(?:(?P=group)\d{3}){0,3}",
    ",": r"[1-9]\d{0,2}(?P<group>[. '’])\d{3}(?:(?P=group)\d{3}){0,3}",
}
_NUMBER = {
    mark: re.compile(
        rf"(?P<early>[-−+(]?) ?(?P<currency>{CURRENCY.pattern})? ?(?P<late>[-−(]?)"
        rf"(?P<whole>0|[1-9]\d{{0,14}}|{grouped}|(?=[{mark}]\d))(?:[{mark}](?P<decimals>\d{{1,30}}))?"
        rf"(?P<exponent>[eE][+-]\d\d?)? ?(?P<scale>[{''.join(SCALES)}]?) ?"
        rf"(?P<unit>{CURRENCY.pattern}|[A-Za-z°\u4e00-\u9fff]{{1,6}})?(?P<after>[-)]?)",
        re.ASCII,
    )
    for mark, grouped in _GROUPED.items()
}
_CLOCK = re.compile(r"([T ])\d\d?:\d\d(:\d\d)?(\.\d{1,6})?( ?[AaPp][Mm])?(Z?)$", re.ASCII)
_MONTH = re.compile(
    r"(?i)(?<![a-z])(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(uary|ruary|ch|il|e|y|ust|tember|ober|ember)?(?![a-z])"
)


class Number(NamedTuple):
    sign: str
    whole: str
    """With the marks between its thousands."""
    decimals: str
    exponent: str
    scale: str
    unit: str

    @property
    def value(self) -> float:
        digits = re.sub(r"\D", "", self.whole)
        size = float(f"0{digits}.{self.decimals}{self.exponent}") * float(SCALES.get(self.scale, 1))
        return size if self.sign in ("", "+") else -size


def as_seen(text: str) -> str:
    """Without the differences that nobody can see, such as that between two kinds of space."""
    for odd, plain in _LOOKALIKES.items():
        text = text.replace(odd, plain)
    return unicodedata.normalize("NFC", text)


def tidy(cell: str) -> str:
    """Without outer spaces, or the ="007" by which a program keeps Excel from dropping zeros."""
    cell = as_seen(cell).strip()
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def tidy_sql(cell: str) -> str:
    """As `tidy`, for a text that is `as_seen` already. An empty cell is NULL."""
    return f"""nullif(regexp_replace(trim({cell}, ' \t\n\r'), '^="(.*)"$', '\\1'), '')"""


def narrow(cell: str) -> str:
    """With ASCII in place of full-width digits and signs."""
    return re.sub("[！-～￥]", lambda wide: unicodedata.normalize("NFKC", wide[0]), cell)


def number(cell: str, mark: str) -> Number | None:
    """`mark` is the decimal mark. 007, +8613800138000 and sixteen digits are codes, and so no numbers."""
    if not (found := _NUMBER[mark].fullmatch(narrow(cell))):
        return None
    part = found.groupdict("")
    sign, unit = part["early"] + part["late"] + part["after"], part["currency"] + part["unit"]
    is_phone = sign == "+" and len(part["whole"]) > 7 and not part["decimals"]
    is_overloaded = part["exponent"] and (unit or part["scale"] or part["after"] or "−" in sign)
    if is_phone or is_overloaded or sign not in ("", "+", "-", "−", "()"):
        return None
    unit = "¥" if unit in ("元", "¥元", "RMB", "CNY") else unit
    return Number(sign, part["whole"], part["decimals"], part["exponent"], part["scale"], unit)


def date_formats(cell: str) -> dict[str, str]:
    """For each order of day, month and year that the cell's form allows, its strptime format."""
    text, clock = narrow(cell), ""
    if found := _CLOCK.search(text):
        gap, seconds, fraction, half, zone = found.groups("")
        clock = f"{gap}{'%I' if half else '%H'}:%M{seconds and ':%S'}{fraction and '.%f'}"
        clock += (half and f"{half[:-2]}%p") + zone
        text = text[: found.start()]
    text = re.sub("[0-9]+", lambda digits: str(len(digits[0])), text)  # Each number becomes its count of digits.
    text = _MONTH.sub(lambda name: "%B" if name[2] else "%b", text)
    if re.fullmatch(r"4([-/.])[12]\1[12]|[24] ?年 ?[12] ?月 ?[12] ?[日号]?", text):
        orders = dict.fromkeys(ORDERS, "ymd")
    elif re.fullmatch(r"%[bB]\.? [12](st|nd|rd|th)?,? 4|[12](st|nd|rd|th)?[-/ ]%[bB],?[-/ ][24]", text):
        orders = dict.fromkeys(ORDERS, "dy")
    elif re.fullmatch(r"[12]([-/])[12]\1[24]|[12]\.[12]\.4|2\.2\.2", text):
        # Nobody who puts the month first writes dots.
        is_possible = {"dmy": True, "mdy": "." not in text, "ymd": text[0] == "2" and text[-1] != "4"}
        orders = {order: order for order in ORDERS if is_possible[order]}
    else:
        return {}
    template = re.sub("[12]", "%{}", text).replace("4", "%{}!")
    return {order: template.format(*fields).replace("y!", "Y") + clock for order, fields in orders.items()}


def is_figure(cell: str) -> bool:
    """Whether it is a number, with no unit but a currency."""
    found = number(cell, ".") or number(cell, ",")
    return bool(found and (not found.unit or CURRENCY.fullmatch(found.unit)))


def form_of(cell: str) -> str:
    """A pattern for the cells that can be read in just the ways that this one can. Only their digits differ."""

    def digit(found: re.Match[str]) -> str:
        is_telling = found.end() == len(escaped) or not escaped[found.start() - 1 : found.start()].isdigit()
        return r"\d" if not is_telling else "0" if found[0] == "0" else "[1-9]"

    escaped = re.escape(cell)
    return re.sub("[0-9]", digit, escaped)


def one_of_each_form(cells: Iterable[str]) -> list[str]:
    firsts: dict[str, str] = {}
    for cell in cells:
        firsts.setdefault(form_of(cell), cell)
    return list(firsts.values())
