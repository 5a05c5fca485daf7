"""Say in plain words how a query got its figures, so that a person can see a wrong reading of their question."""

import contextlib
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeGuard

from sqlglot import exp

from footwork.core.findings import Finding
from footwork.core.text import shorten
from footwork.core.wording import say
from footwork.toolbox.sql.query import Query
from footwork.toolbox.sql.rows import Refused, Rows, TooSlow

MOST_SUMS = 2
_CODES: dict[type, str] = {
    exp.Count: "counted_values",
    exp.Sum: "added_up",
    exp.Avg: "averaged",
    exp.Max: "took_highest",
    exp.Min: "took_lowest",
}
_CLAUSES = {"expressions", "from_", "joins", "where", "group", "order", "limit"}
_OPERATORS: dict[type, str] = {
    exp.EQ: "is",
    exp.NEQ: "is not",
    exp.GT: "is over",
    exp.GTE: "is at least",
    exp.LT: "is under",
    exp.LTE: "is at most",
}
_NAME_OF_A_KEY = re.compile(r"(?i:(?<![a-z])(id|no|number|code|year|month|day)\W*$)|[a-z]I[dD]$|[号码年月日]$")


def method_of(query: Query, rows: Rows) -> list[Finding]:
    """A sentence for each figure. A query that is too involved for that is shown as it is."""
    select = query.tree
    if not query.tables():
        return []
    verbatim = [Finding("ran_query", {"query": shorten(query.statement, 400)})]
    if not _is_simple(select):
        return verbatim
    scope, found = _scope(query, select), []
    for figure in select.find_all(exp.AggFunc):
        if type(figure) not in _CODES or not isinstance(
            figure.parent, exp.Select | exp.Alias | exp.Round | exp.Ordered
        ):
            return verbatim
        if not _counts_rows(figure):
            found.append(Finding(_CODES[type(figure)], {"of": _text(figure.this, query), "scope": scope}))
        elif (at := _place_of_count(select)) is not None and len(rows.values) == 1:
            found.append(Finding("counted", {"count": int(rows.values[0][at]), "scope": scope}))
        else:
            found.append(Finding("counted_rows", {"scope": scope}))
    return list({str(one): one for one in found}.values()) or [Finding("listed", {"scope": scope})]


def sums_beside_count(
    query: Query, quantities: Callable[[], Sequence[tuple[str, str]]], fetch: Callable[[str], Rows]
) -> list[Finding]:
    """For a query that only counts rows, what it gives with the sum of a whole-number column instead.

    Asked how many were sold, a small model counts the sales. `quantities` gives tables with such columns.
    """
    figures, found = list(query.tree.find_all(exp.AggFunc)), []
    only_counts = all(isinstance(one, exp.Count) and not one.find(exp.Distinct, exp.Case, exp.If) for one in figures)
    if not (figures and only_counts and _is_simple(query.tree)):
        return []
    with contextlib.suppress(Refused, TooSlow):  # The count is in hand, so a note that cannot be made is left out.
        for table, name in [pair for pair in quantities() if not _NAME_OF_A_KEY.search(pair[1])][:MOST_SUMS]:
            summing, column = query.tree.copy(), exp.column(name, quoted=True)
            highest = exp.Window(this=exp.Max(this=exp.Max(this=column.copy())), over="OVER")  # In any group.
            total = exp.case().when(highest > 1, exp.Sum(this=column))  # A column of 0 and 1 says yes or no.
            for count in list(summing.find_all(exp.Count)):
                count.replace(total.copy())
            rows = [row for row in fetch(summing.sql(query.dialect)).values if row[-1] is not None]
            shown = [shorten(" ".join(map(str, row)), 60) for row in rows[:3]] + ["…"] * (len(rows) > 3)
            values = {"table": table, "column": name, "found": "; ".join(shown)}
            found += [Finding("rows_not_units", values)] if rows else []
    return found


def _is_simple(select: exp.Expr) -> TypeGuard[exp.Select]:
    clauses = {name for name, value in select.args.items() if value}
    is_nested = len(list(select.find_all(exp.Select))) > 1 or select.find(exp.Window, exp.Pivot)
    return isinstance(select, exp.Select) and clauses <= _CLAUSES and not is_nested


def _counts_rows(figure: exp.Expr) -> bool:
    return isinstance(figure, exp.Count) and (not figure.this or isinstance(figure.this, exp.Star | exp.Literal))


def _place_of_count(select: exp.Select) -> int | None:
    """Where the count of all its rows stands in the result."""
    places = (at for at, one in enumerate(select.selects) if _counts_rows(one.unalias()))
    return None if select.args.get("group") or select.is_star else next(places, None)


def _scope(query: Query, select: exp.Select) -> dict[str, str]:
    """Which rows it takes, in each language."""

    def resolved(key: exp.Expr) -> str:
        selected = select.selects[int(key.name) - 1 : int(key.name)] if key.is_int else []
        return _text(selected[0].unalias() if selected else key, query)

    parts: dict[str, dict[str, Any]] = {"of_tables": {"tables": " + ".join(one.name for _, one in query.tables())}}
    joined = [join.args["on"] for join in select.args.get("joins") or () if join.args.get("on")]
    if conditions := [*joined, *(one.this for one in [select.args.get("where")] if one)]:
        condition = exp.and_(*conditions)
        parts["where"] = {"words": shorten(_words(condition, query), 300), "condition": _text(condition, query)}
    if group := select.args.get("group"):
        parts["for_each"] = {"columns": ", ".join(map(resolved, group.expressions)) or "ALL"}
    if limit := select.args.get("limit"):
        keys = select.args["order"].expressions if select.args.get("order") else []
        order = ", ".join(resolved(key.this) + (" ↓" if key.args.get("desc") else " ↑") for key in keys)
        count = limit.expression or limit.args.get("count")
        parts["first_by" if keys else "first"] = {"count": count.name if count else 1, "order": order}
    return {one: "".join(say(code, one, **values) for code, values in parts.items()) for one in ("en", "zh")}


def _words(condition: exp.Expr, query: Query) -> str:
    if isinstance(condition, exp.And | exp.Or):
        return f" {condition.key} ".join(_words(one, query) for one in condition.flatten(unnest=False))
    if isinstance(condition, exp.Paren):
        return f"({_words(condition.this, query)})"
    if operator := _OPERATORS.get(type(condition)):
        sides = (
            one.name if one.is_string and one.name else _text(one, query)
            for one in (condition.this, condition.expression)
        )
        return f" {operator} ".join(sides)
    return _text(condition, query)


def _text(node: exp.Expr, query: Query) -> str:
    return shorten(node.name if isinstance(node, exp.Column) and not node.table else node.sql(query.dialect), 300)
