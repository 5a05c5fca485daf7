"""The lines of a file of any size, in the encodings that spreadsheets and editors save."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path

from footwork.core.errors import SetupError

MAX_LINE = 4_000_000
"""Characters."""

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNDECODED = re.compile("[\udc80-\udcff]")


def encoding_of(path: Path, named: str | None) -> str:
    try:
        if path.exists() and not path.is_file():
            raise SetupError(f"{path} is a folder or a pipe. Name a CSV or JSON Lines file.")
        with path.open("rb") as file:
            start = file.read(4)
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if start in _WORKBOOKS:
        raise SetupError(f'{path} is a workbook or an archive, not text. Save the sheet as "CSV UTF-8".')
    if named:
        try:
            "".encode(named)
        except (LookupError, ValueError):
            raise SetupError(f"{named!r} is not an encoding. Try utf-8, gbk, big5 or cp1252.") from None
        return codecs.lookup(named).name
    unicode = json.detect_encoding(start)
    # Western and Big5 text often decodes as GBK too, but into rare characters, which GB2312 lacks.
    if unicode == "utf-8" and _lost(path, "utf-8") > 0 and _lost(path, "gb2312") < 0.15:
        return "gb18030"
    return unicode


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


def _lost(path: Path, encoding: str) -> float:
    """The share of the characters beyond ASCII that `encoding` cannot read."""
    lost = wide = 0
    with path.open(encoding=encoding, errors="surrogateescape") as file:
        while text := file.read(1 << 16):
            lost += len(text) - len(text.encode("utf-8", "ignore").decode())
            wide += len(text) - len(text.encode("ascii", "ignore"))
    return lost / (wide or 1)
