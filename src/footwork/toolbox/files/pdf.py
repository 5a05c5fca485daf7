"""The text of a PDF. A page is parsed only when it is asked for."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager

import pypdf

from footwork.core.text import shorten, well_formed
from footwork.toolbox.files.pages import Pages, Unreadable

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
            return well_formed(reader.pages[number - 1].extract_text()).strip()

    return Pages(total, text)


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
