"""The posterior of the difference between two groups, of the relative lift, and of the ratio."""

import math
from typing import Any

import numpy as np

from estimation.distributions import Continuous, Discrete, Distribution, Product
from estimation.distributions.indirect import Indirect, Sides
from estimation.errors import InputError
from estimation.inference.comparison.ranking import rank
from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.edges import points
from estimation.numerics.mesh import Mesh

__all__ = ["Contrast", "Ratio", "Sides", "lumps_of"]

_MOST_PAIRS = 1_000_000
_MOST_BELOW_ZERO = 0.001  # of a baseline that a lift is taken from


class Contrast(Indirect):
    """`other` − `baseline`, or if `relative` then `other` / `baseline` − 1.

    A lift is taken given that the baseline is above 0, which must be all but certain.
    """

    def __init__(self, baseline: Distribution, other: Distribution, *, relative: bool) -> None:
        baseline = _above_zero(baseline) if relative else baseline
        self.baseline, self.other, self.relative = baseline, other, relative
        self.listed = self._list_pairs()
        self._signed = relative and other.support[0] < 0
        # The narrower one is summed over, so that the wider one's CDF varies gently across it.
        self._over_baseline = self._width(baseline) <= self._width(other)
        if self._signed and not self.listed:
            if not isinstance(other, Continuous):
                raise InputError("A lift to a list of values needs none of them to be negative.")
            self._over_baseline = True  # dividing by 1 + lift would turn the order round
        outer, inner = (baseline, other) if self._over_baseline else (other, baseline)
        self._lumps = lumps_of(outer)
        self._outer: Any = outer.quick if isinstance(outer, Continuous) else None
        self._inner: Any = inner.quick if isinstance(inner, Continuous) else None

    def _width(self, posterior: Distribution) -> float:
        if not isinstance(posterior, Continuous):
            return 0
        center, width = posterior.bulk
        return width / max(center, 1e-300) if self.relative else width

    def _list_pairs(self) -> Discrete | None:
        """Between two discrete posteriors, the contrast is discrete too."""
        if not isinstance(self.baseline, Discrete) or not isinstance(self.other, Discrete):
            return None
        (bases, before), (others, after) = lumps_of(self.baseline), lumps_of(self.other)
        if len(bases) * len(others) > _MOST_PAIRS:
            raise InputError(
                f"These groups have too many possible values to list their differences: over "
                f"{_MOST_PAIRS:,} pairs."
            )
        if self.relative:  # a baseline of 0 is all but ruled out
            bases, before = bases[bases > 1e-90], before[bases > 1e-90]
        bases = bases[:, None]
        values = others / bases - 1 if self.relative else others - bases
        sizes = np.maximum(values, 1) if self.relative else np.maximum(abs(bases), abs(others))
        # Rounded to the digits that a pair has, so that 0.6 − 0.5 meets a margin of 0.1.
        units = 10 ** (14 - np.floor(np.log10(np.maximum(sizes, 1e-290))))
        distinct, places = np.unique(np.rint(values * units) / units, return_inverse=True)
        weights = np.bincount(places.ravel(), np.outer(before, after).ravel())
        return Discrete.unchecked(values=tuple(distinct.tolist()), weights=tuple(weights.tolist()))

    def _moved(self, x: Numbers, origin: Numbers, value: Numbers, back: bool = False) -> Any:
        """The inner variable at a point of the outer and this contrast, as offset and origin."""
        forward = self._over_baseline != back
        if not self.relative:
            moved = points(origin, value if forward else -value)
            return moved.imag + x, moved.real
        scale = 1 + value if forward else 1 / (1 + value)
        # A small lift is added, as 1 + lift would round it.
        growth, small = value if forward else -value * scale, abs(value) < 0.5
        moved = points(origin * np.where(small, 1, scale), origin * (growth * small))
        return moved.imag + x * scale, moved.real

    @property
    def support(self) -> Interval:
        if self.listed:
            return self.listed.support
        return self._span(self.baseline.support, self.other.support)

    def _span(self, bases: Interval, others: Interval) -> Interval:
        """The least and the greatest contrast between values in two ranges."""
        if not self.relative:
            return others[0] - bases[1], others[1] - bases[0]
        with np.errstate(all="ignore"):
            lifts = np.divide.outer(others, bases) - 1
        return float(np.nanmin(lifts)), float(np.nanmax(lifts))

    @property
    def single_peak(self) -> bool:
        pair = self.baseline, self.other
        return all(isinstance(each, Continuous) and each.single_peak for each in pair)

    def _average(self, function: Any, value: float) -> float:
        """The mean over the outer variable of `function` of its offset, its origin and `value`."""
        value = value if abs(value) > 1e-200 else 0.0  # deep in a sliver a density overflows
        value = value if value != -1 or not self.relative else math.nextafter(-1, 0)
        outer, inner, (places, masses) = self._outer, self._inner, self._lumps
        total = masses @ function(0.0, places, value) if len(places) else 0.0
        if outer:
            offsets, origins = self._moved(inner.edges.imag, inner.edges.real, value, back=True)
            corners = points(origins, offsets)
            corners = corners[(corners > outer.edges[0]) & (corners < outer.edges[-1])]
            mesh = Mesh(np.union1d(outer.edges, corners))
            masses = outer.masses(mesh)
            if not abs(masses.sum() + self._lumps[1].sum() - 1) < 1e-7:
                raise InputError("A posterior is too narrow or too spread out to compute this.")
            counts = masses.sum(axis=1) > 1e-17
            total += (
                masses[counts] * function(mesh.offsets[counts], mesh.origins[counts], value)
            ).sum()
        return float(total)

    def _below(self, x: Numbers, origin: Numbers, value: Numbers) -> Numbers:
        return self._inner.cdf(*self._moved(x, origin, value))

    def _density(self, x: Numbers, origin: Numbers, value: Numbers) -> Numbers:
        heights = np.minimum(self._inner.pdf(*self._moved(x, origin, value)), 1e150)
        if not self.relative:
            return heights
        return heights * abs(origin + x) / (1 if self._over_baseline else (1 + value) ** 2)

    def _cdf(self, value: float) -> float:
        if self.relative and value <= -1 and not self._signed:
            return 0.0
        if abs(value) > 1e200:
            return float(value > 0)
        total = self._average(self._below, value)
        return min(max(total if self._over_baseline else 1 - total, 0), 1)

    def _pdf(self, value: float) -> float:
        if abs(value) > 1e150 or (self.relative and value < -1 and not self._signed):
            return 0.0
        return self._average(self._density, value)

    def sketch(self, values: Array) -> Array:
        if self._signed or self.listed:
            return super().sketch(values)
        places, masses = self._lumps
        if self._outer:
            mesh = Mesh(self._outer.edges)
            places = np.append(places, mesh.measured_from(0))
            masses = np.append(masses, self._outer.masses(mesh))
        places, masses = places[masses > 1e-6], masses[masses > 1e-6]
        values = (np.maximum(values, -1 + 1e-9) if self.relative else values)[:, None]
        return np.asarray(self._density(0.0, places, values) @ masses)

    def _bracket(self, probability: float) -> Interval:
        # Whatever their shapes, the quantile lies between these pairings.
        shares = probability / 2, (1 + probability) / 2
        if self._signed:
            shares = (
                min(probability, 1 - probability) / 4,
                max(probability + 3, 4 - probability) / 4,
            )
        others = self.other.quantile(shares[0]), self.other.quantile(shares[1])
        bases = self.baseline.quantile(1 - shares[1]), self.baseline.quantile(1 - shares[0])
        low, high = self._span(bases, others)
        rounding = 4e-16 * (1 if self.relative else max(map(abs, (*bases, *others))))
        return low - rounding, high + rounding

    def draw(self, random: np.random.Generator, size: int) -> Array:
        if self.listed:
            return self.listed.draw(random, size)
        bases, others = self.baseline.draw(random, size), self.other.draw(random, size)
        return others / bases - 1 if self.relative else others - bases

    def sides(self, margin: float = 0.0) -> Sides:
        # At a margin of 0, draws that share a pole must be told apart, which ranking does.
        if margin == 0 and not self.listed and (ranking := rank([self.baseline, self.other], 1)):
            return Sides(ranking.chances[0], 0.0, ranking.chances[1])
        return super().sides(margin)


