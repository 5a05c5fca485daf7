"""Where events are kept."""

import os

from footwork.core.errors import SetupError
from footwork.journal.base import Journal
from footwork.journal.memory import MemoryJournal


def open_journal(where: "str | os.PathLike[str] | Journal | None") -> Journal:
    if where is None:
        return MemoryJournal()
    if isinstance(where, str | os.PathLike):
        raise SetupError("Runs are kept in memory only. Leave journal= out.")
    return where
