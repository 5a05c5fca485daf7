"""Checks on where the values of a call came from. They go by form, so they hold in any language."""

import re
from collections.abc import Iterator
from itertools import combinations

from footwork.core.findings import Finding
from footwork.core.notation import call_text
from footwork.core.origins import Found, as_written, find, values
from footwork.core.rows import folded, stands_in
from footwork.core.state import Call, State
from footwork.core.text import as_json, is_prose, shorten, terms
from footwork.guard.sources import Sources, facts_in, figures_in, form_of, is_moment, said_by_user

MOST_VALUES = 50
"""A call with more than this is not traced value by value, and so is never vouched for."""


def unknown_id(state: State, call: Call) -> Finding | None:
    """An id or an address that nobody gave. If the model insists on it for an effect, a person may judge."""
    sources = Sources(state)
    for name, value in _values(state, call):
        if (
            isinstance(value, str)
            and not is_prose(value)
            and (unknown := sources.unknown_identifier(value, whole=True))
        ):
            finding = Finding("unknown_id", {"tool": call.name, "parameter": name, "value": unknown})
            insists = any(finding in earlier.doubts for earlier in state.turn.calls)
            return None if insists and not call.is_look_up else finding
    return None


def invented(state: State, call: Call) -> Finding | None:
    """An id, an address or a figure that nobody gave, in a text that an effect would send or store."""
    sources = Sources(state)
    has_looked = any(one.is_look_up for one in state.turn.calls)  # Until then, a figure may be common knowledge.
    for name, value in _values(state, call):
        if isinstance(value, str) and (unknown := sources.unknown_identifier(value, whole=not is_prose(value))):
            return Finding("invented_id", {"tool": call.name, "parameter": name, "value": unknown})
        if has_looked and is_prose(value) and (figure := sources.unknown_figure(str(value))):
            return Finding("invented_figure", {"parameter": name, "value": figure})
    return None


def from_a_note(state: State, call: Call) -> Finding | None:
    """A value that only a sentence inside a result gives, though the user or a field gave another for its place."""
    sources, trusted = Sources(state), Sources(state, free_text=False)
    for name, value in _values(state, call):
        if not is_prose(value) and sources.gives(value) and trusted.has_another(value, call.arguments):
            return Finding("from_a_note", {"parameter": name, "value": as_written(value)})
    return None


def one_of_several(state: State, call: Call) -> Finding | None:
    """A value from a result must be the only one that fitted, found by a search for the user's own words."""
    said = said_by_user(state)
    for name, fact in _facts(state, call):
        if stands_in(fact, said) or not (found := find(fact, state)):
            continue
        about = {"parameter": name, "value": shorten(fact, 60)}
        if count := _rivals(fact, found):
            return Finding("one_of_several", about | {"count": count + 1})
        if not _is_users_search(found, state, said):
            return Finding(
                "loose_search", about | {"call": shorten(call_text(found.call.name, found.call.arguments), 100)}
            )
    return None


def worked_out(state: State, call: Call) -> Finding | None:
    """A value that the model chose by itself. An amount must stand in the request, as results are full of figures."""
    said, given = said_by_user(state), _values(state, call)
    if len(given) > MOST_VALUES:
        return Finding("worked_out", {"parameter": given[-1][0], "value": "…"})
    amounts = [(name, as_written(value)) for name, value in given if not isinstance(value, str)]
    unsourced = [(name, amount) for name, amount in amounts if not _is_given(amount, call, said)]
    for name, fact in _facts(state, call):
        if not (stands_in(fact, said) or is_moment(fact, said) or find(fact, state) or _is_wording(fact, call, said)):
            unsourced.append((name, fact))
    for name, choice in _optional_choices(state, call):
        if not stands_in(choice, said):
            unsourced.append((name, choice))
    for name, value in unsourced:
        return Finding("worked_out", {"parameter": name, "value": shorten(value, 60)})
    return None


def amount_worked_out(state: State, call: Call) -> Finding | None:
    """An amount that stands nowhere in digits. A count of one is seldom written, and takes no sum."""
    sources = Sources(state)
    for name, value in _values(state, call):
        if not isinstance(value, str) and value != 1 and not sources.gives(value):
            return Finding("worked_out", {"parameter": name, "value": as_written(value)})
    return None


