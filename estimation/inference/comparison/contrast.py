"""The posterior of the difference between two groups, and of the relative lift."""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from estimation.distributions import Continuous, Discrete, Distribution
from estimation.distributions.base import LEVEL, PROBABILITY
from estimation.errors import InputError
from estimation.fields import Number
from estimation.inference.comparison.ranking import rank
from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.edges import points
from estimation.numerics.mesh import Mesh
from estimation.numerics.roots import solve

_MOST_PAIRS = 1_000_000
_MARGIN = Number("The margin", low=0, high=math.inf)


class Sides(NamedTuple):
    """The probabilities of lying below −margin, within ±margin, and above +margin."""

    below: float
    within: float
    above: float


class Contrast:
    """`other` − `baseline`, or if `relative` then `other` / `baseline` − 1."""

    def __init__(self, baseline: Distribution, other: Distribution, *, relative: bool) -> None:
        self.baseline, self.other, self.relative = baseline, other, relative
        if relative and (
            min(baseline.support[0], other.support[0]) < 0 or baseline.quantile(1e-7) <= 1e-90
        ):
            raise InputError(
                "A relative lift needs a baseline that is clearly above 0, and no negative values."
            )
        self.listed = self._list_pairs()
        # The narrower one is summed over, so that the wider one's CDF varies gently across it.
        self._over_baseline = self._width(baseline) <= self._width(other)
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

    def cdf(self, value: float) -> float:
        if self.listed:
            return float(self.listed.cdf(value))
        if self.relative and value <= -1:
            return 0.0
        if abs(value) > 1e200:
            return float(value > 0)
        value = value if abs(value) > 1e-200 else 0.0  # deep in a sliver a density overflows
        outer, inner, (places, masses) = self._outer, self._inner, self._lumps
        total = masses @ inner.cdf(*self._moved(0.0, places, value)) if len(places) else 0.0
        if outer:
            offsets, origins = self._moved(inner.edges.imag, inner.edges.real, value, back=True)
            corners = points(origins, offsets)
            corners = corners[(corners > outer.edges[0]) & (corners < outer.edges[-1])]
            mesh = Mesh(np.union1d(outer.edges, corners))
            masses = outer.masses(mesh)
            if not abs(masses.sum() + self._lumps[1].sum() - 1) < 1e-7:
                raise InputError("A posterior is too narrow or too spread out to compute this.")
            counts = masses.sum(axis=1) > 1e-17
            moved = self._moved(mesh.offsets[counts], mesh.origins[counts], value)
            total += (masses[counts] * inner.cdf(*moved)).sum()
        return min(max(float(total if self._over_baseline else 1 - total), 0), 1)

    def sketch(self, values: Array) -> Array:
        """The density, near enough to draw. Not for a contrast that is `listed`."""
        places, masses = self._lumps
        if self._outer:
            mesh = Mesh(self._outer.edges)
            places = np.append(places, mesh.measured_from(0))
            masses = np.append(masses, self._outer.masses(mesh))
        places, masses = places[masses > 1e-6], masses[masses > 1e-6]
        values = (np.maximum(values, -1 + 1e-9) if self.relative else values)[:, None]
        heights = np.minimum(self._inner.pdf(*self._moved(0.0, places, values)), 1e150)
        if self.relative:
            heights *= places if self._over_baseline else places / (1 + values) / (1 + values)
        return np.asarray(heights @ masses)

    def quantile(self, probability: float) -> float:
        if self.listed:
            return self.listed.quantile(probability)
        if PROBABILITY.check(probability) in (0, 1):
            raise InputError("The probability must lie strictly between 0 and 1.")
        # Whatever their shapes, the quantile lies between these two pairings.
        below, above = probability / 2, (1 + probability) / 2
        pairs = [(self.other.quantile(p), self.baseline.quantile(1 - p)) for p in (below, above)]
        target = special.ndtri(probability)

        def miss(value: float) -> float:  # nearly straight, so few steps are needed
            reached = self.cdf(math.expm1(value) if self.relative else value)
            return float(special.ndtri(min(max(reached, 1e-300), 1 - 1e-16)) - target)

        if self.relative:
            low, high = (math.log(max(other, 1e-200) / max(base, 1e-100)) for other, base in pairs)
        else:
            low, high = (other - base for other, base in pairs)
        if not math.isfinite(high - low):
            raise InputError("These posteriors are too spread out to give their difference.")
        rounding = 4e-16 * (1 if self.relative else max(map(abs, (*pairs[0], *pairs[1]))))
        low, high = low - rounding, high + rounding
        root = solve(miss, low, high, (high - low) * 1e-10 or 1e-300)
        return math.expm1(root) if self.relative else root

    @cached_property
    def median(self) -> float:
        return self.quantile(0.5)

    def equal_tailed(self, level: float = 0.95) -> Interval:
        tail = (1 - LEVEL.check(level)) / 2
        return self.quantile(tail), self.quantile(1 - tail)

    def sides(self, margin: float = 0.0) -> Sides:
        margin = _MARGIN.check(margin)
        if self.listed:
            within = self.listed.probability(-margin, margin)
            above = self.listed.probability(math.nextafter(margin, math.inf))
            return Sides(
                self.listed.probability(high=math.nextafter(-margin, -math.inf)), within, above
            )
        # At a margin of 0, draws that share a pole must be told apart, which ranking does.
        if not margin and (ranking := rank([self.baseline, self.other], 1)):
            return Sides(ranking.chances[0], 0.0, ranking.chances[1])
        below, up_to = self.cdf(-margin), self.cdf(margin)
        return Sides(below, max(up_to - below, 0), 1 - up_to)

    def to_dict(self, level: float) -> dict[str, Any]:
        return {"median": self.median, "equal_tailed": list(self.equal_tailed(level))}


def lumps_of(distribution: Distribution) -> tuple[Array, Array]:
    """The places and masses of the lumps that count."""
    if isinstance(distribution, Discrete):
        places, masses = distribution.possible
    else:
        places, masses = np.reshape([lump[:2] for lump in distribution.lumps], (-1, 2)).T
    return places[masses > 1e-17], masses[masses > 1e-17]
