"""The pdf tool: a new file, inside one folder, that is either whole or absent."""

import itertools
import os
import re
import unicodedata
from pathlib import Path

from footwork.core.errors import SetupError, ToolError
from footwork.core.results import Result
from footwork.core.text import well_formed
from footwork.core.tools import Tool

DEFAULT_NAME = "agent_response.pdf"
_MAX_NAME_BYTES = 200
# Windows's rules hold everywhere, so that a run behaves the same on every system.
_FORBIDDEN = set('<>:"/\\|?*')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def pdf_tool(folder: str | Path | None = None, font: str | Path | None = None) -> Tool[..., str]:
    """A tool that saves Markdown as a PDF in `folder`, by default the working folder at the time of the call.

    `font` is a TrueType file to prefer to the system's fonts; without it, FOOTWORK_PDF_FONT may name one.
    """
    if font and not Path(font).expanduser().is_file():
        raise SetupError(f"There is no font file at {font}. Give the path of a .ttf or .ttc file.")

    def pdf(text: str, filename: str = DEFAULT_NAME) -> str:
        """Save text to a PDF file."""
        from footwork.toolbox.pdf.pages import render

        if not text.strip():
            raise ToolError("text is empty. Give the text to save.")
        place = Path(folder or ".").expanduser().absolute()
        name = _file_name(filename, place)
        preferred = font or os.environ.get("FOOTWORK_PDF_FONT")
        content, notes = render(well_formed(text), Path(name).stem, Path(preferred).expanduser() if preferred else None)
        try:
            saved = _write_new(place / name, content)
        except OSError as error:
            raise ToolError(f"Cannot save {name} in {place}: {error.strerror or error}.") from error
        return Result(" ".join([f"Saved to {saved.name}.", *notes]), files=[] if folder else [saved.name])

    return Tool(pdf, additive=True)


def _file_name(written: str, folder: Path) -> str:
    """A bare name that ends in .pdf. With no folders in it, there is no way out through `..` or a link."""
    name = written.strip().removeprefix(f"{folder}{os.sep}").removeprefix("./") or DEFAULT_NAME
    if "/" in name or "\\" in name:
        raise ToolError("filename must be a name with no folder, such as report.pdf.")
    if (
        name.startswith(".")
        or _DEVICE.match(name)
        or any(character in _FORBIDDEN or unicodedata.category(character)[0] == "C" for character in name)
        or len(name.encode()) > _MAX_NAME_BYTES
    ):
        raise ToolError("That filename is not allowed. Use a short, plain one, such as report.pdf.")
    return name if name.lower().endswith(".pdf") else f"{name.rstrip('. ')}.pdf"


def _write_new(wanted: Path, content: bytes) -> Path:
    """Write to `wanted`, or to the first free one of name-2.pdf, name-3.pdf and so on."""
    wanted.parent.mkdir(parents=True, exist_ok=True)
    path, numbers = wanted, itertools.count(2)
    while not _claim(path):
        path = wanted.with_stem(f"{wanted.stem}-{next(numbers)}")
    try:
        path.write_bytes(content)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return path


def _claim(path: Path) -> bool:
    """Create `path` unless the name is taken. Of several callers, only one succeeds."""
    # Windows would follow a dangling link, and reports a folder as a permission error.
    if os.path.lexists(path):
        return False
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True
