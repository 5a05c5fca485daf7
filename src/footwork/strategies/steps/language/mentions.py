"""The values that a text holds: quotations, addresses, names and codes. Arguments are taken from these."""

import re

from footwork.strategies.steps.language import numerals
from footwork.strategies.steps.language.moments import DATE

QUOTED = re.compile(
    r"""(?<![A-Za-z0-9])'(.{1,2000}?)'(?![A-Za-z0-9])|"([^"]{1,2000})"|‘(.{1,2000}?)’(?![a-z])"""
    r"|“([^”]{1,2000})”|「([^」]{1,2000})」|《([^》]{1,200})》"
)
EMAIL = re.compile(r"(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+")
PHONE = re.compile(r"(?<![\d.A-Za-z-])(?!\d{4}-\d\d-\d\d)(?=(?:[ +()-]{0,2}\d){7})[+(]?\d+(?:[ ()-]{1,2}\d+)*(?!\.\d)")
CODE = re.compile(r"(?<![\w@.-])(?:[A-Za-z]+-?\d|\d+-?[A-Z])[A-Za-z0-9-]*(?![@\w])", re.ASCII)
FILE = re.compile(
    r"(?<![\w@./~\\:-])(?:[A-Za-z]:)?[\w./~\\-]+\.(?:pdf|docx?|txt|md|csv|xlsx?|json|html?|png|jpe?g|py|log|zip|ya?ml|toml)(?![A-Za-z])"
)
FOLDER = re.compile(r"(?<![\w/:.])(?:~|\.{1,2})?(?:/[\w.-]*\w)+/?")
_CAPITALISED = r"[A-Z][^\W\d_\u4e00-\u9fff]+"
NAME = re.compile(rf"(?<![.?!] )(?<!^)(?<![A-Za-z\d-]){_CAPITALISED}(?: {_CAPITALISED})*(?![\d@-])")


def quotations(text: str) -> list[str]:
    return [found[found.lastindex or 0] for found in QUOTED.finditer(text)]


def masked(text: str) -> str:
    """`text` at the same length with its quotations and brackets filled in, so that no rule reads what is inside."""
    hidden = QUOTED.sub(lambda found: found[0][0] + "□" * (len(found[0]) - 2) + found[0][-1], text)
    return re.sub(r"(?<=[(\[])[^()\[\]]*(?=[)\]])", lambda found: "□" * len(found[0]), hidden)


def names(text: str) -> list[str]:
    """Capitalised phrases and codes, apart from dates and a sentence's first word."""
    return [name for name in NAME.findall(text) if not DATE.fullmatch(name)] + CODE.findall(text)


def particulars(text: str) -> list[str]:
    """All that makes `text` about one thing and no other."""
    return [*names(text), *quotations(text), *EMAIL.findall(text), *FILE.findall(text), *numerals.written(text)]


def occurs(value: object, text: str) -> bool:
    """Whether `value` could have been copied from `text`. It may drop a word's ending, but not start inside one."""
    if isinstance(value, int | float):
        return any(numerals.value(number) == value for number in numerals.numbers(text) + numerals.shares(text))
    plain = _plain(str(value))
    start = "(?<![a-z])" if plain[:1].isascii() else ""
    end = "(?![a-z])" if len(plain) < 4 else ""
    return bool(re.search(start + re.escape(plain) + end, _plain(text)))


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text.casefold()).strip()
