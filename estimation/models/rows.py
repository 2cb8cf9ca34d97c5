"""Single observations, where they are at hand."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from estimation.errors import InputError, inside
from estimation.fields import Number, as_list
from estimation.numerics import Array

_STRETCH = 100_000  # values checked at a time, since checking makes several copies


@dataclass(frozen=True, eq=False)
class Rows:
    value: Array
    columns: Mapping[str, Array] = field(default_factory=dict)  # each row's trials, exposure, event
    count: Array | None = None  # how many times each row occurred, if not once
    lines: NDArray[np.integer[Any]] | None = None  # where each row stands in its file
    capped: int = 0  # how many values a cap has changed
    dispersion: float = 1.0  # as their model measured it

    @classmethod
    def checked(
        cls, given: Mapping[str, Any], cells: Mapping[str, Number], lines: ArrayLike | None
    ) -> "Rows":
        """Rows from a user's columns. The first cell that is not allowed is an error."""
        columns: dict[str, Array] = {}
        for role, cell in cells.items():
            with inside("values" if role == "value" else role):
                columns[role] = _checked(given[role], cell)
                if len(columns[role]) != len(columns["value"]):
                    raise InputError("There must be one for each value.")
        value, times = columns.pop("value"), columns.pop("count", None)
        if lines is not None and np.shape(lines) != value.shape:
            raise InputError("There must be one for each value.", "lines")
        return cls(value, columns, times, None if lines is None else np.asarray(lines))

    @property
    def times(self) -> Array:
        return np.broadcast_to(1.0, self.value.shape) if self.count is None else self.count

    @property
    def size(self) -> float:
        """How many observations the rows stand for."""
        return len(self.value) if self.count is None else float(self.count.sum())

    @property
    def sizes(self) -> Array | None:
        """Each row's own trials or exposure, if rows have one."""
        return self.columns.get("trials", self.columns.get("exposure"))

    @property
    def scaled(self) -> Array:
        """The values, for one trial or one unit of exposure."""
        return self.value if self.sizes is None else self.value / self.sizes

    def line(self, place: int) -> int:
        return place + 1 if self.lines is None else int(self.lines[place])

    def column(self, role: str) -> Array:
        """A further column, which is 1 in every row unless it was given."""
        return self.columns.get(role, np.broadcast_to(1.0, self.value.shape))

    def total(self, column: Array) -> float:
        return float((column if self.count is None else column * self.count).sum())

    def where(self, kept: NDArray[np.bool_]) -> "Rows":
        if kept.all():
            return self
        return Rows(
            self.value[kept],
            {role: column[kept] for role, column in self.columns.items()},
            None if self.count is None else self.count[kept],
            np.flatnonzero(kept) + 1 if self.lines is None else self.lines[kept],
            self.capped,
        )


def _checked(values: Any, cell: Number) -> Array:
    values = as_list(values, "The values")
    array = np.empty(len(values))
    for start in range(0, len(values), _STRETCH):
        stretch = values[start : start + _STRETCH]
        array[start : start + _STRETCH] = _checked_stretch(stretch, cell, start)
    array.flags.writeable = False
    return array


def _checked_stretch(values: Any, cell: Number, start: int) -> Array:
    try:
        array = np.asarray(values)
    except ValueError:
        array = np.array([None])
    if array.ndim == 1 and array.dtype.kind in ("fiub" if cell.high == 1 else "fiu"):
        array = array.astype(float, copy=False)
        allowed = (array >= cell.low) & (array <= cell.high)
        suspects: Any = np.flatnonzero(~allowed | (cell.whole & (array != np.rint(array))))
    else:
        suspects = range(len(values))
    for index in suspects:
        with inside(str(start + index)):
            cell.check(values[index])
    return array
