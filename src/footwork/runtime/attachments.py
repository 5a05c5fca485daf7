"""Convert a task's attached files, and the pictures that tools return, to a form that the model can take."""

import hashlib
import os
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from footwork._support import pictures
from footwork.core import events as e
from footwork.core.errors import SetupError, Unreadable
from footwork.core.model import Abilities, Image
from footwork.core.text import shorten, well_formed

Source = str | os.PathLike[str] | tuple[str, bytes | str]
"""A path, or a file's name and content."""
MOST_FILES, MOST_MEGABYTES, MOST_PAGES = 10, 20, 50
_READ_BY_OCR = "In case you cannot see the picture, this is its text, read by OCR:"
_NO_OCR = "You cannot see pictures, and OCR is not installed."


def loaded(sources: Sequence[Source]) -> list[tuple[str, bytes]]:
    """Each file's name and content."""
    if not isinstance(sources, list | tuple) or len(sources) > MOST_FILES:
        raise SetupError(f'attachments must be a list of at most {MOST_FILES} files, such as ["invoice.jpg"].')
    files, most = [], MOST_MEGABYTES * 10**6
    for source in sources:
        try:
            name, data = source if isinstance(source, tuple) else _read(Path(source).expanduser(), most + 1)
        except (OSError, TypeError, ValueError) as error:
            cause = getattr(error, "strerror", None) or "it is no path"
            raise SetupError(f"Cannot attach {shorten(str(source), 200)}: {cause}. Check the path.") from error
        if isinstance(data, str):
            data = well_formed(data).encode()
        if not (isinstance(name, str) and isinstance(data, bytes)):
            raise SetupError('An attachment is a path, or a name with its bytes or text, such as ("a.txt", "Hello").')
        if not 0 < len(data) <= most:
            raise SetupError(f"{name} is empty or over {MOST_MEGABYTES} MB, so it cannot be attached. Save it again.")
        files.append((shorten(well_formed(name), 200), data))
    return files


def attachment(name: str, data: bytes, abilities: Abilities | None) -> e.Attachment:
    """Convert one file. If `abilities` are not known yet, a picture gets its text too, where OCR is installed."""
    try:
        if not (pictures.is_picture(data) or name.lower().endswith((*pictures.SUFFIXES, ".heic"))):
            return e.Attachment(name, _document_text(name, data), None, digest(data))
        image = pictures.image_of(data)
        is_shown = abilities.sees if abilities else not pictures.has_ocr()
        return e.Attachment(name, "" if is_shown else _ocr_text(image), image, digest(data))
    except Unreadable as reason:
        raise SetupError(f"{name} {reason}") from reason


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def with_ocr_text(finished: e.Finished) -> e.Finished:
    """A tool's result, with the text of each of its pictures."""
    texts = [transcribed(image).text for image in finished.images]
    return replace(finished, result="\n".join([finished.result, *texts]), transcribed=True)


def transcribed(image: Image) -> e.Transcribed:
    """What a model that cannot see is told in place of the picture."""
    return e.Transcribed(image.id, _ocr_text(image) if pictures.has_ocr() else _NO_OCR)


def _ocr_text(image: Image) -> str:
    return f"{_READ_BY_OCR}\n{pictures.text_in(image) or '(It has no text.)'}"


def _read(path: Path, most: int) -> tuple[str, bytes]:
    with path.open("rb") as file:
        return path.name, file.read(most)


def _document_text(name: str, data: bytes) -> str:
    from footwork.toolbox.files.documents import open_document

    with tempfile.TemporaryDirectory() as folder:  # A workbook is read from a file.
        file = Path(folder, "attached" + "".join(filter(lambda one: one.isalnum() or one == ".", Path(name).suffix)))
        file.write_bytes(data)
        pages = open_document(file, 5000, None, keep_ocr=False)
        if pages.total > MOST_PAGES:
            raise Unreadable(f"has over {MOST_PAGES} pages. Leave it in the folder, and let the files tool search it.")
        text = "\n".join(pages.text(number) for number in range(1, pages.total + 1))
    if not text.strip():
        raise Unreadable("has no text. If it is a scan, install OCR with: pip install 'footwork[ocr]'")
    return text
