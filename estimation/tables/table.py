"""A table that has been read: named columns, to be taken as text, labels or numbers."""

import re
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

from estimation.errors import InputError, quoted
from estimation.numerics import Array
from estimation.tables import cells
from estimation.tables.grid import Grid, Places, Texts
from estimation.tables.header import SAMPLE
from estimation.tables.layout import Layout
from estimation.tables.structure import Structure

_MARKS = {".": "point", ",": "comma"}


class Coded(NamedTuple):
    """Labels in order of first appearance, and each row's place among them (−1 if missing)."""

    labels: Texts
    codes: Places


class Table:
    """A column is found by its name, whatever the letter case and spacing, or by its number."""

    def __init__(
        self, name: str, grid: Grid, structure: Structure, layout: Layout, sheets: tuple[str, ...]
    ) -> None:
        self.name = name
        self.sheets = sheets
        self.left_out = dict(structure.left_out)  # rows that are not data: reason -> count
        self.notes = tuple(structure.notes)
        self._grid = grid
        self._rows = structure.rows
        self._lengths = grid.lengths[structure.rows]
        self._places = _name_columns(grid, structure)
        self.columns = tuple(self._places)
        decimal = layout.decimal or cells.decimal_mark(
            pa.concat_arrays([self.sample(column) for column in self.columns])
        )
        # The decimal mark stays None where the first rows do not show it.
        self.layout = replace(layout, header=structure.header, decimal=decimal)

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def row_numbers(self) -> Places:
        """Each row's number in the file, as a spreadsheet would show it."""
        return self._rows + 1

    def preview(self, rows: int = 10) -> dict[str, list[str]]:
        return {
            column: self._grid.column(place, self._rows[:rows]).to_pylist()
            for column, place in self._places.items()
        }

    def text(self, column: str) -> list[str]:
        """The column as it was written."""
        texts: list[str] = self._texts(column).to_pylist()
        return texts

    def labels(self, column: str) -> list[str | None]:
        """The column as labels, with None for missing."""
        labels, codes = self.coded(column)
        choices = [*labels.to_pylist(), None]
        return [choices[code] for code in codes.tolist()]

    def numbers(self, column: str) -> Array:
        """The column as numbers, with NaN for missing."""
        return self.read_numbers(column)[0]

    @cached_property
    def numeric_columns(self) -> tuple[str, ...]:
        """The columns whose first cells are mostly numbers."""
        return tuple(column for column in self.columns if self._looks_numeric(column))

    def placeholder(self, column: str) -> str | None:
        """A far-off number that comes up many times, and so may stand for “missing”."""
        numbers = self.numbers(column)
        suspect = suspected_placeholder(numbers)
        return None if suspect is None else self.cell(column, int(np.argmax(numbers == suspect)))

    def find(self, wanted: str) -> str:
        """The column's name as the table spells it."""
        if wanted in self._places:
            return wanted
        alike = [name for name in self.columns if cells.folded(name) == cells.folded(wanted)]
        if len(alike) == 1:
            return alike[0]
        if re.fullmatch("[1-9][0-9]{0,3}", wanted) and int(wanted) <= len(self.columns):
            return self.columns[int(wanted) - 1]
        advice = "If the names are in another row, set the header row."
        raise InputError(f"There is no column {quoted(wanted)}. {self.describe_columns()} {advice}")

    def describe_columns(self) -> str:
        header = self.layout.header
        source = f"By the header in row {header}" if header else "With no header row"
        if len(self.sheets) > 1:
            source += f" of the sheet {quoted(self.layout.sheet)} (one of {len(self.sheets)})"
        return f"{source}, the columns are: {listed(self.columns, 20)}."

    def cell(self, column: str, row: int) -> str:
        place = self._places[self.find(column)]
        return str(self._grid.column(place, self._rows[row : row + 1])[0])

    def error(self, column: str, row: int, complaint: str) -> InputError:
        where = f"Row {self._rows[row] + 1}, column {quoted(self.find(column))}"
        return InputError(f"{where}: {quoted(self.cell(column, row))} {complaint}")

    def sample(self, column: str) -> Texts:
        """The first cells of a column."""
        return self._grid.column(self._places[column], self._rows[:SAMPLE])

    def coded(self, column: str, *, outcomes: bool = False) -> Coded:
        """`outcomes` are missing wherever a number would be."""
        encoded = self._texts(column).dictionary_encode()
        # An accent can be stored in two ways that look the same.
        merged = pc.utf8_normalize(encoded.dictionary, "NFC").dictionary_encode()
        labels = merged.dictionary
        absent = cells.among(labels, cells.MISSING if outcomes else cells.MISSING_LABELS)
        # Among codes such as EU and APAC, NA is one more code.
        codes = cells.matching(labels.filter(~absent), "[A-Z]{2,5}")
        if not outcomes and len(codes) and codes.all():
            absent &= ~cells.matching(labels, "NA")
        absent |= cells.among(labels, self.layout.missing)
        places = np.where(absent, -1, np.cumsum(~absent) - 1).astype(np.int32)
        return Coded(labels.filter(~absent), places[merged.indices][encoded.indices.to_numpy()])

    def read_numbers(self, column: str, *, whole: bool = False) -> tuple[Array, list[str]]:
        """The numbers, and notes on how they were read. `whole` tells what 1,200 must mean."""
        texts = self._texts(column)
        decimal = self.layout.decimal or cells.decimal_mark(texts)
        decimal = decimal or self._unproven_mark(column, texts, whole)
        numbers = cells.parse(texts, decimal)
        bad = ~np.isfinite(numbers)
        bad[bad] = ~cells.among(texts.filter(bad), (*cells.MISSING, *self.layout.missing))
        if bad.any():
            row = int(np.argmax(bad))
            raise self.error(column, row, self._why_unreadable(str(texts[row]), row, decimal))
        if self.layout.missing:
            named = pa.array([each.strip() for each in self.layout.missing], pa.string())
            values = cells.parse(named, decimal)
            values = np.where(np.isnan(values), cells.parse(named, "."), values)
            numbers[np.isin(numbers, values) | np.isinf(numbers)] = np.nan
        return numbers, self._notes_on(column, texts, numbers, decimal)

    def _texts(self, column: str) -> Texts:
        return self._grid.column(self._places[self.find(column)], self._rows)

    def _looks_numeric(self, column: str) -> bool:
        missing = (*cells.MISSING, *self.layout.missing)
        texts = self.sample(column)
        if cells.among(texts, missing).all():
            place = self._places[column]
            texts = self._grid.column(place, self._rows[self._lengths > place])
        texts = texts.filter(~cells.among(texts, missing))[:SAMPLE]
        numbers = int(cells.matching(texts, cells.ANY_NUMBER).sum())
        return 2 * numbers > len(texts)

    def _unproven_mark(self, column: str, texts: Texts, whole: bool) -> str:
        """The decimal mark where no cell proves it: the usual one, if there is no real doubt."""
        doubtful = cells.matching(texts, cells.TWO_WAYS) & cells.matching(texts, cells.NUMBER["."])
        if not doubtful.any():
            return "."
        row = int(np.argmax(doubtful))
        separator = self.layout.separator
        if "," in str(texts[row]):
            clear = whole or separator == ","
        else:
            clear = separator == "," or not (whole or separator == ";")
        if not clear:
            complaint = "could hold a decimal mark or a thousands separator. Set the decimal mark."
            raise self.error(column, row, complaint)
        return "."

    def _why_unreadable(self, cell: str, row: int, decimal: str) -> str:
        marks = cells.marks_for(cell)
        if decimal in marks:
            return "is too large a number."
        if marks:
            return (
                f"is not a number with a decimal {_MARKS[decimal]}. "
                f"Correct it, or set the decimal mark to {_MARKS[marks[0]]}."
            )
        advice = "Correct it, or name it as a placeholder for missing values."
        if row == 0 and not re.search(r"\d", cell):
            advice += f" If it names the column, set the header row to {self._rows[0] + 1}."
        return f"is not a number. {advice}"

    def _notes_on(self, column: str, texts: Texts, numbers: Array, decimal: str) -> list[str]:
        """Say what was made of commas and units. Units that differ are an error."""
        special = cells.as_mask(pc.match_substring_regex(texts, f"[,{cells.UNITS}]"))
        rows = np.flatnonzero(special & ~np.isnan(numbers))
        if not len(rows):
            return []
        texts = texts.take(rows)
        units = pc.replace_substring_regex(texts, f"[^{cells.UNITS}]+", "")
        kinds = [unit for unit in units.unique().to_pylist() if unit]
        if kinds:
            # A bare 0.5 beside 50% is on another scale; a bare 5 beside $5 is not.
            same = np.isnan(numbers) | (kinds != ["%"])
            same[rows] = cells.among(units, [kinds[0]] if kinds == ["%"] else [kinds[0], ""])
            if not same.all():
                complaint = f"is not in {kinds[0]}, as other cells are. Use one unit."
                raise self.error(column, int(np.argmin(same)), complaint)
        example = f"{quoted(texts[0])} was read as {numbers[rows[0]]:.15g}"
        return [f"In {quoted(self.find(column))}, {example}, and the others likewise."]


def suspected_placeholder(numbers: Array) -> float | None:
    """The least or greatest value, if it recurs and stands far from all the others."""
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    if len(values) < 3:
        return None
    for end, rest in ((0, values[1:]), (-1, values[:-1])):
        gap = abs(values[end] / 2 - rest[end] / 2)
        low, high = np.quantile(rest / 2, [0.1, 0.9])
        # Among a few values, any gap looks wide. Below positive ones, a narrower gap tells.
        widths = 10 if len(rest) < 5 else 0.25 if values[end] < 0 <= rest[0] else 2
        if counts[end] >= 3 and gap / widths > high - low:
            return float(values[end])
    return None


def listed(names: tuple[str, ...] | list[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + more


def _name_columns(grid: Grid, structure: Structure) -> dict[str, int]:
    """Each column's place in the grid, by a name of its own. Empty, nameless ones are left out."""
    header = grid.row(structure.header - 1) if structure.header else []
    names = {place: " ".join(name.split()) for place, name in enumerate(header) if name}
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
