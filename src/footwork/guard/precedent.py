"""Precedents: a trained model's effect is trusted if people confirmed calls of the same pattern in its lessons."""

from dataclasses import replace

from footwork.core.findings import Finding
from footwork.core.origins import Found, as_written, find, values
from footwork.core.rows import columns_that_differ, occurs_in
from footwork.core.state import State
from footwork.core.text import tokens
from footwork.core.turn import Call
from footwork.guard import provenance
from footwork.guard.sources import DATE_OR_TIME, form_of, said_by_user

CHECKS = (
    provenance.one_of_several,
    provenance.worked_out,
    provenance.unused_figure,
    provenance.left_out,
    provenance.could_be_swapped,
)
"""The checks that are skipped for a call that has a precedent."""
LONGEST_RESULT = 700
"""In tokens. Of a longer result, a trained model sees only the rows that have most in common with the request."""


def pattern_of(state: State, call: Call) -> str:
    """A call's options, without its other values, as in "refund(order_id: one_of_several) after list_orders"."""
    arguments, options = [], dict(provenance.choices(state, call))
    for name, value in sorted(state.spec(call.name).without_defaults(call.arguments).items()):
        alone = replace(call, arguments={name: value})
        doubt = provenance.one_of_several(state, alone) or provenance.worked_out(state, alone)
        arguments.append(f"{name}={options[name]}" if name in options else f"{name}: {doubt.code}" if doubt else name)
    earlier = sorted({one.name for one in state.turn.done.values()})
    unused = " with an unused figure" if provenance.unused_figure(state, call) else ""
    return f"{call.name}({', '.join(arguments)}) after {', '.join(earlier) or 'nothing'}{unused}"


def chosen_by(state: State, call: Call) -> set[str]:
    """The columns that tell apart the rows which the call chose among, such as the date of a customer's orders."""
    results = (found.call.result or "" for found in _picked(state, call).values())
    return {column for result in results for column in columns_that_differ(result)}


def no_precedent(state: State, call: Call) -> Finding | None:
    """Flag a call of a new pattern, or a choice among rows that differ in a new way, as two customers' orders do."""
    training = state.seat.training
    columns = training.precedents.get(pattern_of(state, call)) if training else None
    is_known = columns is not None and chosen_by(state, call) <= set(columns)
    return None if is_known and not _is_a_guess(state, call) else Finding("no_precedent", {"tool": call.name})


def _picked(state: State, call: Call) -> dict[str, Found]:
    """The call's values that were each taken from one of several rows."""
    said, texts = said_by_user(state), [as_written(value) for _, value in values(state.spec(call.name), call.arguments)]
    found = {text: find(text, state) for text in texts if not occurs_in(text, said)}
    return {text: one for text, one in found.items() if one and one.others}


def _is_a_guess(state: State, call: Call) -> bool:
    """Whether the call guesses who, when or how much. Lessons cannot teach that, only rules like "the last order"."""
    if provenance.has_searched_for_another(state, call) or _ignores_a_figure(state, call):
        return True
    for text, found in _picked(state, call).items():
        if tokens(found.call.result or "") > LONGEST_RESULT or _may_be_of_several_owners(text, found):
            return True
    amounts = provenance.unstated_amounts(state, call)
    for name, value in call.arguments.items():
        doubt = provenance.worked_out(state, replace(call, arguments={name: value}))
        if doubt and name not in dict(amounts) and any(map(str.isdigit, doubt.values["value"])):
            return True
    return any(not ((one := find(amount, state)) and one.row.has_cell(amount)) for _, amount in amounts)


def _ignores_a_figure(state: State, call: Call) -> bool:
    """Whether the request has an id that no call used, or a number that may belong to an omitted parameter."""
    unused = provenance.unused_figure(state, call)
    return bool(unused and (any(map(str.isalpha, unused.values["value"])) or provenance.left_out(state, call)))


def _may_be_of_several_owners(value: str, found: Found) -> bool:
    """Whether the rows differ in a word or in another id, as those of two dogs named Luna do.

    The orders of one customer differ in their own ids, and in dates and amounts.
    """
    for other in found.others:
        for cell in set(other.cells) ^ set(found.row.cells):
            is_an_id = " " not in cell and form_of(cell) != "0" and not DATE_OR_TIME.search(cell)
            if form_of(cell) == "name" or (is_an_id and form_of(cell) != form_of(value)):
                return True
    return False
