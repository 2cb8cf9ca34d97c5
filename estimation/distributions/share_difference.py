"""One share of a Dirichlet less another."""

import math
from collections.abc import Callable

import numpy as np

from estimation.distributions.beta import Beta
from estimation.distributions.indirect import Indirect
from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.mesh import Mesh


class ShareDifference(Indirect):
    """The first share less the second, where the three parts are Dirichlet(first, second, rest)."""

    def __init__(self, first: float, second: float, rest: float) -> None:
        self._alpha = first, second, rest
        self._ahead, self._behind = _Lead(first, second, rest), _Lead(second, first, rest)
        total = first + second + rest
        self.mean = (first - second) / total
        self.sd = math.sqrt((4 * first * second + rest * (first + second)) / (total + 1)) / total

    @property
    def support(self) -> Interval:
        return -1.0, 1.0

    @property
    def single_peak(self) -> bool:
        first, second, rest = self._alpha
        return max(first, second) > 1 or (rest >= 1 and min(first, second) >= 1)

    def _cdf(self, value: float) -> float:
        if abs(value) >= 1:
            return float(value > 0)
        if not value:
            return float(Beta.unchecked(alpha=self._alpha[0], beta=self._alpha[1]).cdf(0.5))
        below = self._ahead.cdf(value) if value > 0 else 1 - self._behind.cdf(-value)
        return min(max(below, 0), 1)

    def _pdf(self, value: float) -> float:
        return (
            (self._ahead if value > 0 else self._behind).pdf(abs(value)) if abs(value) <= 1 else 0
        )

    def sketch(self, values: Array) -> Array:
        heights, ahead = np.empty_like(values), values > 0
        heights[ahead] = self._ahead.sketch(values[ahead])
        heights[~ahead] = self._behind.sketch(-values[~ahead])
        return heights

    def _bracket(self, probability: float) -> Interval:
        odds = math.sqrt(probability / (1 - probability))  # Cantelli's inequality
        return max(self.mean - self.sd / odds, -1), min(self.mean + self.sd * odds, 1)

    def draw(self, random: np.random.Generator, size: int) -> Array:
        shares = random.dirichlet([each for each in self._alpha if each], size)
        return np.asarray(shares[:, 0] - shares[:, 1])


class _Lead:
    """Leads above 0. A lead is share × (1 + part) − part, where `part` is the rival's part of all
    but the leader's share, and so is independent of it."""

    def __init__(self, leader: float, rival: float, rest: float) -> None:
        self._share = Beta.unchecked(alpha=leader, beta=rival + rest)
        self._part = Beta.unchecked(alpha=rival, beta=rest) if rest else None

    def _nodes(self, corners: Array) -> tuple[Array, Array]:
        if not (part := self._part):
            return np.ones(1), np.ones(1)
        inside = (corners > part.edges[0].real) & (corners < part.edges[-1].real)
        mesh = Mesh(np.union1d(part.edges, corners[inside]))
        lumps = np.reshape([lump[:2] for lump in part.lumps], (-1, 2)).T
        places = np.append(mesh.measured_from(0), lumps[0])
        return places, np.append(part.masses(mesh), lumps[1])

    def _average(self, function: Callable[[Numbers, Array], Array], lead: float) -> float:
        shares = self._share.edges.real
        shares = shares[shares < 1]
        parts, masses = self._nodes((shares - lead) / (1 - shares))
        return float(function(lead, parts) @ masses)

    def _density(self, lead: Numbers, parts: Array) -> Array:
        heights = np.minimum(self._share.pdf((lead + parts) / (1 + parts)), 1e150)
        return np.asarray(heights / (1 + parts))

    def cdf(self, lead: float) -> float:
        return self._average(lambda x, parts: self._share.cdf((x + parts) / (1 + parts)), lead)

    def pdf(self, lead: float) -> float:
        return self._average(self._density, lead)

    def sketch(self, leads: Array) -> Array:
        parts, masses = self._nodes(np.empty(0))
        return self._density(leads[:, None], parts[masses > 1e-6]) @ masses[masses > 1e-6]
