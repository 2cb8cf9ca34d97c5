"""Where in a grid the table is: its header, its data, and the rows that are neither."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest
from statistics import median_high

import numpy as np
import pyarrow.compute as pc  # type: ignore[import-untyped]

from estimation.errors import InputError, quoted
from estimation.tables import cells
from estimation.tables.cells import is_number, is_value, is_word
from estimation.tables.grid import Grid, Places
from estimation.tables.layout import NO_HEADER, Layout

SAMPLE = 200  # how many rows show what a file is like
COMMENT = r"(?:#+ |##|```|sep=)"
_SUMMARY = re.compile(
    r"(?i)(?:(?:grand |sub-?)?totals?(?: ?\(.*\))?|sum|all|overall|mean|average|avg|median|sd"
    r"|std\.? ?dev\.?|summe|gesamt|totale|totaal|합계|총계|소계|계|평균|合计|合計):?"
)
_REMARK = re.compile(r"[^\W\d][\w ]*:(?: .*)?|[©*].+|\(\d+ rows?\)|```", re.DOTALL)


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


class _Sample:
    """The first rows that hold anything, by their places in the grid."""

    def __init__(self, grid: Grid, places: Places) -> None:
        self.rows = {int(place): grid.row(place) for place in places[:SAMPLE]}
        plain = [row for row in self.rows.values() if not _is_comment(row)]
        # Titles may be many, but they come first.
        later = (plain or list(self.rows.values()))[len(plain) // 3 :]
        self.extent = median_high(map(_extent, later))
        self.filled = median_high(map(_filled, later))
        self.counts = [Counter(column) for column in zip_longest(*plain, fillvalue="")]
        self.typed = [
            index
            for index, column in enumerate(zip_longest(*later, fillvalue=""))
            if sum(map(is_value, column)) >= max(1, sum(map(is_word, column)))
        ]

    def typed_cells(self, row: list[str]) -> list[str]:
        """The cells in columns of numbers or outcomes."""
        return [row[index] for index in self.typed if index < len(row)]

    def names_in(self, row: list[str]) -> set[str]:
        """The cells that could name a column of numbers or outcomes, but not belong to it."""
        return {
            row[index]
            for index in self.typed
            if index < len(row) and self._is_name(index, row[index])
        }

    def _is_name(self, index: int, cell: str) -> bool:
        # A column called “y”, “n” or “T” is not an outcome, unless outcomes follow.
        if cell.lower() in cells.TRUTHS:
            others = (each for each in self.counts[index] if each != cell) if self.counts else ()
            return any(map(is_number, others))
        return is_word(cell)

    def recurs(self, index: int, cell: str) -> bool:
        return index < len(self.counts) and self.counts[index][cell] > 1


def find_structure(grid: Grid, layout: Layout) -> Structure:
    places = np.flatnonzero(grid.filled).astype(np.int32)
    if not len(places):
        raise InputError("The file is empty.")
    if layout.header:
        if layout.header > len(grid) or not grid.filled[layout.header - 1]:
            raise InputError(f"Row {layout.header} is empty, so it cannot be the header.")
        sample = _Sample(grid, places[places >= layout.header - 1])
        header = layout.header
    else:
        sample = _Sample(grid, places)
        header = _header(sample) if layout.header is None else NO_HEADER
    start = header or _first_data(sample)
    found = Structure(header, places[places >= start])
    if not len(found.rows):
        raise InputError(f"There are no rows below the header, which is row {header}.")
    if above := int((places < start).sum()) - bool(header):
        where = f"the header, row {header}" if header else f"the data, from row {start + 1}"
        lines = "1 line" if above == 1 else f"{above:,} lines"
        found.notes.append(f"Skipped {lines} above {where}, starting {_gist(grid.row(places[0]))}.")
    if header and layout.header is None and not sample.typed and sample.extent == 1:
        found.notes.append(
            f"Row {header}, {_gist(grid.row(header - 1))}, was taken as the header. "
            "If it is data, say that there is no header."
        )
    if not layout.keep_totals:
        _drop_ends(grid, sample, found)
        _drop_inner(grid, found)
    if not len(found.rows):
        raise InputError("The file has no rows of data, only a header, totals or remarks.")
    if blank := int((grid.filled[start : found.rows[-1]] == 0).sum()):
        found.left_out["blank"] = blank
    if header:
        _check_long_rows(grid, found)
    return found


def _header(sample: _Sample) -> int:
    if not sample.typed:
        return _header_over_labels(sample)
    above = list(takewhile(lambda place: not _is_data(sample, sample.rows[place]), sample.rows))
    ranks, block = {}, 0
    for place in above:
        row = sample.rows[place]
        block += place - 1 not in sample.rows
        names = sample.names_in(row) or _years(row)
        if names and (_filled(row) > 1 or _extent(row) >= sample.extent):
            # Of rows that are alike, the first after a gap: units and bad cells come below it.
            ranks[place] = (not _is_preamble(row), len(names), block, -place)
    return max(ranks, key=ranks.__getitem__) + 1 if ranks else NO_HEADER


def _header_over_labels(sample: _Sample) -> int:
    """With no numbers to go by, a header is a full row whose cells do not come up again."""
    full = [
        place
        for place, row in sample.rows.items()
        if _extent(row) >= sample.extent and not _is_preamble(row)
    ] or list(sample.rows)

    def is_new(place: int) -> bool:
        row = sample.rows[place]
        return any(cell and not sample.recurs(index, cell) for index, cell in enumerate(row))

    titled = len(full) > 2 and full[0] + 1 not in sample.rows and is_new(full[1])
    return full[titled] + 1 if is_new(full[0]) else NO_HEADER


def _is_data(sample: _Sample, row: list[str]) -> bool:
    return (
        _extent(row) >= sample.extent
        and any(map(is_value, sample.typed_cells(row)))
        and not (sample.names_in(row) or _years(row) or _is_preamble(row))
    )


def _first_data(sample: _Sample) -> int:
    """Where a table without a header starts."""
    for place, row in sample.rows.items():
        title = sample.filled > 1 and _filled(row) == 1 and is_word(max(row))
        if not _is_comment(row) and not (title and not sample.recurs(0, row[0])):
            return place
    return next(iter(sample.rows))


def _drop_ends(grid: Grid, sample: _Sample, found: Structure) -> None:
    """Leave out a row of units at the top, and totals and remarks at the bottom."""
    first = grid.row(found.rows[0])
    typed = [cell for cell in sample.typed_cells(first) if cell]
    units = all(re.fullmatch(r"[(\[].*\D.*[)\]]|\D.*", cell) for cell in typed)
    named = len(sample.names_in(first)) + any(cell[0] in "([" for cell in typed)
    if found.header and len(found.rows) > 1 and units and named > 1:
        found.notes.append(f"Row {found.rows[0] + 1}, {_gist(first)}, was taken for units.")
        found.leave_out(found.rows[:1], "of units")
    remarks_are_data = _REMARK.fullmatch(first[0])
    for place in found.rows[: -SAMPLE - 1 : -1][: len(found.rows) - 1]:
        row = grid.row(place)
        # A cell that the sample holds elsewhere is one of the data's own labels.
        own = place in sample.rows
        new = [
            cell
            for index, cell in enumerate(row)
            if is_word(cell)
            and not (index < len(sample.counts) and sample.counts[index][cell] > own)
        ]
        alone = _filled(row) == 1 < sample.filled and (" " in max(row) or len(row) < sample.extent)
        if any(map(_SUMMARY.fullmatch, new)) and any(map(is_number, row)):
            reason, kind = "of totals", "totals"
        elif new and (alone or (_REMARK.fullmatch(row[0]) and not remarks_are_data)):
            reason, kind = "in the footer", "a footer"
        else:
            break
        found.notes.append(f"Row {place + 1}, {_gist(row)}, was taken for {kind}.")
        found.leave_out(np.array([place]), reason)


def _drop_inner(grid: Grid, found: Structure) -> None:
    """Leave out comments, subtotals and repeats of the header, wherever they stand."""
    rows = found.rows
    leading = int(np.argmax(grid.occupied))
    firsts = grid.column(leading, rows)
    odd = cells.matching(firsts, rf"(?is){COMMENT}.*|(?:sub-?|grand )?totals?:?")
    suspects, texts = rows[odd], firsts.filter(odd)
    comments = cells.matching(texts, rf"(?s){COMMENT}.*")
    # Labels such as “# 1” fill their rows as the others do.
    comments &= ~cells.matching(texts, "# [0-9]+")
    subtotals = cells.matching(texts, "(?i)sub.*")
    found.leave_out(suspects[comments], "of comments")
    found.leave_out(suspects[subtotals], "of totals")
    if len(totals := suspects[cells.matching(texts, "(?i)(?:grand )?total.*")]):
        found.notes.append(
            f"Row {totals[0] + 1}, {_gist(grid.row(totals[0]))}, is used as data. "
            "If it adds up other rows, remove it."
        )
    if found.header:
        repeats = found.rows
        for index, name in enumerate(grid.row(found.header - 1)):
            same = pc.equal(pc.utf8_ltrim(grid.column(index, repeats), "\ufeff"), name)
            repeats = repeats[cells.as_mask(same)]
        # In one column, a label may well be the same as the column's name.
        if grid.filled[found.header - 1] > 1:
            found.leave_out(repeats, "repeating the header")


def _check_long_rows(grid: Grid, found: Structure) -> None:
    """A row may end in a remark. If it ends in data, a separator inside a cell has shifted it."""
    names = grid.row(found.header - 1)
    width = _extent(names)
    long = found.rows[grid.lengths[found.rows] > len(names)]
    last = grid.column(width - 1, found.rows[:SAMPLE])
    remarked: list[int] = []
    for index in range(width, int(grid.lengths[long].max(initial=0))):
        long = long[grid.lengths[long] > index]
        extra = grid.column(index, long)
        present = ~cells.matching(extra, "")
        data = cells.matching(extra, "|".join(cells.NUMBER.values()))
        shifted = long[present & (data | cells.as_mask(pc.is_in(extra, last)))]
        if len(shifted):
            raise InputError(
                f"Row {shifted[0] + 1}, {_gist(grid.row(shifted[0]))}, has more cells than the "
                f"header in row {found.header} has names. Put quotation marks around any cell that "
                "holds the separator, or name every column."
            )
        remarked.extend(long[present][:1])
    if remarked:
        found.notes.append(
            f"Row {min(remarked) + 1} has more cells than the header has names. "
            "They are kept in a column of their own."
        )


def _years(row: list[str]) -> set[str]:
    """Successive years, which head columns far more often than they fill a row."""
    numbers = [cell for cell in row if is_number(cell)]
    if len(numbers) < 2 or not re.fullmatch(r"(?:19|20)[0-9]{2}", numbers[0]):
        return set()
    successive = [str(int(numbers[0]) + step) for step in range(len(numbers))]
    return set(numbers) if numbers == successive else set()


def _is_comment(row: list[str]) -> bool:
    return bool(re.match(COMMENT, row[0])) or "".join(row) == "#"


def _is_preamble(row: list[str]) -> bool:
    return _is_comment(row) or (row[0].endswith(":") and _filled(row) <= 2)


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _extent(row: list[str]) -> int:
    return max(index + 1 for index, cell in enumerate(row) if cell)


def _gist(row: list[str]) -> str:
    return quoted(", ".join(filter(None, row)))
