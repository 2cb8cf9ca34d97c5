"""Where in a grid the table is: its header, its data, and the rows that are neither."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np
import pyarrow.compute as pc

from estimation.errors import InputError, quoted
from estimation.formatting import counted
from estimation.tables import arrays, cells
from estimation.tables.blocks import Block, find_blocks
from estimation.tables.grid import Grid, Places
from estimation.tables.header import COMMENT, LONGEST_HEADER, SAMPLE, Top, extent, filled
from estimation.tables.layout import Layout, spans
from estimation.tables.question import Answer, Question
from estimation.tables.sums import (
    SUMMARY,
    TOTAL,
    is_bare_total,
    is_only,
    is_summary,
    label_in,
    lacks_label,
)

_LONGEST_FOOTER = 50
_REMARK = r"(?s)[^\W\d][\w ]*:(?: .*)?|[©*].*\w.*|\(\d+ rows?\)|```"


@dataclass
class Structure:
    header: int  # counted from 1, or NO_HEADER
    rows: Places  # the data, counted from 0
    tables: tuple[int, ...]  # the header row of each table, in a file that holds several
    header_lines: list[int] = field(default_factory=list)  # below the first, counted from 0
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
    blocks = find_blocks(grid, places)
    block = _chosen(grid, blocks, layout.header)
    if len(blocks) > 1:
        places = places[(places >= block.start) & (places < block.stop)]
    top = Top(grid, places[np.searchsorted(places, (layout.header or 1) - 1) :][:SAMPLE])
    header = top.header() if layout.header is None else layout.header
    start = header or top.first_data()
    tables = tuple(header if each == block else each.header + 1 for each in blocks)
    found = Structure(header, places[places >= start], tables if len(tables) > 1 else ())
    if not len(found.rows):
        raise InputError(f"There are no rows below the header, which is row {header}.")
    if found.tables:
        others = ", ".join(str(each.header + 1) for each in blocks[:10] if each != block)
        found.notes.append(
            f"The file holds {len(blocks):,} tables. This is the one in rows {max(start, 1)} to "
            f"{places[-1] + 1}. For another, set the header row to its first row: {others}."
        )
    if above := int((places < start).sum()) - bool(header):
        where = f"the header in row {header}" if header else f"row {start + 1}"
        first = _gist(grid.row(places[0]))
        found.notes.append(f"Skipped {counted(above, 'line')} of text above {where}, from {first}.")
    if header and layout.header is None and top.could_be_data(grid.row(header - 1)):
        doubt = "was taken for the header. If it is data, say that there is no header."
        found.notes.append(f"{_row(grid, header - 1)} {doubt}")
    if not layout.keep_all:
        _drop_header_lines(grid, top, found)
        _drop_inner(grid, found)
        _drop_footer(grid, top, found)
    if blank := int((grid.filled[start : found.rows[-1]] == 0).sum()):
        found.left_out["blank"] = blank
    for low, high in spans(layout.leave_out):
        found.leave_out(
            found.rows[slice(*np.searchsorted(found.rows, [low - 1, high]))], "by choice"
        )
    if not len(found.rows):
        raise InputError("Every row has been left out.")
    if header:
        _check_long_rows(grid, found)
    return found


def _chosen(grid: Grid, blocks: list[Block], header: int | None) -> Block:
    if header:
        return next(block for block in blocks if header <= block.stop)
    # Two columns just above a wider table are its particulars, such as the author and the date.
    first, second, *_ = *blocks, blocks[0]
    particulars = grid.filled[first.header] == 2 < grid.filled[second.header]
    particulars &= second.start == second.header or second.stop > 2 * first.stop
    if particulars and all(map(cells.is_word, grid.row(first.header + 1)[:1])):
        return second
    return first


def _drop_header_lines(grid: Grid, top: Top, found: Structure) -> None:
    """Leave out the rows below the header that are more of it."""
    first = found.rows[:-1][: LONGEST_HEADER if found.header else 0].tolist()
    wordy = list(takewhile(lambda at: not any(map(cells.is_value, grid.row(at))), first))
    lines = [place for place in wordy if top.continues_header(grid.row(place))]
    found.header_lines = [place for place in wordy if lines and place <= lines[-1]]
    for place in found.header_lines:
        short = all(len(cell) <= 7 or cell[0] in "([" for cell in grid.row(place))
        found.notes.append(
            f"{_row(grid, place)} was taken for {'units' if short else 'more of the header'}."
        )
        found.leave_out(found.rows[:1], "of units" if short else "in the header")


def _drop_inner(grid: Grid, found: Structure) -> None:
    """Leave out comments, subtotals and repeats of the header, wherever they stand."""
    firsts = grid.column(int(np.argmax(grid.occupied)), found.rows)
    odd = arrays.matching(firsts, rf"(?is){COMMENT}.*|sub-?total:?|.* total")
    suspects, texts = found.rows[odd], firsts.filter(odd)
    comments = arrays.matching(texts, f"(?is){COMMENT}.*")
    subtotals = arrays.matching(texts, "(?i)sub-?total:?")
    if (~comments).sum() > 1:  # a pivot table writes “North Total” below the rows of “North”
        stems = pc.utf8_slice_codeunits(texts, 0, -len(" total"))
        subtotals |= (
            ~comments & arrays.as_mask(pc.is_in(stems, firsts)) & (grid.filled[suspects] > 1)
        )
    found.leave_out(suspects[subtotals], "of totals")
    found.leave_out(suspects[comments & ~arrays.matching(texts, "# [0-9]+")], "of comments")
    # In a single column, a label may well be the same as the column's name.
    if found.header and grid.filled[found.header - 1] > 1:
        repeats = found.rows
        for index, name in enumerate(grid.row(found.header - 1)):
            same = pc.equal(pc.utf8_ltrim(grid.column(index, repeats), "\ufeff"), name)
            repeats = repeats[arrays.as_mask(same)]
        for place in repeats[grid.filled[repeats - 1] == 0][:1]:
            found.notes.append(
                f"Row {place + 1} repeats the header, and the rows below it were added to those "
                f"above. If they are another table, leave out "
                f"rows {place + 1}-{found.rows[-1] + 1}."
            )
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
        if is_summary(grid, found.rows) or is_bare_total(grid, top, found.rows, -1):
            reason, kind = "of totals", "totals"
        elif words and remark and is_only(grid, found.rows, row.index(words[0])):
            reason, kind = "in the footer", "a footer"
        else:
            break
        found.notes.append(f"{_row(grid, place)} was taken for {kind}.")
        found.leave_out(found.rows[-1:], reason)
    if is_bare_total(grid, top, found.rows, 0):
        found.notes.append(f"{_row(grid, found.rows[0])} was taken for totals.")
        found.leave_out(found.rows[:1], "of totals")
    for place in (*found.rows[:SAMPLE], found.rows[-1]):
        row = grid.row(place)
        pattern = TOTAL if place < found.rows[-1] else SUMMARY
        unlabelled = place == found.rows[-1] and lacks_label(grid, found.rows, -1, top.typed)
        if unlabelled or label_in(row, pattern) is not None:
            doubt = "is used as data. If it sums up other rows, leave it out."
            found.notes.append(f"{_row(grid, place)} {doubt}")
            break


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
        present = ~arrays.matching(extra, "")
        data = arrays.matching(extra, cells.ANY_NUMBER) | arrays.as_mask(pc.is_in(extra, last))
        data |= arrays.among(extra, cells.TRUTHS)
        if len(shifted := long[present & data]):
            raise Question(
                f"{_row(grid, shifted[0])} has more cells than the header in row {found.header} "
                "has names. Put quotation marks around any cell that holds the separator, "
                "or name every column.",
                Answer.leaving_out(shifted[0] + 1),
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
