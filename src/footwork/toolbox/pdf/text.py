"""Break styled text into lines that fit a width."""

import itertools
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from reportlab.pdfbase.pdfmetrics import stringWidth

from footwork.toolbox.pdf.fonts import Fonts, stand_in

_NEVER_FIRST = set("，。、；：？！）》〉】」』”’…,.;:?!)]}%")
_NEVER_LAST = set("（《〈【「『“‘([{")


@dataclass(frozen=True)
class Style:
    size: float = 10.5
    bold: bool = False
    italic: bool = False
    struck: bool = False
    code: bool = False


class Span(NamedTuple):
    text: str
    style: Style


class Run(NamedTuple):
    """Measured text in one font and one style."""

    text: str
    style: Style
    font: str
    width: float


def measure(spans: Iterable[Span], fonts: Fonts) -> list[Run]:
    """A run for each character."""
    runs = []
    for text, style in spans:
        for character in _visible(text):
            if character == "\n":
                runs.append(Run(character, style, "", 0))
            elif font := fonts.choose(character, style.code):
                runs.append(Run(character, style, font, stringWidth(character, font, style.size)))
            else:
                runs += measure([Span(stand_in(character), style)], fonts)
    return runs


def wrap(characters: list[Run], width: float) -> list[list[Run]]:
    """Lines no wider than `width`. A word is split only when it is longer than a whole line."""
    lines: list[list[Run]] = [[]]
    used = 0.0
    for word in words(characters):
        if word[0].text == "\n":
            lines.append([])
            used = 0
            continue
        for piece in [word] if width_of(word) <= width else ([character] for character in word):
            if lines[-1] and used + width_of(piece) > width:
                if piece[0].text == " ":
                    used = width  # A space at a break is not shown, but it still ends the line.
                    continue
                lines.append([])
                used = 0
            lines[-1] += piece
            used += width_of(piece)
    return [_merged(line) for line in lines]


def words(characters: list[Run]) -> Iterator[list[Run]]:
    """The stretches within which a line should not break."""
    start = 0
    for index, (before, after) in enumerate(itertools.pairwise(characters), 1):
        if _may_break(before.text, after.text):
            yield characters[start:index]
            start = index
    if characters:
        yield characters[start:]


def width_of(runs: Iterable[Run]) -> float:
    return sum(run.width for run in runs)


def _may_break(before: str, after: str) -> bool:
    if before in " \n" or after in " \n":
        return True
    if after in _NEVER_FIRST or before in _NEVER_LAST:
        return False
    return any(unicodedata.east_asian_width(character) in ("W", "F") for character in (before, after))


def _visible(text: str) -> Iterator[str]:
    """`text` with plain spaces, and without the joiners and selectors that have no shape of their own."""
    for character in unicodedata.normalize("NFC", text).expandtabs(4):
        category = unicodedata.category(character)
        if category == "Zs":
            yield " "
        elif category in ("Zl", "Zp"):
            yield "\n"
        elif category != "Cf" and not "\ufe00" <= character <= "\ufe0f":
            yield character


def _merged(characters: list[Run]) -> list[Run]:
    groups = (list(group) for _, group in itertools.groupby(characters, lambda run: (run.style, run.font)))
    return [group[0]._replace(text="".join(run.text for run in group), width=width_of(group)) for group in groups]
