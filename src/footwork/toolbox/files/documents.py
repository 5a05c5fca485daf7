"""Open a file as pages of text, whatever its kind."""

import re
from pathlib import Path

from footwork._support.encoding import decode, line_of
from footwork.toolbox.files.pages import Pages, Unreadable, paginate

SUFFIXES = (".txt", ".text", ".md", ".markdown", ".rst", ".csv", ".tsv", ".log", ".pdf", ".docx")
MOST_MEGABYTES = 50
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def open_document(file: Path, page_tokens: int, encoding: str | None) -> Pages:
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
    return paginate(re.sub(r"\r{1,2}\n|\r", "\n", _decoded(data, encoding)), page_tokens)


def _decoded(data: bytes, encoding: str | None) -> str:
    try:
        text = decode(data, encoding)
    except UnicodeDecodeError as error:
        raise Unreadable(f"is not {error.encoding} text, from line {line_of(error)}. Save it as UTF-8.") from error
    if "\0" in text:
        raise Unreadable("holds binary data, not text. Save it as UTF-8 text.")
    return text.replace("\ufeff", "")
