"""Where one table ends and the next begins, in a file that holds several."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from estimation.tables.arrays import as_mask
from estimation.tables.cells import DATE, is_value, is_word
from estimation.tables.grid import Grid, Places
from estimation.tables.header import extent, filled, is_comment, is_preamble, years

_MOST = 1_000  # places to look at
_NEAR = 20  # rows


class Block(NamedTuple):
    """Rows of one shape, from `start` up to `stop`, with the titles above them. Counted from 0."""

    start: int
    header: int
    stop: int


def find_blocks(grid: Grid, places: Places) -> list[Block]:
    """A table starts with a row of names that is set off from the rows above, and unlike them."""
    starts, headers = [0], list[int]()
    for at in _candidates(grid, places):
        row = grid.row(places[at])
        if at + 1 == len(places) or not _heads(row, grid.row(places[at + 1])):
            continue
        top = at
        while top and at - top < _MOST and _is_title(grid.row(places[top - 1])):
            top -= 1
        if not headers:
            headers.append(int(places[at]))
        elif places[top - 1] > headers[-1]:
            apart = top < at or not grid.filled[places[at] - 1]
            above = [grid.row(each) for each in places[max(top - 3, 0) : top] if each > headers[-1]]
            if _is_another(row, grid.row(headers[-1]), above, apart=apart, titled=top < at) or (
                apart and _parts_labels(grid, places[max(top - _NEAR, 0) : at + _NEAR], places[at])
            ):
                starts.append(int(places[top]))
                headers.append(int(places[at]))
    return list(map(Block, starts, headers or [0], [*starts[1:], len(grid)]))


def _candidates(grid: Grid, places: Places) -> list[int]:
    """The first row, rows below a gap or a title, and rows that start as the first of those do."""
    above = np.append(np.int16(0), grid.filled[:-1])[places]
    wide = grid.filled[places] > 1
    below_gap = np.flatnonzero(wide & (above < 2))[:_MOST]
    if not len(below_gap):
        return []
    firsts = grid.column(0, places)
    alike = as_mask(pc.equal(firsts, firsts[below_gap[0]])) & wide
    commented = np.append(False, as_mask(pc.starts_with(firsts, "#"))[:-1]) & wide
    return sorted({*below_gap.tolist(), *np.flatnonzero(alike | commented)[:_MOST].tolist()})


def _heads(row: list[str], below: list[str]) -> bool:
    """Whether a row is all names, above a row that it covers."""
    names = all(_is_name(cell) or cell in years(row) for cell in row if cell)
    return names and extent(below) <= len(row) and not is_preamble(row)


def _is_another(
    row: list[str], header: list[str], above: list[list[str]], *, apart: bool, titled: bool
) -> bool:
    """One word among numbers could be a bad cell, so it takes two signs."""
    if row[: extent(row)] == header[: extent(header)]:
        return titled
    shared = bool({*filter(None, row)} & {*header})
    typed = {index for each in above for index, cell in enumerate(each) if _is_datum(cell)}
    named = {index for index, cell in enumerate(row) if cell}
    # Among labels, a row with fewer cells may only have some missing.
    resized = len(named) != filled(header) and (
        bool(typed - named) or titled or extent(row) > len(header)
    )
    signs = len(typed & named) + 2 * resized
    return signs > 0 and (apart or shared) and signs + shared + titled > 1


def _parts_labels(grid: Grid, near: Places, place: int) -> bool:
    """Whether a row parts two sets of recurring labels, and belongs to neither."""
    recurring = []
    for index, name in enumerate(grid.row(place)):
        above, below = (
            [*filter(None, grid.column(index, side).to_pylist())]
            for side in (near[near < place], near[near > place])
        )
        if not name or name in below or name in above[1:]:
            return False
        if len({*above}) < len(above) and len({*below}) < len(below):
            recurring.append(not {*above} & {*below})
    return any(recurring)


def _is_datum(cell: str) -> bool:
    return is_value(cell) or bool(re.fullmatch(DATE, cell))


def _is_name(cell: str) -> bool:
    return is_word(cell) and not _is_datum(cell)


def _is_title(row: list[str]) -> bool:
    return is_comment(row) or (filled(row) == 1 and _is_name(max(row)))
