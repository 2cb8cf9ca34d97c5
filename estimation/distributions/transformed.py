"""A distribution on another scale. Its quantiles carry over; its peak and its HDI do not."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from estimation.distributions.base import Distribution, Lump
from estimation.distributions.continuous import Continuous
from estimation.distributions.discrete import Discrete
from estimation.distributions.irregular import Irregular
from estimation.distributions.scales import Scale
from estimation.errors import InputError
from estimation.numerics import Array, Interval, Numbers, edges
from estimation.numerics.edges import SLIVER, Edges
from estimation.numerics.mesh import Mesh
from estimation.numerics.peaks import turning_points

_DEPTHS = np.array([0.5, 1, 2, 4, 7, 11, 16, 22, 30, 42])  # into an exponential tail


def transformed(base: Distribution, scale: Scale) -> Distribution:
    if isinstance(base, Continuous):
        return Transformed(base, scale)
    assert isinstance(base, Discrete)
    values, weights = base.possible
    moved = scale.forward(values)
    if not np.isfinite(moved).all():
        value = values[~np.isfinite(moved)][0]
        raise InputError(f"The value {value:g} is still possible, and is infinite on this scale.")
    distinct, places = np.unique(moved, return_inverse=True)
    masses = np.bincount(places, weights)
    return Discrete.unchecked(values=tuple(distinct.tolist()), weights=tuple(masses.tolist()))


class Transformed(Irregular):
    """The distribution of `scale.forward(x)`, where x follows `base`."""

    _internal: ClassVar[Sequence[str]] = ("base", "scale")

    def __init__(self, base: Continuous, scale: Scale) -> None:
        self.base, self.scale = base, scale
        self._sign = 1 if scale.rising else -1
        # A logarithm spreads the sliver beside a pole into an exponential tail.
        self._tails = [
            (float(start), lump)
            for lump in base.lumps
            if scale.logarithmic and math.isinf(scale.forward(lump.place))
            for start in [scale.forward(lump.side * SLIVER, lump.place)]
        ]

    def __str__(self) -> str:
        return f"{self.base}, on another scale"

    @cached_property
    def support(self) -> Interval:
        return self.scale.span(self.base.support)

    @cached_property
    def bulk(self) -> tuple[float, float]:
        low, middle, high = np.clip(self.quantile([0.16, 0.5, 0.84]), -1e100, 1e100).tolist()
        return middle, max(min(middle - low, high - middle), abs(middle) * 1e-15, SLIVER)

    @cached_property
    def bends(self) -> tuple[float, ...]:
        return tuple(sorted(self.scale.forward(self.base.bends).tolist()))

    def _back(self, y: Numbers) -> tuple[Numbers, Numbers]:
        """The base's point, kept just inside its support, where a limit stands for the end."""
        x, origin = self.scale.back(np.where(y == 0, 1e-300, y))
        low, high = self.base.support
        return np.clip(x, low - origin + SLIVER, np.minimum(high - origin - SLIVER, 1e150)), origin

    def _height(self, x: Numbers, origin: Numbers) -> Numbers:
        """The log density on the new scale, at a point of the old."""
        return self.base.logpdf(x, origin) - self.scale.stretch(x, origin)[0]

    def _tilt(self, x: Numbers, origin: Numbers) -> Numbers:
        return self.base.slope(x, origin) - self.scale.stretch(x, origin)[1]

    def _log_density(self, x: Numbers, origin: Numbers) -> Numbers:
        y = np.add(origin, x)
        if self._tails or not self.scale.logarithmic:
            heights = self._height(*self._back(y))
        else:
            heights = np.nan_to_num(self._height(*self.scale.back(y)), nan=-np.inf, posinf=-np.inf)
        for start, lump in self._tails:
            heights = heights - lump.power * np.maximum(lump.side * (start - y), 0)
        return heights

    def slope(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        point = self._back(np.add(origin, x))
        return self._sign * self._tilt(*point) * np.exp(-self.scale.stretch(*point)[0])

    def _cdf(self, x: Numbers, origin: Numbers) -> Numbers:
        y = np.add(origin, x)
        below = self.base.cdf(*self.scale.back(y))
        for start, lump in self._tails:
            depth = lump.side * (start - y)
            tail = lump.mass * np.exp(-lump.power * depth)
            below = np.where(depth > 0, tail if lump.side > 0 else 1 - tail, below)
        return below if self.scale.rising else 1 - below

    def _quantile(self, probability: float) -> float:
        value = self.base.quantile(probability if self.scale.rising else 1 - probability)
        if value > SLIVER and not 0 <= self.base.support[1] - value < 1e-7 * value:
            return float(self.scale.forward(value))
        # So near an end, the old scale has lost digits that the new one can keep.
        below = self._cdf_table[1]
        if not below[0] <= probability <= below[-1]:
            return self.support[bool(probability > below[0])]
        return Continuous._quantile(self, probability)

    def draw(self, random: np.random.Generator, size: int) -> Array:
        if self.base.lumps:  # the base's draws would round onto its pole
            return super().draw(random, size)
        return np.asarray(self.scale.forward(self.base.draw(random, size)))

    @cached_property
    def _base_edges(self) -> Edges:
        """The base's edges, and more toward its ends, which a scale can stretch without limit."""
        center, width = self.base.bulk
        inward = [
            edges.toward_end(end, side, max(abs(center - end), width))
            for end, side in zip(self.base.support, (1, -1), strict=True)
            if math.isfinite(end)
        ]
        return edges.within(self.base.support, [self.base.edges, *inward])

    @cached_property
    def edges(self) -> Edges:
        old = self._base_edges
        below = self.base.cdf(old.imag, old.real)
        first = max(np.searchsorted(below, 1e-19) - 1, 0)
        last = np.searchsorted(below, below[-1]) + 2
        old = old[first:last]
        deep = [start - lump.side * _DEPTHS / lump.power for start, lump in self._tails]
        moved = np.concatenate([self.scale.forward(old.imag, old.real), *deep, self.support])
        return np.unique(moved[np.isfinite(moved)]).astype(complex)

    def landmarks(self) -> list[Edges]:
        return [self.edges]

    @cached_property
    def _turns(self) -> tuple[Edges, Edges]:
        """The peaks and the dips, found on the old scale."""
        mesh = Mesh(self.base.edges)
        inner = edges.points(mesh.origins, mesh.offsets[:, ::3]).ravel()
        probes = np.concatenate([inner, self._base_edges, edges.ladder(*self.base.bulk)])
        peaks, dips = turning_points(self._tilt, probes, self.base.support, self.base.bends)
        far = probes.real.max()
        if math.isinf(self.base.support[1]) and self._tilt(far, 0.0) > 0:
            peaks.append(complex(far))
        return np.array(peaks, dtype=complex), np.array(dips, dtype=complex)

    @cached_property
    def _turning_points(self) -> tuple[list[complex], list[complex]]:
        peaks, dips = (self.scale.forward(each.imag, each.real) + 0j for each in self._turns)
        return peaks.tolist(), dips.tolist()

    @cached_property
    def lumps(self) -> tuple[Lump, ...]:
        found = []
        for end, side in zip(self.base.support, (1, -1), strict=True):
            point = (side * SLIVER, end) if math.isfinite(end) else (1e100, 0.0)
            place, inward = float(self.scale.forward(end)), side * self._sign
            with np.errstate(all="ignore"):
                rises = -side * self._tilt(*map(np.float64, point)) * abs(point[0]) > 1e-9
            if rises and math.isfinite(place):
                below = float(self.cdf(inward * SLIVER, place))
                found.append(Lump(place, below if inward > 0 else 1 - below, inward))
        return tuple(found)

    @cached_property
    def modes(self) -> tuple[float, ...]:
        if self.lumps:
            return tuple(sorted(lump.place for lump in self.lumps))
        sides = np.add.outer([SLIVER * 1j, -SLIVER * 1j], self.base.bends).ravel()
        peaks = np.concatenate([self._turns[0], sides])
        heights = self._height(peaks.imag, peaks.real)
        top = np.nanmax(heights) - 1e-9
        if (self.logpdf(self.quantile([0.1, 0.5, 0.9])) >= top).all():
            return ()
        best = peaks[heights >= top].real
        best = np.where(best > 1e90, np.inf, np.where(best <= SLIVER, 0, best))
        return tuple(np.unique(self.scale.forward(best)).tolist())

    @cached_property
    def _nodes(self) -> tuple[Array, Array]:
        mesh = Mesh(self._base_edges)
        masses, values = self.base.masses(mesh), self.scale.forward(mesh.offsets, mesh.origins)
        return values[masses > 0], masses[masses > 0]

    def _moment(self, order: int, center: float) -> float:
        values, masses = self._nodes
        with np.errstate(over="ignore"):
            total = float(masses @ (values - center) ** order)
        for start, lump in self._tails:
            mean = start - lump.side / lump.power - center
            total += lump.mass * (mean if order == 1 else mean**2 + lump.power**-2)
        if self.scale.logarithmic:
            return total
        # Past the mesh the integrand is a power of the distance, or else it is negligible.
        for end, side in zip(self.base.support, (1, -1), strict=True):
            if math.isfinite(end):
                x, origin = side * SLIVER * np.array([1, 2.0**-10]), end
            else:
                x, origin = self._base_edges.real[-1] * np.array([1, 2.0**10]), 0.0
            gaps = self.scale.forward(x, origin) - center
            with np.errstate(all="ignore"):
                logs = self.base.logpdf(x, origin) + np.log(abs(x)) + order * np.log(abs(gaps))
            if np.isfinite(logs).all():
                decay = (logs[0] - logs[1]) / math.log(2**10)
                size = math.exp(min(logs[0], 700)) / decay if decay > 1e-10 else math.inf
                total += size * float(np.sign(gaps[0])) ** order
        return total

    @cached_property
    def mean(self) -> float:
        return self.bulk[0] + self._moment(1, self.bulk[0])

    @cached_property
    def sd(self) -> float:
        return math.sqrt(self._moment(2, self.mean)) if math.isfinite(self.mean) else math.inf
