"""A trained model's effect is vouched for by its lessons: people confirmed calls that came about in the same way."""

from dataclasses import replace

from footwork.core.findings import Finding
from footwork.core.rows import folded, rows_of
from footwork.core.state import Call, State
from footwork.guard import provenance

CHECKS = (
    provenance.one_of_several,
    provenance.worked_out,
    provenance.unused_figure,
    provenance.left_out,
    provenance.could_be_swapped,
)
"""The checks that a precedent answers."""


def pattern_of(state: State, call: Call) -> str:
    """How a call came about, without its values: the look-ups before it, and the doubts about each argument.

    Such as "refund_order(order_id: one_of_several) after list_orders".
    """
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
    is_a_guess = provenance.one_of_several(state, call) and any(map(_found_namesakes, state.turn.done.values()))
    return None if is_known and not is_a_guess else Finding("no_precedent", {"tool": call.name})


def _found_namesakes(search: Call) -> bool:
    """Whether a searched text fits different names. Lessons can teach which order is the last, but not who is meant."""
    rows = rows_of(search.result or "")
    for text in (folded(value) for value in search.arguments.values() if isinstance(value, str)):
        if len({tuple(cell for cell in row.cells if text in folded(cell)) for row in rows}) > 1:
            return True
    return False
