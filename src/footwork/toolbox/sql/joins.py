"""How tables are joined by their foreign keys. A small model skips the tables on the way, and joins any two ids."""

import re
from collections.abc import Sequence

from footwork.toolbox.sql.schema import MOST_COMPARED, Schema, bare

_ALIAS = re.compile(r"(?i)\b(?:from|join)\s+(\w+)\s+(?:as\s+)?(?!on\b|join\b)(\w+)")
_EQUALITY = re.compile(r"(\w+)\.(\w+)\s*=\s*(\w+)\.(\w+)")


def joined(schema: Schema, tables: Sequence[str]) -> str:
    """The shortest FROM clause that has all of `tables`, or "".

    It follows foreign keys outward from one table. Any other way, as from orders through their customer to
    payments, would repeat rows, and so make a sum wrong.
    """
    wanted, found = list(dict.fromkeys(tables)), []
    for start in schema.table_names[:MOST_COMPARED] if len(wanted) > 1 else ():
        ways = _ways_from(schema, start)
        if all(table in ways for table in wanted):
            found.append(dict.fromkeys(clause for table in wanted for clause in ways[table]))
    return " ".join(min(found, key=len, default=()))


def wrong_joins(schema: Schema, statement: str) -> list[str]:
    """A note if `statement` takes the id of one table for that of another. Such a join gives rows, and no error."""
    tables = {bare(name): name for name in schema.named_in(statement)}
    tables |= {alias: tables[name] for name, alias in _ALIAS.findall(bare(statement)) if name in tables}
    for left, left_column, right, right_column in _EQUALITY.findall(bare(statement)):
        if left not in tables or right not in tables or left_column == right_column:
            continue
        pair = [tables[left], tables[right]]
        owners = [_owner(schema, pair[0], left_column), _owner(schema, pair[1], right_column)]
        if None in owners or owners[0] == owners[1]:
            continue
        mistake = f"This takes ids of {owners[0]} for ids of {owners[1]}."
        if way := joined(schema, pair):
            return [f"({mistake} Run it again with: {way})"]
        if owners != pair:  # Two primary keys may belong together, though no foreign key says so.
            return [f"({mistake} No key joins these two tables. Use others.)"]
    return []


def _ways_from(schema: Schema, start: str) -> dict[str, list[str]]:
    """Each table that the keys of `start` lead to, with the clauses of the shortest way there."""
    ways, queue = {start: [f"FROM {start}"]}, [start]
    for table in queue:
        for link in schema.links(table):
            if link.is_whole and link.table not in ways and link.table in schema.table_names:
                join = f"JOIN {link.table} ON {table}.{link.column} = {link.table}.{link.target}"
                ways[link.table] = [*ways[table], join]
                queue.append(link.table)
    return ways


def _owner(schema: Schema, table: str, column: str) -> str | None:
    """The table whose ids the column holds, if it is a key. A primary key may itself be a foreign one."""
    owner, seen = None, set()
    while (table, column) not in seen:
        seen.add((table, column))
        links = schema.links(table) if table in schema.table_names else []
        if link := next((one for one in links if bare(one.column) == column), None):
            owner, table, column = link.table, link.table, bare(link.target)
    if owner is None and [bare(key) for key in schema.primary_key(table)] == [column]:
        return table
    return owner
