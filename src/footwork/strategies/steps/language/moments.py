"""Dates and times of day, as people write them."""

import re

ISO_DATE = r"\d{4}-\d\d-\d\d"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?\b"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_HOUR = r"\d\d?|[一二两三四五六七八九十]{1,3}"

DATE = re.compile(
    rf"{ISO_DATE}|\b(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY}\b)(?:,? \d{{4}})?"
    r"|\b(?:(?:next|this) )?(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|tomorrow|tonight)\b"
    rf"|(?:\d{{4}} ?年 ?)?(?:{_HOUR}) ?月 ?(?:{_HOUR}) ?[日号]|[下本这]?(?:周|星期)[一二三四五六日天]|[今明后][天晚早]",
    re.IGNORECASE,
)
TIME = re.compile(
    rf"(?P<before>凌晨|早上|上午|中午|下午|傍晚|晚上)? ?(?<![\d:.])(?P<hour>{_HOUR})"
    rf"(?:[:：](?P<minute>\d\d)| ?点(?P<past>半|(?:{_HOUR})(?= ?分))?(?: ?分)?|(?= ?[ap]\.?m\b)| o'clock)"
    r"(?: ?(?P<after>[ap])\.?m\b)?|\b(?P<named>noon|midnight)\b",
    re.IGNORECASE,
)


def times(text: str) -> list[str]:
    return [found[0].strip() for found in TIME.finditer(text)]


def on_the_clock(time: str) -> str:
    """One of `times` as 24-hour HH:MM."""
    found = TIME.search(time)
    assert found
    if found["named"]:
        return "12:00" if found["named"].lower() == "noon" else "00:00"
    hour, minute = _small_number(found["hour"]), _small_number(found["minute"] or found["past"] or "0")
    if (found["after"] or "").lower() == "p" or found["before"] in ("下午", "傍晚", "晚上"):
        hour = hour % 12 + 12
    elif found["after"]:
        hour %= 12
    return f"{hour:02}:{minute:02}"


def without(text: str) -> str:
    return TIME.sub(" ", DATE.sub(" ", text))


def _small_number(numeral: str) -> int:
    if numeral.isdecimal() or numeral == "半":
        return 30 if numeral == "半" else int(numeral)
    tens, ten, units = numeral.replace("两", "二").rpartition("十")
    digit = "零一二三四五六七八九".find
    return (digit(tens or "一") * 10 if ten else 0) + digit(units or "零")
