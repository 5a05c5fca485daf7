"""The text of a photo or of a scanned page, by OCR. That takes seconds, so it is cached."""

import contextlib
import hashlib
import io
import threading

from footwork._support import paths, pictures

_pdfium = threading.Lock()
"""The library is not safe in threads."""


def picture_text(data: bytes, *, keep: bool) -> str:
    """With `keep`, the text is cached. An attachment's is not, as deleting its run must erase it."""
    file = paths.cache() / "ocr" / f"{hashlib.sha256(data).hexdigest()[:32]}.txt"
    with contextlib.suppress(OSError, ValueError):
        return file.read_text("utf-8")
    text = pictures.text_in(pictures.image_of(data))
    if keep:
        with contextlib.suppress(OSError):
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            (draft := file.with_suffix(".part")).write_text(text, "utf-8")
            draft.replace(file)
    return text


def page_text(pdf: bytes, number: int, *, keep: bool) -> str:
    import pypdfium2

    with _pdfium, contextlib.closing(pypdfium2.PdfDocument(pdf)) as document:
        page = document[number - 1]
        pictures.require_scalable(page.get_size())
        page.render(scale=pictures.LONGEST_SIDE / max(page.get_size())).to_pil().save(drawn := io.BytesIO(), "BMP")
    return picture_text(drawn.getvalue(), keep=keep)
