"""The rows of data in a grid, under named columns. A message about a cell says where it is."""

import copy
import re
import unicodedata
from dataclasses import replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from estimation.errors import InputError, quoted
from estimation.tables import arrays, cells
from estimation.tables.grid import Grid, Mask, Places, Texts
from estimation.tables.header import SAMPLE
from estimation.tables.layout import ENCODINGS, Layout
from estimation.tables.question import Answer, Question, listed
from estimation.tables.structure import Structure, find_structure


class Rows:
    def __init__(self, name: str, grid: Grid, layout: Layout, sheets: tuple[str, ...] = ()) -> None:
        structure = find_structure(grid, layout)
        self.name = name
        self.sheets = sheets
        self.tables = structure.tables  # the header row of each, if the file holds several
        self.left_out = dict(structure.left_out)  # rows that are not data: reason -> count
        self.notes = (*_notes_on(layout, sheets), *structure.notes)
        self._grid, self._settled = grid, layout
        self.asked = layout  # before anything was worked out from the file
        self._rows = structure.rows
        self._places = _name_columns(grid, structure)
        self.columns = tuple(self._places)
        decimal = layout.decimal or arrays.decimal_mark(
            pa.concat_arrays([grid.column(at, self._rows[:SAMPLE]) for at in self._places.values()])
        )
        # The decimal mark stays None where the first rows do not show it.
        self.layout = replace(layout, header=structure.header, decimal=decimal)

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def row_numbers(self) -> Places:
        """Each row's number in the file, as a spreadsheet would show it."""
        return self._rows + 1

    def row_number(self, row: int) -> int:
        return int(self._rows[row]) + 1

    def preview(self, rows: int = 10) -> dict[str, list[str]]:
        return {
            column: self._grid.column(place, self._rows[:rows]).to_pylist()
            for column, place in self._places.items()
        }

    def texts(self, column: str) -> Texts:
        return self._grid.column(self._places[self.find(column)], self._rows)

    def only(self, kept: Mask, reason: str) -> Self:
        """The same table with fewer rows."""
        table = copy.copy(self)
        table._rows = self._rows[kept]
        if not kept.all():
            table.left_out = self.left_out | {reason: int((~kept).sum())}
        return table

    def with_blank_rows(self) -> Self:
        """In a table of one column, a blank row is an empty cell."""
        table = copy.copy(self)
        start = self.layout.header or self._rows[0]
        blank = np.flatnonzero(self._grid.filled[start : self._rows[-1]] == 0) + start
        table._rows = np.union1d(self._rows, blank)
        table.left_out = {why: count for why, count in self.left_out.items() if why != "blank"}
        return table

    def named(self, wanted: str) -> str | None:
        """The column of this name, whatever the letter case and spacing."""
        if wanted in self._places:
            return wanted
        alike = [name for name in self.columns if cells.folded(name) == cells.folded(wanted)]
        return alike[0] if len(alike) == 1 else None

    def find(self, wanted: str) -> str:
        """The column's name as the table spells it."""
        if name := self.named(wanted):
            return name
        if re.fullmatch("[1-9][0-9]{0,3}", wanted) and int(wanted) <= len(self.columns):
            return self.columns[int(wanted) - 1]
        advice = "If the names are in another row, set the header row."
        raise InputError(f"There is no column {quoted(wanted)}. {self.describe_columns()} {advice}")

    def describe_columns(self) -> str:
        header = self.layout.header
        source = f"By the header in row {header}" if header else "With no header row"
        if len(self.sheets) > 1:
            source += (
                f" of the sheet {quoted(self.layout.sheet)} (the sheets are {listed(self.sheets)})"
            )
        if self.tables:
            source += f" (one of {len(self.tables)} tables)"
        return f"{source}, the columns are: {listed(self.columns, 20)}."

    def cell(self, column: str, row: int) -> str:
        place = self._places[self.find(column)]
        return str(self._grid.column(place, self._rows[row : row + 1])[0])

    def error(self, column: str, row: int, complaint: str, *answers: Answer) -> Question:
        where = f"Row {self.row_number(row)}, column {quoted(self.find(column))}"
        return Question(f"{where}: {quoted(self.cell(column, row))} {complaint}", *answers)

    def stray(self, column: str, row: int, complaint: str) -> Question:
        """A cell that is unlike its column, with the advice that suits the rest of its row."""
        cell, number = self.cell(column, row), self.row_number(row)
        skip = Answer.leaving_out(number)
        own = self._grid.row(number - 1)[:10]
        wordy = all(
            cells.is_word(each)
            and not each[0].isdigit()
            and arrays.among(self._grid.column(place, self._rows), [each]).sum() == 1
            for place, each in enumerate(own)
            if each
        )
        apart = row == 0 or number - self._rows[row - 1] > 2
        words = int(self._grid.filled[number - 1])
        advice = "Correct it, leave the row out, or name it as a placeholder for missing values."
        answers = [skip, Answer.missing(cell)]
        if wordy and (apart or words > 1) and row + 1 < len(self):
            below = Answer(f"Read the table that starts in row {number}", "header", number)
            rest = f"{number}-{self._rows[-1] + 1}"
            above = Answer(f"Read only the rows above row {number}", "leave_out", rest)
            advice = f"If it names a column, set the header row to {number}"
            if row:
                advice += f" for the second table, or leave out rows {rest} for the first"
            answers = [above, below] if row else [below]
            if not row or not apart:
                advice += ". If not, correct it or leave the row out"
                answers.append(skip)
            advice += "."
        return self.error(column, row, f"{complaint} {advice}", *answers)


def _notes_on(layout: Layout, sheets: tuple[str, ...]) -> list[str]:
    if len(sheets) > 1:
        return [f"Read the sheet {quoted(layout.sheet)}, of {len(sheets)}."]
    if layout.encoding and not layout.encoding.startswith("utf"):
        name = ENCODINGS.get(layout.encoding, layout.encoding)
        return [f"Read the text as {name}. If letters look wrong, choose another encoding."]
    return []


def _name_columns(grid: Grid, structure: Structure) -> dict[str, int]:
    """Each column's place in the grid, by a name of its own. Empty, nameless ones are left out."""
    lines = [structure.header - 1, *structure.header_lines] if structure.header else []
    names = {  # the first line that names a column holds
        place: unicodedata.normalize("NFC", " ".join(name.split()))
        for line in reversed(lines)
        for place, name in enumerate(grid.row(line))
        if name
    }
    rows, places = structure.rows, dict[str, int]()
    taken = set(names.values())
    for place in np.flatnonzero(grid.occupied).tolist():
        if place not in names:
            rows = rows[grid.lengths[rows] > place]
            if not pc.max(pc.binary_length(grid.column(place, rows))).as_py():
                continue
        name = base = names.get(place) or f"Column {place + 1}"
        copy = 1
        while name in places or (name in taken and name != names.get(place)):
            copy += 1
            name = f"{base} ({copy})"
        places[name] = place
    return places
