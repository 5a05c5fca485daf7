"""Reach the terminal, and make any text safe to put on it."""

import re
import sys
from typing import TextIO

# Control characters, and the marks that make a line read in another order than it is stored.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def error_stream() -> TextIO:
    """The real standard error, even while the command line is catching what tools print."""
    return getattr(sys.stderr, "uncaught", sys.stderr)


def inert(text: str) -> str:
    """`text` with each control character spelt out, such as \\x1b. Line breaks and tabs stay."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def encodable(text: str, stream: TextIO) -> str:
    """`text` with an escape for each character that the stream's encoding lacks, as on a GBK console."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)
