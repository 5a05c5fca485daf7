"""One grid of cells, and what its file says about them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

Row = tuple[int, list[str]]
"""The number that the user sees beside it, and its cells as they are shown."""


class UnsavedFormula(str):
    """A cell that has only its formula, such as =A1*2, as no spreadsheet has worked it out yet."""


@dataclass
class Sheet:
    """Rows count from 1, and columns from 0."""

    name: str
    rows: Callable[[], Iterator[Row]]
    """From the top, each time that it is called."""
    separator: str = ""
    text_from: Callable[[int], Iterator[str]] | None = None
    """The file's text from a line on, in blocks of whole lines, if any CSV parser would read it as `rows` does."""
    is_hidden: bool = False
    lacks_formats: bool = False
    """It is of a kind of workbook whose number formats and hidden rows cannot be read."""
    hidden_rows: set[int] = field(default_factory=set)
    folded_rows: set[int] = field(default_factory=set)
    """Those that a filter or a closed group hides for the time being."""
    hidden_columns: set[int] = field(default_factory=set)
    summing_rows: set[int] = field(default_factory=set)
    """Those with a formula that sums up its own column."""
    decimal_columns: set[int] = field(default_factory=set)
    """Those with a fraction that is stored as a number, so that its point is surely a decimal point."""
    merged_copies: dict[int, list[int]] = field(default_factory=dict)
    """For a column, the rows that have their cell from a merged one above them."""
