"""Runs as conversations. Each turn is a run of its own, which shares the events of the turns before it."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Literal

from fastapi import APIRouter, Query

from footwork.core import events as e
from footwork.core.errors import JournalError
from footwork.core.state import State
from footwork.core.text import shorten
from footwork.journal import Journal, Summary
from footwork.runtime import lookup
from footwork.server.api import search
from footwork.server.api import shapes as s


def latest_turn(journal: Journal, state: State) -> str | None:
    """Where the conversation ends that went on from this run, by its newest branch."""
    later = _later_turns(journal, state.run_id) if state.turn.ended else []
    return later[-1].id if later else None


def _later_turns(journal: Journal, run_id: str) -> list[Summary]:
    # A fork of this run is the same turn. Further on a fork counts, as it corrects a later turn.
    turns, children = [], [child for child in journal.children(run_id) if child.origin != run_id]
    while children:
        turns.append(children[0])
        children = list(journal.children(children[0].id))
    return turns


@dataclass(frozen=True)
class _Facts:
    """What a row needs that only a run's events can tell."""

    title: str
    earlier: tuple[str, ...] = ()


def add_conversation_routes(api: APIRouter, journal: Journal) -> None:
    @functools.lru_cache(maxsize=4096)  # A run is read again only when its summary has changed.
    def facts_of(line: Summary) -> _Facts:
        try:
            turns = State(journal.read(line.id)).turns
        except JournalError:  # A damaged run keeps its row, and its page says what is wrong.
            return _Facts(line.task)
        return _Facts(shorten(turns[0].task, 200), tuple(turn.run_id for turn in turns[:-1]))

    def one_for_each(lines: Iterable[Summary], *, to_the_end: bool) -> Iterator[tuple[Summary, Summary]]:
        """Each line with the turn that its row opens. A conversation gets one row, and so does each branch."""
        shown, rows = set[str](), set[str]()
        for line in lines:
            if line.id not in shown and rows.isdisjoint(facts_of(line).earlier):
                opened = [line, *(_later_turns(journal, line.id) if to_the_end else ())][-1]
                # A later fork may have replaced the turn that was found.
                opened = opened if line.id in facts_of(opened).earlier else line
                shown.update([opened.id, *facts_of(opened).earlier])
                rows.add(opened.id)
                yield line, opened

    def row(found: Summary, line: Summary, words: list[str]) -> s.ConversationLine:
        facts = facts_of(line)
        return s.ConversationLine(
            id=line.id,
            title=facts.title,
            turns=len(facts.earlier) + 1,
            task=line.task,
            is_fork=line.origin is not None,
            status=line.status,
            outcome=line.outcome,
            started=line.started,
            excerpt=search.excerpt(journal, found, words) if words else [],
        )

    @api.get("/conversations")
    def list_conversations(
        q: Annotated[str, Query(max_length=200, description="Words that must all stand in one turn.")] = "",
        status: e.Status | Literal["asked", "gave_up"] | None = None,
        limit: Annotated[int, Query(ge=1, le=10_000)] = 50,
    ) -> s.ConversationList:
        """A row for each conversation and each branch of one, newest first. With `q`, the best match is first.

        `status` may also be an outcome. "asked" leaves out the questions that have had their reply.
        """
        words, of_run = q.split(), status if isinstance(status, e.Status) else None
        lines = search.ranked(journal, words, of_run) if words else _newest_first(journal, of_run, limit)
        if status and not of_run:
            lines = (line for line in lines if line.outcome == status)
        if status == "asked":
            lines = (line for line in lines if not _later_turns(journal, line.id))
        found = list(islice(one_for_each(lines, to_the_end=bool(words and not status)), limit + 1))
        return s.ConversationList(conversations=[row(*one, words) for one in found[:limit]], more=len(found) > limit)


def _newest_first(journal: Journal, status: e.Status | None, page: int) -> Iterator[Summary]:
    """In growing pages, as nobody knows how many runs it takes to fill the list."""
    seen = set[str]()
    while fresh := [line for line in lookup.summaries(journal, status, page * 2) if line.id not in seen]:
        seen.update(line.id for line in fresh)
        yield from fresh
        page *= 8
