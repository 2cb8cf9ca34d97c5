"""Between the user's units and standard units, in which all the work is done."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from estimation.density import checks, frames
from estimation.density.frames import Points
from estimation.density.results import Imputation
from estimation.errors import InputError, quoted
from estimation.formatting import counted, plain
from estimation.numerics import Array, Interval

Column: TypeAlias = int | str  # its place, or its name
Units: TypeAlias = Literal["standard", "data"]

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
    labels: tuple[Hashable, ...] = ()  # of the DataFrame that was fitted

    def __len__(self) -> int:
        return len(self.center)

    def rows(self, points: Points) -> Array:
        """Points as an (n, d) array. With several columns, a flat array is one row."""
        values = checks.numbers(frames.matched(points, self.labels))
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

    def log_units(self, units: Units) -> Array:
        """What each column takes from a log density in standard units, to give one in `units`."""
        if units not in ("standard", "data"):
            raise InputError(f"The units must be “standard” or “data”, not {quoted(units)}.")
        return np.asarray(np.log(self.scale) * (units == "data"))

    def imputation(
        self, points: Points, level: float | None, fill: Callable[[Array], Array]
    ) -> Imputation:
        """What `fill` makes of the points in standard units, back in their own units and form."""
        given = self.rows(points)
        copies, holes = self.restore(fill(self.standardise(given))), np.isnan(given)
        # A column with no negative value is an amount. A guess below zero is raised to zero, and
        # takes its interval along.
        least = np.where(self.low >= 0, 0, -np.inf)
        copies = np.maximum(copies + np.maximum(least - copies[0], 0), least)
        shape = np.shape(frames.matched(points, self.labels))
        values, low, high = np.where(holes, copies, given)[[0, 1, 2] if level else [0, 0, 0]]
        tables = (
            frames.like(points, each.reshape(shape), self.labels)
            for each in (values, low, high, holes)
        )
        values, low, high, holes = tables
        return Imputation(values, low, high, holes, level or 0)

    def places(self, columns: Sequence[Column]) -> list[int]:
        named = {label: place for place, label in enumerate(self.labels) if isinstance(label, str)}
        for column in columns:
            if isinstance(column, str) and column not in named:
                raise InputError(f"The fit has no column called {quoted(column)}.")
        places = (named[each] if isinstance(each, str) else each for each in columns)
        return [checks.whole("A column's index", place, 0, len(self) - 1) for place in places]

    def choose(self, columns: Sequence[Column]) -> "Columns":
        chosen = self.places(columns)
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


def described(points: Points, names: Sequence[str] | None) -> tuple[Columns, Array]:
    """The columns of a table to be fitted, and its values as an (n, d) array."""
    labels, values = frames.labels_of(points), checks.numbers(points)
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
    called = labels if names is None else names
    titles = map(quoted, called) if len(called) else map(str, range(1, width + 1))
    figures = [_describe(column, title) for column, title in zip(rows.T, titles, strict=True)]
    center, scale, low, high = np.array(figures).T
    columns = Columns(center, scale, low, high, labels)
    return columns, rows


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
