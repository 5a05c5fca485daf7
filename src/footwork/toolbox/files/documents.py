"""Open a file as pages of text, whatever its kind."""

import json
import re
from pathlib import Path

from footwork.toolbox.files.pages import Pages, Unreadable, paginate

SUFFIXES = (".txt", ".text", ".md", ".markdown", ".rst", ".csv", ".tsv", ".log", ".pdf", ".docx")
MOST_MEGABYTES = 50
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def open_document(file: Path, page_tokens: int) -> Pages:
    suffix = file.suffix.lower()
    if suffix not in SUFFIXES or not file.is_file():
        raise Unreadable("is not a kind of file that can be read. Save it as .txt, .md, .csv, .pdf or .docx.")
    try:
        if file.stat().st_size > MOST_MEGABYTES * 1_000_000:
            raise Unreadable(f"is over {MOST_MEGABYTES} MB. Split it into smaller files.")
        data = file.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be opened: {error.strerror}. Check that it may be read.") from error
    if not data:
        return paginate("", page_tokens)
    if suffix == ".pdf":
        from footwork.toolbox.files.pdf import pdf_pages

        return pdf_pages(data)
    if suffix == ".docx":
        from footwork.toolbox.files.docx import docx_text

        if data.startswith(_OLD_OFFICE):
            raise Unreadable("has a password, or is an old .doc file. Save it as .docx with no password.")
        return paginate(docx_text(data), page_tokens)
    return paginate(re.sub(r"\r{1,2}\n|\r", "\n", _decoded(data)), page_tokens)


def _decoded(data: bytes) -> str:
    """UTF-8, UTF-16 or GBK."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        text = data.decode("gb18030", "replace")
        if not _is_likely_gbk(text):
            line = data[: error.start].count(b"\n") + 1
            raise Unreadable(f"is neither UTF-8 nor GBK, from line {line}. Save it as UTF-8.") from error
    if "\0" in text:
        raise Unreadable("holds binary data, not text. Save it as UTF-8 text.")
    return text.replace("\ufeff", "")


def _is_likely_gbk(text: str) -> bool:
    """Big5 and Western text often decode as GBK too, but to private or rare characters."""
    foreign = len(text) - len(text.encode("ascii", "ignore"))
    rare = len(text) - len(text.encode("gb2312", "ignore").decode("gb2312"))
    private = len(re.findall("[\ue000-\uf8ff]", text))
    return "\ufffd" not in text and rare <= foreign * 0.6 and private <= foreign * 0.01
