"""The lines of a file of any size, in the encodings that spreadsheets and editors save."""

import re
from collections.abc import Iterator
from pathlib import Path

from footwork._support.encoding import encoding_of
from footwork.core.errors import SetupError

MAX_LINE = 4_000_000
"""Characters."""

_SAMPLE_BYTES = 1 << 18
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNDECODED = re.compile("[\udc80-\udcff]")


def guess_encoding(path: Path) -> str:
    """From where the file first has more than ASCII. It may be too large to read whole."""
    try:
        if path.exists() and not path.is_file():
            raise SetupError(f"{path} is a folder or a pipe. Name a CSV or JSON Lines file.")
        with path.open("rb") as file:
            sample = file.read(_SAMPLE_BYTES)
            if sample.startswith(_WORKBOOKS):
                raise SetupError(f'{path} is a workbook or an archive, not text. Save the sheet as "CSV UTF-8".')
            while sample.isascii() and b"\0" not in sample and (further := file.read(_SAMPLE_BYTES)):
                sample = further
            return encoding_of(sample + file.read(_SAMPLE_BYTES))
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def lines_of(path: Path, encoding: str) -> Iterator[str]:
    """Each line, ending in \\n however it was saved."""
    advice = 'Save it as "CSV UTF-8", or name its encoding, as in --encoding gbk, big5 or cp1252.'
    try:
        with path.open(encoding=encoding, errors="surrogateescape") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
                if len(line) > MAX_LINE:
                    raise SetupError(f"{path}, line {number} is over {MAX_LINE:,} characters. Let a tool read it.")
                if "\x00" in line:
                    raise SetupError(f"{path}, line {number} has a NUL character, which text does not. {advice}")
                if _UNDECODED.search(line):
                    raise SetupError(f"{path}, line {number}: this is not {encoding} text. {advice}")
                yield line.lstrip("\ufeff")  # Files that were joined have a mark at each seam.
    except UnicodeError as error:
        raise SetupError(f"{path} is not {encoding} text, or it was cut short. {advice}") from error
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
