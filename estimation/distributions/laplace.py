import math
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np

from estimation import fields
from estimation.distributions.base import Family
from estimation.distributions.continuous import Symmetric
from estimation.numerics import Array, Numbers


@dataclass(frozen=True)
class Laplace(Family, Symmetric):
    """Density proportional to exp(−|x − location| / scale).

    `location` is the peak, and `scale` the average distance from it.

    >>> round(Laplace(0, 1).probability(-1, 1), 4)
    0.6321
    """

    location: Annotated[float, fields.location("Location", "The value that you expect most.")]
    scale: Annotated[float, fields.positive("Scale", "The average distance from it.")]

    family = "laplace"
    title = "Laplace"
    rungs = 9

    @property
    def bulk(self) -> tuple[float, float]:
        return self.location, self.scale

    @property
    def bends(self) -> tuple[float, ...]:
        return (self.location,)

    @property
    def mean(self) -> float:
        return self.location

    @property
    def sd(self) -> float:
        return math.sqrt(2) * self.scale

    @classmethod
    def matching(cls, mean: float, sd: float) -> Self:
        return cls(mean, sd / math.sqrt(2))

    def _log_density(self, x: Numbers, origin: Numbers) -> Numbers:
        return -abs(self._standardised(x, origin)) - math.log(2 * self.scale)

    def _rise(self, x: Numbers, origin: Numbers, base: complex) -> Numbers:
        z, start, change = self._stride(x, origin, base)
        return np.where(z * start > 0, -np.sign(start) * change, abs(start) - abs(z))

    def slope(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        return -np.sign(self._standardised(x, origin)) / self.scale

    def _cdf(self, x: Numbers, origin: Numbers) -> Numbers:
        z = self._standardised(x, origin)
        tail = np.exp(-abs(z)) / 2
        return np.where(z < 0, tail, 1 - tail)

    def _reach(self, tail: float) -> float:
        return -math.log(2 * tail)

    def draw(self, random: np.random.Generator, size: int) -> Array:
        return random.laplace(self.location, self.scale, size)
