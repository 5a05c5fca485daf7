"""Tell the totals and the notes among a sheet's rows from its data."""

import re
from bisect import bisect
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from footwork.core.errors import Unreadable
from footwork.toolbox.sql.samples import literal
from footwork.toolbox.tables import cells
from footwork.toolbox.tables.columns import number_sql
from footwork.toolbox.tables.grid import Cells, among

MENTIONS_TOTAL = r"(?i)total|^sum\b|^summe|^gesamt|^average|^mean\b|[合总總小共] *[计計]|汇总|总和|^平均"
NAMES_TOTAL = re.compile(
    r"(?i)((?P<sure>(grand|sub)[ -]?totals?|[合总小共總] *[计計]|汇总)|totals?|sum|summe|gesamt|总和"
    r"|(?P<average>average|mean|平均值?))[:：]?"
)
BEYOND_CHANCE = 5
"""So many digits of a row do not equal the sums of other rows by accident."""
_MOST_EXAMINED, _MOST_NOTES, _MOST_GROUPS = 8, 10, 20
Figures = NDArray[np.float64]


@dataclass
class Totals:
    """Rows of the grid, each with its first cell."""

    left_out: dict[int, str] = field(default_factory=dict)
    differing: dict[int, str] = field(default_factory=dict)
    """Those left out that are not the sum of their parts."""
    doubtful: dict[int, str] = field(default_factory=dict)
    """They may be totals, and are counted."""
    headers: list[int] = field(default_factory=list)
    sums: dict[int, float] = field(default_factory=dict)
    """Of the rows that are counted, for the columns of numbers."""


class _Group(NamedTuple):
    sums: Figures
    size: int


@dataclass
class _Candidate:
    """A row that is first or among the last, lacks a label, or has a word or a formula of a total."""

    row: int
    cells: list[str]
    gaps: int
    """How many of the labels that most rows have it lacks."""
    has_formula: bool

    def __post_init__(self) -> None:
        filled = [cell for cell in self.cells if cell.casefold() not in cells.MISSING]
        self.title = next(iter(filled), "")
        self.labels = [cell for cell in filled if not cells.is_figure(cell) and not cell.startswith("=")]
        self.has_figures = len(self.labels) < len(filled)
        self.name = next(filter(None, map(NAMES_TOTAL.fullmatch, self.labels)), None)
        self.is_marked = any(len(cell) < 45 and re.search(MENTIONS_TOTAL, cell) for cell in self.labels)


def totals_of(grid: Cells, header: Sequence[str], summing: Collection[int], blank: set[int], first_row: int) -> Totals:
    """`summing` are the rows that have a formula for it, and `blank` those that are empty or hidden."""
    sample = grid.sample()
    measures = _measures(sample)
    labels = [at for at in range(grid.width) if not at or at not in measures][:_MOST_EXAMINED]
    usual = [at for at in labels if sum(map(bool, sample[at])) * 2 >= len(sample[at]) > 0]
    examined = sorted({*labels, *measures})
    edges = [row for (row,) in grid.fetch(f"select rowid from cells order by 1 desc limit {_MOST_NOTES + 3}")]
    edges += [row for (row,) in grid.fetch("select rowid from cells limit 1")]
    signs = [among("rowid", [*edges, *summing]), *(f"c{at} is null" for at in usual)]
    signs += [f"c{at} = {literal(header[at])}" for at in examined if header[at]][:1]
    signs += [f"regexp_matches(c{at}, {literal(MENTIONS_TOTAL)})" for at in labels]
    shown = ", ".join(f"coalesce(c{at}, '')" for at in examined)
    totals, candidates = Totals(), list[_Candidate]()
    for row, *texts in grid.fetch(f"select rowid, {shown} from cells where {' or '.join(signs)} order by 1"):
        if texts != [header[at] for at in examined]:
            gaps = sum(not text for at, text in zip(examined, texts, strict=True) if at in usual)
            candidates.append(_Candidate(row, texts, gaps, row in summing))
            continue
        totals.headers.append(row)
        for above in candidates[-1:]:
            if above.row >= row - 2 and _is_heading(above, len(examined)):
                raise Unreadable(f"has a second table, from row {above.row + first_row}. Give each a sheet of its own.")
    _take_notes(candidates, blank, totals, len(examined))
    figures = np.zeros((grid.height, len(measures)))
    for place, value in enumerate(measures.values()):
        found = grid.db.execute(f"select rowid, coalesce({value}, 0) as value from cells").fetchnumpy()
        figures[found["rowid"], place] = found["value"]
    figures[list(totals.left_out)] = figures[totals.headers] = 0
    _take_totals(candidates, np.nan_to_num(figures, copy=False, posinf=0, neginf=0), totals)
    totals.sums = dict(zip(measures, figures.sum(0).tolist(), strict=True))
    return totals


def matched_digits(values: Figures, sums: Figures) -> int:
    """How many digits the values that equal their sums have, not counting zeros at the ends."""
    return sum(len(f"{abs(value):.12g}".replace(".", "").strip("0")) for value in values[_equal(values, sums)])


