"""The distributions of many numbers at once: of all coefficients, or of a curve at many places."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.level_sets import highest_region
from estimation.regression.lattice import DRAFT, Precision

_ROOT_TAU = math.sqrt(math.tau)
_SKETCHED = 128  # parts that stand in for thousands, to find where a search should start


@dataclass(frozen=True, eq=False)
class Students:
    """Student t distributions; normal ones if `freedom` is infinite."""

    center: Array
    scale: Array
    freedom: float

    @property
    def mean(self) -> Array:
        return self.center if self.freedom > 1 else self.center * math.nan

    def equal_tailed(self, level: float) -> Array:
        """A row of low ends and a row of high ends."""
        reach = special.stdtrit(self.freedom, (1 - level) / 2) * self.scale
        return np.array([self.center + reach, self.center - reach])

    def describe(self, level: float, units: Array) -> list[list[Any]]:
        """Means, medians, SDs, equal-tailed intervals and HDIs, each divided by its unit."""
        centers, nothing = (self.center / units).tolist(), [None] * len(units)
        ends = list(zip(*(self.equal_tailed(level) / units).tolist(), strict=True))
        sds = nothing
        if self.freedom > 2:
            sds = (self.scale / units / math.sqrt(1 - 2 / self.freedom)).tolist()
        return [centers if self.freedom > 1 else nothing, centers, sds, ends, [[e] for e in ends]]


@dataclass(frozen=True, eq=False)
class Mixtures:
    """Mixtures of normals, a row each, that share their weights.

    `moments` says for each row below which order its moments exist.
    """

    weights: Array
    means: Array
    sds: Array
    moments: Array
    precision: Precision

    @cached_property
    def _center(self) -> Array:
        return self.means @ self.weights

    @property
    def mean(self) -> Array:
        return np.where(self.moments > 1, self._center, np.nan)

    def describe(self, level: float, units: Array) -> list[list[Any]]:
        """As for `Students`."""
        squares = self.sds**2 + (self.means - self._center[:, None]) ** 2
        sds = np.where(self.moments > 2, np.sqrt(squares @ self.weights), np.nan)
        points = np.array([self.mean, self._tail_starts(0.5, np.ones((1, 1)))[0], sds]) / units
        ends = self.equal_tailed(level)
        regions = zip(self._hdi(level, ends), units.tolist(), strict=True)
        return [
            *([None if math.isnan(value) else value for value in row] for row in points.tolist()),
            list(zip(*(ends / units).tolist(), strict=True)),
            [[(low / unit, high / unit) for low, high in pieces] for pieces, unit in regions],
        ]

    def equal_tailed(self, level: float) -> Array:
        return self._tail_starts((1 - level) / 2, np.array([[1.0], [-1.0]]))

    @cached_property
    def _sketch(self) -> "Mixtures":
        """A few of the parts, drawn evenly by weight from the narrowest to the widest."""
        order = np.argsort(self.sds[0])
        marks = (np.arange(_SKETCHED) + 0.5) / _SKETCHED
        parts = order[np.searchsorted(self.weights[order].cumsum(), marks)]
        weights = np.full(_SKETCHED, 1 / _SKETCHED)
        return Mixtures(weights, self.means[:, parts], self.sds[:, parts], self.moments, DRAFT)

    def _tail_starts(self, tail: float, sides: Array) -> Array:
        """Newton's method on the normal scores, kept within a bracket."""
        score = special.ndtri(tail)
        means = sides[..., None] * self.means  # mirrored, as only a lower tail keeps its digits
        each = means + score * self.sds
        low, high, x = each.min(axis=-1), each.max(axis=-1), each @ self.weights
        if len(self.weights) > 4 * _SKETCHED:
            x = np.clip(sides * self._sketch._tail_starts(tail, sides), low, high)
        width = 1 / ((1 / self.sds) @ self.weights)
        for _ in range(200):
            z = (x[..., None] - means) / self.sds
            found = special.ndtri(special.ndtr(z) @ self.weights)
            density = (np.exp(-z * z / 2) / self.sds) @ self.weights
            low, high = np.where(found < score, x, low), np.where(found < score, high, x)
            with np.errstate(all="ignore"):
                target = x - (found - score) * np.exp(-found * found / 2) / density
            target = np.where((low <= target) & (target <= high), target, (low + high) / 2)
            x, moved = target, np.abs(target - x)
            if (moved <= self.precision.settled * width + 1e-15 * np.abs(x)).all():
                break
        return np.asarray(sides * x)

    def _hdi(self, level: float, equal_tailed: Array) -> list[list[Interval]]:
        """Newton's method for ends of equal density; a search where that is not the answer."""
        ends, right = equal_tailed, np.ones(len(self.means), bool)
        with np.errstate(all="ignore"):
            for _ in range(12):
                z = (ends[..., None] - self.means) / self.sds
                heights = np.exp(-z * z / 2) / (_ROOT_TAU * self.sds)
                density = heights @ self.weights
                slope = (heights * -z / self.sds) @ self.weights / density
                excess = (special.ndtr(z[1]) - special.ndtr(z[0])) @ self.weights - level
                tilt = np.log(density[1] / density[0])
                steps = (tilt * density - excess * slope)[::-1]
                steps /= slope[0] * density[1] - slope[1] * density[0]
                ends = ends + steps
                right = np.abs(steps).max(axis=0) < self.precision.settled * (ends[1] - ends[0])
                if right.all():
                    break
        # Parts whose means lie close together make a single peak.
        plain = np.ptp(self.means, axis=1) <= self.sds.min(axis=1)
        return [
            [(low, high)]
            if right[row] and (plain[row] or self._is_highest(row, low, high))
            else self._search(row, level)
            for row, (low, high) in enumerate(ends.T.tolist())
        ]

    def density(self, row: int, x: Array) -> Array:
        z = (x[:, None] - self.means[row]) / self.sds[row]
        return np.asarray(np.exp(-z * z / 2) @ (self.weights / self.sds[row]) / _ROOT_TAU)

    def _tallest(self, row: int) -> Numbers:
        """Up to 16 parts, spread over those that matter."""
        order = np.argsort(self.means[row])
        heights = np.sqrt(self.weights / self.sds[row])[order].cumsum()
        return np.unique(order[np.searchsorted(heights, heights[-1] * (np.arange(16) + 0.5) / 16)])

    def _is_highest(self, row: int, low: float, high: float) -> bool:
        x = np.concatenate([np.linspace(low, high, 16)[:-1], self.means[row, self._tallest(row)]])
        heights = self.density(row, x)
        return bool(((heights >= heights[0]) == ((low <= x) & (x <= high))).all())

    def _search(self, row: int, level: float) -> list[Interval]:
        means, sds, parts = self.means[row], self.sds[row], self._tallest(row)
        near = means[parts, None] + sds[parts, None] * np.linspace(-4, 4, 17)
        x = np.union1d(near, np.linspace((means - 9 * sds).min(), (means + 9 * sds).max(), 65))
        pieces = highest_region(
            lambda x: np.log(self.density(row, x) + 1e-300),
            lambda x: special.ndtr((x[:, None] - means) / sds) @ self.weights,
            x,
            level,
        )
        return pieces or []
