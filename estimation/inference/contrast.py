"""The posterior of the difference between two groups, and of the relative lift."""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from estimation.distributions import Continuous, Discrete, Distribution
from estimation.errors import InputError
from estimation.inference.best import rank
from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.edges import points
from estimation.numerics.mesh import Mesh
from estimation.numerics.roots import solve

_MOST_PAIRS = 4_000_000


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
        self._outer, self._inner = (baseline, other) if self._over_baseline else (other, baseline)

    def _width(self, posterior: Distribution) -> float:
        if not isinstance(posterior, Continuous):
            return 0
        center, width = posterior.bulk
        return width / max(center, 1e-300) if self.relative else width

    def _list_pairs(self) -> Discrete | None:
        """Between two discrete posteriors, the contrast is discrete too."""
        if not isinstance(self.baseline, Discrete) or not isinstance(self.other, Discrete):
            return None
        (bases, before), (others, after) = _nodes(self.baseline, None), _nodes(self.other, None)
        if len(bases) * len(others) > _MOST_PAIRS:
            raise InputError(
                "These groups have too many possible values to list their differences."
            )
        values = others / bases[:, None] - 1 if self.relative else others - bases[:, None]
        scale = np.abs(values if self.relative else np.append(bases, others)).max() or 1
        # Rounded, so that 0.6 − 0.5 meets a margin of 0.1.
        distinct, places = np.unique(
            values.round(14 - math.ceil(math.log10(scale))), return_inverse=True
        )
        weights = np.bincount(places.ravel(), np.outer(before, after).ravel())
        return Discrete.unchecked(values=tuple(distinct.tolist()), weights=tuple(weights.tolist()))

    def _line(self, value: Numbers) -> tuple[Numbers, Numbers]:
        """The scale and shift that take the outer variable to the inner, at this contrast."""
        if self.relative:
            return (1 + value if self._over_baseline else 1 / (1 + value)), 0.0
        return 1.0, value if self._over_baseline else -value

    def cdf(self, value: float) -> float:
        if self.listed:
            return float(self.listed.cdf(value))
        if self.relative and value <= -1:
            return 0.0
        scale, shift = self._line(value)
        outer, inner = self._outer, self._inner
        assert isinstance(inner, Continuous)
        total = 0.0
        if isinstance(outer, Continuous):
            corners = points((inner.edges.real - shift) / scale, inner.edges.imag / scale)
            corners = corners[(corners > outer.edges[0]) & (corners < outer.edges[-1])]
            mesh = Mesh(np.union1d(outer.edges, corners))
            masses = outer.masses(mesh)
            counts = masses > 1e-17
            origins = points(mesh.origins * scale, shift)
            offsets = mesh.offsets * scale + origins.imag
            origins = np.broadcast_to(origins.real, offsets.shape)
            total = masses[counts] @ inner.cdf(offsets[counts], origins[counts])
        if lumps := outer.lumps:
            places, masses, *_ = np.transpose(lumps)
            total += masses @ inner.cdf(shift, places * scale)
        return min(max(float(total if self._over_baseline else 1 - total), 0), 1)

    @cached_property
    def _outer_nodes(self) -> tuple[Array, Array]:
        return _nodes(
            self._outer, Mesh(self._outer.edges) if isinstance(self._outer, Continuous) else None
        )

    def sketch(self, values: Array) -> Array:
        """The density, near enough to draw."""
        inner = self._inner
        assert isinstance(inner, Continuous)
        places, masses = self._outer_nodes
        places, masses = places[masses > 1e-6], masses[masses > 1e-6]
        values = np.maximum(values, -1 + 1e-9) if self.relative else values
        scale, shift = self._line(values[:, None])
        stretch = places * (1 if self._over_baseline else scale**2) if self.relative else 1
        heights: Array = (np.minimum(inner.pdf(shift, places * scale), 1e200) * stretch) @ masses
        return heights

    def quantile(self, probability: float) -> float:
        if self.listed:
            return self.listed.quantile(probability)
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
        root = solve(miss, low, high, (high - low) * 1e-9 or 1e-300)
        return math.expm1(root) if self.relative else root

    @cached_property
    def median(self) -> float:
        return self.quantile(0.5)

    def equal_tailed(self, level: float = 0.95) -> Interval:
        return self.quantile((1 - level) / 2), self.quantile((1 + level) / 2)

    def sides(self, margin: float = 0.0) -> Sides:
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


def _nodes(posterior: Distribution, mesh: Mesh | None) -> tuple[Array, Array]:
    """Places and masses that stand for a distribution."""
    places, masses = np.reshape([lump[:2] for lump in posterior.lumps], (-1, 2)).T
    if mesh and isinstance(posterior, Continuous):
        places = np.append(places, mesh.measured_from(0))
        masses = np.append(masses, posterior.masses(mesh))
    return places[masses > 1e-17], masses[masses > 1e-17]
