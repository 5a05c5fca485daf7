"""Find the pages that hold some words."""

import re
import time
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from footwork.toolbox.files.documents import open_document
from footwork.toolbox.files.pages import Unreadable

SEARCH_SECONDS = 30
MOST_MATCHES = 200
_BEFORE, _AFTER = 50, 110
# Radicals that PDFs put in place of characters, ligatures, and full-width letters and digits.
_LOOKALIKES = re.compile("[\u2e80-\u2fdf\ufb00-\ufb06０-９Ａ-Ｚａ-ｚ]")
_GAP_IN_CHINESE = re.compile("(?<=[\u3000-\u9fff]) (?=[\u3000-\u9fff])")


class Search:
    def __init__(self, words: str, page_tokens: int, encoding: str | None) -> None:
        terms = [_plain(term) for term in re.split(r"[\s，、\"“”]+", words) if term] or [words]
        self._phrase = _pattern(_plain(words))
        self._terms = [_pattern(term) for term in terms]
        self._encoding = encoding
        self._page_tokens, self._deadline = page_tokens, time.monotonic() + SEARCH_SECONDS
        self.matches: list[str] = []
        self.notes: list[str] = []
        """What was not searched."""

    def look_through(self, files: dict[str, Path]) -> None:
        for name, file in files.items():
            before = len(self.matches)
            for number, text in self._pages(name, file):
                if len(self.matches) >= MOST_MATCHES or time.monotonic() > self._deadline:
                    self.notes.insert(0, f"The search stopped at {name}, page {number}. Narrow the path or the words.")
                    return
                if excerpt := self._excerpt(_plain(text)):
                    self.matches.append(f"{name}, page {number}: {excerpt}")
            if len(files) > 1 and len(self.matches) == before and self._excerpt(_plain(name)):
                self.matches.append(f"{name}: its name matches.")

    def _pages(self, name: str, file: Path) -> Iterator[tuple[int, str]]:
        blank = number = 0
        try:
            pages = open_document(file, self._page_tokens, self._encoding)
            for number in range(1, pages.total + 1):
                text = pages.text(number)
                blank += not text
                yield number, text
        except Unreadable as reason:
            self.notes.append(f"Not searched{f' from page {number}' if number else ''}: {name} {reason}")
        if blank:
            self.notes.append(f"{name} has no text on {blank} of {pages.total} pages, which may be scans.")

    def _excerpt(self, text: str) -> str | None:
        found = [term.search(text) for term in self._terms]
        if not (all(found) and (match := self._phrase.search(text) or found[0])):
            return None
        start, end = max(match.start() - _BEFORE, 0), match.end() + _AFTER
        return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"


def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(re.escape(words), re.IGNORECASE)


def _plain(text: str) -> str:
    """One line, in which a Chinese word is whole even if the page wrapped it."""
    text = _LOOKALIKES.sub(lambda one: unicodedata.normalize("NFKC", one[0]), unicodedata.normalize("NFC", text))
    return _GAP_IN_CHINESE.sub("", " ".join(text.replace("’", "'").split()))
