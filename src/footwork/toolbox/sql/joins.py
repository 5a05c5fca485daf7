"""How tables are joined by their foreign keys. A small model skips the tables on the way, and joins any two ids."""

from collections.abc import Sequence

from sqlglot import exp

from footwork.toolbox.sql.query import Query
from footwork.toolbox.sql.schema import MOST_COMPARED, Schema, bare


def from_clause(schema: Schema, tables: Sequence[str]) -> str:
    """The shortest that has all of `tables`, or "" if there is none or more than one.

    It follows foreign keys outward from one table. Any other way, as from orders through their customer to
    payments, would repeat rows, and so make a sum wrong.
    """
    wanted, found = list(dict.fromkeys(tables)), list[list[str]]()
    if len(wanted) < 2 or len(schema.table_names) > MOST_COMPARED:
        return ""
    for start in schema.table_names:
        ways = _ways_from(schema, start)
        if all(table in ways for table in wanted):
            found.append(list(dict.fromkeys(clause for table in wanted for clause in ways[table])))
    fewest = min(map(len, found), default=0)
    shortest = [clauses for clauses in found if len(clauses) == fewest]
    return " ".join(shortest[0]) if len(shortest) == 1 else ""


def wrong_joins(schema: Schema, query: Query) -> list[str]:
    """A note if `query` takes the id of one table for that of another. Such a join gives rows, and no error."""
    if len(list(query.tree.find_all(exp.Select))) > 1:  # A name may mean another table in each.
        return []
    used = {bare(name): name for name in schema.used_by(query)}
    tables = {bare(table.alias_or_name): used[name] for name, table in query.tables() if name in used}
    for equality in query.tree.find_all(exp.EQ):
        sides = [
            one for one in equality.iter_expressions() if isinstance(one, exp.Column) and bare(one.table) in tables
        ]
        if len({bare(one.name) for one in sides}) < 2:
            continue
        ours, theirs = (_owner(schema, tables[bare(one.table)], bare(one.name)) for one in sides)
        # Where the keys give no other way, the two may well belong together.
        if ours and theirs and ours != theirs and (clause := from_clause(schema, list(used.values()))):
            return [f"This takes ids of {ours} for ids of {theirs}. Run it again with: {clause}"]
    return []


def _ways_from(schema: Schema, start: str) -> dict[str, list[str]]:
    """Each table that the keys of `start` lead to, with the clauses of the shortest way there."""
    ways, queue = {start: [f"FROM {start}"]}, [start]
    for table in queue:
        links = schema.links(table)
        for link in links:
            # Of two keys to one table, such as origin and destination, only the model knows which is meant.
            if link.is_whole and link.table not in ways and sum(one.table == link.table for one in links) == 1:
                ways[link.table] = [*ways[table], link.join_from(table)]
                queue.append(link.table)
    return ways


def _owner(schema: Schema, table: str, column: str) -> str | None:
    """The table whose ids the column holds, if it is a key. A primary key may itself be a foreign one."""
    owner, seen = None, set()
    while (table, column) not in seen:
        seen.add((table, column))
        if link := next((one for one in schema.links(table) if one.is_whole and bare(one.column) == column), None):
            owner, table, column = link.table, link.table, bare(link.target)
    if owner is None and [bare(key) for key in schema.primary_key(table)] == [column]:
        return table
    return owner
