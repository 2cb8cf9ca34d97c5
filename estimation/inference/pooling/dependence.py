"""Questions about several pooled groups at once.

Given the population the groups are independent, so each is answered at every node and averaged.
"""

import math
from copy import copy

import numpy as np
from numpy.polynomial import legendre
from scipy import special

from estimation.distributions import Continuous
from estimation.distributions.base import LEVEL
from estimation.distributions.indirect import Indirect, Sides
from estimation.inference.comparison.rivals import product_of_others
from estimation.inference.pooling.grid import Nodes
from estimation.inference.pooling.kind import Kind, Pair
from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.mesh import NODES, WEIGHTS, running

_DEPTH = 17.0
_SKETCHED = 60
_MOST_NODES = 800
_CHUNK = 200_000
_ROOTS, _ROOT_WEIGHTS = legendre.leggauss(40)


def _conditionals(
    kind: Kind, nodes: Nodes, groups: Numbers, least: float
) -> tuple[Array, Array, Array]:
    """The weights of the nodes that count, and the groups' posteriors there: (group, node)."""
    kept = nodes.weights > least * nodes.weights.max()
    weights = nodes.weights[kept] / nodes.weights[kept].sum()
    return weights, nodes.a[kept] + kind.a[groups, None], nodes.b[kept] + kind.b[groups, None]


