"""Precedents: a trained model's effect is trusted if people confirmed calls of the same pattern in its lessons."""

from dataclasses import replace

from footwork.core.findings import Finding
from footwork.core.origins import find
from footwork.core.state import State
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


def covers(state: State, call: Call) -> bool:
    """Whether a precedent stands in for `CHECKS`: the lessons have the call's pattern, and it has no guess in it."""
    return not no_precedent(state, call) and not _has_a_guess(state, call)


def no_precedent(state: State, call: Call) -> Finding | None:
    """Flag a call of a pattern that the lessons lack."""
    is_known = state.seat.training and pattern_of(state, call) in state.seat.training.precedents
    return None if is_known else Finding("no_precedent", {"tool": call.name})


def pattern_of(state: State, call: Call) -> str:
    """A call and those before it, with their options and no other values.

    For example: "move(date, order_id: loose_search) after list_orders(status=scheduled)".
    """
    arguments, options = [], dict(provenance.choices(state, call))
    for name, value in sorted(state.spec(call.name).without_defaults(call.arguments).items()):
        alone = replace(call, arguments={name: value})
        doubt = provenance.one_of_several(state, alone) or provenance.worked_out(state, alone)
        arguments.append(f"{name}={options[name]}" if name in options else f"{name}: {doubt.code}" if doubt else name)
    earlier = sorted({_with_options(state, one) for one in state.turn.done.values()})
    unused = " with an unused figure" if provenance.unused_figure(state, call) else ""
    return f"{call.name}({', '.join(arguments)}) after {', '.join(earlier) or 'nothing'}{unused}"


def _with_options(state: State, call: Call) -> str:
    options = ", ".join(f"{name}={value}" for name, value in sorted(provenance.choices(state, call)))
    return f"{call.name}({options})"


def _has_a_guess(state: State, call: Call) -> bool:
    """Whether the model chose who, which, when or how much.

    No lesson vouches for that: trained on "the last order", a model confidently takes the last for "the older one".
    """
    if provenance.has_chosen_its_row(state, call) or _ignores_a_figure(state, call):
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
