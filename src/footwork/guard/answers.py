"""Checks that compare an answer with the tool results."""

from footwork.core.findings import Finding
from footwork.core.state import State
from footwork.core.text import as_json, is_prose, shared_words
from footwork.core.turn import Turn
from footwork.guard.sources import Sources


def not_in_results(state: State, answer: str) -> Finding | None:
    """Flag an id or a figure that no result gives. An answer made without any call is not checked."""
    if not state.turn.calls:
        return None
    sources = Sources(state)
    value = sources.unknown_identifier(answer) or sources.unknown_figure(answer)
    return Finding("not_in_results", {"value": value}) if value else None


def left_out_of_query(state: State, answer: str) -> Finding | None:
    """Flag, once, what the answer repeats of the task though no query used it, such as a year to filter by."""
    turn = state.turn
    was_told = any(finding.code == "left_out_of_query" for step in turn.steps for finding in step.findings)
    wrote_a_query = any(is_prose(value) for call in turn.done.values() for value in call.arguments.values())
    if was_told or not wrote_a_query or not all(call.is_look_up for call in turn.calls):
        return None
    was_explained = any(call.finished.notes for call in turn.calls if call.finished)  # So it is known to be a query.
    value = Sources(state).unused_figure(turn.request if was_explained else answer) or _dropped_word(turn, answer)
    return Finding("left_out_of_query", {"value": value}) if value else None


def _dropped_word(turn: Turn, answer: str) -> str | None:
    """A word that was only in queries that found nothing. The model then asks without it, and answers as if with."""
    queries = [call for call in turn.calls if call.finished and call.finished.notes]
    empty = " ".join(as_json(call.arguments) for call in queries if call.found_nothing)
    worked = [call for call in turn.calls if call.status == "ok" and not call.found_nothing]
    if not any(call in queries for call in worked):
        return None
    used = shared_words(turn.request, " ".join(f"{as_json(call.arguments)} {call.result}" for call in worked))
    dropped = [word for word in shared_words(turn.request, empty) if word not in used]
    return next(iter(shared_words(" ".join(dropped), answer)), None)
