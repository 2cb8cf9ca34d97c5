import math
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np

from estimation.distributions.base import Family
from estimation.distributions.continuous import Continuous
from estimation.errors import InputError
from estimation.fields import SMALLEST, location
from estimation.numerics import Array, Interval, Numbers


@dataclass(frozen=True)
class Uniform(Family, Continuous):
    """Constant from `low` to `high`, and zero elsewhere.

    >>> Uniform(2, 6).probability(high=3)
    0.25
    """

    low: Annotated[float, location("Low", "Nothing below this is possible.")]
    high: Annotated[float, location("High", "Nothing above this is possible.")]

    family = "uniform"
    title = "Uniform"
    rungs = 1

    def _check_together(self) -> None:
        if self.high - self.low < SMALLEST:
            raise InputError(f"High must be greater than Low, which is {self.low:g}.", "high")

    @property
    def support(self) -> Interval:
        return self.low, self.high

    @property
    def mean(self) -> float:
        return (self.low + self.high) / 2

    @property
    def sd(self) -> float:
        return (self.high - self.low) / math.sqrt(12)

    @property
    def modes(self) -> tuple[float, ...]:
        return ()

    @classmethod
    def matching(cls, mean: float, sd: float) -> Self:
        return cls(mean - sd * math.sqrt(3), mean + sd * math.sqrt(3))

    def _log_density(self, x: Numbers, origin: Numbers) -> Numbers:
        return 0 * x - math.log(self.high - self.low)

    def slope(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        return 0 * x

    def _cdf(self, x: Numbers, origin: Numbers) -> Numbers:
        return ((origin - self.low) + x) / (self.high - self.low)

    def _quantile(self, probability: float) -> float:
        return self.low + probability * (self.high - self.low)

    def _hdi(self, level: float) -> None:
        return None

    def draw(self, random: np.random.Generator, size: int) -> Array:
        return random.uniform(self.low, self.high, size)
