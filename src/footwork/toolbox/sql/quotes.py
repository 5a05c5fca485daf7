"""SQLite takes a name in double quotes for text if there is no such column, so a misspelt one gives made-up rows."""

import difflib
from collections.abc import Collection

from sqlglot import exp

from footwork.toolbox.sql.query import Query


def with_strict_names(statement: str, columns: Collection[str]) -> str:
    """With backticks, which only ever hold a name, wherever the quotes cannot well be meant for text."""
    found = [one for one in Query(statement, "sqlite").tree.find_all(exp.Column) if "start" in one.this.meta]
    for column in sorted(found, key=lambda one: -one.this.meta["start"]):
        name, start, end = column.name, column.this.meta["start"], column.this.meta["end"]
        is_meant_as_text = _may_be_text(column) and not difflib.get_close_matches(name.lower(), columns, 1, 0.85)
        if statement[start] == '"' and name and not is_meant_as_text:
            statement = f"{statement[:start]}`{name.replace('`', '``')}`{statement[end + 1 :]}"
    return statement


def _may_be_text(column: exp.Column) -> bool:
    """It is what something else is compared with or replaced by, or it says a format or a moment."""
    is_operand = isinstance(column.parent, exp.Predicate | exp.Func | exp.Escape) and column.arg_key != "this"
    return is_operand or isinstance(column.parent, exp.DPipe | exp.Date | exp.TsOrDsToTimestamp) or column.name == "now"
