"""Word's automatic numbers. They are not in the text, yet a contract's clauses refer to each other by them."""

import re
from xml.etree.ElementTree import Element

_CHINESE = ("chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCountingThousand")
_ROMAN_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_LONGEST_LABEL = 60


class Numbering:
    def __init__(self, numbering: Element, styles: Element) -> None:
        self._styles = {style.get("styleId"): style for style in styles}
        self._lists = {one.get("numId"): one for one in numbering.findall("num")}
        self._schemes = {one.get("abstractNumId"): one for one in numbering.findall("abstractNum")}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def label(self, paragraph: Element) -> str:
        """The paragraph's number or bullet. Call it for each paragraph once, in order."""
        name, depth = self._setting(paragraph, "numId"), int(self._setting(paragraph, "ilvl") or 0)
        if (own := self._lists.get(name)) is None:
            return ""
        scheme = _value(own, "abstractNumId")
        defined = (*self._schemes.get(scheme, Element("none")).findall("lvl"), *own.findall("lvlOverride/lvl"))
        levels = {int(level.attrib["ilvl"]): level for level in defined}
        if depth not in levels:
            return ""
        # Lists of one scheme share their counts, unless a list says to start again.
        counts = {at: count for at, count in self._counts.get(scheme, {}).items() if at <= depth}
        counts[depth] = counts[depth] + 1 if depth in counts else _start(levels[depth])
        restart = _value(own, f"lvlOverride[@ilvl='{depth}']/startOverride")
        if restart and (name, depth) not in self._begun:
            counts[depth] = int(restart)
        self._counts[scheme] = counts
        self._begun.add((name, depth))
        if _value(levels[depth], "numFmt") == "bullet":
            return "-"

        def number(placeholder: re.Match[str]) -> str:
            level = levels.get(at := int(placeholder[1]) - 1, levels[depth])
            form = _value(level, "numFmt") if levels[depth].find("isLgl") is None else "decimal"
            return _written(counts.setdefault(at, _start(level)), form)

        return re.sub("%([1-9])", number, _value(levels[depth], "lvlText")[:_LONGEST_LABEL])

    def _setting(self, paragraph: Element, name: str) -> str:
        """From the paragraph, or else from its style or one that the style is based on."""
        holder, seen = paragraph, set()
        while not (value := _value(holder, f"pPr/numPr/{name}")):
            style = _value(holder, "pPr/pStyle") or _value(holder, "basedOn")
            if style in seen or style not in self._styles:
                break
            seen.add(style)
            holder = self._styles[style]
        return value


def _value(parent: Element, path: str) -> str:
    element = parent.find(path)
    return "" if element is None else element.get("val", "")


def _start(level: Element) -> int:
    return int(_value(level, "start") or 0)


def _written(number: int, form: str) -> str:
    """`number` in Word's format `form`, or in digits where that is a rare one."""
    tens, ones = divmod(number, 10)
    if form in _CHINESE and 0 < number < 100:
        digits = ("", *"一二三四五六七八九")
        return (digits[tens] if tens > 1 else "") + ("十" if tens else "") + digits[ones]
    if form.endswith("Letter") and 0 < number <= 26:
        text = chr(ord("a") + number - 1)
    elif form.endswith("Roman") and 0 < number < 40:
        text = "x" * tens + _ROMAN_ONES[ones]
    else:
        return "" if form == "none" else str(number)
    return text.upper() if form.startswith("upper") else text
