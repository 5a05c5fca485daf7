"""Read a CSV file or a workbook as rows of text. The `tables` and `files` tools and batches all read through here."""

from pathlib import Path

from footwork._support.sheets.delimited import delimited
from footwork._support.sheets.lines import TextFile
from footwork._support.sheets.sheet import Row, Sheet
from footwork._support.sheets.workbooks import worksheets
from footwork.core.errors import Unreadable

__all__ = ["TEXT_SUFFIXES", "WORKBOOK_SUFFIXES", "Row", "Sheet", "is_workbook", "sheets_of"]

TEXT_SUFFIXES, WORKBOOK_SUFFIXES = (".csv", ".tsv"), (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheets_of(path: Path, encoding: str | None) -> list[Sheet]:
    """A workbook's sheets, or the one sheet of a CSV file."""
    return worksheets(path) if is_workbook(path) else [delimited(TextFile(path, encoding))]


def is_workbook(path: Path) -> bool:
    """Goes by the content, as many programs export text or HTML under the name .xls."""
    with path.open("rb") as file:
        start = file.read(100)
    if path.suffix.lower() == ".xls" and start.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<"):
        raise Unreadable("is HTML or XML under the name of a workbook. Open it in Excel, and save it as .xlsx.")
    return start.startswith(_SIGNATURES) or path.suffix.lower() in set(WORKBOOK_SUFFIXES) - {".xls"}
