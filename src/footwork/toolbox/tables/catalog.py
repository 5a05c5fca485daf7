"""The tables of a folder, by the names that a query uses. A file is read only once something names it."""

import functools
import re
from collections import Counter
from pathlib import Path, PurePosixPath

from footwork.core.errors import ToolError
from footwork.toolbox.files.pages import Unreadable
from footwork.toolbox.files.paths import Folder
from footwork.toolbox.tables.sheets import TEXT_SUFFIXES, WORKBOOK_SUFFIXES, sheets_of
from footwork.toolbox.tables.table import Stack, Table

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

    def named_in(self, text: str) -> list[str]:
        words = _identifier(text)
        return [name for name in self.files if re.search(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", words)]

    def file_name(self, name: str) -> str:
        return self._folder.name(self.files[name])

    def tables(self, name: str, *, may_sample: bool = True) -> dict[str, Table | Stack]:
        file = self.files[name]
        try:
            stat = file.stat()
            found = _tables(file, (stat.st_mtime_ns, stat.st_size), self._encoding, may_sample)
        except (Unreadable, OSError) as reason:
            raise ToolError(f"{self.file_name(name)} {reason}") from reason
        if len(found) == 1:
            return {name: found[0]}
        sheets = Counter(_identifier(table.sheet) for table in found)
        own = (one if sheets[one := _identifier(table.sheet)] == 1 else at for at, table in enumerate(found, 1))
        whole: dict[str, Table | Stack] = {name: Stack(found)} if Stack.suits(found) else {}
        return whole | {f"{name}_{sheet}": table for sheet, table in zip(own, found, strict=True)}


@functools.lru_cache(32)
def _tables(file: Path, version: object, encoding: str | None, may_sample: bool) -> list[Table]:
    sheets = [sheet for sheet in sheets_of(file, encoding) if any(map(any, sheet.rows()))]
    if not sheets:
        raise Unreadable("is empty.")
    return [Table(file, sheet, may_sample=may_sample) for sheet in sheets]


def _identifier(text: str) -> str:
    return re.sub(r"[\W_]+", "_", text.casefold()).strip("_") or "table"
