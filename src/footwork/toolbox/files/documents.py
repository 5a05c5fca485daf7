"""Open a file as pages of text, whatever its kind."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from footwork._support import pictures
from footwork._support.encoding import decode, line_of
from footwork._support.sheets import WORKBOOK_SUFFIXES, Sheet, sheets_of
from footwork.core.errors import Unreadable
from footwork.core.text import well_formed
from footwork.toolbox.files import scans
from footwork.toolbox.files.pages import Pages, paginate

SUFFIXES: tuple[str, ...] = (".txt", ".text", ".md", ".markdown", ".rst", ".csv", ".tsv", ".log", ".pdf", ".docx")
SUFFIXES += (".html", ".htm", ".json", ".jsonl", *WORKBOOK_SUFFIXES)
SUFFIXES += pictures.SUFFIXES if pictures.has_ocr() else ()
MOST_MEGABYTES = 50
_ESCAPE = re.compile(r"\\\\|((?:\\u(?!00[01]|0022|005[cC])[0-9a-fA-F]{4})+)")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def open_document(file: Path, page_tokens: int, encoding: str | None, *, keep_ocr: bool = True) -> Pages:
    suffix = file.suffix.lower()
    if suffix in pictures.SUFFIXES and not pictures.has_ocr():
        raise Unreadable(pictures.NEEDS_OCR)
    if suffix not in SUFFIXES or not file.is_file():
        raise Unreadable(
            "is not a kind of file that can be read. Save it as .txt, .md, .csv, .xlsx, .html, .pdf or .docx."
        )
    try:
        if file.stat().st_size > MOST_MEGABYTES * 1_000_000:
            raise Unreadable(f"is over {MOST_MEGABYTES} MB. Split it into smaller files.")
        if suffix in WORKBOOK_SUFFIXES:
            return paginate("\n".join(_sheet_lines(sheets_of(file, encoding))), page_tokens)
        data = file.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be opened: {error.strerror}. Check that it may be read.") from error
    if suffix in pictures.SUFFIXES:
        return Pages(1, lambda _: scans.picture_text(data, keep=keep_ocr))
    pages = pages_of(data, suffix, page_tokens, encoding)
    if suffix == ".pdf" and pictures.has_ocr():
        return Pages(pages.total, lambda number: pages.text(number) or scans.page_text(data, number, keep=keep_ocr))
    return pages


def pages_of(data: bytes, suffix: str, page_tokens: int, encoding: str | None, address: str = "") -> Pages:
    """`address` is that of a web page."""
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
    text = re.sub(r"\r{1,2}\n|\r", "\n", _decoded(data, encoding))
    if suffix in (".html", ".htm"):
        from footwork.toolbox.files.html import html_text

        text = html_text(text, address)
    elif suffix in (".json", ".jsonl"):
        text = _ESCAPE.sub(_unescaped, text)
    return paginate(text, page_tokens)


def _sheet_lines(sheets: list[Sheet]) -> Iterator[str]:
    for sheet in sheets:
        is_partly_hidden = sheet.is_hidden or sheet.hidden_rows or sheet.hidden_columns
        yield f"Sheet {sheet.name}{', without what is hidden' if is_partly_hidden else ''}:"
        for number, cells in sheet.rows():
            if any(cells) and number not in sheet.hidden_rows:
                yield " | ".join(cell for at, cell in enumerate(cells) if at not in sheet.hidden_columns).rstrip(" |")


def _unescaped(escapes: re.Match[str]) -> str:
    """Most programs write Chinese in JSON as escapes, which nobody would search for."""
    return well_formed(json.loads(f'"{escapes[1]}"')) if escapes[1] else escapes[0]


def _decoded(data: bytes, encoding: str | None) -> str:
    try:
        text = decode(data, encoding)
    except UnicodeDecodeError as error:
        raise Unreadable(f"is not {error.encoding} text, from line {line_of(error)}. Save it as UTF-8.") from error
    if "\0" in text:
        raise Unreadable("holds binary data, not text. Save it as UTF-8 text.")
    return text.replace("\ufeff", "")