class Ratio(Indirect):
    """One group's value over another's: their relative `lift`, plus 1."""

    def __init__(self, lift: Indirect) -> None:
        self._lift = lift
        self.listed = lift.listed and Discrete.unchecked(
            values=tuple(round(1 + value, 14) for value in lift.listed.values),
            weights=lift.listed.weights,
        )

    @property
    def support(self) -> Interval:
        low, high = self._lift.support
        return 1 + low, 1 + high

    @property
    def single_peak(self) -> bool:
        return self._lift.single_peak

    def _cdf(self, value: float) -> float:
        return float(self._lift.cdf(value - 1))

    def _pdf(self, value: float) -> float:
        return float(self._lift.pdf(value - 1))

    def _bracket(self, probability: float) -> Interval:
        low, high = self._lift._bracket(probability)
        return 1 + low, 1 + high

    def hdi(self, level: float = 0.95) -> list[Interval] | None:
        """The pieces of the highest-density region, or None if it is not unique."""
        if self.listed:
            return self.listed.hdi(level)
        pieces = self._lift.hdi(level)
        return pieces and [(1 + low, 1 + high) for low, high in pieces]

    def sketch(self, values: Array) -> Array:
        return self._lift.sketch(values - 1)

    def draw(self, random: np.random.Generator, size: int) -> Array:
        return 1 + self._lift.draw(random, size)

    def sides(self, margin: float = 0.0) -> Sides:
        """The probabilities of lying below 1 − `margin`, within it of 1, and above."""
        return self._lift.sides(margin)


def _above_zero(baseline: Distribution) -> Distribution:
    if baseline.support[0] < 0 and baseline.cdf(0.0) < _MOST_BELOW_ZERO:
        if isinstance(baseline, Continuous):
            return Product([(baseline, 1.0)], (0.0, math.inf))
        values, weights = lumps_of(baseline)
        baseline = Discrete(tuple(values[values > 0]), tuple(weights[values > 0]))
    if baseline.quantile(1e-7) <= 1e-90:
        raise InputError("A relative lift needs a baseline that is clearly above 0.")
    return baseline


def lumps_of(distribution: Distribution) -> tuple[Array, Array]:
    """The places and masses of the lumps that count."""
    if isinstance(distribution, Discrete):
        places, masses = distribution.possible
    else:
        places, masses = np.reshape([lump[:2] for lump in distribution.lumps], (-1, 2)).T
    return places[masses > 1e-17], masses[masses > 1e-17]
