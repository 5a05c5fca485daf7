"""Checks that compare an answer with the tool results."""

from footwork.core.findings import Finding
from footwork.core.state import State
from footwork.core.text import is_prose
from footwork.guard.sources import Sources


def not_in_results(state: State, answer: str) -> Finding | None:
    """Flag an id or a figure that no result gives. An answer made without any call is not checked."""
    if not state.turn.calls:
        return None
    sources = Sources(state)
    value = sources.unknown_identifier(answer) or sources.unknown_figure(answer)
    return Finding("not_in_results", {"value": value}) if value else None


def left_out_of_query(state: State, answer: str) -> Finding | None:
    """Flag, once, a figure of the task that the answer repeats but no query used, such as a year to filter by."""
    turn = state.turn
    was_told = any(finding.code == "left_out_of_query" for step in turn.steps for finding in step.findings)
    wrote_a_query = any(is_prose(value) for call in turn.done.values() for value in call.arguments.values())
    if was_told or not wrote_a_query or not all(call.is_look_up for call in turn.calls):
        return None
    value = Sources(state).unused_figure(answer)
    return Finding("left_out_of_query", {"value": value}) if value else None
