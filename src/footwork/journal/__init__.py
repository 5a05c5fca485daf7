"""Where events are kept."""

import os
import re
from pathlib import Path

from footwork._support import extras, paths
from footwork.core.errors import SetupError
from footwork.journal.base import Journal, Summary, mentions
from footwork.journal.codec import decode, encode
from footwork.journal.memory import MemoryJournal
from footwork.journal.postgres import url

__all__ = ["Journal", "MemoryJournal", "Summary", "decode", "encode", "mentions", "open_journal"]

JournalName = str | os.PathLike[str]


def open_journal(where: JournalName | Journal | None) -> Journal:
    """The journal at a path or a database URL, or a new one in memory for None."""
    if where is None or where == ":memory:":
        return MemoryJournal()
    if not isinstance(where, str | os.PathLike):
        if isinstance(where, type) or not hasattr(where, "claim"):
            raise SetupError(f'{where!r} is not a journal. Give a file\'s path, such as "runs.db", or an instance.')
        return where
    name = os.fspath(where).removeprefix("sqlite:///")
    if url.is_meant(name):
        extras.require("psycopg", "postgres", "A journal in PostgreSQL")
        from footwork.journal.postgres.journal import PostgresJournal

        return PostgresJournal(name)
    if scheme := re.match(r"([\w+]{2,})://", name):
        raise SetupError(f"A journal cannot be kept in {scheme[1]}. Give a file's path, or {url.FORM}.")
    if not name or Path(name).is_dir():
        raise SetupError(f"A journal is a file, and {name!r} is a folder. Add a file name, such as runs.db.")
    from footwork.journal.sqlite import SqliteJournal

    return SqliteJournal(Path(name))


def default_path() -> Path:
    """The command line's journal."""
    return paths.home() / "journal.db"
