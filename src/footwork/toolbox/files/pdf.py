"""The text of a PDF. A page is parsed only when it is asked for."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import pypdf

from footwork.core.errors import Unreadable
from footwork.core.text import shorten, well_formed
from footwork.toolbox.files.pages import Pages

MOST_UNPACKED_MEGABYTES = 10
_LIMITS = {
    f"{packing}_maximum_output_length": MOST_UNPACKED_MEGABYTES * 1_000_000
    for packing in ("zlib", "lzw", "run_length", "brotli", "array_based_stream")
}

# pypdf remarks on every flaw that it works around, which would otherwise land on the terminal.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def pdf_pages(data: bytes) -> Pages:
    with _guarded():
        reader = pypdf.PdfReader(io.BytesIO(data))
        total = len(reader.pages)

    def text(number: int) -> str:
        with _guarded():
            page = reader.pages[number - 1]
            return well_formed("\n".join([_printed_text(page), *dict.fromkeys(_entries(page))])).strip()

    return Pages(total, text)


def _printed_text(page: pypdf.PageObject) -> str:
    """pypdf would join 10 and a raised 6. It hands over a new piece wherever the font's size changes."""
    pieces: list[tuple[str, float, float]] = []

    def note(text: str, outer: list[float], inner: list[float], _: object, size: float) -> None:
        if text.strip():
            pieces.append((text, size * inner[3] * outer[3], inner[5] * outer[3] + outer[5]))

    text, marked, at = page.extract_text(visitor_text=note), [], 0
    for (before, large, base), (piece, small, height) in pairwise(pieces):
        is_raised = small < 0.9 * large and 0 <= height - base < large
        joined = text.find(before + piece, at) if is_raised and before[-1].isdigit() and piece[0].isdigit() else -1
        if joined >= 0:
            marked += [text[at : joined + len(before)], "^"]
            at = joined + len(before)
    return "".join([*marked, text[at:]])


def _entries(page: pypdf.PageObject) -> Iterator[str]:
    """What was typed into the page's form, or onto the page. It is kept apart from the printed text."""
    for reference in page.annotations or ():
        entry: Any = reference.get_object()
        if not isinstance(entry, pypdf.generic.DictionaryObject):
            continue
        if entry.get("/Subtype") == "/FreeText" and entry.get("/Contents"):
            yield f"[typed on the page] {entry['/Contents']}"
        value = entry.get_inherited("/V") if entry.get("/Subtype") == "/Widget" else None
        name = entry.get_inherited("/TU") or entry.get_inherited("/T")
        if isinstance(value, pypdf.generic.NameObject):
            yield f"[form] {name}: {'not ticked' if value == '/Off' else value[1:]}"
        elif isinstance(value, str | list) and value:
            yield f"[form] {name}: {value if isinstance(value, str) else ', '.join(map(str, value))}"


@contextmanager
def _guarded() -> Iterator[None]:
    try:
        with pypdf.apply_configuration(None, **_LIMITS):
            yield
    except pypdf.errors.FileNotDecryptedError as error:
        raise Unreadable("needs a password. Save a copy without one.") from error
    except pypdf.errors.LimitReachedError as error:
        raise Unreadable("unpacks to too much data. Print it to a new PDF.") from error
    except Exception as error:  # A damaged file can make the parser raise anything.
        raise Unreadable(f"is damaged or is not a PDF ({shorten(str(error), 80)}). Save it again.") from error
