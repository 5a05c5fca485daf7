"""The sheets of a workbook. calamine reads the values, and `xlsx` adds how they are shown."""

import contextlib
import zipfile
import zlib
from pathlib import Path
from typing import Any

from footwork._support.sheets.formats import shown
from footwork._support.sheets.sheet import Sheet
from footwork.core.errors import Unreadable
from footwork.core.text import shorten

MOST_MEGABYTES = 200
"""Of a workbook, once it is unpacked."""
MOST_CELLS = 20_000_000
_TOO_MANY = (
    f"has a sheet that spans over {MOST_CELLS:,} cells. Delete any stray cell far from the table, or split the sheet."
)


def worksheets(path: Path) -> list[Sheet]:
    """Those that have cells. A hidden one has only its name."""
    import python_calamine as calamine

    from footwork._support.sheets.xlsx import Markup

    try:
        with contextlib.ExitStack() as opened:
            archive = opened.enter_context(zipfile.ZipFile(path)) if zipfile.is_zipfile(path) else None
            if archive and sum(entry.file_size for entry in archive.infolist()) > MOST_MEGABYTES * 1_000_000:
                raise Unreadable(f"unpacks to over {MOST_MEGABYTES} MB. Save each sheet as CSV.")
            book = calamine.CalamineWorkbook.from_filelike(opened.enter_context(path.open("rb")))
            markup = Markup(archive) if archive and "xl/workbook.xml" in archive.namelist() else None
            has_merges, sheets = not (archive and "content.xml" in archive.namelist()), []  # Not so for .ods.
            for one in book.sheets_metadata:
                if one.visible != calamine.SheetVisibleEnum.Visible:
                    sheets.append(Sheet(one.name, lambda: iter(()), is_hidden=True))
                elif one.typ == calamine.SheetTypeEnum.WorkSheet:
                    source = book.get_sheet_by_name(one.name, load_merged_cells=has_merges)
                    sheets += [_sheet(source, markup, has_merges)] if source.end else []
            return sheets
    except calamine.PasswordError as error:
        raise Unreadable("needs a password. Save a copy without one.") from error
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, SyntaxError, ValueError, LookupError) as error:
        damaged = f"is damaged or is not a workbook ({shorten(str(error), 80)}). Save it again."
        raise Unreadable(_TOO_MANY if "Cell limit" in str(error) else damaged) from error


def _sheet(source: Any, markup: Any, has_merges: bool) -> Sheet:
    if (source.end[0] + 1) * (source.end[1] + 1) > MOST_CELLS:
        raise Unreadable(_TOO_MANY)
    grid = source.to_python(skip_empty_area=False, preserve_errors=True)
    sheet = Sheet(source.name, lambda: enumerate(grid, 1), lacks_formats=markup is None)
    sheet.decimal_columns = {at for row in grid for at, value in enumerate(row) if type(value) is float and value % 1}
    if markup:
        markup.apply(sheet, grid)
    for row in grid:
        row[:] = map(shown, row)
    for (top, left), (bottom, _) in source.merged_cell_ranges if has_merges else ():
        for below in range(top + 1, min(bottom + 1, len(grid))) if left < len(grid[0]) else ():
            grid[below][left] = grid[top][left]
            sheet.merged_copies.setdefault(left, []).append(below + 1)
    return sheet
