"""The cells of a CSV file or a workbook, as text."""

import csv
import datetime
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from footwork._support.encoding import encoding_of
from footwork.core.text import shorten
from footwork.toolbox.files.pages import Unreadable
from footwork.toolbox.tables.cells import tidy

TEXT_SUFFIXES, WORKBOOK_SUFFIXES = (".csv", ".tsv"), (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
MOST_MEGABYTES = 200
"""Of a CSV file, or of a workbook once it is unpacked."""
MOST_CELLS = 20_000_000
_DAY = datetime.datetime.min
_SEPARATORS = ",;\t|，"


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Callable[[], Iterator[list[str]]]
    """From the top, each time that it is called."""
    separator: str = ""
    utf8: bytes = b""
    """The file's content, if it is CSV in that encoding."""
    note: str = ""


def sheets_of(file: Path, encoding: str | None) -> list[Sheet]:
    try:
        if file.stat().st_size > MOST_MEGABYTES * 1_000_000:
            raise Unreadable(f"is over {MOST_MEGABYTES} MB. Split it, or load it into a database.")
        data = file.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be opened: {error.strerror}. Check that it may be read.") from error
    return workbook(data) if file.suffix.lower() in WORKBOOK_SUFFIXES else [_csv(data, encoding)]


def _csv(data: bytes, named: str | None) -> Sheet:
    encoding = named or ("utf-8" if data.isascii() and b"\0" not in data else encoding_of(data))

    def lines() -> Iterator[str]:
        try:
            text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
            yield text.readline().removeprefix("\ufeff")
            yield from text
        except UnicodeDecodeError as error:
            raise Unreadable(f"is not {error.encoding} text. Save it as CSV UTF-8.") from error

    top = list(islice(lines(), 50))
    if any("\0" in line for line in top):
        raise Unreadable("holds binary data, not text. Save it as CSV UTF-8.")
    stated = re.fullmatch(r"sep=(.)\s*", top[0])
    separator = stated[1] if stated else max(_SEPARATORS, key=lambda one: _regularity(top, one))

    def rows() -> Iterator[list[str]]:
        reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for number, row in enumerate(reader):
                yield [] if stated and not number else list(map(tidy, row))
        except csv.Error as error:
            advice = 'Put the whole cell in quotes, and write each quote inside it as "".'
            raise Unreadable(f"has a broken cell at or above line {reader.line_num} ({error}). {advice}") from error

    return Sheet("", rows, separator, data if encoding.startswith("utf-8") else b"")


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines it cuts into the same number of cells, and into how many."""
    try:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return 0, 0
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))


def workbook(data: bytes) -> list[Sheet]:
    import python_calamine as calamine

    try:
        note = _lost_values(zipfile.ZipFile(io.BytesIO(data))) if zipfile.is_zipfile(io.BytesIO(data)) else ""
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [one.name for one in book.sheets_metadata if one.typ == calamine.SheetTypeEnum.WorkSheet]
        return [replace(_worksheet(sheet), note=note) for sheet in map(book.get_sheet_by_name, names) if sheet.end]
    except calamine.PasswordError as error:
        raise Unreadable("needs a password. Save a copy without one.") from error
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise Unreadable(f"is damaged or is not a workbook ({shorten(str(error), 80)}). Save it again.") from error


def _lost_values(archive: zipfile.ZipFile) -> str:
    """The library reads an error, and a formula that was never worked out, as an empty cell."""
    if sum(entry.file_size for entry in archive.infolist()) > MOST_MEGABYTES * 1_000_000:
        raise Unreadable(f"unpacks to over {MOST_MEGABYTES} MB. Save each sheet as CSV.")
    parts = (archive.read(name) for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name))
    count = sum(len(re.findall(rb' t="e"|</f>(?:<v ?/>|<v></v>)?</c>', part)) for part in parts)
    told = f"{count} cells of this workbook are errors or formulas with no saved value, and count as empty."
    return f"{told} Open it in Excel, mend them and save it." if count else ""


def _worksheet(sheet: Any) -> Sheet:
    if sheet.height * sheet.width > MOST_CELLS:
        raise Unreadable(f"has over {MOST_CELLS:,} cells in the sheet {sheet.name}. Save that as CSV.")
    first_row, first_column = sheet.start
    cells = sheet.to_python()
    # A label or a date that is merged down several rows belongs to each. A number would be counted several times.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        rows, column = cells[max(top - first_row, 0) : max(bottom - first_row + 1, 0)], left - first_column
        if rows and 0 <= column < sheet.width and not isinstance(rows[0][column], int | float):
            for row in rows:
                row[column] = rows[0][column]
    cells[:0] = [[]] * first_row  # So that rows have the numbers that Excel shows.
    return Sheet(sheet.name, lambda: (list(map(_as_text, row)) for row in cells))


def _as_text(value: object) -> str:
    if isinstance(value, datetime.timedelta | datetime.time):  # Excel has one type for both, and it must sort.
        since = value if isinstance(value, datetime.timedelta) else datetime.datetime.combine(_DAY, value) - _DAY
        minutes, seconds = divmod(round(since.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, float):
        text = format(Decimal(f"{value:.15g}"), "f")  # Excel shows no more digits than these.
        return f"{text}0" if text[-4:-3] == "." else text  # So that 1.234 cannot be taken for thousands.
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds")
    return tidy(str(value))
