"""Rows that sum up the others, with a label that says so or with none."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from estimation.numerics import Array
from estimation.tables import arrays, cells
from estimation.tables.grid import Grid, Places
from estimation.tables.header import SAMPLE, Top

TOTAL = (
    r"(?i:(?:grand |sub-?)?totals?(?: ?\(.*\))?"
    "|sum|summe|gesamt|totale|totaal|итого|всего|합계|총계|合计|合計):?"
)
# These can be real labels too: a rating, a state.
_STATISTIC = r"(?i:all|overall|mean|average|avg|median|min|max|s\.?d\.?|std\.? ?dev|계|평균):?"
SUMMARY = f"{TOTAL}|{_STATISTIC}"


def is_summary(grid: Grid, rows: Places) -> bool:
    """Whether the last of `rows` sums up the others."""
    row, before = grid.row(rows[-1]), grid.row(rows[-2])
    if (index := label_in(row, TOTAL)) is not None:
        return is_only(grid, rows, index)
    if (index := label_in(row, _STATISTIC)) is None:
        # Whatever the language of its label, two large sums are no chance.
        large = cells.is_word(row[0]) and all(len(cell) != 1 for cell in row)
        return large and 3 < len(rows) <= SAMPLE and _matches(grid, rows, -1, np.sum) > 1
    if not is_only(grid, rows, index):
        return False
    after_another = label_in(before, SUMMARY) is not None
    set_apart = not grid.filled[rows[-1] - 1] and rows[-2] - rows[0] == len(rows) - 2
    if after_another or set_apart:
        return True
    return _matches(grid, rows, -1, np.sum, np.mean, np.median) > 0


def is_bare_total(grid: Grid, top: Top, rows: Places, end: int) -> bool:
    """Whether the first or last row lacks a label that the others have, and holds their sums."""
    total = label_in(grid.row(rows[end]), TOTAL) is not None
    if not total and not lacks_label(grid, rows, end, []):
        return False
    # Among a few rows of small numbers, or of nothing but numbers, one sum could be chance.
    large = any(len(cell) > 1 for cell in grid.row(rows[end]))
    telling = total or len(rows) > 4 or (large and lacks_label(grid, rows, end, top.typed))
    if _matches(grid, rows, end, np.sum) > (not telling):
        return True
    # A report may list only its top rows, under a total of all.
    labelled = total or lacks_label(grid, rows, end, top.typed)
    return labelled and len(rows) > 3 and _matches(grid, rows, end, np.sum, or_more=True) > 1


def lacks_label(grid: Grid, rows: Places, end: int, skipped: list[int]) -> bool:
    """Whether the first or last row alone lacks a cell that could be a label."""
    row = grid.row(rows[end])
    numbers = [index for index, cell in enumerate(row) if cells.is_number(cell)]
    other = grid.row(rows[-1 - end])
    labels = [
        at
        for at, cell in enumerate(other)
        if at < max(numbers, default=0) or (numbers and cells.is_word(cell))
    ]
    empty = [at for at in labels if not any(row[at : at + 1]) and at not in skipped]
    return any(arrays.matching(grid.column(at, rows), "").sum() == 1 for at in empty[:5])


def _matches(
    grid: Grid, rows: Places, end: int, *statistics: Callable[[Array], float], or_more: bool = False
) -> int:
    """How many numbers in the first or last row are a statistic of the rest of their column."""
    count = 0
    for index, cell in enumerate(grid.row(rows[end])):
        found = False
        for mark in cells.marks_for(cell):
            numbers = arrays.parse(grid.column(index, rows), mark)
            others = np.delete(numbers, end)
            others = others[np.abs(others) < 1e100]
            # Half a unit in the last place shown, and never less than rounding leaves.
            slack = 0.5 * 0.1 ** len(cell.partition(mark)[2]) + 1e-12 * np.abs(others).sum()
            found |= int(np.count_nonzero(others)) > 1 and any(
                -slack <= numbers[end] - statistic(others) <= (np.inf if or_more else slack)
                for statistic in statistics
            )
        count += found
    return count


def label_in(row: list[str], pattern: str) -> int | None:
    """The place of a cell that matches, in a row that has numbers."""
    index = next((index for index, cell in enumerate(row) if re.fullmatch(pattern, cell)), None)
    return index if index is not None and any(map(cells.is_number, row)) else None


def is_only(grid: Grid, rows: Places, index: int) -> bool:
    """Whether the last row's cell is the only one like it, and so not a label of the data's."""
    column = grid.column(index, rows)
    return bool(pc.index(column, column[-1]).as_py() == len(rows) - 1)
