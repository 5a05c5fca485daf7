"""The tables of a folder, by the names that a query uses. A file is read only once something names it."""

import functools
import re
from collections import Counter
from pathlib import Path, PurePosixPath

from footwork._support.sheets import TEXT_SUFFIXES, WORKBOOK_SUFFIXES, sheets_of
from footwork.core.errors import ToolError, Unreadable
from footwork.core.findings import Finding
from footwork.core.text import shorten
from footwork.toolbox.files.paths import Folder
from footwork.toolbox.tables.table import Stack, Table

MOST_MEGABYTES = 200
SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES)


class Catalog:
    def __init__(self, folder: Folder, encoding: str | None) -> None:
        self._folder, self._encoding = folder, encoding
        try:
            files = folder.documents(folder.root)
        except ToolError:  # There are too many to walk through, as in a home folder.
            files = [path for path in sorted(folder.root.iterdir()) if folder.is_document(path)]
        paths = {path: PurePosixPath(folder.name(path)) for path in files if path.suffix.lower() in SUFFIXES}
        stems = Counter(_identifier(name.stem) for name in paths.values())
        self.files = {
            _identifier(name.stem if stems[_identifier(name.stem)] == 1 else str(name)): path
            for path, name in paths.items()
        }
        """Each by its table's name. Those of a workbook's sheets begin with that."""
        self.faults: dict[str, str] = {}
        """Why a table that was asked for cannot be read, by its name."""

    def named_in(self, text: str) -> list[str]:
        words = _identifier(text)
        return [name for name in self.files if re.search(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", words)]

    def find(self, written: str) -> tuple[str, Table | Stack | None]:
        """The table that a query means by its own name or by its file's, and that name."""
        by_file = {self._folder.name(path).casefold(): name for name, path in self.files.items()}
        name = by_file.get(written) or _identifier(written)
        files = sorted((file for file in self.files if f"{name}_".startswith(f"{file}_")), key=len, reverse=True)
        table = next(filter(None, (self.tables(file).get(name) for file in files)), None)
        if not table and name in self.faults:
            raise ToolError(self.faults[name])
        return name, table

    def tables(self, name: str) -> dict[str, Table | Stack]:
        """Those of one file."""
        file = self.files[name]
        try:
            stat = file.stat()
            if stat.st_size > MOST_MEGABYTES * 1_000_000:
                raise Unreadable(f"is over {MOST_MEGABYTES} MB. Split it, or load it into a database.")
            found = _tables(file, name, (stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size), self._encoding)
        except OSError as error:
            found = {name: f"cannot be opened: {error.strerror}. Check that it may be read."}
        except Unreadable as reason:
            found = {name: str(reason)}
        self.faults |= {key: f"{self._folder.name(file)} {one}" for key, one in found.items() if isinstance(one, str)}
        return {key: one for key, one in found.items() if not isinstance(one, str)}


@functools.lru_cache(32)
def _tables(file: Path, name: str, version: object, encoding: str | None) -> dict[str, Table | Stack | str]:
    """Each table, or else why its sheet cannot be read."""
    sheets = sheets_of(file, encoding)
    hidden = shorten(", ".join(sheet.name for sheet in sheets if sheet.is_hidden), 120)
    sheets = [sheet for sheet in sheets if any(any(map(str.strip, cells)) for _, cells in sheet.rows())]
    if not sheets:
        raise Unreadable("is empty.")
    counts, found = Counter(_identifier(sheet.name) for sheet in sheets), dict[str, Table | Stack | str]()
    for number, sheet in enumerate(sheets, 1):
        own = _identifier(sheet.name) if counts[_identifier(sheet.name)] == 1 else number
        key = f"{name}_{own}" if len(sheets) > 1 else name
        try:
            found[key] = Table(sheet)
        except Unreadable as reason:
            found[key] = f"(sheet {sheet.name}) {reason}" if sheet.name else str(reason)
    tables = [one for one in found.values() if isinstance(one, Table)]
    if len(tables) == len(sheets) > 1 and Stack.suits(tables):
        found = {name: Stack(tables), **found}
    if hidden and isinstance(whole := found.get(name), Table | Stack):
        whole.notes.append(Finding("hidden_sheets", {"names": hidden}))
    return found


def _identifier(text: str) -> str:
    return re.sub(r"[\W_]+", "_", text.casefold()).strip("_") or "table"
