"""The lines of a file of any size, in the encodings that spreadsheets and editors save."""

import io
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from footwork._support.encoding import encoding_of
from footwork.core.errors import Unreadable

MAX_LINE = 4_000_000
"""Characters."""
_BLOCK = 1 << 18
_ADVICE = 'Save it as "CSV UTF-8", or name its encoding, such as gbk, big5 or cp1252.'


class TextFile:
    """Every line ends in \\n, however it was saved."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self._path, self.encoding = path, encoding or _guess_encoding(path)

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(map(io.StringIO, self.blocks()))

    def blocks(self, first_line: int = 1) -> Iterator[str]:
        """Many whole lines at a time."""
        try:
            with self._path.open(encoding=self.encoding, errors="surrogateescape") as file:
                line = 1 + sum(1 for _ in islice(file, first_line - 1))
                while block := file.read(_BLOCK) + file.readline(MAX_LINE):
                    self._check(block, line)
                    line += block.count("\n")
                    yield block.replace("\ufeff", "")  # Files that were joined have a byte-order mark at each seam.
        except UnicodeError as error:
            raise Unreadable(f"is not {self.encoding} text, or it was cut short. {_ADVICE}") from error

    def _check(self, block: str, line: int) -> None:
        def place(index: int) -> str:
            lines_before = block.count("\n", 0, index)
            return f"at line {line + lines_before}"

        if len(block) - block.rfind("\n", 0, -1) > MAX_LINE:
            raise Unreadable(f"{place(-1)} is over {MAX_LINE:,} characters. Keep so long a text in a file of its own.")
        if "\0" in block:
            raise Unreadable(f"{place(block.index(chr(0)))} has a NUL character, which text does not. {_ADVICE}")
        try:
            block.encode()
        except UnicodeEncodeError as error:
            raise Unreadable(f"{place(error.start)} is not {self.encoding} text. {_ADVICE}") from None


def _guess_encoding(path: Path) -> str:
    """Goes by where the file first has more than ASCII, as it may be too large to read whole."""
    with path.open("rb") as file:
        sample = file.read(_BLOCK)
        while sample.isascii() and b"\0" not in sample and (further := file.read(_BLOCK)):
            sample = further
        return encoding_of(sample + file.read(_BLOCK))
