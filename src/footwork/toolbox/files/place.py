"""The folder and the encoding of a tool that reads files: as it was told, or else as they are at the time of a call."""

import os
from collections.abc import Collection
from pathlib import Path

from footwork._support.encoding import checked_encoding
from footwork.core.errors import SetupError, ToolError
from footwork.toolbox.files.paths import Folder


def default_folder() -> Path:
    return Path(os.environ.get("FOOTWORK_FILES_FOLDER") or ".").expanduser().absolute()


class Place:
    def __init__(self, folder: str | Path | None, encoding: str | None, only: Collection[str] | None = None) -> None:
        if folder is not None and not (folder and Path(folder).expanduser().is_dir()):
            raise SetupError(f"There is no folder at {str(folder)!r}. Give the folder that holds the documents.")
        self._folder = Path(folder).expanduser().absolute() if folder else None
        self._encoding, self._only = checked_encoding(encoding), only

    def folder(self) -> Folder:
        root = self._folder or default_folder()
        if not root.is_dir():
            raise ToolError(f"There is no folder at {root}. The user can name one in FOOTWORK_FILES_FOLDER.")
        return Folder(root, self._only)

    def encoding(self) -> str | None:
        return self._encoding or checked_encoding(os.environ.get("FOOTWORK_FILES_ENCODING"))
