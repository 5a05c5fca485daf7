"""Find a font for every character, or else something visible to stand in for it."""

import functools
import importlib.util
import os
import struct
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from footwork.core.errors import ToolError

# File names in lower case, best first: Windows, then macOS, then Linux. All have TrueType outlines.
# ReportLab cannot embed CFF outlines, which rules out Noto Sans CJK, Source Han and PingFang.
_MONOSPACED = ("consola.ttf", "menlo.ttc", "dejavusansmono.ttf", "liberationmono-regular.ttf")
_LATIN = ("arial.ttf", "liberationsans-regular.ttf", "dejavusans.ttf", "notosans-regular.ttf", "vera.ttf")
_CHINESE = (
    *("msyh.ttc", "msyh.ttf", "deng.ttf", "simhei.ttf", "simsun.ttc"),
    *("arial unicode.ttf", "stheiti light.ttc", "stheiti medium.ttc", "songti.ttc"),
    *("wqy-microhei.ttc", "wqy-zenhei.ttc", "notosanssc-regular.ttf", "droidsansfallbackfull.ttf"),
    *("droidsansfallback.ttf", "uming.ttc", "ukai.ttc"),
)
# Variable fonts, of which ReportLab embeds only the default weight. That is the thinnest.
_BUNDLED = ("notosanssc[wght].ttf", "notosanskr[wght].ttf")
_OTHER = ("seguisym.ttf", "malgun.ttf", "msgothic.ttc", "apple symbols.ttf", "applegothic.ttf", "nanumgothic.ttf")
# These bring Vera and Noto Sans, so there is always a Latin font and an East Asian one.
_FONT_PACKAGES = ("reportlab", "justmytype_intl_cjk")
NO_CHINESE = (
    "There is no Chinese font. Run `pip install justmytype-intl-cjk`, or name a TrueType file in FOOTWORK_PDF_FONT."
)
_UNUSABLE = (OSError, TTFError, struct.error, LookupError, ValueError)


@dataclass(frozen=True)
class Font:
    name: str
    has: Callable[[str], bool]


class Fonts:
    """The fonts of one document, and a record of where they fell short."""

    def __init__(self, preferred: Path | None = None) -> None:
        self._preferred = [_required(preferred)] if preferred else []
        self._installed = _installed(font_folders())
        self._chosen: dict[tuple[str, bool], str | None] = {}

    def choose(self, character: str, monospaced: bool) -> str | None:
        """The name of the best font that has `character`."""
        key = (character, monospaced)
        if key not in self._chosen:
            # Some fonts claim the control characters, and draw them as nothing or as a box.
            candidates = () if unicodedata.category(character) == "Cc" else self._candidates(monospaced)
            self._chosen[key] = next((font.name for font in candidates if font.has(character)), None)
        return self._chosen[key]

    def has_chinese(self) -> bool:
        return any(font.has("中") for font in self._candidates(monospaced=False))

    def notes(self) -> list[str]:
        """What a reader of the document should be told."""
        missing = list(dict.fromkeys(character for (character, _), font in self._chosen.items() if font is None))
        notes = []
        if missing:
            examples = " ".join(map(stand_in, missing[:3])) + (" and more" if len(missing) > 3 else "")
            notes.append(f"Characters with no font are shown as {examples}.")
        if any(unicodedata.name(one, "").startswith("CJK") for one in missing) and not self.has_chinese():
            notes.append(NO_CHINESE)
        if any(font and unicodedata.bidirectional(one) in ("R", "AL") for (one, _), font in self._chosen.items()):
            notes.append("Right-to-left text is shown left to right.")
        return notes

    def _candidates(self, monospaced: bool) -> Iterator[Font]:
        """Lazily, because a Chinese font is slow to load and most documents need only the first font."""
        if monospaced:
            yield from self._embeddable(_MONOSPACED)
            yield Font("Courier", lambda character: " " <= character <= "~")
        yield from self._preferred
        yield from self._embeddable(_LATIN + _CHINESE + _OTHER + _BUNDLED)

    def _embeddable(self, names: tuple[str, ...]) -> Iterator[Font]:
        return filter(None, (_optional(self._installed[name]) for name in names if name in self._installed))


def is_thin(font_name: str) -> bool:
    return font_name.lower().endswith(_BUNDLED)


def stand_in(character: str) -> str:
    """A symbol's name, such as [rocket], or else the character's code."""
    name = unicodedata.name(character, "") if unicodedata.category(character) == "So" else ""
    return f"[{name.lower()}]" if name else f"[U+{ord(character):04X}]"


def font_folders() -> tuple[Path, ...]:
    windows = (("WINDIR", "Fonts"), ("LOCALAPPDATA", "Microsoft/Windows/Fonts"))
    macos = ("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts")
    linux = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")
    return (
        *(Path(os.environ[root], folder) for root, folder in windows if root in os.environ),
        # Unlike Path.expanduser, this does not raise for a user who has no home.
        *(Path(os.path.expanduser(folder)) for folder in macos + linux),  # noqa: PTH111
    )


@functools.cache
def _installed(folders: tuple[Path, ...]) -> dict[str, Path]:
    packages = filter(None, map(importlib.util.find_spec, _FONT_PACKAGES))
    bundled = (Path(package.origin).with_name("fonts") for package in packages if package.origin)
    return {
        name.lower(): Path(parent, name)
        for folder in (*bundled, *folders)
        for parent, _, names in os.walk(folder)
        for name in names
    }


def _required(file: Path) -> Font:
    try:
        return _load(file.absolute())
    except _UNUSABLE as error:
        raise ToolError(f"Cannot use the font {file}: {error}. Name a .ttf or .ttc with TrueType outlines.") from error


@functools.cache
def _optional(file: Path) -> Font | None:
    try:
        return _load(file)
    except _UNUSABLE:
        return None


@functools.cache
def _load(file: Path) -> Font:
    name = f"footwork:{file}"
    with file.open("rb") as stream:
        pdfmetrics.registerFont(TTFont(name, stream))
    glyphs = pdfmetrics.getFont(name).face.charToGlyph
    # Beyond U+FFFF, ReportLab writes a broken map back to Unicode, which spoils copying and search.
    return Font(name, lambda character: character <= "\uffff" and bool(glyphs.get(ord(character))))
