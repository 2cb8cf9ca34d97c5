import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, ClassVar

import numpy as np

from estimation.distributions.base import Distribution, Family, Lump
from estimation.errors import InputError
from estimation.fields import Number, Several, location
from estimation.numerics import Array, Interval, Numbers

MAX_VALUES = 10_000
WEIGHT = Number("Weight", "How probable, relative to the others.", low=0)
# Probabilities this close are taken as equal, so that rounding breaks no tie.
_TIE = 1e-12


@dataclass(frozen=True)
class Discrete(Family, Distribution):
    """A list of possible values, each with a probability in proportion to its weight.

    `values` and `weights` are lists of one length. The weights need not sum to 1.

    >>> Discrete([0.5, 0.75], [3, 1]).pdf([0.5, 0.6])
    array([0.75, 0.  ])
    """

    values: Annotated[
        tuple[float, ...], Several("Values", entry=location("Value"), most=MAX_VALUES)
    ]
    weights: Annotated[tuple[float, ...], Several("Weights", entry=WEIGHT, most=MAX_VALUES)]

    family = "discrete"
    title = "Discrete"
    _internal: ClassVar[Sequence[str]] = ("mass_of", "possible")

    def _check_together(self) -> None:
        check_weights(self.weights, len(self.values), "value")
        seen = set()
        for index, value in enumerate(self.values):
            if value in seen:
                raise InputError(f"The value {value:g} is listed twice.", f"values.{index}")
            seen.add(value)

    def __str__(self) -> str:
        return f"Discrete, on {len(self.values):,} value{'s' * (len(self.values) > 1)}"

    @cached_property
    def probabilities(self) -> Array:
        """The weights scaled to sum to 1, in the order given."""
        return np.asarray(np.divide(self.weights, math.fsum(self.weights)))

    @cached_property
    def possible(self) -> tuple[Array, Array]:
        """The values with any weight, in increasing order, and their probabilities."""
        order = np.argsort(self.values)
        order = order[self.probabilities[order] > 0]
        return np.array(self.values)[order], self.probabilities[order]

    @property
    def support(self) -> Interval:
        values, _ = self.possible
        return float(values[0]), float(values[-1])

    @property
    def mean(self) -> float:
        return self.modes[0] + self.mean_from(self.modes[0])

    def mean_from(self, origin: float) -> float:
        values, probabilities = self.possible
        return (self.modes[0] - origin) + float(probabilities @ (values - self.modes[0]))

    @property
    def sd(self) -> float:
        values, probabilities = self.possible
        offsets = values - self.modes[0]
        return math.sqrt(probabilities @ (offsets - probabilities @ offsets) ** 2)

    @cached_property
    def modes(self) -> tuple[float, ...]:
        values, probabilities = self.possible
        return tuple(values[probabilities >= probabilities.max() * (1 - 100 * _TIE)].tolist())

    @property
    def lumps(self) -> tuple[Lump, ...]:
        return tuple(map(Lump, *(column.tolist() for column in self.possible)))

    def cdf(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        values, probabilities = self.possible
        running = np.append(0, np.cumsum(probabilities))
        x = origin + np.asarray(x, dtype=float)
        below = running[np.searchsorted(values, x, side="right")] / running[-1]
        return np.where(np.isnan(x), np.nan, below)[()]

    def pdf(self, x: Numbers) -> Numbers:
        """The probability of exactly `x`."""
        values, probabilities = self.possible
        x = np.asarray(x, dtype=float)
        places = np.minimum(np.searchsorted(values, x), len(values) - 1)
        return probabilities[places] * (values[places] == x)

    def logpdf(self, x: Numbers) -> Numbers:
        """The logarithm of the probability of exactly `x`."""
        with np.errstate(divide="ignore"):
            return np.log(self.pdf(x))

    def _between(self, low: Numbers, high: Numbers) -> Numbers:
        values, probabilities = self.possible
        inside = (values >= np.expand_dims(low, -1)) & (values <= np.expand_dims(high, -1))
        return np.minimum(inside @ probabilities, 1)

    def mass_of(self, chosen: list[float]) -> float:
        values, probabilities = self.possible
        return min(1.0, float(probabilities[np.isin(values, chosen)].sum()))

    def _quantile(self, probability: float) -> float:
        return float(self._quantiles(np.asarray(probability)))

    def _quantiles(self, probabilities: Array) -> Array:
        values, masses = self.possible
        return np.asarray(values[_first_to_reach(masses, probabilities)])

    def _hdi(self, level: float) -> list[Interval] | None:
        values, probabilities = self.possible
        order = np.argsort(-probabilities)
        ranked = probabilities[order]
        size = _first_to_reach(ranked, level) + 1
        if size < len(ranked) and ranked[size] >= ranked[size - 1] * (1 - 100 * _TIE):
            return None
        return [(value, value) for value in np.sort(values[order[:size]]).tolist()]


def check_weights(weights: tuple[float, ...], size: int, noun: str) -> None:
    if len(weights) != size:
        raise InputError(f"Give one weight a {noun}: {size}, not {len(weights)}.", "weights")
    if not any(weights):
        raise InputError("At least one weight must be greater than 0.", "weights")


def _first_to_reach(probabilities: Array, total: Numbers) -> Numbers:
    index = np.searchsorted(np.cumsum(probabilities), total * (1 - _TIE))
    return np.minimum(index, len(probabilities) - 1)
