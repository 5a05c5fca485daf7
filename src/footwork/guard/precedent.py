"""Precedents: a trained model's effect is trusted if people confirmed calls of the same pattern in its lessons."""

from dataclasses import dataclass, replace
from typing import Literal

from footwork.core.findings import Finding
from footwork.core.origins import Found, as_written, find, values
from footwork.core.rows import Row, columns_that_differ, occurs_in, rows_with
from footwork.core.state import State
from footwork.core.text import terms, tokens
from footwork.core.turn import Call
from footwork.guard import provenance
from footwork.guard.sources import said_by_user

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

Rule = Literal["named", "first", "last", "guess"]
"""How one of several rows was chosen: by the user's words, by its place, or in no way that Python can see."""


@dataclass(frozen=True)
class Choice:
    """A value that was taken from one of several rows."""

    rule: Rule
    columns: set[str]
    """Those in which the rows differ, such as the dates of one customer's orders."""


def no_precedent(state: State, call: Call) -> Finding | None:
    """Flag a call of a new pattern, or a choice among rows that differ in a new way, as two customers' orders do."""
    training, chosen = state.seat.training, choices_of(state, call).values()
    columns = training.precedents.get(pattern_of(state, call)) if training else None
    is_known = columns is not None and all(one.columns <= set(columns) for one in chosen)
    return None if is_known and not _is_a_guess(state, call) else Finding("no_precedent", {"tool": call.name})


def pattern_of(state: State, call: Call) -> str:
    """How a call came by its arguments, without their values, as in "refund(order_id: last) after list_orders"."""
    arguments, options, chosen = [], dict(provenance.choices(state, call)), choices_of(state, call)
    for name, value in sorted(state.spec(call.name).without_defaults(call.arguments).items()):
        alone = replace(call, arguments={name: value})
        if name in options:
            arguments.append(f"{name}={options[name]}")
        elif name in chosen:
            arguments.append(f"{name}: {chosen[name].rule}")
        elif doubt := provenance.one_of_several(state, alone) or provenance.worked_out(state, alone):
            arguments.append(f"{name}: {doubt.code}")
        else:
            arguments.append(name)
    earlier = sorted({one.name for one in state.turn.done.values()})
    unused = " with an unused figure" if provenance.unused_figure(state, call) else ""
    return f"{call.name}({', '.join(arguments)}) after {', '.join(earlier) or 'nothing'}{unused}"


def choices_of(state: State, call: Call) -> dict[str, Choice]:
    """The call's choices among rows, by parameter. Several for one parameter, as in a list, are a guess."""
    said, chosen = said_by_user(state), dict[str, Choice]()
    for name, value in values(state.spec(call.name), call.arguments):
        text = as_written(value)
        if not occurs_in(text, said) and (found := find(text, state)) and found.others:
            rule = "guess" if name in chosen else _rule(text, found, said)
            chosen[name] = Choice(rule, columns_that_differ(found.call.result or ""))
    return chosen


def _rule(value: str, found: Found, said: str) -> Rule:
    result = found.call.result or ""
    rows = rows_with(value, result)[1]
    if tokens(result) > LONGEST_RESULT or len(rows) != len(found.others) + 1:
        return "guess"  # The model saw only some of the rows, or they are from several searches.
    ours, theirs = _shared_words(found.row, said), [_shared_words(row, said) for row in found.others]
    if all(words < ours for words in theirs):
        return "named"
    if not all(words <= ours for words in theirs):
        return "guess"
    return "last" if found.row == rows[-1] else "first" if found.row == rows[0] else "guess"


def _shared_words(row: Row, said: str) -> set[str]:
    return {word for word in terms(said) & terms(" ".join(row.cells)) if not word.isdigit()}


def _is_a_guess(state: State, call: Call) -> bool:
    """Whether the call guesses who, when or how much. Lessons cannot teach that, only rules like "the last order"."""
    if provenance.has_searched_for_another(state, call) or _ignores_a_figure(state, call):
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
