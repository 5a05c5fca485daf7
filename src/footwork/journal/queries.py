"""The SQL for listing and searching runs, which SQLite and PostgreSQL share."""

import contextlib
import json
from collections.abc import Iterable

from footwork.core.errors import JournalError
from footwork.core.events import Forked, Outcome, Status
from footwork.journal import codec
from footwork.journal.base import SEARCHED, Summary, searched_texts


def summaries(schema: str = "") -> str:
    """A query whose rows `summary_of` takes. It looks at each run's first and last event of its own, and no other."""
    event = f"from {schema}events where run = runs.id and position"
    return f"""select id, task, model, status, started, answer,
        (select case when {_has("outcome", "asked")} then 'asked' when {_has("outcome", "gave_up")} then 'gave_up'
            else 'completed' end {event} = runs.length - 1 and status = 'done'),
        (select body {event} = runs.shared and parent is not null and {_is("Forked")})
        from {schema}runs"""


def summary_of(
    id: str, task: str, model: str, status: str, started: float, answer: str, outcome: Outcome, forked: str | None
) -> Summary:
    outcome, origin = "gave_up" if status == Status.LIMIT else outcome, None
    if forked:
        with contextlib.suppress(JournalError):  # A damaged run keeps its line.
            if isinstance(fork := codec.decode(forked), Forked) and fork.run_id == id:
                started, origin = fork.at, fork.origin
    return Summary(id, task, model, Status(status), started, answer, outcome, origin)


def searched(schema: str = "") -> str:
    """A query for the events that a search looks at, whose rows `found_in` takes."""
    return f"select run, body from {schema}events where ({' or '.join(map(_is, SEARCHED))})"


def like(text: str) -> str:
    """A LIKE pattern that the JSON of every event which mentions the text fits, where SQL folds only ASCII."""
    plain = (one if one.isalnum() and (one.isascii() or one.lower() == one.upper()) else "%" for one in text)
    return f"%{''.join(plain)}%"


def found_in(rows: Iterable[tuple[str, str]], text: str) -> set[str]:
    found, text = set[str](), text.lower()
    for run_id, body in rows:
        if run_id not in found:
            with contextlib.suppress(ValueError, LookupError, TypeError):  # A damaged event hides no other run.
                fields = json.loads(body)
                if any(text in said.lower() for said in searched_texts(fields["type"], fields)):
                    found.add(run_id)
    return found


def _is(kind: str) -> str:
    start = f'{{"type":"{kind}"'
    return f"substr(body, 1, {len(start)}) = '{start}'"


def _has(field: str, value: str) -> str:
    """Inside a JSON string a quote is escaped, so no text can pass for the field."""
    return f"""replace(body, '"{field}":"{value}"', '') != body"""
