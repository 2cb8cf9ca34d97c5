import math
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from scipy import special

from estimation import fields
from estimation.distributions.base import Family
from estimation.distributions.continuous import GammaLike
from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.edges import step
from estimation.numerics.special import gamma_tail, log_ratio, stirling_error


@dataclass(frozen=True)
class Gamma(Family, GammaLike):
    """Density proportional to x^(shape − 1) exp(−rate · x) for x ≥ 0.

    It is like `shape` events seen beforehand, in an exposure of `rate`.

    >>> Gamma(shape=3, rate=2).mode
    1.0
    """

    shape: Annotated[float, fields.shape("Shape", "Like a number of events seen beforehand.")]
    rate: Annotated[float, fields.positive("Rate", "Like the exposure in which they were seen.")]

    family = "gamma"
    title = "Gamma"

    @property
    def support(self) -> Interval:
        return 0.0, math.inf

    @property
    def end_powers(self) -> tuple[float, float]:
        return self.shape, 1.0

    @property
    def least_shape(self) -> float:
        return self.shape

    @property
    def mean(self) -> float:
        return self.shape / self.rate

    @property
    def sd(self) -> float:
        return math.sqrt(self.shape) / self.rate

    @property
    def modes(self) -> tuple[float, ...]:
        return (max(self.shape - 1, 0) / self.rate,)

    @classmethod
    def matching(cls, mean: float, sd: float) -> Self:
        return cls((mean / sd) ** 2, mean / sd**2)

    def raised(self, power: float) -> Self:
        return self.unchecked(shape=1 + power * (self.shape - 1), rate=power * self.rate)

    def _log_density(self, x: Numbers, origin: Numbers) -> Numbers:
        # Taken relative to the mean: the usual terms grow with the shape, and cancel.
        height = math.log(self.rate / math.sqrt(math.tau * self.shape)) - stirling_error(self.shape)
        return height + self._rise(x, origin, self.mean)

    def _rise(self, x: Numbers, origin: Numbers, base: complex) -> Numbers:
        change = step(x, origin, base)
        rise = -self.rate * change
        if self.shape != 1:
            rise += (self.shape - 1) * log_ratio(origin + x, base.real + base.imag, change)
        return rise

    def slope(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        return (self.shape - 1) / (origin + x) - self.rate

    def _cdf(self, x: Numbers, origin: Numbers) -> Numbers:
        return gamma_tail(self.shape, self.rate * (origin + x))

    def _quantile(self, probability: float) -> float:
        guess = float(special.gammaincinv(self.shape, probability)) / self.rate
        return self._verified(guess, probability)

    def draw(self, random: np.random.Generator, size: int) -> Array:
        return random.standard_gamma(self.shape, size) / self.rate
