"""A table that has been read: named columns, to be taken as text, labels or numbers."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from estimation.errors import InputError
from estimation.numerics import Array
from estimation.tables import arrays, cells
from estimation.tables.arrays import Coded
from estimation.tables.layout import Layout
from estimation.tables.numbers import read_numbers, suspected_placeholder
from estimation.tables.profile import Profile, profile
from estimation.tables.rows import Rows


class Table(Rows):
    """What `read_table` gives. A column is found by its name, or by its number from 1.

    >>> from estimation.tables import read_table
    >>> table = read_table(b"arm,spent\\nA,1.5\\nB,NA\\n")
    >>> table.columns, table.labels("arm"), table.numbers("Spent").tolist()
    (('arm', 'spent'), ['A', 'B'], [1.5, nan])
    """

    def text(self, column: str) -> list[str]:
        """The column as it was written."""
        texts: list[str] = self.texts(column).to_pylist()
        return texts

    def labels(self, column: str) -> list[str | None]:
        """The column as labels, with None for missing."""
        labels, codes = self.coded(column)
        choices = [*labels.to_pylist(), None]
        return [choices[code] for code in codes.tolist()]

    def numbers(self, column: str) -> Array:
        """The column as numbers, with NaN for missing."""
        return self.read_numbers(column)[0]

    def read_numbers(self, column: str, *, whole: bool = False) -> tuple[Array, list[str]]:
        """The numbers, and notes on how they were read. `whole` tells what 1,200 must mean."""
        return read_numbers(self, column, whole=whole)

    def profile(self, column: str) -> Profile:
        """What kind of cells the whole column holds."""
        place = self._places[column]
        texts = self._grid.column(place, self._rows[self._grid.lengths[self._rows] > place])
        return profile(
            column, texts, self.layout, first=column == self.columns[0] and len(self.columns) > 1
        )

    @cached_property
    def profiles(self) -> tuple[Profile, ...]:
        return tuple(map(self.profile, self.columns))

    @property
    def numeric_columns(self) -> tuple[str, ...]:
        """The columns whose cells are mostly numbers."""
        return tuple(each.name for each in self.profiles if 2 * each.numbers > each.present)

    def is_cover(self) -> bool:
        """Whether this is a few lines about a workbook, with no column of observations."""
        return len(self) < 50 and not any(
            each.present > 1 and (5 * each.numbers >= 4 * each.present or each.repeats)
            for each in self.profiles
        )

    def rearranged(self, layout: Layout) -> "Table":
        """The same cells under another header, placeholders or choice of rows."""
        chosen = {
            key: getattr(layout, key) for key in ("header", "missing", "keep_all", "leave_out")
        }
        table = Table(self.name, self._grid, replace(self._settled, **chosen), self.sheets)
        table.asked = replace(self.asked, **chosen)
        return table

    def holding(self, columns: Collection[str]) -> "Table":
        """This table; or, if it lacks a column, the one other table in the file that has all."""
        if self._settled.header is not None or all(map(self.named, columns)):
            return self
        others = []
        for header in self.tables[:20]:
            with suppress(InputError):
                others.append(self.rearranged(replace(self.asked, header=header)))
        found = [other for other in others if all(map(other.named, columns))]
        return found[0] if len(found) == 1 else self

    def placeholder(self, column: str) -> str | None:
        """A far-off number that comes up many times, and so may stand for “missing”."""
        numbers = self.numbers(column)
        suspect = suspected_placeholder(numbers)
        return None if suspect is None else self.cell(column, int(np.argmax(numbers == suspect)))

    def coded(self, *columns: str, missing: Sequence[str] | None = None) -> Coded:
        """Columns, one after another, as labels. `missing` replaces the usual spellings."""
        encoded = pa.concat_arrays(list(map(self.texts, columns))).dictionary_encode()
        # An accent can be stored in two ways that look the same.
        merged = pc.utf8_normalize(encoded.dictionary, "NFC").dictionary_encode()
        labels = merged.dictionary
        absent = arrays.among(labels, missing or cells.MISSING_LABELS)
        codes = arrays.matching(labels.filter(~absent), cells.CODE)
        if not missing and len(codes) and codes.all():
            absent &= ~arrays.matching(labels, "NA")
        absent |= arrays.among(labels, self.layout.missing)
        places = np.where(absent, -1, np.cumsum(~absent) - 1).astype(np.int32)
        return Coded(labels.filter(~absent), places[merged.indices][encoded.indices.to_numpy()])
