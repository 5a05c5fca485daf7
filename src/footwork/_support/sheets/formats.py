"""A workbook's value as text: as Excel shows it, but never rounded, and with dates in ISO form."""

import re
from datetime import timedelta
from decimal import Decimal
from functools import lru_cache

_TOKEN = re.compile(r'"([^"]*)"|[\\!](.)|\[\$([^]-]*)[^]]*\]|\[[^]]*\]|[_*].|(General|.)', re.IGNORECASE)
_DIGITS = ("0", "#", "?")


def shown(value: object, number_format: str = "") -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        number = Decimal(f"{value:.15g}")  # Excel keeps no more digits than these.
        return _formatted(number, number_format) if number_format else format(number, "f")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(abs(value).total_seconds(), 60)
        sign = "-" if value < timedelta() else ""
        return f"{sign}{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return str(getattr(value, "value", value))  # An error, such as #DIV/0!, or a date or time.


def _formatted(number: Decimal, code: str) -> str:
    before, mask, after = _parts(code)
    sign, number = "-" * (number < 0), abs(number.scaleb(2) if "%" in before + after else number)
    whole, _, decimals = format(number, "f").partition(".")
    whole_mask, _, decimal_mask = mask.replace(",", "").partition(".")
    whole, decimals = whole.zfill(whole_mask.count("0")), decimals.ljust(decimal_mask.count("0"), "0")
    if len(whole) == sum(map(whole_mask.count, _DIGITS)):  # A code such as 000-0000 has marks between its digits.
        digits = iter(whole)
        whole = "".join(next(digits) if mark in _DIGITS else mark for mark in whole_mask)
    return f"{sign}{before}{whole}{'.' * bool(decimals)}{decimals}{after}"


@lru_cache(256)
def _parts(code: str) -> tuple[str, str, str]:
    """The text before the digits, their mask and the text after, for a number above zero.

    All are empty for a format that shows another figure than the value, such as thousands or a fraction.
    """
    texts, places = list[str](), list[int]()
    for quoted, escaped, currency, plain in _TOKEN.findall(code):
        if plain == ";":
            break
        if plain in _DIGITS or plain.lower() == "general":
            places.append(len(texts))
        texts.append("#" if plain.lower() == "general" else quoted or escaped or currency or plain)
    if not places:
        return "", "", ""
    start, end = places[0] - (texts[places[0] - 1] == "." and places[0] > 0), places[-1] + 1
    before, mask, after = "".join(texts[:start]), "".join(texts[start:end]), "".join(texts[end:])
    if re.search(r'[\\!]\.|"\."|[0#?],+(?![0#?,])|[0#?]/|[0#][Ee][-+]|\[[<>=]', code):
        return "", "", ""
    if "%" in before + after and not any(plain == "%" for *_, plain in _TOKEN.findall(code)):
        after = after.replace("%", "％")  # A quoted sign does not multiply by 100.
    return before.lstrip(" +"), mask, after.rstrip(" .")
