"""The files tool: list, search and read the documents of one folder, a page at a time."""

import os
from pathlib import Path

from footwork._support.encoding import checked_encoding
from footwork.core.errors import SetupError, ToolError
from footwork.core.text import well_formed
from footwork.core.tools import Tool


def files_tool(
    folder: str | Path | None = None, page_tokens: int = 1000, encoding: str | None = None
) -> Tool[..., str]:
    """A tool that reads text, Markdown, PDF and docx files in `folder` and below it, and nowhere else.

    Without `folder` it uses FOOTWORK_FILES_FOLDER, or else the working folder, both as they are at the time of
    the call. A PDF has its own pages; other files are cut into pages of about `page_tokens`. `encoding`, or
    FOOTWORK_FILES_ENCODING, is that of the text files, for when the guess is wrong.
    """
    if folder is not None and not (folder and Path(folder).expanduser().is_dir()):
        raise SetupError(f"There is no folder at {str(folder)!r}. Give the folder that holds the documents.")
    if not (isinstance(page_tokens, int) and page_tokens >= 50):
        raise SetupError(f"page_tokens must be a whole number of at least 50, not {page_tokens!r}.")
    checked_encoding(encoding)
    named = Path(folder).expanduser().absolute() if folder else None

    def files(path: str = "", search: str = "", page: int = 1) -> str:
        """Read a document or file by its name, or list or search the user's files."""
        from footwork.toolbox.files.answers import answer
        from footwork.toolbox.files.paths import Folder

        root = named or Path(os.environ.get("FOOTWORK_FILES_FOLDER") or ".").expanduser().absolute()
        if not root.is_dir():
            raise ToolError(f"There is no folder at {root}. The user can name one in FOOTWORK_FILES_FOLDER.")
        known = encoding or checked_encoding(os.environ.get("FOOTWORK_FILES_ENCODING"))
        # A model that counts from 0 means the first page.
        return well_formed(answer(Folder(root), well_formed(path), search.strip(), page or 1, page_tokens, known))

    return Tool(files, read_only=True, timeout=60)
