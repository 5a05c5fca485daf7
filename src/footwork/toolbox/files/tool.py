"""The files tool: list, search and read the documents of one folder, a page at a time."""

from pathlib import Path

from footwork.core.rules import whole_number
from footwork.core.text import as_json, shorten, well_formed
from footwork.core.tools import FOR_THIS_REQUEST, Tool
from footwork.toolbox.files.place import Place

ADVICE = "With only search, it looks through every file. Say what was asked for, then its file and page in brackets."


def files_tool(
    folder: str | Path | None = None,
    page_tokens: int = 1000,
    encoding: str | None = None,
    only: list[str] | None = None,
) -> Tool[..., str]:
    """A tool that reads the documents in `folder` and below it, and nowhere else.

    Without `folder` it uses FOOTWORK_FILES_FOLDER, or else the working folder, both as they are at the time of
    the call. A PDF has its own pages; other files are cut into pages of about `page_tokens`. `encoding`, or
    FOOTWORK_FILES_ENCODING, is that of the text files, for when the guess is wrong. With `only`, a list of paths
    inside the folder, it reads no other file.
    """
    whole_number(50).check("page_tokens", page_tokens)
    place = Place(folder, encoding, only)

    def files(path: str = "", search: str = "", page: int = 1) -> str:
        """Read a document or file by its name, or list or search the user's files."""
        from footwork.toolbox.files.answers import Reader

        reader = Reader(place.folder(), page_tokens, place.encoding())
        # A model that counts from 0 means the first page.
        return reader.answer(well_formed(path), well_formed(search).strip(), page or 1)

    def brief(task: str) -> str:
        """The whole request finds more than the one word, or the translation, that a small model would search for."""
        from footwork.toolbox.files.answers import Reader

        search = shorten(task.partition("\n\n")[0], 150)
        places = Reader(place.folder(), page_tokens, place.encoding()).places_for(well_formed(search))
        # The plan may see the first line, so it has only the user's own words.
        words = ", ".join(dict.fromkeys(word for some in places.values() for word in some))
        pages = "; ".join(f"{name} ({', '.join(some)})" for name, some in places.items())
        found = f"It has documents on: {words}\nPages: {pages}" if places else ""
        return f"{ADVICE}{FOR_THIS_REQUEST}{found}\nTo search the files:\nfiles {as_json({'search': search})}"

    return Tool(files, read_only=True, timeout=90, brief=brief)
