"""Precedents: a trained model's effect is trusted if people confirmed calls of the same pattern in its lessons."""

from dataclasses import replace

from footwork.core.findings import Finding
from footwork.core.origins import find
from footwork.core.rows import rows_of
from footwork.core.state import State
from footwork.core.text import terms
from footwork.core.turn import Call
from footwork.guard import provenance

CHECKS = (
    provenance.one_of_several,
    provenance.worked_out,
    provenance.unused_figure,
    provenance.left_out,
    provenance.could_be_swapped,
)
"""The checks that are skipped for a call that has a precedent."""


def pattern_of(state: State, call: Call) -> str:
    """A call's pattern, without values, such as "refund_order(order_id: one_of_several) after list_orders"."""
    arguments = []
    for name, value in sorted(state.spec(call.name).without_defaults(call.arguments).items()):
        alone = replace(call, arguments={name: value})
        doubt = provenance.one_of_several(state, alone) or provenance.worked_out(state, alone)
        arguments.append(f"{name}: {doubt.code}" if doubt else name)
    earlier = sorted({one.name for one in state.turn.done.values()})
    unused = " with an unused figure" if provenance.unused_figure(state, call) else ""
    return f"{call.name}({', '.join(arguments)}) after {', '.join(earlier) or 'nothing'}{unused}"


def no_precedent(state: State, call: Call) -> Finding | None:
    training = state.seat.training
    is_known = training and pattern_of(state, call) in training.precedents
    return None if is_known and not _is_a_guess(state, call) else Finding("no_precedent", {"tool": call.name})


def _is_a_guess(state: State, call: Call) -> bool:
    """Whether the call guesses who or how much. Lessons cannot teach that, only rules such as "the last order"."""
    if provenance.has_searched_for_another(state, call):
        return True
    if provenance.one_of_several(state, call) and any(map(_matched_several_names, state.turn.done.values())):
        return True
    found = ((amount, find(amount, state)) for _, amount in provenance.unstated_amounts(state, call))
    return any(not (one and one.row.has_cell(amount)) for amount, one in found)


def _matched_several_names(search: Call) -> bool:
    """Whether a search matched different values from row to row, as with two customers named Dana."""
    words = terms(" ".join(value for value in search.arguments.values() if isinstance(value, str)))
    rows = rows_of(search.result or "")
    return len({tuple(cell for cell in row.cells if words & terms(cell)) for row in rows}) > 1