def _measures(sample: list[Sequence[str | None]]) -> dict[int, str]:
    """The SQL of the last few columns that are mostly numbers. A first column of numbers is as a rule an id."""
    measures: dict[int, str] = {}
    for at in reversed(range(len(sample))):
        filled = {cells.form_of(cell): cell for cell in sample[at] if cell and cell.casefold() not in cells.MISSING}
        numbers = {mark: [cell for cell in filled.values() if cells.number(cell, mark)] for mark in ".,"}
        mark = max(numbers, key=lambda one: len(numbers[one]))
        if numbers[mark] and len(numbers[mark]) * 2 >= len(filled) and (at or not measures):
            measures[at] = number_sql(f"c{at}", numbers[mark], mark, "DOUBLE")
        if len(measures) == _MOST_EXAMINED:
            break
    return measures


def _is_heading(row: _Candidate, width: int) -> bool:
    return width > 1 and not (row.has_figures or row.is_marked) and sum(map(bool, row.cells)) == 1


def _take_notes(candidates: list[_Candidate], blank: set[int], totals: Totals, width: int) -> None:
    """Notes are the last rows, if they have a few words and no figures, and stand below a gap or a total."""
    start = None
    for at in reversed(range(1, len(candidates))[-_MOST_NOTES:]):
        one, above = candidates[at], candidates[at - 1]
        is_full = len(one.labels) == width or (len(one.labels) > 1 and not one.gaps)
        if one.has_figures or one.has_formula or is_full or any(map(cells.date_formats, one.labels[:1])):
            break
        if one.row - 1 in blank or (above.has_figures and (above.name or above.has_formula or not above.labels)):
            start = at
    if start:
        totals.left_out.update((one.row, one.title) for one in candidates[start:])
        del candidates[start:]


def _take_totals(candidates: list[_Candidate], figures: Figures, totals: Totals) -> None:
    """Each is held against the rows since the top or since an earlier total, and against those below it."""
    running, position = _Group(np.zeros(figures.shape[1]), 0), 0
    starts = [running]  # What had been counted where each open group began.
    ends = [one.row for one in candidates if one.is_marked or one.gaps or one.has_formula] + [len(figures)]
    largest, has_bare_data = abs(figures).max(0, initial=0), False
    for index, one in enumerate(candidates):
        passed, values = _group(figures[position : one.row]), figures[one.row].copy()
        running, position = _Group(running.sums + passed.sums, running.size + passed.size), one.row
        if not (one.has_figures or one.has_formula):
            continue
        depths = [0, *range(len(starts))[1:][-_MOST_GROUPS:]]
        groups = [(_Group(running.sums - starts[at].sums, running.size - starts[at].size), at) for at in depths]
        groups.append((_group(figures[one.row + 1 : ends[bisect(ends, one.row)]]), len(starts) - 1))
        parts, depth = max(groups, key=lambda pair: (matched_digits(values, pair[0].sums), pair[0].size))
        digits, is_largest = matched_digits(values, parts.sums), bool((abs(values) >= largest)[values != 0].any())
        adds_up = digits > 0 and _equal(values, parts.sums)[values != 0].all()
        is_sum, is_last = adds_up and parts.size > 1, index >= len(candidates) - 3
        is_sure = digits >= BEYOND_CHANCE and parts.size > 1
        if one.name and len(one.labels) == 1:
            is_final = is_last and (is_largest or one.name["average"])
            is_total = digits or one.gaps or one.name["sure"] or is_final
        elif one.is_marked:
            is_near = is_last and parts.size > 1 and is_largest and np.allclose(values, running.sums, rtol=0.05)
            is_total = is_sum or is_sure or (one.name and digits) or (len(one.labels) == 1 and (one.gaps or is_near))
        elif one.gaps and not one.labels:
            is_final = is_last and not any(later.labels for later in candidates[index:])
            ends_table = is_final and ((digits and parts.size > 1) or candidates[index - 1].row in totals.left_out)
            is_total = is_sure or ends_table or (not has_bare_data and (is_sum or (adds_up and one.gaps > 1)))
        else:
            is_total = len(one.labels) <= 1 and (is_sure or (is_sum and one.gaps and digits > 2))
        if is_total or one.has_formula:
            totals.left_out[one.row] = one.labels[0] if one.labels else ""
            if one.is_marked and values.any() and not digits and not (one.name and one.name["average"]):
                totals.differing[one.row] = totals.left_out[one.row]
            figures[one.row] = 0
            starts[depth + 1 if digits else len(starts) :] = [running]
        else:
            has_bare_data |= not one.labels
            if one.name or (one.is_marked and is_largest) or (is_sum and (one.gaps or digits > 2)):
                totals.doubtful[one.row] = one.title


def _group(rows: Figures) -> _Group:
    return _Group(rows.sum(0), int(rows.any(1).sum()))


def _equal(values: Figures, sums: Figures) -> NDArray[np.bool_]:
    return abs(values - sums) <= 1e-6 + abs(sums) * 1e-11