def contest(kind: Kind, nodes: Nodes, groups: Numbers, sign: int) -> tuple[Array, Array]:
    """Each group's probability of having the greatest `sign` · θ, and its expected loss."""
    weights, a, b = _conditionals(kind, nodes, groups, 1e-7)
    peaks, means = kind.peak(a, b), sign * kind.moments(a, b)[0]
    down, up = kind.reach(a, b, _DEPTH)[::sign]
    # The best lies above every group's lower end, and whatever is narrow there is narrowest.
    floor, tops = (sign * peaks - down).max(axis=0), sign * peaks + up
    widths = np.where(tops > floor, kind.width(a, b), np.inf)
    narrowest = widths.argmin(axis=0), np.arange(len(weights))
    middle, width = peaks[narrowest], np.minimum(widths[narrowest], kind.smooth)
    low, high = np.arcsinh((np.array([floor, tops.max(axis=0)]) - sign * middle) / width)
    panels = np.ceil((high - low) / 1.7).astype(int)
    logs = kind.height(a, b) + kind.rise(a, b, peaks, middle - peaks)
    chances, gain, best = np.zeros(len(a)), 0.0, means.max(axis=0)
    for count in np.unique(panels):
        alike = np.flatnonzero(panels == count)
        for part in np.array_split(alike, 1 + len(alike) * len(a) * count * len(NODES) // _CHUNK):
            rivals = np.flatnonzero((tops[:, part] > floor[part]).any(axis=1))
            step = ((high - low)[part] / count)[:, None, None]
            u = low[part, None, None] + step * (np.arange(count)[:, None] + NODES)
            start, scale = middle[part, None, None], width[part, None, None]
            offsets = sign * scale * np.sinh(u)
            first, second = kind.terms(start, offsets)
            own = (*np.ix_(rivals, part), None, None)
            heights = a[own] * first + b[own] * second + logs[own]
            masses = np.exp(np.maximum(heights, -100)) * (scale * np.cosh(u) * step * WEIGHTS)
            worse = running(masses) + (1 - masses.sum(axis=(2, 3), keepdims=True))
            wins = masses * product_of_others(np.clip(worse, 0, 1))
            shares = weights[part] / wins.sum(axis=(0, 2, 3))
            chances[rivals] += wins.sum(axis=(2, 3)) @ shares
            excess = sign * kind.value(start + offsets) - best[part, None, None]
            gain += np.maximum((wins.sum(axis=0) * excess).sum(axis=(1, 2)), 0) @ shares
    if 1 - chances.max() < 1e-9:  # then the gain is only the integral's own error
        gain = 0.0
    return chances, gain + (best - means) @ weights


class PooledContrast(Indirect):
    """`other` − `baseline`, or if `relative` their ratio less 1; with `odds`, that of their odds.

    `pair` holds their positions, and `marginals` their posteriors.
    """

    single_peak = True

    def __init__(
        self,
        kind: Kind,
        nodes: Nodes,
        pair: tuple[int, int],
        marginals: tuple[Continuous, Continuous],
        *,
        relative: bool,
        odds: bool = False,
    ) -> None:
        self._kind, self._nodes, self._pair = kind, nodes, list(pair)
        self.baseline, self.other = marginals
        self.relative, self._odds = relative, odds
        self._weights, self._a, self._b = _conditionals(kind, nodes, self._pair, 1e-5)
        self._signed = relative and kind.support[0] < 0
        if len(self._weights) > _MOST_NODES:  # as the long tails of very few groups need
            self._thin(_MOST_NODES)

    def _thin(self, count: int) -> None:
        """Keep the nodes that stand for `count` equal shares of the weight."""
        places = self._weights.cumsum().searchsorted((np.arange(count) + 0.5) / count)
        chosen, repeats = np.unique(places, return_counts=True)
        self._weights, self._a, self._b = repeats / count, self._a[:, chosen], self._b[:, chosen]

    @property
    def support(self) -> Interval:
        if self.relative:
            return -math.inf if self._signed else -1.0, math.inf
        size = self._kind.support[1] - self._kind.support[0]
        return -size, size

    @property
    def _over_baseline(self) -> Numbers:
        """At each node the narrower one is summed over, so that the other's CDF is gentle."""
        kind = self._kind
        if self.relative and not self._signed:
            widths = kind.width(self._a, self._b)
        else:
            widths = kind.moments(self._a, self._b)[1]
        return widths[0] <= widths[1]

    def _moved(self, x: Array, value: float, forward: Numbers) -> Pair:
        """Where one group stands when the other is at `x`, and how fast that moves with `value`."""
        kind, direction = self._kind, np.where(forward, 1, -1)
        if not self.relative:
            moved = kind.link(kind.value(x) + direction * value, kind.origin)
            return moved, -kind.log_stretch(moved)
        if self._odds:
            return x + direction * math.log1p(value), -math.log1p(value)
        size, factor = kind.origin + kind.value(x), (1.0 + value) ** direction
        moved = (
            kind.link(kind.value(x) + size * (factor - 1), kind.origin)
            if self._signed
            else kind.link(size * factor)
        )
        speed = np.maximum(abs(size) * np.where(forward, 1, factor**2), 1e-300)
        return moved, np.log(speed) - kind.log_stretch(moved)

    def _integrate(self, value: float, *, density: bool) -> float:
        kind = self._kind
        value = value if value != -1 or not self.relative else -1 + 1e-12
        forward = (self._over_baseline | (self._signed and value < -0.5))[:, None]
        (a, inner_a), (b, inner_b) = (
            np.where(forward, each[..., None], each[::-1, :, None]) for each in (self._a, self._b)
        )
        peak, width = kind.peak(a, b), np.minimum(kind.width(a, b), kind.smooth)
        down, up = kind.reach(a, b, _DEPTH)
        low, high = peak - down, peak + up
        if math.isfinite(kind.support[0]):
            # Only where the inner one is inside its range, as its CDF has a corner at each end.
            ends = self._moved(np.array([-700.0, 700.0]), value, ~forward)[0]
            high = np.clip(ends[:, 1:], low, high)
            low = np.clip(ends[:, :1], low, high)
        start, end = np.arcsinh((low - peak) / width), np.arcsinh((high - peak) / width)
        u = start + (end - start) * (_ROOTS + 1) / 2
        x = peak + width * np.sinh(u)
        masses = np.exp(kind.log_density(a, b, x)) * width * np.cosh(u) * (end - start) / 2
        moved, log_speed = self._moved(x, value, forward)
        if density:
            logs = kind.log_density(inner_a, inner_b, moved) + log_speed
            return float(self._weights @ (masses * np.exp(np.minimum(logs, 300))) @ _ROOT_WEIGHTS)
        shares = (masses * kind.below(inner_a, inner_b, moved)) @ _ROOT_WEIGHTS
        shares += 1 - kind.below(a, b, high)[:, 0]
        return float(self._weights @ np.where(forward[:, 0], shares, 1 - shares))

    def _cdf(self, value: float) -> float:
        low, high = self.support
        if not max(low, -1e150) < value < min(high, 1e150):
            return float(value > 0)
        return min(max(self._integrate(value, density=False), 0), 1)

    def _pdf(self, value: float) -> float:
        low, high = self.support
        inside = max(low, -1e150) < value < min(high, 1e150)
        return self._integrate(value, density=True) if inside else 0.0

    def hdi(self, level: float = 0.95) -> list[Interval] | None:
        """The shortest interval that holds `level`.

        It is read from a few values of the CDF, as the density has a spike at 0 that would mislead.
        """
        from scipy.interpolate import PchipInterpolator  # slow to import

        spare = 1 - LEVEL.check(level)
        ends = np.array([self._quantile(spare / 100), self._quantile(1 - spare / 100)])
        width = min(self.median - ends[0], ends[1] - self.median) / 6
        if not width > 0:
            return None
        low, high = np.arcsinh((ends - self.median) / width)
        x = self.median + width * np.sinh(np.linspace(low, high, 36))
        scores = special.ndtri(np.clip(np.maximum.accumulate(self.cdf(x)), 1e-15, 1 - 1e-15))
        scores, places = np.unique(scores, return_index=True)
        if len(scores) < 4:
            return None
        tails = np.linspace(0.01, 0.99, 500) * spare
        pairs = PchipInterpolator(scores, x[places])(special.ndtri([tails, tails + level]))
        start, end = pairs[:, (pairs[1] - pairs[0]).argmin()].tolist()
        return [(start, end)]

    def sketch(self, values: Array) -> Array:
        """The density, from a few nodes that stand for equal shares of the weight."""
        thinned = copy(self)
        thinned._thin(_SKETCHED)
        return np.asarray(thinned.pdf(values))

    def _bracket(self, probability: float) -> Interval:
        # However they depend on each other, the quantile lies among these pairings.
        tail = min(probability, 1 - probability) / 4
        bases, others = (
            np.array([each.quantile(tail), each.quantile(1 - tail)])
            for each in (self.baseline, self.other)
        )
        if self._odds:
            bases, others = (each / np.maximum(1 - each, 1e-16) for each in (bases, others))
        if self.relative:
            values = np.divide.outer(others, np.maximum(bases, 1e-100)) - 1
        else:
            values = np.subtract.outer(others, bases)
        return float(values.min()), float(values.max())

    def draw(self, random: np.random.Generator, size: int) -> Array:
        chosen = random.choice(len(self._weights), size, p=self._weights)
        bases, others = self._kind.draw(random, self._a[:, chosen], self._b[:, chosen])
        if self._odds:
            bases, others = bases / (1 - bases), others / (1 - others)
        return np.asarray(others / bases - 1 if self.relative else others - bases)

    def sides(self, margin: float = 0.0) -> Sides:
        """The probabilities of lying below −`margin`, within it, and above it."""
        if margin == 0:  # draws deep in a shared pole must be told apart
            below, above = contest(self._kind, self._nodes, self._pair, 1)[0].tolist()
            return Sides(below, 0.0, above)
        return super().sides(margin)
