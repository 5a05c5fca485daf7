"""Find runs by their words, rank them, and show where the words stand."""

import contextlib
import functools
import re
from collections.abc import Iterator

from footwork.core.errors import JournalError
from footwork.core.events import Status
from footwork.core.state import State
from footwork.journal.base import Journal, Summary, searched_texts
from footwork.runtime import lookup

MOST_WORDS = 8
"""Each one is a pass over the journal. Any more only count for the rank."""
BEFORE, AFTER = 24, 90
"""Characters of an excerpt, around its first match."""


def ranked(journal: Journal, words: list[str], status: Status | None) -> Iterator[Summary]:
    """The runs that have every word. Among equal matches, the newest is first.

    The journal is searched for a word only once a run is reached whose summary lacks it. Common words fill a page
    before that.
    """
    search, phrase = functools.cache(journal.search), " ".join(words)
    lines = lookup.summaries(journal, status)
    for line in sorted(lines, key=lambda one: (_fit(one.task, words), _fit(one.answer or "", words)), reverse=True):
        known = f"{line.task} {line.answer or ''}".lower()
        if phrase in line.id or all(word.lower() in known or line.id in search(word) for word in words[:MOST_WORDS]):
            yield line


def excerpt(journal: Journal, line: Summary, words: list[str]) -> list[str]:
    """From the run's text that fits best. Every second piece is a match."""
    texts = [line.task, line.id]
    with contextlib.suppress(JournalError):
        state = State(journal.read(line.id))
        texts += [
            text
            for event in state.events[state.turn.first_event :]
            for text in searched_texts(type(event).__name__, vars(event))
        ]
    text = " ".join(max(texts, key=lambda one: _fit(one, words)).split())
    any_word = re.compile(f"({'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})", re.IGNORECASE)
    first = any_word.search(text)
    start, end = (max(first.start() - BEFORE, 0), first.end() + AFTER) if first else (0, AFTER)
    return any_word.split("…" * (start > 0) + text[start:end] + "…" * (end < len(text)))


def _fit(text: str, words: list[str]) -> tuple[int, bool]:
    """How many of the words stand in `text`, and whether they stand together."""
    text = text.lower()
    return sum(word.lower() in text for word in words), " ".join(words).lower() in text
