import math
from dataclasses import dataclass

import numpy as np

from estimation.distributions.continuous import Skewed
from estimation.distributions.gamma import Gamma
from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.special import gamma_tail, log


@dataclass(frozen=True)
class InverseGamma(Skewed):
    """The distribution of 1 / x, where x is Gamma(shape, rate=scale). A variance's marginal."""

    shape: float
    scale: float

    @property
    def _reciprocal(self) -> Gamma:
        return Gamma.unchecked(shape=self.shape, rate=self.scale)

    @property
    def support(self) -> Interval:
        return 0.0, math.inf

    @property
    def bulk(self) -> tuple[float, float]:
        mode = self.modes[0]
        return mode, mode / math.sqrt(self.shape + 9)

    @property
    def mean(self) -> float:
        return self.scale / (self.shape - 1) if self.shape > 1 else math.inf

    @property
    def sd(self) -> float:
        return self.mean / math.sqrt(self.shape - 2) if self.shape > 2 else math.inf

    @property
    def modes(self) -> tuple[float, ...]:
        return (self.scale / (self.shape + 1),)

    def _log_density(self, x: Numbers, origin: Numbers) -> Numbers:
        value = origin + x
        height = self._reciprocal._log_density(1 / value, 0.0) - 2 * log(value)
        return height if type(height) is float else np.where(np.isnan(height), -np.inf, height)

    def slope(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        value = origin + x
        return (self.scale / value - self.shape - 1) / value

    def _cdf(self, x: Numbers, origin: Numbers) -> Numbers:
        return gamma_tail(self.shape, self.scale / (origin + x), upper=True)

    def _quantile(self, probability: float) -> float:
        reciprocal = self._reciprocal.quantile(1 - probability)
        return 1 / reciprocal if reciprocal > 1e-300 else math.inf

    def _hdi(self, level: float) -> list[Interval] | None:
        # With so heavy a tail nothing worth counting lies below the lower end.
        high = self._quantile(level)
        if high > 1e30 * self.scale:
            return [(0.0, high)]
        # A variance can be as small as the sliver that the search leaves out beside 0.
        pieces = Skewed._hdi(InverseGamma(self.shape, 1.0), level) or []
        return [(self.scale * start, self.scale * end) for start, end in pieces]

    def draw(self, random: np.random.Generator, size: int) -> Array:
        with np.errstate(divide="ignore", over="ignore"):
            return 1 / self._reciprocal.draw(random, size)
