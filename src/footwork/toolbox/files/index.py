"""A folder's passages in SQLite's full-text index. It is kept in the cache, and follows the files as they change."""

import contextlib
import functools
import hashlib
import os
import re
import sqlite3
import time
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from footwork._support import paths
from footwork._support.pictures import has_ocr
from footwork.core.errors import ToolError, Unreadable
from footwork.core.text import folded
from footwork.toolbox.files.pages import Pages, paginate

INDEXING_SECONDS = 30
PASSAGE_TOKENS = 140
_VERSION = 4
"""Raise it when the same file would give other passages or terms."""
_SCHEMA = """
create table if not exists files (
    id integer primary key, name text unique, version, pages_done, is_whole, blank, fault
);
create table if not exists passages (id integer primary key, file integer, page, text);
create index if not exists passages_by_file on passages (file);
create virtual table if not exists words using fts5 (
    terms, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
"""
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_VOWEL_SIGNS = "\\u0900-\\u0963\\u0981-\\u0dff"
_INFLECTED = re.compile("[\\u0370-\\u06ff]{5,}")
"""A word in Greek, Cyrillic, Hebrew or Arabic, whose endings and articles the English stemmer does not know."""
# Radicals that PDFs put in place of characters, ligatures, and full-width letters and digits.
_LOOKALIKES = re.compile("[\u2e80-\u2fdf\ufb00-\ufb06０-９Ａ-Ｚａ-ｚ]")
_GAP_IN_CHINESE = re.compile("(?<=[\u3000-\u9fff]) (?=[\u3000-\u9fff])")


class Passage(NamedTuple):
    file: str
    page: int
    text: str


class Index:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def update(self, files: Mapping[str, Path], under: str, read: Callable[[Path], Pages], seconds: float) -> list[str]:
        """Bring all whose names begin with `under` up to date. Returns notes on what cannot be searched."""
        deadline, notes, waiting = time.monotonic() + min(seconds, INDEXING_SECONDS), [], 0
        known = {
            name: rest for name, *rest in self._db.execute("select name, version, is_whole, blank, fault from files")
        }
        for name in known.keys() - files.keys():
            if name.startswith(under):
                with self._writing():
                    self._forget(name)
        for name, file in files.items():
            version = _version(file)
            _, is_whole, blank, fault = known[name] if known.get(name, [None])[0] == version else (None, False, 0, "")
            if not is_whole and time.monotonic() < deadline:
                with self._writing():
                    is_whole, blank, fault = self._add(name, version, functools.partial(read, file), deadline)
            waiting += not is_whole
            notes += [f"Not searched: {name} {fault}"] if fault else []
            notes += [f"{name} has no text on {blank} of its pages, which may be scans."] if blank else []
        return [f"{waiting} files have yet to be indexed. Search again to go on."] * bool(waiting) + notes

    def search(self, words: str, names: Mapping[str, object], limit: int) -> list[Passage]:
        """The best passages of these files. Rare terms count most, and none has to be there."""
        terms = list(dict.fromkeys(_terms(words, is_query=True)))
        exact = [f'"{term}"' + "*" * (len(term) == 1 and not term.isascii()) for term in terms]
        beginnings = [f'"{term}"*' for term in terms if len(term) > 2]
        return self._best(exact, names, limit) or self._best(beginnings, names, limit)

    def _best(self, terms: list[str], names: Mapping[str, object], limit: int) -> list[Passage]:
        found: dict[int, Passage] = {}
        ranked = "select rowid from words where words match ? order by rank"
        for (row,) in self._db.execute(ranked, (" OR ".join(terms),)) if terms else ():
            if (one := self._passage(row)) and one.file in names:
                found[row] = one
            if len(found) == limit:
                break
        for row, best in list(found.items())[:1]:
            # The passage that names a subject often stops short of the facts, so the best one goes on.
            following = self._passage(row + 1)
            if following and (following.file, following.page) == (best.file, best.page):
                found[row] = best._replace(text=_plain(f"{best.text} {following.text}"))
                found.pop(row + 1, None)
        return list(found.values())

    def _passage(self, row: int) -> Passage | None:
        query = "select name, page, text from passages join files on files.id = file where passages.id = ?"
        return next((Passage(*values) for values in self._db.execute(query, (row,))), None)

    def _add(self, name: str, version: str, read: Callable[[], Pages], deadline: float) -> tuple[bool, int, str]:
        """A long file is taken up again where the last search left it."""
        same = "select id, pages_done, blank from files where name = ? and version = ?"
        if not (row := self._db.execute(same, (name, version)).fetchone()):
            self._forget(name)
            new = "insert into files values (null, ?, ?, 0, 0, 0, '') returning id, pages_done, blank"
            row = self._db.execute(new, (name, version)).fetchone()
        (file, done, blank), fault, total = row, "", None
        try:
            pages = read()
            total = pages.total
            while done < total and time.monotonic() < deadline:
                text = pages.text(done + 1)
                done, blank = done + 1, blank + (not text)
                self._add_page(file, done, text, title=name.rpartition(".")[0])
        except Unreadable as reason:
            fault = f"{reason}" + f" Its first {done} pages were searched." * bool(done)
        state = bool(fault) or done == total, blank, fault
        change = "update files set pages_done = ?, is_whole = ?, blank = ?, fault = ? where id = ?"
        self._db.execute(change, (done, *state, file))
        return state

    def _add_page(self, file: int, page: int, text: str, title: str) -> None:
        """A file's name is searched as part of each passage, as its subject is seldom named again."""
        passages = paginate(_plain("\n".join(map(_row, text.splitlines()))), PASSAGE_TOKENS)
        for number in range(1, passages.total + 1):
            passage = passages.text(number).strip()
            row = self._db.execute("insert into passages values (null, ?, ?, ?)", (file, page, passage)).lastrowid
            terms = " ".join(_terms(f"{title} {passage}", is_query=False))
            self._db.execute("insert into words (rowid, terms) values (?, ?)", (row, terms))

    def _forget(self, name: str) -> None:
        own = "from passages where file = (select id from files where name = ?)"
        self._db.executemany(
            "delete from words where rowid = ?", self._db.execute(f"select id {own}", (name,)).fetchall()
        )
        self._db.execute(f"delete {own}", (name,))
        self._db.execute("delete from files where name = ?", (name,))

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        with self._db:
            self._db.execute("begin immediate")
            yield


