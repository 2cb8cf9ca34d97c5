"""Distributions with a density: everything that follows from the density and the CDF."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from estimation.distributions.base import LEVEL, Distribution, Lump
from estimation.numerics import Array, Interval, Numbers, edges
from estimation.numerics.edges import SLIVER, Edges
from estimation.numerics.level_sets import balance_ends, highest_region
from estimation.numerics.mesh import Mesh
from estimation.numerics.roots import invert, solve


class Continuous(Distribution):
    """Subclasses give formulas that hold inside the support, for the point `origin + x`."""

    _internal: ClassVar[Sequence[str]] = (
        *("bends", "beyond", "bulk", "edges", "end_powers", "grid", "landmarks", "least_shape"),
        *("masses", "quick", "rise", "rungs", "single_peak", "slope"),
    )
    rungs: ClassVar[int] = 216  # how many steps of a ladder the tails can need

    @abstractmethod
    def _log_density(self, x: Numbers, origin: Numbers) -> Numbers: ...

    def _rise(self, x: Numbers, origin: Numbers, base: complex) -> Numbers:
        """Families give a formula: in a far tail or a flat stretch, this difference is noise."""
        return self._log_density(x, origin) - self._log_density(base.imag, base.real)

    def rise(self, x: Array, base: complex) -> Array:
        """The log density at points of the support, less that at `base`."""
        with np.errstate(all="ignore"):
            heights: Array = self._rise(x, 0.0, base)
        return heights

    def _relief(self, x: Array) -> Array:
        """Heights in the same order as the density's, with as many digits as can be kept."""
        return self.rise(x, self.bulk[0])

    @abstractmethod
    def slope(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        """The derivative of the log density."""

    @abstractmethod
    def _cdf(self, x: Numbers, origin: Numbers) -> Numbers: ...

    @property
    def bulk(self) -> tuple[float, float]:
        """Roughly where the mass is, and how wide it spreads. Always finite."""
        return self.mean, self.sd

    @property
    def bends(self) -> tuple[float, ...]:
        """The points inside the support where the density has a kink or a jump."""
        return ()

    @property
    def end_powers(self) -> tuple[float, float]:
        """The mass within a small distance d of each end of the support goes as d ** power."""
        return 1.0, 1.0

    @property
    def single_peak(self) -> bool:
        return len(self.modes) < 2

    def logpdf(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        """The logarithm of the density at `x`, measured from `origin`."""
        x = np.asarray(x, dtype=float)
        with np.errstate(all="ignore"):
            heights = self._log_density(x, origin)
        low, high = self.support
        outside = (x < low - origin) | (x > high - origin) | np.isinf(x)
        return np.where(outside, -np.inf, heights)[()]

    def pdf(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        """The density at `x`, measured from `origin`."""
        with np.errstate(over="ignore"):
            return np.exp(self.logpdf(x, origin))

    def cdf(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        x = np.asarray(x, dtype=float)
        low, high = self.support
        with np.errstate(all="ignore"):
            inner = self._cdf(x, origin)
        return np.where(x <= low - origin, 0.0, np.where(x >= high - origin, 1.0, inner))[()]

    def masses(self, mesh: Mesh) -> Array:
        """The probability that each node of a mesh stands for."""
        masses: Array = self.pdf(mesh.offsets, mesh.origins) * mesh.weights
        return masses

    @property
    def quick(self) -> Any:
        """Its `pdf`, `cdf`, `masses` and `edges` in the form that is cheapest to call often."""
        return self

    @property
    def lumps(self) -> tuple[Lump, ...]:
        if min(self.end_powers) >= 1:
            return ()
        return tuple(
            Lump(end, float(self.pdf(side * SLIVER, end)) * SLIVER / power, side, power)
            for end, side, power in zip(self.support, (1, -1), self.end_powers, strict=True)
            if power < 1
        )

    def landmarks(self) -> list[Edges]:
        """Points between which the log density is smooth and of one scale, however low it is."""
        center, width = self.bulk
        parts = [edges.ladder(complex(center, self.remainder), width, self.rungs)]
        if self.bends:
            parts.append(edges.points(np.array(self.bends)))
        for end, side, power in zip(self.support, (1, -1), self.end_powers, strict=True):
            if _is_rough(power):
                parts.append(edges.toward_end(end, side, max(abs(center - end), 2 * width)))
        return parts

    @cached_property
    def edges(self) -> Edges:
        """The landmarks among the mass: what a mesh needs to integrate against this density."""
        return edges.trim(edges.within(self.support, self.landmarks()), self.logpdf, *self.bulk)

    def beyond(self, edge: float, reach: float, order: int) -> float:
        """The part of a moment that lies past `edge`, which is `reach` from its center.

        Only a power law has any to speak of.
        """
        if abs(reach) < 1e12 * self.bulk[1] or math.isfinite(self.support[reach > 0]):
            return 0.0
        log_size = float(self.logpdf(edge)) + (order + 1) * math.log(abs(reach))
        if log_size < -700:
            return 0.0
        power, further = (-float(self.slope(edge + n * reach)) * (n + 1) * reach for n in (0, 1))
        if not math.isclose(power, further, rel_tol=1e-3):
            return 0.0
        decay = power - (order + 1)
        size = math.exp(log_size) / decay if decay > 1e-13 else math.inf
        return math.copysign(size, reach) if order % 2 else size

    @cached_property
    def _between_edges(self) -> Array:
        # Edges finer than a double round to one point, so its neighbours stand in for them.
        fine = self.edges[self.edges.imag != 0]
        beside = np.nextafter(fine.real, np.copysign(np.inf, fine.imag))
        return np.union1d(edges.subdivide(self.edges.real, 8), beside)

    @cached_property
    def grid(self) -> Array:
        """Points close enough together to show every feature of the density."""
        return np.union1d(self._between_edges, self.modes)

    def _quantile(self, probability: float) -> float:
        low, high = self._brackets(probability)
        return solve(lambda x: self.cdf(x) - probability, low, high, (high - low) * 1e-11 or 1e-300)

    def _brackets(self, probability: Numbers) -> tuple[Numbers, Numbers]:
        x, below = self._cdf_table
        above = np.clip(np.searchsorted(below, probability), 1, len(x) - 1)
        return x[above - 1], x[above]

    def _quantiles(self, probabilities: Array) -> Array:
        values = np.empty_like(probabilities)
        # Many at once are far quicker, but a far tail needs the care that one at a time takes.
        together = (abs(probabilities - 0.5) < 0.4999) & (len(probabilities) > 200)
        values[~together] = super()._quantiles(probabilities[~together])
        if len(shares := probabilities[together]):
            values[together] = invert(self.cdf, shares, *self._brackets(shares))
        return values

    @cached_property
    def _cdf_table(self) -> tuple[Array, Array]:
        x = self._between_edges
        return x, np.maximum.accumulate(self.cdf(x))

    def _verified(self, guess: float, probability: float) -> float:
        """A library's quantile if the CDF agrees with it, as SciPy's sometimes does not."""
        tail = min(probability, 1 - probability)
        excess = float(self._cdf(guess, 0.0)) - probability
        if abs(excess) <= 1e-9 * tail:
            return guess
        if abs(excess) <= 1e-4 * tail and self.support[0] + SLIVER < guess < self.support[1]:
            step = excess / math.exp(self._log_density(guess, 0.0))
            if abs(step * self.slope(guess)) < 1e-3:
                return guess - step
        margin = abs(guess) * 1e-15 + 1e-300
        if self.cdf(guess - margin) <= probability <= self.cdf(guess + margin):
            return guess
        return Continuous._quantile(self, probability)

    def _hdi(self, level: float) -> list[Interval] | None:
        return highest_region(self._relief, self.cdf, self.grid, level)


class Symmetric(Continuous):
    """One peak, at the center of `bulk`, with mirrored sides."""

    @property
    def support(self) -> Interval:
        return -math.inf, math.inf

    @property
    def modes(self) -> tuple[float, ...]:
        return (self.bulk[0],)

    @abstractmethod
    def _reach(self, tail: float) -> float:
        """How many widths from the center a tail of this probability starts."""

    _quantiles = Distribution._quantiles

    def _quantile(self, probability: float) -> float:
        reach = self._reach(min(probability, 1 - probability))
        return self._placed(math.copysign(reach, probability - 0.5))

    def equal_tailed(self, level: float = 0.95) -> Interval:
        reach = self._reach((1 - LEVEL.check(level)) / 2)
        return self._placed(-reach), self._placed(reach)

    def _placed(self, z: float) -> float:
        center, width = self.bulk
        return center + (self.remainder + width * z)

    def _standardised(self, x: Numbers, origin: Numbers) -> Numbers:
        center, width = self.bulk
        return (((origin - center) + x) - self.remainder) / width

    def _stride(self, x: Numbers, origin: Numbers, base: complex) -> tuple[Numbers, float, Numbers]:
        """A point, `base` and the step between them, all standardised."""
        start = self._standardised(base.imag, base.real)
        return self._standardised(x, origin), start, edges.step(x, origin, base) / self.bulk[1]

    def _hdi(self, level: float) -> list[Interval] | None:
        return [self.equal_tailed(level)]


class Skewed(Continuous):
    """A family whose members, when they have a single mode, fall away smoothly from it."""

    _quantiles = Distribution._quantiles

    def equal_tailed(self, level: float = 0.95) -> Interval:
        # Kept, as the search for the HDI starts from it.
        last = self.__dict__.get("_last_interval")
        if last is None or last[0] != level:
            last = self.__dict__["_last_interval"] = level, super().equal_tailed(level)
        ends: Interval = last[1]
        return ends

    def _hdi(self, level: float) -> list[Interval] | None:
        low, high = self.support
        mode = self.mode
        if mode is None:
            return super()._hdi(level) if self.modes else None
        if low < mode < high:
            formulas = self._rise, self._log_density, self.slope, self._cdf
            if ends := balance_ends(*formulas, self.equal_tailed(level), self.support, level):
                return [ends]
        # The region reaches an end of the support, or comes closer to it than doubles can show.
        last = self._quantile(level)
        if mode == low or (mode < last < high and self._rise(SLIVER, low, last) >= 0):
            return [(low, last)]
        first = self._quantile(1 - level)
        if mode == high or (
            first < mode < high < math.inf and self._rise(-1e-16, high, first) >= 0
        ):
            return [(first, high)]
        return super()._hdi(level)


class GammaLike(Skewed):
    """A family whose tails are no heavier than those of a gamma with its `least_shape`."""

    rungs = 22

    @property
    @abstractmethod
    def least_shape(self) -> float: ...

    @cached_property
    def edges(self) -> Edges:
        if any(map(_is_rough, self.end_powers)):
            return super().edges
        return edges.gamma_ladder(*self.bulk, self.least_shape, self.support)


def _is_rough(power: float) -> bool:
    """Whether no polynomial fits the density beside an end with this power."""
    return power == math.inf or (power < 30 and power % 1 != 0)
