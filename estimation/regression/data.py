"""The rows of a regression, checked."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self, TypeVar, cast

import numpy as np

from estimation.errors import InputError, quoted
from estimation.fields import LARGEST, Number, Text
from estimation.formatting import counted
from estimation.numerics import Array
from estimation.regression.summary import Basis, Summary

_Result = TypeVar("_Result")

MOST_COLUMNS = 50
FEWEST_ROWS = 2
DEGREE = Number("Degree", "The highest power of x in the curve.", 0, 12, True, span=(0, 12))
_NAME = Text("A column's name")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Rows:
    """`x` has a column for each of `columns`, and `y` is called `response`."""

    x: Array
    y: Array
    columns: tuple[str, ...]
    response: str
    _memory: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def read(cls, x: Any, y: Any) -> Self:
        """From arrays, lists, pandas objects, or dictionaries of columns by name."""
        (inputs, columns), (outputs, responses) = read_columns(x, "x"), read_columns(y, "y")
        if len(responses) != 1:
            raise InputError(f"y must be one column, not {len(responses):,}.")
        if len(inputs) != len(outputs):
            sizes = f"x has {counted(len(inputs), 'row')} and y has {len(outputs):,}"
            raise InputError(f"{sizes}. They must have the same number.")
        if len(inputs) < FEWEST_ROWS:
            raise InputError(f"A regression needs at least {FEWEST_ROWS} rows.")
        return cls(inputs, outputs[:, 0], columns, responses[0])

    def __len__(self) -> int:
        return len(self.y)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Rows)
            and (self.columns, self.response) == (other.columns, other.response)
            and np.array_equal(self.x, other.x)
            and np.array_equal(self.y, other.y)
        )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_memory": {}}  # its views of the rows would each become a copy

    def __hash__(self) -> int:
        return hash((self.columns, len(self), self.y[:64].tobytes()))

    @property
    def spread(self) -> float:
        """The standard deviation of y, or 1 if it has none: the scale for a prior."""
        return self.remembered("spread", lambda: float(self.y.std()) or 1.0)

    def to_dict(self, write: Callable[[Array], Any] = np.ndarray.tolist) -> dict[str, Any]:
        x = dict(zip(self.columns, map(write, self.x.T), strict=True))
        return {"x": x, "y": {self.response: write(self.y)}}

    def terms(self, degree: int) -> tuple[str, ...]:
        """What each coefficient but the intercept multiplies."""
        if degree == 1:
            return self.columns
        powers = (str(power).translate(_RAISED) * (power > 1) for power in range(1, degree + 1))
        return tuple(self.columns[0] + power for power in powers)

    def check_degree(self, degree: Any) -> int:
        degree = DEGREE.check(degree)
        if degree != 1 and len(self.columns) > 1:
            raise InputError(
                f"A polynomial takes one column, and there are {len(self.columns)}. "
                "With several columns the degree must be 1."
            )
        if not self.allows(degree):
            raise InputError(f"Powers of x up to {degree} are out of range. Change x's units.")
        return int(degree)

    def allows(self, degree: int) -> bool:
        """Whether the powers of x stay far inside what a double can hold."""

        def digits() -> float:
            return abs(math.log10(np.abs(self.x).max() or 1))

        return degree == 1 or degree * self.remembered("digits", digits) <= 200

    def summary(self, degree: int) -> Summary:
        """The rows shrunk to a small triangle."""

        def shrink() -> Summary:
            basis = Basis.around(self.x, self.y, degree)
            return Summary(basis, basis.triangle(self.x, self.y), len(self))

        return self.remembered(("summary", degree), shrink)

    def remembered(self, key: object, compute: Callable[[], _Result]) -> _Result:
        """Passes over the rows are made once, so that moving the prior costs none."""
        if key not in self._memory:
            self._memory[key] = compute()
        return cast(_Result, self._memory[key])

    def first(self, count: int) -> "Rows":
        if count >= len(self):
            return self
        rows: Rows = self._memory.get("first", self)
        if len(rows) != count:
            rows = self._memory["first"] = replace(self, x=self.x[:count], y=self.y[:count])
        return rows

    def refuse_constant(self, degree: int) -> None:
        for name, varies in zip(self.columns, self.summary(degree).varies.tolist(), strict=False):
            if not varies:
                raise InputError(
                    f"{quoted(name)} is constant, so its effect cannot be told from the "
                    "intercept, which is always fitted. Leave that column out."
                )


def read_columns(given: Any, label: str) -> tuple[Array, tuple[str, ...]]:
    """A copy as a table of finite numbers, and the names of its columns."""
    names = column_names(given)
    if is_stacked := isinstance(given, dict):
        given = list(given.values())
        if len({len(each) if hasattr(each, "__len__") else -1 for each in given}) > 1:
            raise InputError(f"The columns of {label} must all have the same length.")
        given = _as_array(given, label).T
    cells = _as_array(given, label)
    if cells.ndim not in (1, 2):
        raise InputError(f"{label} must be a list of numbers, or a table with a row for each case.")
    if cells.ndim == 1:
        cells = cells[:, None]
    width = cells.shape[1]
    if not 1 <= width <= MOST_COLUMNS:
        raise InputError(f"{label} can have 1 to {MOST_COLUMNS} columns, not {width:,}.")
    if len(names) != width:
        names = numbered(label, width)
    if len(set(names)) < width:
        raise InputError(f"Two columns of {label} have the same name.")
    if cells.dtype.kind not in "fiub":
        cells = np.column_stack([_numbers(*each) for each in zip(cells.T, names, strict=True)])
    table = cells.astype(float, order="F", copy=not is_stacked)
    # The sum of squares is the quickest test that nearly every table passes.
    if not (np.vdot(table.T, table.T) <= LARGEST**2 or np.abs(table).max() <= LARGEST):
        raise _unusable(table, names)
    return table, names


@cache
def numbered(label: str, width: int) -> tuple[str, ...]:
    """Names for columns that came without."""
    return (label,) if width == 1 else tuple([f"{label}{n + 1}" for n in range(width)])


def column_names(given: Any) -> tuple[str, ...]:
    """The names that a table or a column came with, if any."""
    names = given if isinstance(given, dict) else getattr(given, "columns", None)
    if names is None:
        names = [name] if (name := getattr(given, "name", None)) is not None else []
    return tuple(_NAME.check(str(name)) for name in names)


def _as_array(given: Any, label: str) -> Any:
    try:
        return np.ma.filled(given.astype(float), np.nan) if np.ma.isMA(given) else np.asarray(given)
    except ValueError:
        raise InputError(f"The rows of {label} must all have the same length.") from None


def _numbers(cells: Any, name: str) -> Array:
    if cells.dtype.kind not in "OUS":
        raise InputError(f"{quoted(name)} must hold real numbers, not {cells.dtype.name}.")
    numbers = np.empty(len(cells))
    for row, cell in enumerate(cells.tolist()):
        try:
            numbers[row] = np.nan if str(cell) in ("", "None", "<NA>") else float(cell)
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                f"{quoted(name)} holds text, such as {quoted(cell)} in row {row + 1}. "
                "Leave it out, or code it as numbers, such as 0 and 1."
            ) from None
    return numbers


def _unusable(table: Array, names: tuple[str, ...]) -> InputError:
    row, column = np.argwhere(~(np.abs(table) <= LARGEST))[0]
    name = quoted(names[column])
    if not np.isnan(table[row, column]):
        return InputError(f"Row {row + 1} of {name} is too large. The limit is ±10^50.")
    blanks = counted(int(np.isnan(table[:, column]).sum()), "blank cell")
    return InputError(
        f"{name} has {blanks} (NaN), the first in row {row + 1}. Drop or fill those rows."
    )
