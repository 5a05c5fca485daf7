"""One scanner for JSON, Python literals and what lies between. It forgives slips, but never closes a bracket."""

import json
import math
import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from footwork.core.arguments import MAX_DEPTH
from footwork.core.numbers import written
from footwork.core.text import shorten, well_formed

MAX_VALUES = 50_000

_BRACKETS = {"{": "}｝", "｛": "}｝", "[": "]］】", "［": "]］】", "【": "]］】", "(": ")）", "（": ")）"}
_CONSTANTS = {"true": True, "false": False, "null": None, "none": None}
_ESCAPES = dict(zip("ntrbf\\/\"'", "\n\t\r\b\f\\/\"'", strict=True))

_SPACE = re.compile(r"(?:\s+|(?://|# )[^\n]*|/\*[^*]*\*/)*+")
_KEY = re.compile(r"""(["']?)(?P<name>[\w$-]++)\1[ \t]*[:：=＝]""")
_KEYWORD = re.compile(r"""(["']?)(?P<name>\w++)\1[ \t]*(?:[=＝]|[:：](?=[\s"'“]))""")
_COLON = re.compile(r"[:：=＝]")
_WORD = re.compile(r"""[^,，、{}｛｝\[\]［］【】()（）"“”<`\n]+""")
_REMARK = re.compile(r"\s(?://|# |/\*)")
_NUMBER = re.compile(r"[+-]?(?:(?:0|[1-9]\d{0,999})(\.\d*)?|(\.\d+))([eE][+-]?\d+)?")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)", re.S)
_FENCE = re.compile(r"```[\w-]*\s|`+")

# A quote ends its string only where the value could end, so that an unescaped one inside survives.
_ENDS = r"""(?:[ \t]*+(?:[,:}\])，：、｝］】）\r\n`]|\Z)|[ \t]++(?:["'#]|/[/*]|\w++=))"""
_QUOTE = re.compile(r"""<\|"\|>|<escape>|\"\"\"|'''|["'“”‘’＂「]""")
_STRINGS = {
    quote: re.compile(pattern, re.S)
    for quotes, pattern in [
        ('"', rf'((?:[^"\\]+|\\.|"(?!{_ENDS}))*+)"'),
        ("'", rf"((?:[^'\\]+|\\.|'(?!{_ENDS}))*+)'"),
        # Input methods alternate these quotes blindly, so either may open or close.
        ("“”＂", rf"((?:[^“”＂\\]+|\\.|“(?!{_ENDS})[^“”]*+”|[“”＂](?!{_ENDS}))*+)[“”＂]"),
        ("‘’", rf"((?:[^‘’\\]+|\\.|[‘’](?!{_ENDS}))*+)[‘’]"),
        ("「", r"([^」]*+)」"),
    ]
    for quote in quotes
}


class Malformed(ValueError):
    """The text is not a value."""


class CutOff(Malformed):
    """The text stops inside a value."""


class TooBig(Malformed):
    """The text is nested deeper, or holds more values, than any call does."""


