"""Answer a call of the files tool with one page: of a document, a listing or a search."""

import math
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from footwork._support.sheets import TEXT_SUFFIXES, WORKBOOK_SUFFIXES
from footwork.core.errors import ToolError, Unreadable
from footwork.core.results import Result
from footwork.core.text import shared_words, shorten
from footwork.toolbox.files.documents import open_document
from footwork.toolbox.files.index import Passage, index_of
from footwork.toolbox.files.pages import Pages, page_of, paginate
from footwork.toolbox.files.paths import Folder

LONGEST_SEARCH = 200
MOST_MATCHES, MATCHES_A_PAGE = 40, 5
_MOST_NOTES, _MOST_PLACES = 5, 3
_BRIEF_SECONDS = 2
"""For indexing before a run's first step. A search does the rest."""


@dataclass(frozen=True)
class Reader:
    folder: Folder
    page_tokens: int
    encoding: str | None

    def answer(self, path: str, words: str, page: int) -> Result:
        if len(words) > LONGEST_SEARCH:
            raise ToolError(f"search is over {LONGEST_SEARCH} characters. Give a few words.")
        place = self.folder.find(path)
        if not place.is_dir():
            return self._from_file(place, words, page)
        files = {self.folder.name(file): file for file in self.folder.documents(place)}
        if not files:
            return Result("There are no text, Markdown, PDF, Word, Excel, HTML or JSON files here.", empty=True)
        if not words:
            return Result(page_of("Files", paginate("\n".join(files), self.page_tokens), page))
        under = f"{self.folder.name(place)}/".removeprefix("/")
        return _findings(*self._search(files, under, words), words, page)

    def _from_file(self, file: Path, words: str, page: int) -> Result:
        # A small model fills in search, often from the file's name, when it only means to read. It must get the page.
        name, remark = self.folder.name(file), ""
        if words and words.casefold() not in name.casefold():
            matches, notes = self._search({name: file}, f"{name}/", words)
            if matches:
                return _findings(matches, notes, words, page)
            remark = "\n".join(["", f'(The search for "{shorten(words, 60)}" had 0 hits.)', *notes])
        try:
            pages = self._pages(file)
            if not pages.total:
                return Result(f"{name} has no text.", empty=True)
            return Result(page_of(name, pages, page) + remark, sources=[f"{name}, page {page}"])
        except Unreadable as reason:
            raise ToolError(f"{name} {reason}") from reason

    def places_for(self, task: str) -> dict[str, list[str]]:
        """The best page of the few documents that match `task` best, with the words of `task` that stand there.

        It quotes no document, as what a brief says is trusted like the user's own words.
        """
        matches, places = list[Passage](), dict[str, tuple[str, list[str]]]()
        with suppress(ToolError):  # A call will say why.
            files = {self.folder.name(file): file for file in self.folder.documents(self.folder.root)}
            matches = self._search(files, "", task, _BRIEF_SECONDS)[0] if files else []
        for one in matches:
            is_a_table = one.file.lower().endswith((*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES))
            if not is_a_table and (shared := shared_words(task, one.text)[:4]):
                places.setdefault(one.file, (f"{one.file}, page {one.page}", shared))
        return dict(list(places.values())[:_MOST_PLACES])

    def _search(
        self, files: dict[str, Path], under: str, words: str, seconds: float = math.inf
    ) -> tuple[list[Passage], list[str]]:
        with index_of(self.folder.root, (self.page_tokens, self.encoding)) as index:
            notes = index.update(files, under, self._pages, seconds)
            return index.search(words, files, MOST_MATCHES), notes

    def _pages(self, file: Path) -> Pages:
        return open_document(file, self.page_tokens, self.encoding)


def _findings(matches: list[Passage], notes: list[str], words: str, page: int) -> Result:
    quoted, lines = f'"{shorten(words, 60)}"', [f"{one.file}, page {one.page}: {one.text}" for one in matches]
    pages = ["\n".join(lines[at : at + MATCHES_A_PAGE]) for at in range(0, len(lines), MATCHES_A_PAGE)]
    listing = Pages(len(pages), lambda number: pages[number - 1])
    found = f"Nothing matches {quoted}."
    if matches:  # Told that the result continues, a small model reads on past the answer.
        found = page_of(f"Matches for {quoted}", listing, page, more="Poorer matches are")
    more = len(notes) - _MOST_NOTES
    rest = [f"{more} more files were not searched in full."] if more > 0 else []
    shown = matches[(page - 1) * MATCHES_A_PAGE : page * MATCHES_A_PAGE]
    sources = dict.fromkeys(f"{one.file}, page {one.page}" for one in shown)
    return Result("\n".join([found, *notes[:_MOST_NOTES], *rest]), empty=not matches, sources=sources)
