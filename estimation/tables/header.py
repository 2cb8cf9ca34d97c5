"""Which of a file's first rows names the columns."""

import re
from collections import Counter
from itertools import takewhile, zip_longest
from statistics import median_high

from estimation.tables.cells import TRUTHS, is_number, is_value, is_word
from estimation.tables.grid import Grid, Places
from estimation.tables.layout import NO_HEADER

SAMPLE = 200  # how many rows show what a file is like
LONGEST_HEADER = 4  # rows
COMMENT = r"(?:#+ |##|```|sep=)"
# A number gone wrong, which is never a column's name: #DIV/0!, -inf, (2.5), <0.1.
_SPOILT = re.compile(r"(?i)#.+[!?]|[-+]?(?:inf|infinity|∞)|\W*\d[\W\d]*")
_NUMBERED = re.compile(r"(?i)q\d")


class Top:
    """The first rows that hold anything, by their places in the grid."""

    def __init__(self, grid: Grid, places: Places) -> None:
        self.rows = {int(place): grid.row(place) for place in places[:SAMPLE]}
        plain = [row for row in self.rows.values() if not is_comment(row)]
        plain = plain or list(self.rows.values())
        later = plain[len(plain) // 3 :]  # titles may be many, but they come first
        self.extent = median_high(map(extent, later))
        self.filled = median_high(map(filled, later))
        # A name that two lines of a header share still comes up only once.
        lines = next((at for at, row in enumerate(plain) if any(map(is_value, row))), 0)
        lines = lines if lines <= LONGEST_HEADER else 0
        self._counts = [
            Counter([*set(column[:lines]), *column[lines:]])
            for column in zip_longest(*plain, fillvalue="")
        ]
        columns = list(enumerate(zip_longest(*later, fillvalue="")))
        self.numeric = {index for index, column in columns if any(map(is_number, column))}
        # The columns of numbers or outcomes, where a name stands out.
        self.typed = [
            index
            for index, column in columns
            if sum(map(is_value, column)) >= max(1, sum(map(is_word, column)))
        ]

    def header(self) -> int:
        """The header's row, counted from 1; or NO_HEADER."""
        if not self.typed:
            return self._header_over_labels()
        ranks, block = {}, 0
        for place, row in takewhile(lambda each: not self._is_data(each[1]), self.rows.items()):
            block += place - 1 not in self.rows
            names = self.names_in(row)
            if names and (filled(row) > 1 or extent(row) >= self.extent):
                # Of rows that are alike, the first after a gap: units and bad cells come below it.
                ranks[place] = (not is_preamble(row), len(names), block, -place)
        if not ranks:
            return NO_HEADER
        best = max(ranks, key=ranks.__getitem__)
        # A row that leaves the first column to the row above it is the second line of a header.
        above = self.rows.get(best - 1, [""])
        second = not self.rows[best][0] and above[0] and filled(above) > 1
        return best if second and not is_preamble(above) else best + 1

    def continues_header(self, row: list[str]) -> bool:
        """Whether a row is too unlike the data to be data: units, or a survey's questions."""
        present = {index: cell for index, cell in enumerate(row) if cell}
        new = all(self._is_new(*each) for each in present.items())
        if not all(map(is_word, present.values())) or not (new or (self.typed and not row[0])):
            return False
        # One word among numbers could be a bad cell, so it takes two signs.
        signs = sum(
            self._stands_out(index, cell) and not cell[0].isdigit()
            for index, cell in present.items()
        )
        signs += sum(cell[0] in "([{" or cell[-1] in "?:" for cell in present.values())
        signs += len(set(present.values())) < len(present)
        signs += 0 not in present or len(present) == 1 < self.filled
        return signs > 1

    def first_data(self) -> int:
        """Where a table without a header starts."""
        for place, row in self.rows.items():
            title = filled(row) == 1 < self.filled and is_word(row[0]) and self._is_new(0, row[0])
            if not title and not is_comment(row):
                return place
        return next(iter(self.rows))

    def could_be_data(self, row: list[str]) -> bool:
        """Whether a row that was taken for the header leaves room for doubt."""
        if self.extent > 1:
            return any(map(is_number, self.typed_cells(row)))
        return not self.typed or bool(re.search(r"\d", row[0]))

    def typed_cells(self, row: list[str]) -> list[str]:
        return [row[index] for index in self.typed if index < len(row)]

    def names_in(self, row: list[str]) -> set[str]:
        """The cells that could name a column of numbers or outcomes, but not belong to it."""
        typed = zip(self.typed, self.typed_cells(row), strict=False)
        return {cell for index, cell in typed if self._is_name(index, cell)} or years(row)

    def _stands_out(self, index: int, cell: str) -> bool:
        """Whether a new word is odd in its column: among numbers, or a few recurring labels."""
        counts = self._counts[index] if index < len(self._counts) else Counter[str]()
        times = sorted(counts.values())
        settled = sum(times) > 10 and min(times[2:], default=0) > 1
        # A survey's question is long, or stands below its number.
        question = len(cell) > 30 or (" " in cell and any(map(_NUMBERED.match, counts)))
        longest = len(cell) == max(map(len, counts), default=0)
        return index in self.typed or settled or (question and longest and times[-1] > 1)

    def _is_name(self, index: int, cell: str) -> bool:
        if index in self.numeric:
            return (is_word(cell) or cell.lower() in TRUTHS) and not _SPOILT.fullmatch(cell)
        return is_word(cell) and self._counts[index][cell] == 1

    def _is_new(self, index: int, cell: str) -> bool:
        """Whether a cell is unlike the rest of its column."""
        counts = self._counts[index] if cell and index < len(self._counts) else Counter[str]()
        return counts[cell] == 1 and any(each.lower() not in TRUTHS for each in counts if each)

    def _is_data(self, row: list[str]) -> bool:
        return (
            extent(row) >= self.extent
            and any(map(is_value, self.typed_cells(row)))
            and not (self.names_in(row) or is_preamble(row))
        )

    def _header_over_labels(self) -> int:
        """With no numbers to go by, a header is a full row whose cells do not come up again."""
        full = [
            place
            for place, row in self.rows.items()
            if extent(row) >= self.extent and not is_preamble(row)
        ] or list(self.rows)
        new = [any(self._is_new(*each) for each in enumerate(self.rows[at])) for at in full[:2]]
        titled = len(full) > 2 and full[0] + 1 not in self.rows and new[1]
        return full[titled] + 1 if new[0] else NO_HEADER


def filled(row: list[str]) -> int:
    return sum(map(bool, row))


def extent(row: list[str]) -> int:
    """How far a row reaches."""
    return max(index + 1 for index, cell in enumerate(row) if cell)


def years(row: list[str]) -> set[str]:
    """Successive years, which head columns far more often than they fill a row."""
    numbers = [cell for cell in row if is_number(cell)]
    if len(numbers) < 2 or not re.fullmatch(r"(?:19|20)[0-9]{2}", numbers[0]):
        return set()
    successive = [str(int(numbers[0]) + step) for step in range(len(numbers))]
    return set(numbers) if numbers == successive else set()


def is_comment(row: list[str]) -> bool:
    return bool(re.match(COMMENT, row[0])) or "".join(row) == "#"


def is_preamble(row: list[str]) -> bool:
    return is_comment(row) or (row[0].endswith(":") and filled(row) <= 2)