@contextlib.contextmanager
def index_of(root: Path, settings: object) -> Iterator[Index]:
    """`settings` are those that change a file's pages. It holds their text, so only its owner may look."""
    name = hashlib.sha256(ascii((_VERSION, has_ocr(), os.fspath(root), settings)).encode()).hexdigest()[:24]
    path = paths.cache() / "indexes" / f"{name}.db"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with contextlib.closing(sqlite3.connect(path, timeout=INDEXING_SECONDS + 5, isolation_level=None)) as db:
            db.executescript(f"pragma journal_mode = wal; pragma synchronous = normal; {_SCHEMA}")
            yield Index(db)
    except (OSError, sqlite3.Error) as error:
        raise ToolError(f"The search index {path} cannot be used ({error}). The user can safely delete it.") from error


def _version(file: Path) -> str:
    try:
        stat = file.stat()
    except OSError:
        return ""
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


def _terms(text: str, *, is_query: bool) -> Iterator[str]:
    """Words, and pairs of characters where words have no spaces: most Chinese words are too short for trigrams."""
    text = re.sub("[\u0591-\u05bd\u064b-\u065f]", "", folded(_plain(text)))
    for unspaced, word in re.findall(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]+|[{_VOWEL_SIGNS}])+)", text):
        pairs = len(unspaced) - (is_query and len(unspaced) > 1)  # In the index, the last character stands alone too.
        yield from [word] if word else (unspaced[at : at + 2] for at in range(pairs))
        if _INFLECTED.fullmatch(word):
            yield from (word[at : at + 4] for at in range(len(word) - 3))


def _row(line: str) -> str:
    """A table's row without the empty cells at its end, or nothing for a rule. The others keep their columns."""
    if not line.lstrip().startswith("|"):
        return line
    return f"{line.rstrip(' |')} |" if line.strip(" |:-") else ""


def _plain(text: str) -> str:
    """One line, in which a Chinese word is whole even if the page wrapped it."""
    text = _LOOKALIKES.sub(lambda one: unicodedata.normalize("NFKC", one[0]), unicodedata.normalize("NFC", text))
    return _GAP_IN_CHINESE.sub("", " ".join(text.split()))
