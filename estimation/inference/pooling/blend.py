"""One group's posterior under partial pooling: a weighted sum of conjugate posteriors."""

import math
from functools import cached_property

import numpy as np
from scipy import special

from estimation.distributions import Continuous
from estimation.distributions.base import Lump
from estimation.distributions.tabulated import Tabulated
from estimation.inference.pooling.tabulation import Table, Tabulation
from estimation.numerics import Array, Interval, Numbers, edges
from estimation.numerics.edges import SLIVER, Edges

# Populations with a pole at the edge are never quite ruled out, so the density rises in a spike
# there. One that holds less than this is no peak, and no piece of the HDI.
_SPIKE = 0.01


class Blend(Continuous):
    """The group at `place` in a `tabulation`: a member of its kind for each node, with its weight.

    The density and the CDF are those sums. Quantiles, the mode and the HDI are read from a table,
    which is made when it is first needed.
    """

    def __init__(self, tabulation: Tabulation, place: int) -> None:
        self._tabulation, self._place = tabulation, place
        self._kind, self._weights = tabulation.kind, tabulation.nodes.weights
        self._a, self._b = tabulation.a[place], tabulation.b[place]
        self._regions: dict[float, list[Interval] | None] = {}

    def __str__(self) -> str:
        return "a blend over the shared population"

    __repr__ = __str__

    @property
    def table(self) -> Table:
        return self._tabulation.tables[self._place]

    @property
    def support(self) -> Interval:
        return self._kind.support

    def _value(self, x: Numbers) -> Numbers:
        return self._kind.origin + self._kind.value(x)

    @cached_property
    def _moments(self) -> tuple[float, float]:
        """The mean less the kind's origin, and the variance."""
        with np.errstate(over="ignore", invalid="ignore"):
            means, variances = self._kind.moments(self._a, self._b)
            mean = float(self._weights @ means)
            terms = self._weights * (variances + (means - mean) ** 2)
            # A moment that the faintest populations sway would grow with a wider grid.
            faint = self._weights < 1e-5 * self._weights.max()
            if not terms[faint].sum() < 0.03 * terms.sum() and self.support[1] == math.inf:
                sizes = self._weights * (np.sqrt(variances) + abs(means - mean))
                lacking = math.inf if self.support[0] == 0 else math.nan
                return mean if sizes[faint].sum() < 0.03 * sizes.sum() else lacking, math.inf
        return mean, float(terms.sum())

    @property
    def mean(self) -> float:
        return self._kind.origin + self._moments[0]

    def mean_from(self, origin: float) -> float:
        return (self._kind.origin - origin) + self._moments[0]

    @property
    def sd(self) -> float:
        return math.sqrt(self._moments[1])

    @cached_property
    def bulk(self) -> tuple[float, float]:
        low, middle, high = self._quantiles(np.array([0.16, 0.5, 0.84])).tolist()
        return middle, max((high - low) / 2, 1e-15 * abs(middle), 1e-30)

    def _log_terms(self, x: Numbers, origin: Numbers) -> tuple[Array, Array]:
        """Each member's log density on the unbounded scale, along a last axis; and the points."""
        kind, start = self._kind, self.table.x[self._middle]
        points = np.asarray(kind.link(x, origin))
        first, second = kind.terms(start, points[..., None] - start)
        return first * self._a + second * self._b + self._at_middle, points

    @cached_property
    def _middle(self) -> int:
        return min(int(self.table.below.searchsorted(0.5)), len(self.table.x) - 1)

    @cached_property
    def _at_middle(self) -> Array:
        heights = self._kind.log_density(self._a, self._b, self.table.x[self._middle])
        return np.asarray(heights + np.log(self._weights))

    def _log_density(self, x: Numbers, origin: Numbers) -> Numbers:
        terms, points = self._log_terms(x, origin)
        top = terms.max(axis=-1)
        total = np.exp(np.maximum(terms - top[..., None], -600)).sum(axis=-1)
        return top + np.log(total) - self._kind.log_stretch(points)

    def outline(self, shares: Array) -> tuple[Array, Array]:
        """Points of the density near these quantiles."""
        x, heights, below = self.table
        places = below[:-1].searchsorted(shares)
        return self._value(x[places]), np.exp(heights[places])

    def slope(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        shares = special.softmax(self._log_terms(x, origin)[0], axis=-1)
        first, second = self._kind.slopes(np.asarray((origin - self._kind.origin) + x))
        low, high = map(math.isfinite, self.support)
        return (shares @ self._a - low) * first + (shares @ self._b - high) * second

    def _cdf(self, x: Numbers, origin: Numbers) -> Numbers:
        if np.size(x) > 64:
            return np.clip(self.quick.cdf(x, origin), 0, 1)
        points = np.asarray(self._kind.link(x, origin))[..., None]
        return np.minimum(self._kind.below(self._a, self._b, points) @ self._weights, 1)

    @cached_property
    def quick(self) -> Tabulated:
        return Tabulated(self)

    @cached_property
    def lumps(self) -> tuple[Lump, ...]:
        found = []
        for end, side, powers in zip(self.support, (1, -1), (self._a, self._b), strict=True):
            if math.isfinite(end) and powers.min() < 0.2:
                heights = self._kind.log_density(
                    self._a, self._b, self._kind.link(side * SLIVER, end)
                )
                masses = self._weights * np.exp(heights) / powers
                if (mass := float(masses.sum())) > 1e-17:
                    found.append(Lump(end, mass, side, float(masses @ powers) / mass))
        return tuple(found)

    @cached_property
    def end_powers(self) -> tuple[float, float]:
        low, high = map(math.isfinite, self.support)
        return float(self._a.min()) if low else 1.0, float(self._b.min()) if high else 1.0

    def landmarks(self) -> list[Edges]:
        x = self.table.x[::50]
        inner = x[abs(x) < 20 * self._kind.smooth]  # nearer an end, the usual ladder takes over
        return [*super().landmarks(), edges.points(self._value(inner))]

    def _quantiles(self, probabilities: Numbers) -> Numbers:
        x, _, below = self.table
        return self._value(np.interp(probabilities, below, x, -np.inf))

    def _quantile(self, probability: float) -> float:
        return float(self._quantiles(probability))

    @cached_property
    def _top(self) -> int:
        """The place of the mode in the table."""
        _, heights, below = self.table
        if self.support[0] == -math.inf:
            return int(heights.argmax())
        first, last = below.searchsorted([_SPIKE, 1 - _SPIKE * (self.support[1] == 1)])
        first = min(first, len(heights) - 1)
        top = int(first + heights[first : last + 1].argmax())
        # From the end of that stretch, climb on to a peak or to the edge.
        if top == first:
            return top - _run(heights[top::-1])
        return top + _run(heights[top:]) if top >= last else top

    @cached_property
    def modes(self) -> tuple[float, ...]:
        x, heights, _ = self.table
        if (top := self._top) in (0, len(x) - 1):
            return (self.support[top > 0],)
        (x0, x1, x2), (y0, y1, y2) = (
            x[top - 1 : top + 2].tolist(),
            heights[top - 1 : top + 2].tolist(),
        )
        before, after = (y1 - y0) / (x1 - x0), (y2 - y1) / (x2 - x1)
        share = before / (before - after) if before > after else 0.5
        return (float(self._value((x0 + x1 + share * (x2 - x0)) / 2)),)

    def _hdi(self, level: float) -> list[Interval] | None:
        if level not in self._regions:
            start, height = self._shortest(level)
            _, heights, below = self.table
            too_low = (below[1:] - below[:-1]) @ (heights[1:] < height)
            low, high = self._quantiles([start, start + level]).tolist()
            if self.support[0] == 0 == start:
                low = 0.0
            if self.support[1] == 1 and start == 1 - level:
                high = 1.0
            several = abs(1 - too_low - level) > 1.5 * _SPIKE
            self._regions[level] = self._pieces(level) if several else [(low, high)]
        return self._regions[level]

    def _shortest(self, level: float) -> tuple[float, float]:
        """The probability below the shortest interval, and the log density at its ends."""
        x, heights, below = self.table
        count = int(below.searchsorted(1 - level))
        ends = np.interp(below[: count or 1] + level, below, x)
        gaps = heights[: count or 1] - np.interp(ends, x, heights)
        best = int((self._kind.value(ends) - self._kind.value(x[: count or 1])).argmin())
        # The width is level there, so the place where the ends are equally high is found.
        best -= bool(best and gaps[best] > 0)
        if not count or (gaps[best] > 0 and (gaps[:best] > 0).all()):
            return 0.0, heights[best] - gaps[best]
        if best + 1 == count and self.support[1] == 1:
            return 1 - level, heights[best]
        if best + 1 == count or not gaps[best] <= 0 < gaps[best + 1]:
            return below[best], heights[best]
        share = gaps[best] / (gaps[best] - gaps[best + 1])
        start, height = (
            each[best] + share * (each[best + 1] - each[best]) for each in (below, heights)
        )
        return start, height

    def _pieces(self, level: float) -> list[Interval] | None:
        """The highest cells of the table, with what lies in the spikes beyond its ends."""
        x, heights, below = self.table
        middles, masses = (heights[1:] + heights[:-1]) / 2, np.diff(below)
        order = middles.argsort()
        threshold = np.interp(1 - level, masses[order].cumsum() - masses[order] / 2, middles[order])
        above = heights >= threshold
        cells = np.flatnonzero(above[1:] != above[:-1])
        shares = (threshold - heights[cells]) / (heights[cells + 1] - heights[cells])
        crossings = self._value(x[cells] + shares * (x[cells + 1] - x[cells]))
        low, high = np.where(np.isfinite(self.support), self.support, self._value(x[[0, -1]]))
        ends = np.r_[[low] * int(above[0]), crossings, [high] * int(above[-1])]
        return [(start, end) for start, end in ends.reshape(-1, 2).tolist()]


def _run(heights: Array) -> int:
    """How many steps from the first height it keeps rising for."""
    falls = np.flatnonzero(heights[1:] < heights[:-1] - 1e-9)
    return int(falls[0]) if len(falls) else len(heights) - 1
