"""A few of a column's values, so that a model spells them as the data does."""

from collections.abc import Sequence

from footwork.core.text import shorten

MOST_CHOICES = 6
"""A column with no more different values than this has them all shown."""


def as_comment(values: Sequence[str]) -> str:
    """They are kept too short to hold an order, as the model sees them before it plans."""
    shown = values if len(values) <= MOST_CHOICES else values[:1]
    quoted = ["'" + shorten(value, 24).replace("'", "''").replace("*/", "* /") + "'" for value in shown]
    return f"/* {', '.join(quoted)}{', …' * (len(shown) < len(values))} */" if values else ""
