import math
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from scipy import special

from estimation.distributions.base import Family
from estimation.distributions.continuous import Skewed
from estimation.fields import Number
from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.edges import step
from estimation.numerics.special import HALF_LOG_TAU, log_ratio

_MU = Number("μ of log", "The logarithm of the median.", -100, 100, span=(-6, 4))
_SIGMA = Number(
    "σ of log", "The spread of the logarithm.", 1e-12, 10, scale="logarithmic", span=(0.05, 5)
)


@dataclass(frozen=True)
class LogNormal(Family, Skewed):
    """The distribution of x whose logarithm is Normal(mu, sigma).

    `mu` is the logarithm of the median, and `sigma` the standard deviation of the logarithm.

    >>> LogNormal(0, 0.5).median
    1.0
    """

    mu: Annotated[float, _MU]
    sigma: Annotated[float, _SIGMA]

    family = "lognormal"
    title = "Log-normal"

    @property
    def support(self) -> Interval:
        return 0.0, math.inf

    @property
    def end_powers(self) -> tuple[float, float]:
        return math.inf, 1.0

    @property
    def bulk(self) -> tuple[float, float]:
        return math.exp(self.mu), math.exp(self.mu) * min(self.sigma, 0.5)

    @property
    def mean(self) -> float:
        return math.exp(self.mu + self.sigma**2 / 2)

    @property
    def sd(self) -> float:
        return self.mean * math.sqrt(math.expm1(self.sigma**2))

    @property
    def modes(self) -> tuple[float, ...]:
        return (math.exp(self.mu - self.sigma**2),)

    def _centered_log(self, x: Numbers, origin: Numbers) -> Numbers:
        median = math.exp(self.mu)
        return log_ratio(origin + x, median, (origin - median) + x)

    @classmethod
    def matching(cls, mean: float, sd: float) -> Self:
        variance = math.log1p((sd / mean) ** 2)
        return cls(math.log(mean) - variance / 2, math.sqrt(variance))

    def _log_density(self, x: Numbers, origin: Numbers) -> Numbers:
        centered = self._centered_log(x, origin)
        constant = self.mu + math.log(self.sigma) + HALF_LOG_TAU
        return -centered * (centered / (2 * self.sigma**2) + 1) - constant

    def _rise(self, x: Numbers, origin: Numbers, base: complex) -> Numbers:
        change = log_ratio(origin + x, base.real + base.imag, step(x, origin, base))
        both = self._centered_log(x, origin) + self._centered_log(base.imag, base.real)
        return -change * (both / (2 * self.sigma**2) + 1)

    def slope(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        return -(self._centered_log(x, origin) / self.sigma**2 + 1) / (origin + x)

    def _cdf(self, x: Numbers, origin: Numbers) -> Numbers:
        return special.ndtr(self._centered_log(x, origin) / self.sigma)

    def _quantile(self, probability: float) -> float:
        return float(np.exp(self.mu + self.sigma * special.ndtri(probability)))

    def draw(self, random: np.random.Generator, size: int) -> Array:
        return random.lognormal(self.mu, self.sigma, size)
