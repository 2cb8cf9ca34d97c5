"""The posterior of the difference between two groups, of the relative lift, and of the ratio."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import special

from estimation.distributions import Continuous, Discrete, Distribution, Product
from estimation.distributions.indirect import Indirect, Sides
from estimation.errors import InputError
from estimation.inference.comparison.ranking import rank
from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.edges import points
from estimation.numerics.mesh import Mesh, running
from estimation.numerics.special import HALF_LOG_TAU

__all__ = ["Contrast", "Ratio", "Sides", "lumps_of"]

_MOST_PAIRS = 1_000_000
_MOST_BELOW_ZERO = 0.001  # of a baseline that a lift is taken from
_TOGETHER = 16  # values in one pass
_MOST_STEPS = 7


class Contrast(Indirect):
    """`other` − `baseline`, or if `relative` then `other` / `baseline` − 1.

    A lift is taken given that the baseline is above 0, which must be all but certain.
    `chances` are those of each being the greater, where they are already known.
    """

    def __init__(
        self,
        baseline: Distribution,
        other: Distribution,
        *,
        relative: bool,
        chances: Sequence[float] | None = None,
    ) -> None:
        self._chances = None if relative and baseline.support[0] < 0 else chances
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
        self._known: dict[float, list[float]] = {}  # the CDF and the density at a value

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

    def _integrate(self, values: Array) -> tuple[Array, Array]:
        """The CDF and the density at each value, as means over the outer variable."""
        values = np.where(abs(values) > 1e-200, values, 0.0)  # deep in a sliver a density overflows
        if self.relative:
            values[values == -1] = math.nextafter(-1, 0)
        below, heights = self._over_panels(values) if self._outer else np.zeros((2, len(values)))
        places, masses = self._lumps
        if len(places):
            below += self._inner.cdf(*self._moved(0.0, places, values[:, None])) @ masses
            heights += self._density(0.0, places, values[:, None]) @ masses
        return below if self._over_baseline else 1 - below, heights

    def _over_panels(self, values: Array) -> tuple[Numbers, Numbers]:
        """The part of those means that lies outside the lumps."""
        owners, mesh = self._meshes(values)
        masses = self._outer.masses(mesh)
        totals = masses.sum(axis=1)
        if not (abs(np.bincount(owners, totals) + self._lumps[1].sum() - 1) < 1e-7).all():
            raise InputError("A posterior is too narrow or too spread out to compute this.")
        counts = totals > 1e-17
        owners, masses, x, origins = (
            each[counts] for each in (owners, masses, mesh.offsets, mesh.origins)
        )
        value = values[owners, None]
        offsets, moved = self._moved(x, origins, value)
        heights = np.minimum(self._inner.pdf(offsets, moved), 1e150)
        # The inner CDF is dear, so it is taken once a panel and carried on by its density.
        stretch = (1 + value) ** (1 if self._over_baseline else -1) if self.relative else 1
        climbed = running((heights * mesh.weights[counts] * stretch)[:, None])[:, 0]
        below = climbed + (self._inner.cdf(offsets[:, :1], moved) - climbed[:, :1])
        below, heights = (
            np.bincount(owners, np.einsum("ij,ij->i", masses, each), len(values))
            for each in (np.clip(below, 0, 1), heights * self._speed(origins + x, value))
        )
        return below, heights

    def _meshes(self, values: Array) -> tuple[Numbers, Mesh]:
        """For each value, panels with the edges of both variables; and the owner of each panel.

        They are laid end to end. The panel that joins two runs backward, and so has no weight.
        """
        outer, inner = self._outer.edges, self._inner.edges
        offsets, origins = self._moved(inner.imag, inner.real, values[:, None], back=True)
        corners = points(origins, offsets)
        edges = np.empty((len(values), len(outer) + len(inner)), complex)
        edges[:, : len(outer)] = outer
        edges[:, len(outer) :] = np.where(
            (corners > outer[0]) & (corners < outer[-1]), corners, outer[0]
        )
        edges.sort()
        distinct = np.ones(edges.shape, bool)
        distinct[:, 1:] = edges[:, 1:] != edges[:, :-1]
        return distinct.nonzero()[0][:-1], Mesh(edges[distinct])

    def _speed(self, outer: Numbers, value: Numbers) -> Numbers:
        """How fast the inner variable moves with the contrast."""
        if not self.relative:
            return 1.0
        return abs(outer) / (1 if self._over_baseline else (1 + value) ** 2)

    def _density(self, x: Numbers, origin: Numbers, value: Numbers) -> Numbers:
        heights = np.minimum(self._inner.pdf(*self._moved(x, origin, value)), 1e150)
        return heights * self._speed(origin + x, value)

    def _expect(self, values: Numbers) -> None:
        floor = -1 if self.relative and not self._signed else -1e200
        asked = dict.fromkeys(np.ravel(values).tolist())
        new = [value for value in asked if floor <= value <= 1e200 and value not in self._known]
        for start in range(0, len(new), _TOGETHER):
            part = new[start : start + _TOGETHER]
            with np.errstate(over="ignore"):
                found = np.transpose(self._integrate(np.array(part, dtype=float)))
            self._known.update(zip(part, found.tolist(), strict=True))

    def _at(self, value: float) -> list[float]:
        if value not in self._known:
            self._expect(value)
        return self._known.get(value, [float(value > 0), 0.0])

    def _cdf(self, value: float) -> float:
        if self.relative and value <= -1 and not self._signed:
            return 0.0
        return min(max(self._at(value)[0], 0), 1)

    def _pdf(self, value: float) -> float:
        return self._at(value)[1] if abs(value) <= 1e150 else 0.0

    def _approach(self, shares: Array) -> Iterator[tuple[float, float]]:
        """Newton's method, from the quantiles of a normal curve.

        Normal scores are nearly straight in a difference, and in the logarithm of a ratio.
        """
        if not isinstance(self.baseline, Continuous) or not isinstance(self.other, Continuous):
            return
        base, other = self.baseline.bulk[0], self.other.bulk[0]
        if self.relative and min(base, other) <= 0:
            return
        width = math.hypot(self._width(self.baseline), self._width(self.other))
        middle = math.log(other) - math.log(base) if self.relative else other - base
        x, before = middle + width * special.ndtri(shares), np.zeros_like(shares)
        for _ in range(_MOST_STEPS):
            with np.errstate(all="ignore"):
                values = np.expm1(x) if self.relative else x
                scores = special.ndtri(self.cdf(values))
                slopes = self.pdf(values) * np.exp(scores**2 / 2 + HALF_LOG_TAU)
                misses = special.ndtri(shares) - scores
                x = x + misses / (slopes * (1 + values) if self.relative else slopes)
            # The next miss is foretold from the last two, so a slow approach is not trusted.
            misses, going = abs(misses), np.isfinite(x)
            done = going & (misses < 1e-5) & (misses**3 < 1e-11 * before**2 + 1e-36)
            found = np.expm1(x[done]) if self.relative else x[done]
            yield from zip(shares[done].tolist(), found.tolist(), strict=True)
            shares, x, before = (each[going & ~done] for each in (shares, x, misses))
            if not len(shares):
                return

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
        if margin != 0 or self.listed:
            return super().sides(margin)
        # Draws that share a pole must be told apart, which ranking does.
        if not self._chances and (ranking := rank([self.baseline, self.other], 1)):
            self._chances = ranking.chances
        return Sides(self._chances[0], 0.0, self._chances[1]) if self._chances else super().sides()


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

    def _approach(self, shares: Array) -> Iterator[tuple[float, float]]:
        return zip(shares.tolist(), (1 + self._lift._quantiles(shares)).tolist(), strict=True)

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
