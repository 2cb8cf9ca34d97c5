"""The unconstrained scale z of a parameter: itself, its logarithm or its logit."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import special

from estimation.distributions import Continuous
from estimation.numerics import Array, Numbers
from estimation.numerics.edges import LogDensity

_FAR = 230.0  # e^−230 from an end, the doubles are close to running out
_KNOTS = np.array([0.0, 25.0, 50.0])


@dataclass(frozen=True)
class Scale:
    """Stretches the range from `low` to `high` over the whole line."""

    low: float
    high: float

    @classmethod
    def of(cls, distribution: Continuous) -> "Scale":
        """Over the support. If that has gaps, which no Gaussian avoids, over its heaviest piece."""
        low, high = distribution.support
        ends = [low]
        for start, end in pairwise(sorted(set(distribution.bends))):
            if distribution.logpdf((end - start) / 2, start) == -np.inf:
                ends += [start, end]
        pieces = zip(ends[::2], [*ends[1::2], high], strict=True)
        return cls(*max(pieces, key=lambda piece: distribution.probability(*piece)))

    @property
    def name(self) -> str:
        return ("identity", "log", "logit")[math.isfinite(self.low) + math.isfinite(self.high)]

    def to_line(self, x: Numbers) -> Numbers:
        if self.name == "identity":
            return x
        with np.errstate(divide="ignore"):
            distances = [np.log(side * (x - end)) * side for end, side in self._ends]
        return sum(distances)

    def from_line(self, z: Numbers) -> Numbers:
        offset, origin, _ = self._place(z)
        return origin + offset

    def log_stretch(self, z: Numbers) -> Numbers:
        """The logarithm of dθ/dz."""
        return self._place(z)[2]

    def carried(self, log_density: LogDensity, z: Array, origin: float = 0.0) -> Array:
        """A log density of the parameter, as one of z, at `origin + z`."""
        if self.name == "identity":
            return np.asarray(log_density(z, origin))

        def at(z: Array) -> Array:
            offset, end, log_stretch = self._place(z)
            return np.asarray(log_density(offset, end) + log_stretch)

        z = origin + z
        limits = np.where(np.isfinite([self.low, self.high]), _FAR, np.inf)
        heights = at(z.clip(-limits[0], limits[1]))
        # So near an end a density is a power or a lognormal: in z, a parabola at most.
        for _, side in self._ends:
            if (far := -side * z > _FAR).any():
                parabola = np.polyfit(-_KNOTS, at(side * (_KNOTS - _FAR)), 2)
                heights[far] = np.polyval(parabola, -side * z[far] - _FAR)
        return heights

    @property
    def _ends(self) -> list[tuple[float, int]]:
        return [(end, side) for end, side in ((self.low, 1), (self.high, -1)) if math.isfinite(end)]

    def _place(self, z: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """The parameter as an offset from the nearer end, that end, and the log stretch."""
        if self.name == "identity":
            return z, 0.0, np.zeros_like(z)
        if self.name == "log":
            ((end, side),) = self._ends
            return side * np.exp(side * z), end, side * z
        width, upper = self.high - self.low, z > 0
        offset = np.where(upper, -width, width) * special.expit(-np.abs(z))
        log_stretch = math.log(width) + special.log_expit(z) + special.log_expit(-z)
        return offset, np.where(upper, self.high, self.low), log_stretch
