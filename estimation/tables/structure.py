"""Where in a grid the table is: its header, its data, and the rows that are neither."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc  # type: ignore[import-untyped]

from estimation.errors import InputError, quoted
from estimation.formatting import counted
from estimation.tables import cells
from estimation.tables.grid import Grid, Places
from estimation.tables.header import COMMENT, SAMPLE, Top, extent, filled
from estimation.tables.layout import Layout

_LONGEST_FOOTER = 50
_TOTAL = r"(?i:(?:grand |sub-?)?totals?(?: ?\(.*\))?|sum|summe|gesamt|합계|총계|合计|合計):?"
# These can be real labels too: a rating, a state.
_STATISTIC = r"(?i:all|overall|mean|average|avg|median|min|max|s\.?d\.?|std\.? ?dev|계|평균):?"
_SUMMARY = f"{_TOTAL}|{_STATISTIC}"
_REMARK = r"(?s)[^\W\d][\w ]*:(?: .*)?|[©*].*\w.*|\(\d+ rows?\)|```"


@dataclass
class Structure:
    header: int  # counted from 1, or NO_HEADER
    rows: Places  # the data, counted from 0
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def leave_out(self, rows: Places, reason: str) -> None:
        if len(rows):
            self.rows = np.delete(self.rows, np.searchsorted(self.rows, rows))
            self.left_out[reason] += len(rows)


def find_structure(grid: Grid, layout: Layout) -> Structure:
    places = np.flatnonzero(grid.filled).astype(np.int32)
    if not len(places):
        raise InputError("The file is empty.")
    if layout.header and (layout.header > len(grid) or not grid.filled[layout.header - 1]):
        raise InputError(f"Row {layout.header} is empty, so it cannot be the header.")
    top = Top(grid, places[places >= (layout.header or 1) - 1])
    header = top.header() if layout.header is None else layout.header
    start = header or top.first_data()
    found = Structure(header, places[places >= start])
    if not len(found.rows):
        raise InputError(f"There are no rows below the header, which is row {header}.")
    if above := int((places < start).sum()) - bool(header):
        where = f"the header in row {header}" if header else f"row {start + 1}"
        first = _gist(grid.row(places[0]))
        found.notes.append(f"Skipped {counted(above, 'line')} of text above {where}, from {first}.")
    if header and layout.header is None and top.could_be_data(grid.row(header - 1)):
        doubt = "was taken for the header. If it is data, say that there is no header."
        found.notes.append(f"{_row(grid, header - 1)} {doubt}")
    if not layout.keep_all:
        _drop_units(grid, top, found)
        _drop_inner(grid, found)
        _drop_footer(grid, top, found)
    if blank := int((grid.filled[start : found.rows[-1]] == 0).sum()):
        found.left_out["blank"] = blank
    if header:
        _check_long_rows(grid, found)
    return found


def _drop_units(grid: Grid, top: Top, found: Structure) -> None:
    first = grid.row(found.rows[0])
    typed = list(filter(None, top.typed_cells(first)))
    units = all(re.fullmatch(r"\D.*", cell) and not cells.is_value(cell) for cell in typed)
    # One word among numbers could be a bad cell, unless it is in brackets or alone in its row.
    alone = filled(first) == 1 < top.filled and len(max(first)) <= 5
    signs = len(top.names_in(first)) + (alone or any(cell[0] in "([" for cell in typed))
    if found.header and len(found.rows) > 1 and units and signs > 1:
        found.notes.append(f"{_row(grid, found.rows[0])} was taken for units.")
        found.leave_out(found.rows[:1], "of units")


def _drop_inner(grid: Grid, found: Structure) -> None:
    """Leave out comments, subtotals and repeats of the header, wherever they stand."""
    firsts = grid.column(int(np.argmax(grid.occupied)), found.rows)
    odd = cells.matching(firsts, rf"(?is){COMMENT}.*|sub-?total:?")
    suspects, texts = found.rows[odd], firsts.filter(odd)
    subtotals = cells.matching(texts, "(?i)sub.*")
    found.leave_out(suspects[subtotals], "of totals")
    found.leave_out(suspects[~subtotals & ~cells.matching(texts, "# [0-9]+")], "of comments")
    # In a single column, a label may well be the same as the column's name.
    if found.header and grid.filled[found.header - 1] > 1:
        repeats = found.rows
        for index, name in enumerate(grid.row(found.header - 1)):
            same = pc.equal(pc.utf8_ltrim(grid.column(index, repeats), "\ufeff"), name)
            repeats = repeats[cells.as_mask(same)]
        found.leave_out(repeats, "repeating the header")
    if not len(found.rows):
        raise InputError("The file has no rows of data, only a header, totals or comments.")


def _drop_footer(grid: Grid, top: Top, found: Structure) -> None:
    """Leave out the totals and remarks at the bottom."""
    remarks_are_data = re.fullmatch(_REMARK, grid.row(found.rows[0])[0])
    for place in found.rows[:0:-1][:_LONGEST_FOOTER]:
        row = grid.row(place)
        words = [cell for cell in row if cells.is_word(cell)]
        alone = filled(row) == 1 < top.filled and (" " in max(row) or len(row) < top.extent)
        remark = alone or (re.fullmatch(_REMARK, row[0]) and not remarks_are_data)
        if _is_summary(grid, found.rows):
            reason, kind = "of totals", "totals"
        elif words and remark and _is_only(grid, found.rows, row.index(words[0])):
            reason, kind = "in the footer", "a footer"
        else:
            break
        found.notes.append(f"{_row(grid, place)} was taken for {kind}.")
        found.leave_out(found.rows[-1:], reason)
    for place in (*found.rows[:SAMPLE], found.rows[-1]):
        row = grid.row(place)
        pattern = _TOTAL if place < found.rows[-1] else _SUMMARY
        if _label_in(row, pattern) is not None:
            doubt = "is used as data. If it sums up other rows, remove it."
            found.notes.append(f"{_row(grid, place)} {doubt}")
            break


def _is_summary(grid: Grid, rows: Places) -> bool:
    """Whether the last of `rows` sums up the others."""
    row, before = grid.row(rows[-1]), grid.row(rows[-2])
    if (index := _label_in(row, _TOTAL)) is not None:
        return _is_only(grid, rows, index)
    if (index := _label_in(row, _STATISTIC)) is None or not _is_only(grid, rows, index):
        return False
    after_another = _label_in(before, _SUMMARY) is not None
    set_apart = not grid.filled[rows[-1] - 1] and rows[-2] - rows[0] == len(rows) - 2
    if after_another or set_apart:
        return True
    for index, cell in enumerate(row):
        for mark in cells.marks_for(cell):
            numbers = cells.parse(grid.column(index, rows), mark)
            others = numbers[:-1][np.abs(numbers[:-1]) < 1e100]
            # Half a unit in the last place shown, and never less than rounding leaves.
            slack = 0.5 * 0.1 ** len(cell.partition(mark)[2]) + 1e-12 * np.abs(others).sum()
            if len(others) > 1 and any(
                abs(statistic(others) - numbers[-1]) <= slack
                for statistic in (np.sum, np.mean, np.median)
            ):
                return True
    return False


def _label_in(row: list[str], pattern: str) -> int | None:
    """The place of a cell that matches, in a row that has numbers."""
    index = next((index for index, cell in enumerate(row) if re.fullmatch(pattern, cell)), None)
    return index if index is not None and any(map(cells.is_number, row)) else None


def _is_only(grid: Grid, rows: Places, index: int) -> bool:
    """Whether the last row's cell is the only one like it, and so not a label of the data's."""
    column = grid.column(index, rows)
    return bool(pc.index(column, column[-1]).as_py() == len(rows) - 1)


def _check_long_rows(grid: Grid, found: Structure) -> None:
    """A row may end in a remark. If it ends in data, a separator inside a cell has shifted it."""
    names = grid.row(found.header - 1)
    width = extent(names)
    long = found.rows[grid.lengths[found.rows] > len(names)]
    last = grid.column(width - 1, found.rows[:SAMPLE])
    remarked: list[int] = []
    for index in range(width, int(grid.lengths[long].max(initial=0))):
        long = long[grid.lengths[long] > index]
        extra = grid.column(index, long)
        present = ~cells.matching(extra, "")
        data = cells.matching(extra, cells.ANY_NUMBER) | cells.as_mask(pc.is_in(extra, last))
        data |= cells.among(extra, cells.TRUTHS)
        if len(shifted := long[present & data]):
            raise InputError(
                f"{_row(grid, shifted[0])} has more cells than the header in row {found.header} "
                "has names. Put quotation marks around any cell that holds the separator, "
                "or name every column."
            )
        remarked.extend(long[present][:1])
    if remarked:
        found.notes.append(
            f"Row {min(remarked) + 1} has more cells than the header has names. "
            "They are kept in a column of their own."
        )


def _row(grid: Grid, place: int) -> str:
    return f"Row {place + 1}, {_gist(grid.row(place))},"


def _gist(row: list[str]) -> str:
    return quoted(", ".join(filter(None, row)))
