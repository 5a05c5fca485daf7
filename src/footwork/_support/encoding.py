"""From bytes to text. Nothing else in Footwork guesses an encoding."""

import re
from itertools import islice

from footwork.core.errors import SetupError

# With all of chardet's encodings to choose from, it takes short GBK for Thai or Russian.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_LIKELY = (*_UNICODE, "gb18030", "big5", "cp949", "cp932", "cp1252")


def encoding_of(data: bytes) -> str:
    import chardet

    # Much ASCII would outvote a few Chinese words, so chardet gets only the words beyond it. UTF-16 has no such words.
    words = islice(re.finditer(rb"[\x80-\xff][\x30-\xff]*", data), 10_000)
    sample = data if b"\0" in data else b" ".join(word[0] for word in words) + b" "
    guess = chardet.detect(sample, include_encodings=_LIKELY, no_match_encoding="utf-8")
    return (guess["encoding"] or "utf-8").lower()


def decode(data: bytes, encoding: str | None = None, errors: str = "strict") -> str:
    """The text, without a byte-order mark. `encoding` is the user's, for when the guess is wrong."""
    return data.decode(encoding or encoding_of(data), errors).removeprefix("\ufeff")


def checked_encoding(name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError, TypeError):
        raise SetupError(f"{name!r} is not an encoding. Try utf-8, gbk, big5 or cp1252.") from None
    return name


def line_of(error: UnicodeDecodeError) -> int:
    """The number of the line that could not be decoded."""
    return len(f"{error.object[: error.start].decode(error.encoding, 'replace')}.".splitlines())
