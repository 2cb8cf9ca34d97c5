import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Self

import numpy as np
from scipy import special

from estimation.distributions.base import Family
from estimation.distributions.continuous import GammaLike
from estimation.fields import shape
from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.edges import step
from estimation.numerics.special import beta_tail, log_ratio, stirling_error


@dataclass(frozen=True)
class Beta(Family, GammaLike):
    """Density proportional to x^(alpha − 1) (1 − x)^(beta − 1) on [0, 1].

    `alpha` and `beta` are like successes and failures seen beforehand.

    >>> Beta(2, 6).mean
    0.25
    >>> Beta(2, 1).cdf([0.1, 0.5])
    array([0.01, 0.25])
    """

    alpha: Annotated[float, shape("α", "Pulls toward 1, like successes seen beforehand.")]
    beta: Annotated[float, shape("β", "Pulls toward 0, like failures seen beforehand.")]

    family = "beta"
    title = "Beta"

    @property
    def support(self) -> Interval:
        return 0.0, 1.0

    @property
    def end_powers(self) -> tuple[float, float]:
        return self.alpha, self.beta

    @property
    def least_shape(self) -> float:
        return min(self.alpha, self.beta)

    @property
    def mean(self) -> float:
        return self.alpha / (self.alpha + self.beta)

    @property
    def bulk(self) -> tuple[float, float]:
        return min(self.mean, math.nextafter(1, 0)), self.sd

    @property
    def sd(self) -> float:
        total = self.alpha + self.beta
        return math.sqrt(self.alpha * self.beta / (total + 1)) / total

    @property
    def modes(self) -> tuple[float, ...]:
        alpha, beta = self.alpha, self.beta
        if alpha > 1 and beta > 1:
            return ((alpha - 1) / ((alpha - 1) + (beta - 1)),)
        if alpha < 1 and beta < 1:
            return 0.0, 1.0
        return () if alpha == beta else (float(alpha > beta),)

    @classmethod
    def matching(cls, mean: float, sd: float) -> Self:
        total = max(mean * (1 - mean) / sd**2 - 1, 1e-3)
        return cls(mean * total, (1 - mean) * total)

    def raised(self, power: float) -> Self:
        return self.unchecked(alpha=1 + power * (self.alpha - 1), beta=1 + power * (self.beta - 1))

    @cached_property
    def _at_mean(self) -> tuple[complex, float]:
        """The mean, and the log density there."""
        alpha, beta = self.alpha, self.beta
        total = alpha + beta
        mean, rest = alpha / total, beta / total
        height = 0.5 * math.log(total / (math.tau * mean * rest)) + stirling_error(total)
        height -= stirling_error(alpha) + stirling_error(beta)
        return mean if alpha <= beta else complex(1, -rest), height

    def _log_density(self, x: Numbers, origin: Numbers) -> Numbers:
        # Taken relative to the mean: the usual terms grow with the shapes, and cancel.
        mean, height = self._at_mean
        return height + self._rise(x, origin, mean)

    def _rise(self, x: Numbers, origin: Numbers, base: complex) -> Numbers:
        change = step(x, origin, base)
        rise = 0 * change
        if self.alpha != 1:
            rise += (self.alpha - 1) * log_ratio(origin + x, base.real + base.imag, change)
        if self.beta != 1:
            rest = (1 - base.real) - base.imag
            rise += (self.beta - 1) * log_ratio((1 - origin) - x, rest, -change)
        return rise

    def slope(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        return (self.alpha - 1) / (origin + x) - (self.beta - 1) / ((1 - origin) - x)

    def _cdf(self, x: Numbers, origin: Numbers) -> Numbers:
        below = beta_tail(self.alpha, self.beta, origin + x)
        if type(origin) is float and not origin:
            return below
        rest = (1 - origin) - x  # which keeps the digits that origin + x loses just below 1
        if not np.any(close := rest < 1e-4):
            return below
        return np.where(close, 1 - beta_tail(self.beta, self.alpha, rest), below)

    def _quantile(self, probability: float) -> float:
        guess = float(special.betaincinv(self.alpha, self.beta, probability))
        return self._verified(guess, probability)

    def draw(self, random: np.random.Generator, size: int) -> Array:
        return random.beta(self.alpha, self.beta, size)
