import math
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from scipy import special

from estimation.distributions.base import Family
from estimation.distributions.continuous import Symmetric
from estimation.fields import location, positive
from estimation.numerics import Array, Numbers
from estimation.numerics.special import HALF_LOG_TAU, log


@dataclass(frozen=True)
class Normal(Family, Symmetric):
    """Density proportional to exp(−(x − mean)² / 2 sd²).

    `mean` is your best guess, and `sd` how far off it could well be.

    >>> Normal(100, 15).quantile([0.025, 0.975]).round(1)
    array([ 70.6, 129.4])
    """

    mean: Annotated[float, location("Mean", "Your best guess before the data.")]
    sd: Annotated[float, positive("SD", "How far off that guess could well be.")]

    family = "normal"
    title = "Normal"
    rungs = 6

    @classmethod
    def matching(cls, mean: float, sd: float) -> Self:
        return cls(mean, sd)

    def raised(self, power: float) -> Self:
        return self.unchecked(mean=self.mean, sd=self.sd / math.sqrt(power))

    def _log_density(self, x: Numbers, origin: Numbers) -> Numbers:
        return -0.5 * self._standardised(x, origin) ** 2 - (log(self.sd) + HALF_LOG_TAU)

    def _rise(self, x: Numbers, origin: Numbers, base: complex) -> Numbers:
        z, start, change = self._stride(x, origin, base)
        return -change * (z + start) / 2

    def slope(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        return -self._standardised(x, origin) / self.sd

    def _cdf(self, x: Numbers, origin: Numbers) -> Numbers:
        return special.ndtr(self._standardised(x, origin))

    def _reach(self, tail: float) -> float:
        return -float(special.ndtri(tail))

    def draw(self, random: np.random.Generator, size: int) -> Array:
        return random.normal(self.mean, self.sd, size)