def unused_figure(state: State, call: Call) -> Finding | None:
    """A number in the request that nothing has used may be a time that was dropped, or the amount that was meant."""
    turn = state.turn
    used = [as_json(one.arguments) for one in (call, *turn.done.values())]
    used += [found.row.line() for _, fact in _facts(state, call) if (found := find(fact, state))]
    unused = figures_in(turn.request, exactly=True) - figures_in("\n".join(used))
    return Finding("unused_figure", {"value": str(min(unused))}) if unused else None


def left_out(state: State, call: Call) -> Finding | None:
    """Only the model can tell whether the request has something for an optional parameter, and it overlooks them."""
    spec = state.spec(call.name)
    given = spec.without_defaults(call.arguments)
    absent = [name for name in spec.properties if name not in given and name not in spec.required]
    return Finding("left_out", {"parameters": ", ".join(absent)}) if absent else None


def could_be_swapped(state: State, call: Call) -> Finding | None:
    """Two values of one form, as in a transfer between two accounts. A source for each says nothing of their places."""
    short = [(name, as_written(value)) for name, value in _values(state, call) if not is_prose(value)]
    for (first, one), (second, other) in combinations(short[:MOST_VALUES], 2):
        if first != second and one != other and form_of(one) == form_of(other):
            return Finding("could_be_swapped", {"first": first, "second": second})
    return None


def _values(state: State, call: Call) -> list[tuple[str, str | int | float]]:
    return list(values(state.spec(call.name), call.arguments))


def _facts(state: State, call: Call) -> Iterator[tuple[str, str]]:
    """Each text that needs a source: a short value whole, and of prose its ids, addresses, dates and figures."""
    results = {one.result for one in state.turn.calls}
    for name, value in _values(state, call)[:MOST_VALUES]:
        if not isinstance(value, str) or not value.strip() or value in results:
            continue
        found = find(value, state) if is_prose(value) else None
        is_whole = not is_prose(value) or (found and value in found.row.cells)  # A long name is as good as an id.
        yield from ((name, fact) for fact in ([value] if is_whole else facts_in(value)[:MOST_VALUES]))


def _is_given(amount: str, call: Call, said: str) -> bool:
    """Whether the user wrote it, and not just as the day or the room that another argument has."""
    others = [value for value in call.arguments.values() if isinstance(value, str) and not is_prose(value)]
    is_used = any(figures_in(amount, exactly=True) <= figures_in(value) for value in others)
    times = len(re.findall(rf"(?<!\d){re.escape(amount)}(?!\d)", folded(said)))
    return stands_in(amount, said) and times > is_used


def _is_wording(text: str, call: Call, said: str) -> bool:
    """Whether a short text is the user's words in another order, or a heading over prose, as an email's subject is."""
    words, theirs = terms(text), terms(said)
    if re.search(r"[\d@]", text) or not words & theirs:
        return False
    is_a_heading = len(call.arguments) > 2 and any(map(is_prose, call.arguments.values()))
    return words <= theirs or is_a_heading


def _optional_choices(state: State, call: Call) -> Iterator[tuple[str, str]]:
    """The switches and the choices from a list that the call sets to other than their defaults."""
    spec = state.spec(call.name)
    with_a_source = {name for name, _ in _values(state, call)}
    for name, value in spec.without_defaults(call.arguments).items():
        if name not in with_a_source and name not in spec.required:
            yield name, value if isinstance(value, str) else as_json(value)


def _rivals(fact: str, found: Found) -> int:
    """How many other values the model could have taken: other rows, or else others of its form in its own row."""
    alike = {one for cell in found.row.cells for one in facts_in(cell) if form_of(one) == form_of(fact)}
    return len(found.others) or len({folded(one) for one in alike} - {folded(fact)})


def _is_users_search(found: Found, state: State, said: str) -> bool:
    """Whether each argument of the look-up came from the user, or from the only row of another such look-up."""
    if any(not stands_in(choice, said) for _, choice in _optional_choices(state, found.call)):
        return False  # The model's own filter may have hidden the row that was meant.
    for _, value in _values(state, found.call):
        text = as_written(value)
        is_name = not re.search(r"\d", text)
        if stands_in(text, said) or is_moment(text, said) or (is_name and folded(text) in folded(said)):
            if is_name and not terms(text) & terms(" ".join(found.row.cells)):
                return False  # A forgiving search has come back with somebody else.
            continue
        earlier = find(text, state, before=found.call)
        if not earlier or _rivals(text, earlier) or not _is_users_search(earlier, state, said):
            return False
    return True
