"""How tables are joined by their foreign keys. A small model skips the tables on the way."""

from collections.abc import Sequence

from footwork.toolbox.sql.schema import MOST_COMPARED, Schema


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
