"""Checks that compare an answer with the tool results."""

import re

from footwork.core.findings import Finding
from footwork.core.state import State
from footwork.core.text import as_json, is_prose, shared_words
from footwork.core.turn import Call
from footwork.guard.sources import Sources

_YEAR = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?!\d)")


def not_in_results(state: State, answer: str) -> Finding | None:
    """Flag an id or a figure that no result gives. An answer made without any call is not checked."""
    if not state.turn.calls:
        return None
    sources = Sources(state)
    value = sources.unknown_identifier(answer) or sources.unknown_figure(answer)
    return Finding("not_in_results", {"value": value}) if value else None


def left_out_of_query(state: State, answer: str) -> Finding | None:
    """Flag, once, a year of the task that no query used, or a figure or a name that the answer repeats all the same."""
    turn = state.turn
    was_told = any(finding.code == "left_out_of_query" for step in turn.steps for finding in step.findings)
    wrote_a_query = any(is_prose(value) for call in turn.done.values() for value in call.arguments.values())
    if was_told or not wrote_a_query or not all(call.is_look_up for call in turn.calls):
        return None
    queries = [call for call in turn.calls if call.finished and call.finished.notes]
    years = _YEAR.findall(turn.request) if queries else []
    value = Sources(state).echoed_figure(" ".join([answer, *years])) or _dropped_word(turn.request, queries, answer)
    return Finding("left_out_of_query", {"value": value}) if value else None


def _dropped_word(request: str, queries: list[Call], answer: str) -> str | None:
    """A word of the request, if a query with it found nothing, and the answer is that of the same query without it."""
    if len(queries) < 2 or not queries[-2].found_nothing or queries[-1].found_nothing:
        return None
    before, after = (as_json(call.arguments).casefold() for call in queries[-2:])
    selects_the_same = before.split(" from ")[0] == after.split(" from ")[0]
    has_fewer_texts = after.count("'") < before.count("'")
    if not (selects_the_same and has_fewer_texts):
        return None
    used = shared_words(request, f"{after} {queries[-1].result}")
    dropped = [word for word in shared_words(request, before) if word not in used]
    return next(iter(shared_words(" ".join(dropped), answer)), None)
