"""Pictures: check one and make it fit a model, and read its text by OCR."""

import base64
import functools
import hashlib
import importlib.util
import io
import threading
from typing import Any

from footwork.core.errors import Unreadable
from footwork.core.model import Image

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")
MOST_PIXELS = 65_000_000
LONGEST_SIDE = 2000
"""Pixels. A larger picture is scaled down, as providers and the OCR would do anyway."""
MOST_ELONGATED = 4
"""Length over width. Scaled down, a narrower picture would lose its text, and OCR would misread its figures."""
NEEDS_OCR = "can only be read by OCR. Install it with: pip install 'footwork[ocr]'"
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*")
_one_at_a_time = threading.Lock()


def is_picture(data: bytes) -> bool:
    return data.startswith(_STARTS) or data[8:12] == b"WEBP"


def image_of(data: bytes) -> Image:
    """The picture upright, on white and no larger than a model needs. Metadata, such as its place, is dropped."""
    import PIL.Image
    from PIL import ImageOps

    try:
        with PIL.Image.open(io.BytesIO(data), formats=_FORMATS) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise PIL.Image.DecompressionBombError
            if opened.format == "TIFF" and getattr(opened, "n_frames", 1) > 1:
                raise Unreadable("is a TIFF of several pages. Save it as a PDF.")
            if max(opened.size) > LONGEST_SIDE:
                require_scalable(opened.size)
            kind = "JPEG" if opened.format in ("JPEG", "MPO") else "PNG"
            picture: PIL.Image.Image = opened
            if opened.mode.startswith("I;16"):  # A plain conversion would turn all but the darkest greys white.
                picture = opened.convert("I").point(lambda grey: grey / 256).convert("L")
            picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except PIL.Image.DecompressionBombError:
        raise Unreadable(f"has over {MOST_PIXELS:,} pixels. Save it smaller.") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise Unreadable("is damaged, or is no kind of picture that can be read. Save it as JPEG or PNG.") from error
    flat = PIL.Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    flat.save(saved := io.BytesIO(), kind, quality=90)
    digest = hashlib.sha256(saved.getvalue()).hexdigest()[:16]
    return Image(digest, f"image/{kind.lower()}", base64.b64encode(saved.getvalue()).decode())


def require_scalable(size: tuple[float, float]) -> None:
    """Raise if a picture of this shape would lose its text when it is scaled to `LONGEST_SIDE`."""
    if max(size) > MOST_ELONGATED * min(size):
        raise Unreadable("is too long and narrow to stay readable. Cut it into shorter pictures.")


def has_ocr() -> bool:
    return bool(importlib.util.find_spec("rapidocr"))


def text_in(image: Image) -> str:
    """The picture's text, in Chinese or English. What stands side by side, as in a table, stays on one line."""
    if not has_ocr():
        raise Unreadable(NEEDS_OCR)
    with _one_at_a_time:
        found = _reader()(base64.b64decode(image.data))
    return _as_lines(list(zip(found.boxes.tolist(), found.txts, strict=True))) if found.txts else ""


def _as_lines(pieces: list[tuple[list[list[float]], str]]) -> str:
    """Each piece has its corners, clockwise from the top left. The widest tells how askew the photo is."""
    (left, top), (right, top_right), *_ = max(pieces, key=lambda piece: piece[0][1][0] - piece[0][0][0])[0]
    slope = (top_right - top) / max(right - left, 1)
    placed = [
        (sum(y - slope * x for x, y in corners) / 4, corners[3][1] - corners[0][1], corners[0][0], text)
        for corners, text in pieces
    ]
    lines: list[list[tuple[float, str]]] = []
    line_at = float("-inf")
    for middle, height, start, text in sorted(placed):
        if middle - line_at > height / 2:
            lines.append([])
            line_at = middle
        lines[-1].append((start, text))
    return "\n".join("  ".join(text for _, text in sorted(line)) for line in lines)


@functools.cache
def _reader() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})
