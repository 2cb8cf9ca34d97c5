"""Rows that vary more than their model allows: how much more, and what the data are then worth."""

from abc import abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from scipy import special

from estimation.fields import MAX_COUNT, Number
from estimation.models.base import OneParameter
from estimation.models.rows import Rows
from estimation.numerics import Array

DISPERSION = Number(
    "Dispersion",
    "How many times more the rows vary than the model allows. The totals are divided by it.",
    1,
    MAX_COUNT,
    scale="logarithmic",
    span=(1, 100),
)
_ROWS = Number("Rows", "How many the dispersion was measured on.", 2, MAX_COUNT, whole=True)
_BY_CHANCE = 0.01  # rows that fit are widened about this often


class Scatter(NamedTuple):
    """A variance over the model's. If the model holds, it is about χ² over its `freedom`."""

    factor: float
    freedom: float

    @property
    def chance(self) -> float:
        return float(special.chdtrc(self.freedom, self.freedom * self.factor))


@dataclass(frozen=True)
class Dispersible(OneParameter):
    """A model whose mean fixes its variance, so that real rows can vary more than it allows."""

    dispersion: Annotated[float, DISPERSION] = field(default=1.0, kw_only=True)
    measured_on: Annotated[int | None, _ROWS] = field(default=None, kw_only=True, compare=False)

    can_be_dispersed = True

    @cached_property
    def effective(self) -> Self:
        if self.dispersion == 1:
            return self
        return self.unchecked(
            **{name: getattr(self, name) / self.dispersion for name in self.counted}
        )

    def _measure_dispersion(self) -> float:
        rows = self.telling_rows
        scatters = self._scatters(rows) if rows and rows.size > 1 else []
        if not any(each.chance < _BY_CHANCE / len(scatters) for each in scatters):
            return 1.0
        factor = max(each.factor for each in scatters)
        return min(max(float(f"{factor:.4g}"), 1.0), MAX_COUNT)

    @abstractmethod
    def _scatters(self, rows: Rows) -> list[Scatter]:
        """Measures of how the rows vary; none if they cannot tell."""

    def _pooled(self, other: Self) -> dict[str, Any]:
        totals = {name: getattr(self, name) + getattr(other, name) for name in self.counted}
        # The variances of two totals add, so their factors average.
        share = other.size / (self.size + other.size or 1)
        dispersion = self.dispersion + share * (other.dispersion - self.dispersion)
        return totals | {"dispersion": max(dispersion, 1.0), "measured_on": None}


def count_scatters(rows: Rows, sizes: Array, rate: float, failure: float) -> list[Scatter]:
    """Pearson's dispersion of counts whose variance is size × rate × failure (1 for a Poisson).

    Where sizes differ, large rows sway the total most, so a second measure weighs rows by size.
    """
    if not rate * failure:
        return []
    variance = sizes * (rate * failure)
    squares = (rows.value - sizes * rate) ** 2 / variance
    whole = rows.total(variance)
    leverage = variance / whole
    skew, kurtosis = 2 * failure - 1, 1 - 6 * failure * (1 - failure)
    scatters = []
    # One event in a row that expects next to none would swamp the sum, so such rows count less.
    even = np.minimum(variance / min(variance.max(), 1), 1)
    for weight in [even] + [sizes / sizes.max()] * bool(np.ptp(sizes)):
        # The statistic's moments given the total: with small counts it is far from a plain χ².
        mean = rows.total(weight * (1 - leverage))
        normal = 2 * (
            rows.total(weight**2 * (1 - 2 * leverage)) + rows.total(weight * leverage) ** 2
        )
        excess = (
            kurtosis * rows.total(weight**2 / variance) - (skew * rows.total(weight)) ** 2 / whole
        )
        if mean > 1e-9 and normal > 0:
            spread = max(normal + excess, normal / 4)
            scatters.append(Scatter(rows.total(weight * squares) / mean, 2 * mean**2 / spread))
    return scatters
