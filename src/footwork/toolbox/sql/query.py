"""What a statement reads and how, as sqlglot parses it."""

import logging
from collections.abc import Iterator

import sqlglot
from sqlglot import exp

logging.getLogger("sqlglot").addHandler(logging.NullHandler())  # It warns of each statement that it does not know.

_DIALECTS = {"postgresql": "postgres", "mariadb": "mysql"}
_TAKE_TEXT = (
    *(exp.Select, exp.Group, exp.Count, exp.Is, exp.Like, exp.ILike, exp.EQ, exp.NEQ, exp.In, exp.DPipe, exp.Concat),
    *(exp.Lower, exp.Upper, exp.Trim, exp.Length, exp.Left, exp.Right, exp.Substring, exp.Replace, exp.SplitPart),
    *(exp.StrToTime, exp.RegexpExtract, exp.RegexpReplace, exp.RegexpLike, exp.GroupConcat, exp.Window),
)
_PASS_ON = (exp.Alias, exp.Paren, exp.Distinct)


class Query:
    """Every name that it gives is in lower case, with no quotes."""

    def __init__(self, statement: str, dialect: str) -> None:
        self.statement, self.dialect = statement, _DIALECTS.get(dialect, dialect)
        try:
            parsed = [one for one in sqlglot.parse(statement, read=self.dialect) if one]
        except (sqlglot.errors.SqlglotError, RecursionError):
            parsed = []
        self.tree = parsed[0] if len(parsed) == 1 else exp.Command()
        """A bare `Command` if it is not one statement that can be parsed."""

    def tables(self) -> list[tuple[str, exp.Table]]:
        own = {one.alias.casefold() for one in self.tree.find_all(exp.CTE)}
        found = ((".".join(part.name for part in one.parts).casefold(), one) for one in self.tree.find_all(exp.Table))
        return [(name, table) for name, table in found if name and (name not in own or table.find_ancestor(exp.CTE))]

    def shows(self, column: str) -> bool:
        """Whether the column has a part in the result, by its name or through a star."""
        if self.tree.find(exp.Columns, exp.Summarize) or any(one.is_star for one in self.tree.find_all(exp.Select)):
            return True
        return any(one.name.casefold() == column.casefold() for one in self.tree.find_all(exp.Identifier))

    def compared_texts(self) -> list[tuple[str, str]]:
        """Each column and text in a condition such as `city = 'Oslo'`."""
        pairs = ((one.left, one.right) for one in self.tree.find_all(exp.EQ))
        return [(left.name.casefold(), right.name) for left, right in pairs if _is_column(left) and right.is_string]

    def summed(self) -> set[str]:
        added = (one.this for one in self.tree.find_all(exp.Sum, exp.Avg))
        return {one.name.casefold() for one in added if _is_column(one)}

    def taken_for_values(self) -> set[str]:
        """The columns that it sorts, computes with or holds against a number, where text would go wrong."""
        names = {one.name.casefold() for one in self.tree.find_all(exp.Column) if not _is_taken_for_text(one)}
        names.update(one.unalias().name.casefold() for one in self._sorted_by_position())
        aliases = (one for one in self.tree.find_all(exp.Alias) if one.alias.casefold() in names)
        return names | {one.this.name.casefold() for one in aliases if _is_column(one.this)}

    def _sorted_by_position(self) -> Iterator[exp.Expr]:
        for key in self.tree.find_all(exp.Ordered):
            selected = key.parent_select.selects if key.parent_select else []
            if key.this.is_int:
                yield from selected[int(key.this.name) - 1 : int(key.this.name)]
            elif isinstance(key.this, exp.Var):  # ORDER BY ALL
                yield from selected


def _is_column(node: exp.Expr) -> bool:
    return isinstance(node, exp.Column)


def _is_taken_for_text(node: exp.Expr) -> bool:
    parent = node.parent
    if isinstance(parent, _PASS_ON):
        return _is_taken_for_text(parent)
    if isinstance(parent, exp.EQ | exp.NEQ | exp.In):
        return all(one.is_string or isinstance(one, exp.Column | exp.Subquery) for one in parent.iter_expressions())
    return isinstance(parent, _TAKE_TEXT)
