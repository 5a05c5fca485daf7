"""Say whose an id is. Asked who sold most, a small model selects the id, and answers with that."""

import re

from footwork.core.text import shorten
from footwork.toolbox.sql.rows import Rows
from footwork.toolbox.sql.schema import Schema

MOST_ROWS = 5


def names_of_ids(rows: Rows, statement: str, schema: Schema) -> list[str]:
    """A note for each foreign key's value in a short result that has no text of its own."""
    if len(rows.values) > MOST_ROWS or any(isinstance(cell, str) for row in rows.values for cell in row):
        return []
    if not any(column.isidentifier() for column in rows.columns):  # Sums and counts, which are no ids.
        return []
    links = [link for table in schema.named_in(statement) for link in schema.links(table) if link.is_whole]
    notes = []
    for at, column in enumerate(rows.columns):
        if re.search(rf"""\)\s*(as\s+)?["`]?{re.escape(column)}\b""", statement, re.IGNORECASE):
            continue  # It is a count that was given the key's name.
        targets = {(link.table, link.target) for link in links if link.column.strip('"`').lower() == column.lower()}
        ids = dict.fromkeys(row[at] for row in rows.values if isinstance(row[at], int)) if len(targets) == 1 else {}
        for value in ids:
            if texts := schema.texts_of(*min(targets), value)[:2]:
                notes.append(f"({column} {value} is {', '.join(shorten(text, 40) for text in texts)}.)")
    return notes
