"""Checks for values with no source, or only an untrusted one. They match by form, so they work in any language."""

from footwork.core.findings import Finding
from footwork.core.origins import as_written, values
from footwork.core.state import State
from footwork.core.text import is_prose
from footwork.core.turn import Call
from footwork.guard.sources import Sources


def unknown_id(state: State, call: Call) -> Finding | None:
    """Flag an id or an address with no source. If the model retries it in an effect, `invented` takes over."""
    sources = Sources(state)
    for name, value in values(state.spec(call.name), call.arguments):
        is_short = isinstance(value, str) and not is_prose(value)
        if is_short and (unknown := sources.unknown_identifier(str(value), whole=True)):
            finding = Finding("unknown_id", {"tool": call.name, "parameter": name, "value": unknown})
            is_retry = any(finding in earlier.doubts for earlier in state.turn.calls)
            return None if is_retry and not call.is_look_up else finding
    return None


def invented(state: State, call: Call) -> Finding | None:
    """Flag an id, an address or a figure with no source, in a text that an effect would send or store."""
    sources = Sources(state)
    has_looked = any(one.is_look_up for one in state.turn.calls)  # Until then, a figure may be common knowledge.
    for name, value in values(state.spec(call.name), call.arguments):
        if isinstance(value, str) and (unknown := sources.unknown_identifier(value, whole=not is_prose(value))):
            return Finding("invented_id", {"tool": call.name, "parameter": name, "value": unknown})
        if has_looked and is_prose(value) and (figure := sources.unknown_figure(str(value))):
            return Finding("invented_figure", {"parameter": name, "value": figure})
    return None


def from_a_note(state: State, call: Call) -> Finding | None:
    """Flag a value that only free text in a result gives, though the user or a structured field gave another."""
    sources, trusted = Sources(state), Sources(state, free_text=False)
    for name, value in values(state.spec(call.name), call.arguments):
        if not is_prose(value) and sources.has_numbers_of(value) and trusted.has_alternative_to(value, call.arguments):
            return Finding("from_a_note", {"parameter": name, "value": as_written(value)})
    return None


def amount_worked_out(state: State, call: Call) -> Finding | None:
    """Flag a number that no source has in digits. The number 1 is exempt, as users seldom write it."""
    sources = Sources(state)
    for name, value in values(state.spec(call.name), call.arguments):
        if not isinstance(value, str) and value != 1 and not sources.has_numbers_of(value):
            return Finding("worked_out", {"parameter": name, "value": as_written(value)})
    return None
