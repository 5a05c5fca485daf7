"""Answer a call of the files tool with one page: of a document, a listing or a search."""

from pathlib import Path

from footwork.core.errors import ToolError
from footwork.core.text import shorten
from footwork.toolbox.files.documents import open_document
from footwork.toolbox.files.pages import Pages, Unreadable, paginate
from footwork.toolbox.files.paths import Folder
from footwork.toolbox.files.search import Search

LONGEST_SEARCH = 200
_MOST_NOTES = 5
_NO_TEXT = "This page has no text. If it is a scan, the file needs OCR first."


def answer(folder: Folder, path: str, words: str, page: int, page_tokens: int, encoding: str | None) -> str:
    if len(words) > LONGEST_SEARCH:
        raise ToolError(f"search is over {LONGEST_SEARCH} characters. Give a word or two.")
    place = folder.find(path)
    if not place.is_dir():
        return _from_file(folder.name(place), place, words, page, page_tokens, encoding)
    files = {folder.name(file): file for file in folder.documents(place)}
    if not files:
        return "There are no text, Markdown, PDF or docx files here."
    if not words:
        return _page("Files", paginate("\n".join(files), page_tokens), page)
    search = Search(words, page_tokens, encoding)
    search.look_through(files)
    return _findings(search, words, page, page_tokens)


def _from_file(name: str, file: Path, words: str, page: int, page_tokens: int, encoding: str | None) -> str:
    # A small model fills in search, often from the file's name, when it only means to read. It must get the page.
    remark = ""
    if words and words.casefold() not in name.casefold():
        search = Search(words, page_tokens, encoding)
        search.look_through({name: file})
        if search.matches:
            return _findings(search, words, page, page_tokens)
        remark = "\n".join(["", f'(The search for "{shorten(words, 60)}" had 0 hits.)', *search.notes])
    try:
        pages = open_document(file, page_tokens, encoding)
        return _page(name, pages, page) + remark if pages.total else f"{name} has no text."
    except Unreadable as reason:
        raise ToolError(f"{name} {reason}") from reason


def _findings(search: Search, words: str, page: int, page_tokens: int) -> str:
    quoted = f'"{shorten(words, 60)}"'
    matches = paginate("\n".join(search.matches), page_tokens)
    found = _page(f"Matches for {quoted}", matches, page) if search.matches else f"Nothing matches {quoted}."
    more = len(search.notes) - _MOST_NOTES
    rest = [f"{more} more files were not searched in full."] if more > 0 else []
    return "\n".join([found, *search.notes[:_MOST_NOTES], *rest])


def _page(title: str, pages: Pages, number: int) -> str:
    if not 1 <= number <= pages.total:
        raise ToolError(f"{title} has no page {number}. Ask for a page from 1 to {pages.total}.")
    onward = f"\n(Continues on page {number + 1}.)" if number < pages.total else ""
    return f"{title}, page {number} of {pages.total}:\n{pages.text(number) or _NO_TEXT}{onward}"