class Scanner:
    """A place in a text, and a budget that bounds the work spent on it."""

    def __init__(self, text: str, parent: "Scanner | None" = None) -> None:
        self.text = text
        self.at = 0
        self._root: Scanner = parent._root if parent else self
        self._budget = MAX_VALUES

    def spend(self, values: int = 1) -> None:
        self._root._budget -= values
        if self._root._budget < 0:
            raise TooBig("it holds too many values")

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def peek(self) -> str:
        """Move past spaces and comments, and return the next character, or "" at the end."""
        self.take(_SPACE)
        return self.text[self.at : self.at + 1]

    def whole(self) -> Any:
        """The one value that fills the rest of the text."""
        self.peek()
        self.take(_FENCE)
        quoted = self.peek() and self.sees(_QUOTE)
        value = self.value()
        if isinstance(value, str) and not quoted:
            raise Malformed(f"{shorten(value, 30)!r} is not a JSON value")
        self.peek()
        self.take(_FENCE)
        if self.peek():
            raise Malformed(f"{self._ahead()} follows the value")
        return value

    def value(self, depth: int = 0) -> Any:
        self.spend()
        if depth > MAX_DEPTH:
            raise TooBig(f"it is nested more than {MAX_DEPTH} levels deep")
        first = self.peek()
        if first in ("{", "｛"):
            return self._object(depth + 1)
        if first in _BRACKETS:
            return [self.value(depth + 1) for _ in self._items()]
        if quote := self.take(_QUOTE):
            return self._string(quote[0])
        return self._word()

    def arguments(self) -> tuple[list[Any], dict[str, Any]]:
        """The positional and keyword arguments in the parentheses that start here."""
        positional, keywords = [], {}
        for _ in self._items():
            if keyword := self.take(_KEYWORD):
                keywords[keyword["name"]] = self.value(1)
            else:
                positional.append(self.value(1))
        return positional, keywords

    def _items(self) -> Iterator[None]:
        """Stop at each item between the bracket here and its partner."""
        closers = _BRACKETS[self.text[self.at]]
        self.at += 1
        while (ahead := self.peek()) and ahead not in closers:
            yield
            end = self.at
            if (ahead := self.peek()) in (",", "，", "、"):
                self.at += 1
            elif ahead not in closers and "\n" not in self.text[end : self.at]:
                raise self._expected(f"a comma or {closers[0]}")
        if not ahead:
            raise self._expected(closers[0])
        self.at += 1

    def _object(self, depth: int) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for _ in self._items():
            if key := self.take(_KEY):
                result[key["name"]] = self.value(depth)
            elif not result and self.peek() == "{":  # Doubled braces, copied from a prompt template.
                result = self.value(depth)
            else:
                name = self.value(depth)
                if not (self.peek() and self.take(_COLON)):
                    raise self._expected("a colon")
                result[str(name)] = self.value(depth)
        return result

    def _string(self, quote: str) -> str:
        if quote in _STRINGS:
            if match := self.take(_STRINGS[quote]):
                return _unescape(match[1])
        elif (end := self.text.find(quote, self.at)) >= 0:
            body, self.at = self.text[self.at : end], end + len(quote)
            return body if quote.startswith("<") else _unescape(body)
        raise CutOff("a string has no closing quote")

    def _word(self) -> Any:
        match = self.sees(_WORD)
        word = _REMARK.split(match[0], maxsplit=1)[0].rstrip() if match else ""
        if not word.strip(".…"):
            raise self._expected("a value")
        self.at += len(word)
        plain = unicodedata.normalize("NFKC", word[:2000]).lower()
        if number := _NUMBER.fullmatch(plain):
            if not number.lastindex:
                return written(int(plain), plain)
            return written(float(plain), plain) if math.isfinite(float(plain)) else word
        return _CONSTANTS.get(plain, word)

    def _expected(self, what: str) -> Malformed:
        if self.peek() in ("", "<", "`"):  # The text, its tag or its fence ends first.
            return CutOff(f"{what} is missing at the end")
        return Malformed(f"expected {what} at {self._ahead()}")

    def _ahead(self) -> str:
        return repr(shorten(self.text[self.at : self.at + 40], 20))


def _is_windows_path(body: str) -> bool:
    """Whether its backslashes are single, so that the \\n and \\t of C:\\notes\\tax.txt are not meant as escapes."""
    if re.search(r"""\\["'/]|(?<!^)\\\\|\\u[0-9a-fA-F]{4}|\n""", body):
        return False
    has_no_such_escape, has_drive = re.search(r"\\[^bfnrtx]", body), re.match(r"[A-Za-z]:\\", body)
    ends_in_a_file = re.search(r"\\[^\\]+\.\w{1,5}\Z", body)
    if has_drive:  # "Q:\nWhat now?" is no path.
        return bool(has_no_such_escape or ends_in_a_file or re.fullmatch(r".:(\\[\w.-]+){2,}|.:\\[^n].*", body))
    return bool(has_no_such_escape and ends_in_a_file and re.fullmatch(r"[\w.\\$-]+", body))


def _unescape(body: str) -> str:
    def one(match: re.Match[str]) -> str:
        code = match[1]
        # An unknown escape keeps its backslash, as in a Windows path or a formula.
        return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, match[0])

    if "\\" not in body:
        return body
    if _is_windows_path(body):
        return well_formed(body)
    try:
        return well_formed(json.loads(f'"{body}"', strict=False))
    except ValueError:
        return well_formed(_ESCAPE.sub(one, body))
