"""Say whose an id is. Asked who sold most, a small model selects the id, and answers with that."""

from sqlglot import exp

from footwork.core.text import shorten
from footwork.toolbox.sql.query import Query
from footwork.toolbox.sql.rows import Rows
from footwork.toolbox.sql.schema import Schema

MOST_ROWS = 5


def names_of_ids(rows: Rows, query: Query, schema: Schema) -> list[str]:
    """A note for each foreign key's value in a short result that has no text of its own."""
    if len(rows.values) > MOST_ROWS or any(isinstance(cell, str) for row in rows.values for cell in row):
        return []
    links = [link for table in schema.used_by(query) for link in schema.links(table) if link.is_whole]
    computed = {one.alias.lower() for one in query.tree.find_all(exp.Alias) if not isinstance(one.this, exp.Column)}
    notes = []
    for at, column in enumerate(rows.columns):
        if column.lower() in computed:  # A count may be given the key's name.
            continue
        targets = {(link.table, link.target) for link in links if link.column.strip('"`').lower() == column.lower()}
        ids = dict.fromkeys(row[at] for row in rows.values if isinstance(row[at], int)) if len(targets) == 1 else {}
        for value in ids:
            if texts := schema.texts_of(*min(targets), value)[:2]:
                notes.append(f"{column} {value} is {', '.join(shorten(text, 40) for text in texts)}.")
    return notes
