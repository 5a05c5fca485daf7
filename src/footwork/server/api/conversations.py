"""Runs as conversations. Each turn is a run of its own, which shares the events of the turns before it."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Annotated

from fastapi import APIRouter, Query

from footwork.core import events as e
from footwork.core.errors import JournalError
from footwork.core.state import State
from footwork.core.text import shorten
from footwork.journal import Journal, Summary
from footwork.runtime import lookup
from footwork.server.api import search
from footwork.server.api import shapes as s


def earlier_ids(state: State) -> list[str]:
    """The runs of the turns before the last. One that was forked goes by its fork's id."""
    turns = (state.events[turn.first_event : after.first_event] for turn, after in pairwise(state.turns))
    return [next(one.run_id for one in reversed(turn) if isinstance(one, e.Started | e.Forked)) for turn in turns]


def latest_turn(journal: Journal, state: State) -> str | None:
    """Where the conversation ends that went on from this run, by its newest branch."""
    if not state.turn.ended:
        return None
    # A fork is a child too, but it is the same turn, and so has the same starting time.
    later = [child for child in journal.children(state.run_id) if child.started != state.turn.started.at]
    latest = None
    while later:  # From here on a fork counts, as it corrects a later turn.
        latest = later[0].id
        later = list(journal.children(latest))
    return latest


@dataclass(frozen=True)
class _Facts:
    """What a row needs that only a run's events can tell."""

    title: str
    earlier: tuple[str, ...] = ()
    outcome: e.Outcome | None = None
    is_fork: bool = False


def add_conversation_routes(api: APIRouter, journal: Journal) -> None:
    @functools.lru_cache(maxsize=4096)  # A run is read again only when its summary has changed.
    def facts_of(line: Summary) -> _Facts:
        try:
            state = State(journal.read(line.id))
        except JournalError:  # A damaged run keeps its row, and its page says what is wrong.
            return _Facts(line.task)
        is_fork = state.turn.started.run_id != state.run_id
        return _Facts(shorten(state.turns[0].task, 200), tuple(earlier_ids(state)), state.turn.outcome, is_fork)

    def one_for_each(lines: Iterable[Summary]) -> Iterator[Summary]:
        """Without any turn that comes before or after one that is already listed."""
        listed, before_listed = set[str](), set[str]()
        for line in lines:
            if line.id in before_listed or listed.intersection(earlier := facts_of(line).earlier):
                continue
            listed.add(line.id)
            before_listed.update(filter(None, earlier))
            yield line

    def row(line: Summary, words: list[str]) -> s.ConversationLine:
        facts = facts_of(line)
        return s.ConversationLine(
            id=line.id,
            title=facts.title,
            turns=len(facts.earlier) + 1,
            task=line.task,
            is_fork=facts.is_fork,
            status=line.status,
            outcome=facts.outcome,
            started=line.started,
            excerpt=search.excerpt(journal, line, words) if words else [],
        )

    @api.get("/conversations")
    def list_conversations(
        q: Annotated[str, Query(max_length=200, description="Words that must all stand in one turn.")] = "",
        status: e.Status | None = None,
        limit: Annotated[int, Query(ge=1, le=10_000)] = 50,
    ) -> s.ConversationList:
        """A row for each conversation and each branch of one, newest first. With `q`, the best match is first."""
        words = q.split()
        lines = search.ranked(journal, words, status) if words else _newest_first(journal, status, limit)
        found = list(islice(one_for_each(lines), limit + 1))
        return s.ConversationList(conversations=[row(line, words) for line in found[:limit]], more=len(found) > limit)


def _newest_first(journal: Journal, status: e.Status | None, page: int) -> Iterator[Summary]:
    """In growing pages, as nobody knows how many runs it takes to fill the list."""
    seen = set[str]()
    while fresh := [line for line in lookup.summaries(journal, status, page * 2) if line.id not in seen]:
        seen.update(line.id for line in fresh)
        yield from fresh
        page *= 2
