"""Which files a folder offers. Every path from a model passes through here."""

import difflib
import os
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

from footwork._support.encoding import decode
from footwork.core.errors import ToolError
from footwork.core.text import folded, shorten, well_formed
from footwork.toolbox.files.documents import SUFFIXES

MOST_ENTRIES = 20_000
_LONGEST_PATH = 1000
_LIBRARIES = {"node_modules", "site-packages", "__pycache__"}


class Folder:
    def __init__(self, root: Path, only: Collection[str] | None = None) -> None:
        """With `only`, it offers no files but those, which are given by their paths inside it."""
        self._as_given, self.root = root, root.resolve()
        self._only = None if only is None else {self.root / name for name in only}

    def find(self, written: str) -> Path:
        """The file or folder that `written` names. Case, the suffix and the subfolder may be left out if one fits."""
        name = written.strip().strip("\"'`“”《》「」").replace("\\", "/")
        if len(name) > _LONGEST_PATH or "\0" in name:
            raise ToolError("That is not a file's name. Leave path empty to list the files.")
        path = Path(os.path.normpath(self.root / ("" if name in ("/", "*") else name)))
        if not path.is_relative_to(self.root) and path.is_relative_to(self._as_given):
            path = self.root / path.relative_to(self._as_given)
        if not self._allows(path):
            raise ToolError(
                f"{shorten(name, 80)} is outside the folder, or hidden. Leave path empty to list the files."
            )
        # Unlike Path.exists, this does not raise for a name that is too long.
        exists = os.path.exists(path) and self._is_offered(path)  # noqa: PTH110
        return path if exists else self._meant(self.name(path))

    def documents(self, under: Path) -> list[Path]:
        named = (str(path) for path in self._only or () if path.is_relative_to(under) and self.is_document(path))
        found = self._documents(under) if self._only is None else named
        return [Path(path) for path in sorted(found, key=lambda path: (path.count(os.sep), path))]

    def name(self, path: Path) -> str:
        inside = str(path).removeprefix(str(self.root)).removeprefix(os.sep).replace(os.sep, "/")
        return inside if inside.isascii() else "/".join(map(_legible, inside.split("/")))

    def _is_offered(self, path: Path) -> bool:
        return self._only is None or any(one.is_relative_to(path) for one in self._only)

    def _allows(self, path: Path) -> bool:
        # The name is judged before links are followed: on Windows, merely resolving //host/share calls that host.
        return self._is_inside(path) and self._is_inside(Path(os.path.realpath(path)))

    def _is_inside(self, path: Path) -> bool:
        return path.is_relative_to(self.root) and not any(map(_is_hidden, path.relative_to(self.root).parts))

    def is_document(self, path: Path) -> bool:
        return path.suffix.lower() in SUFFIXES and self._allows(path) and os.path.isfile(path)  # noqa: PTH113

    def _documents(self, under: Path) -> Iterator[str]:
        """Every search comes here, so only a link, which may lead anywhere, is looked at closely."""
        seen, folders = 0, [os.fspath(under)]
        while folders:
            try:
                entries = list(os.scandir(folders.pop()))
            except OSError:
                continue
            if (seen := seen + len(entries)) > MOST_ENTRIES:
                raise ToolError(f"The folder has over {MOST_ENTRIES:,} files. Give a subfolder or a file's exact path.")
            for entry in (entry for entry in entries if not _is_hidden(entry.name)):
                if entry.is_dir(follow_symlinks=False):  # On Windows, this may be a junction.
                    folders += [entry.path] * (entry.name not in _LIBRARIES and self._allows(Path(entry)))
                elif entry.name.lower().endswith(SUFFIXES):
                    is_plain = entry.is_file(follow_symlinks=False)
                    yield from [entry.path] if is_plain or self.is_document(Path(entry)) else []

    def _meant(self, written: str) -> Path:
        wanted = folded(written)
        known = {self.name(path): path for path in self.documents(self.root)}
        fitting = [name for name in known if wanted in _spellings(name)]
        if len(fitting) == 1:
            return known[fitting[0]]
        if fitting:
            raise ToolError(f"Several files fit {written}. Choose one: {', '.join(fitting[:10])}")
        close = difflib.get_close_matches(written, known, n=5, cutoff=0)
        advice = f"The nearest names are: {', '.join(close)}" if close else "The folder has no documents."
        among = "" if self._only is None else " among those that the user named"
        raise ToolError(f"There is no file {shorten(written, 80)}{among}. {advice}")


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$"))  # Word keeps a ~$ file beside each open document.


def _spellings(name: str) -> set[str]:
    path = PurePosixPath(folded(name))
    return {str(path), str(path.with_suffix("")), path.name, path.stem}


def _legible(name: str) -> str:
    """An archive from Chinese Windows unpacks elsewhere to names in GBK."""
    return name if name == well_formed(name) else decode(os.fsencode(name), errors="replace")
