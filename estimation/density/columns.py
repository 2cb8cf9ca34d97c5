"""Between the user's units and standard units, in which all the work is done."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from estimation.density import checks
from estimation.errors import InputError, quoted
from estimation.formatting import counted, plain
from estimation.numerics import Array, Interval

MOST_COLUMNS = 50
_FARTHEST = 1e50  # in standard deviations; keeps squared distances finite
_MARGIN = 0.15


@dataclass(frozen=True, eq=False)
class Columns:
    """Each column's mean, standard deviation and range."""

    center: Array
    scale: Array
    low: Array
    high: Array

    def __len__(self) -> int:
        return len(self.center)

    def rows(self, points: ArrayLike) -> Array:
        """Points as an (n, d) array. With several columns, a flat array is one row."""
        values = checks.numbers(points)
        rows = (
            values.reshape(-1, 1) if len(self) == 1 and values.ndim < 2 else np.atleast_2d(values)
        )
        if rows.shape[1] != len(self):
            raise InputError(
                f"The fit has {counted(len(self), 'column')}, "
                f"but these points have shape {values.shape}."
            )
        return rows

    def standardise(self, rows: Array) -> Array:
        standard = rows - self.center
        with np.errstate(over="ignore"):
            standard /= self.scale
        return standard.clip(-_FARTHEST, _FARTHEST, out=standard)

    def restore(self, rows: Array) -> Array:
        return self.center + rows * self.scale

    def choose(self, columns: Sequence[int]) -> "Columns":
        chosen = [checks.whole("A column's index", index, 0, len(self) - 1) for index in columns]
        if len(set(chosen)) < len(chosen):
            raise InputError("Choose two different columns.")
        return Columns(self.center[chosen], self.scale[chosen], self.low[chosen], self.high[chosen])

    def lattice(self, size: int, spans: Sequence[Interval] | None) -> tuple[list[Array], Array]:
        """Axes over `spans` or else the data, and their crossings in standard units, x fastest."""
        size = checks.whole("The size", size, 2, 100_000 if len(self) == 1 else 1000)
        margin = _MARGIN * (self.high - self.low)
        ends = (
            checks.numbers(spans).T if spans else np.array([self.low - margin, self.high + margin])
        )
        if ends.shape != (2, len(self)) or not (ends[0] < ends[1]).all():
            raise InputError("Each column needs one span, from a lower value to a higher one.")
        axes = list(np.linspace(ends[0], ends[1], size).T)
        crossings = np.column_stack([part.ravel() for part in np.meshgrid(*axes)])
        return axes, self.standardise(crossings)


def read_table(values: Array, names: Sequence[str] | None) -> tuple[Columns, Array]:
    """The columns of a table to be fitted, and its rows in standard units."""
    if values.size == 0:
        raise InputError("There are no points to fit.")
    rows = values if values.ndim == 2 else values.reshape(-1, 1)
    width = rows.shape[1]
    if width > MOST_COLUMNS:
        raise InputError(
            f"A density takes at most {MOST_COLUMNS} columns, not {width:,}. "
            "Each point should be one row."
        )
    if names is not None and len(names) != width:
        raise InputError(f"{counted(len(names), 'name')} given for {counted(width, 'column')}.")
    titles = map(str, range(1, width + 1)) if names is None else map(quoted, names)
    described = [_describe(column, title) for column, title in zip(rows.T, titles, strict=True)]
    columns = Columns(*np.array(described).T)
    return columns, columns.standardise(rows)


def _describe(column: Array, title: str) -> tuple[float, float, float, float]:
    missing = np.isnan(column)
    values = column[~missing] if missing.any() else column
    if len(values) < 2:
        raise InputError(
            f"Column {title} has {counted(len(values), 'value')}; a density needs at least two."
        )
    low, high = values.min(), values.max()
    # A spread of a few last bits, as between 0.3 and 0.1 + 0.2, is rounding error.
    if high - low <= 4 * np.spacing(max(-low, high, 1e-280)):
        raise InputError(
            f"Column {title} is constant (always {plain(low)}), so it has no density. Leave it out."
        )
    center = values.mean()
    shares = values - center
    shares /= high - low  # so that squares neither overflow nor vanish
    return center, (high - low) * np.sqrt(np.square(shares, out=shares).mean()), low, high
