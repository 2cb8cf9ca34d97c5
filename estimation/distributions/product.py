"""A product of densities, normalised by integration: the posterior under any continuous prior."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.polynomial import legendre

from estimation.distributions.continuous import Continuous
from estimation.distributions.irregular import Irregular
from estimation.errors import InputError
from estimation.numerics import Array, Interval, Numbers, edges
from estimation.numerics.edges import SLIVER, Edges
from estimation.numerics.mesh import Antiderivative, resolve
from estimation.numerics.peaks import peak_width, turning_points

_NODES, _WEIGHTS = legendre.leggauss(3)


class Product(Irregular):
    """Density proportional to the `factors`, each raised to its power, inside `bounds`.

    `log_area` is the logarithm of the integral of that product.
    """

    def __init__(self, factors: Sequence[tuple[Continuous, float]], bounds: Interval) -> None:
        self.factors = tuple(factors)
        self._support = overlap(bounds, *(factor.support for factor, _ in factors))
        self._find_peaks()
        self._integrate()

    def __str__(self) -> str:
        if len(self.factors) > 1:
            return "no named family"
        return f"{self.factors[0][0]}, cut to {self.support[0]:g} to {self.support[1]:g}"

    @property
    def support(self) -> Interval:
        return self._support

    @property
    def bulk(self) -> tuple[float, float]:
        return self._peak.real, self._width

    @cached_property
    def bends(self) -> tuple[float, ...]:
        low, high = self.support
        return tuple(x for factor, _ in self.factors for x in factor.bends if low < x < high)

    @cached_property
    def end_powers(self) -> tuple[float, float]:
        return self._end_power(0), self._end_power(1)

    def _end_power(self, side: int) -> float:
        terms = [1.0]
        for factor, power in self.factors:
            if factor.support[side] == self.support[side]:
                terms += [power * factor.end_powers[side], -power]
        return math.fsum(terms)

    def slope(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        return sum(power * factor.slope(x, origin) for factor, power in self.factors)

    def _find_peaks(self) -> None:
        """Every peak lies among the factors' landmarks, so their slopes bracket it."""
        probes = [part for factor, _ in self.factors for part in factor.landmarks()]
        peaks, _ = turning_points(self.slope, np.concatenate(probes), self.support, self.bends)
        widths = [peak_width(self.slope, peak, self.support) for peak in peaks]
        places = np.array(peaks)
        heights = np.array([factor.logpdf(places.imag, places.real) for factor, _ in self.factors])
        powers = np.array([power for _, power in self.factors])
        main = int(np.argmax(powers @ heights + np.log(widths)))
        self._peak, self._width = peaks[main], widths[main]
        self._peak_heights: list[float] = heights[:, main].tolist()
        self._ladders = probes + list(map(edges.ladder, peaks, widths))

    def _integrate(self) -> None:
        self._scale = 0.0
        candidates = edges.within(self.support, self._ladders + super().landmarks())
        heights = self.logpdf(candidates.imag, candidates.real)
        gaps = edges.distance(candidates[:-1], candidates[1:])
        self._scale = float(np.max(np.fmin(heights[:-1], heights[1:]) + np.log(gaps)))
        self._mesh, masses = resolve(edges.trim(candidates, self.logpdf, *self.bulk), self.masses)
        total = masses.sum() + sum(lump.mass for lump in self.lumps)
        self._scale += math.log(total)
        self._masses: Array = masses / total
        self._antiderivative = Antiderivative(self._mesh, self._masses)
        self._lumps = self.lumps
        self.log_area: float = self._scale + math.fsum(
            power * height
            for (_, power), height in zip(self.factors, self._peak_heights, strict=True)
        )

    def _log_density(self, x: Numbers, origin: Numbers) -> Numbers:
        total = -self._scale
        for (factor, power), at_peak in zip(self.factors, self._peak_heights, strict=True):
            rise = factor._log_density(x, origin) - at_peak
            if abs(at_peak) > 1e5:
                rise = self._rise_by_slope(factor, x, origin, rise)
            total = total + power * rise
        return total

    def _rise_by_slope(
        self, factor: Continuous, x: Numbers, origin: Numbers, rough: Numbers
    ) -> Numbers:
        """Far out in a factor's tail its log density is huge, and differences of it are noise."""
        peak = self._peak
        reach = np.asarray(((origin - peak.real) + x) - peak.imag)
        slopes = factor.slope(peak.imag + reach[..., None] * (_NODES + 1) / 2, peak.real)
        return np.where(np.abs(reach) < 200 * self._width, reach * (slopes @ _WEIGHTS) / 2, rough)

    def _cdf(self, x: Numbers, origin: Numbers) -> Numbers:
        below = sum(lump.mass for lump in self._lumps if lump.side > 0)
        return np.minimum(np.maximum(below + self._antiderivative(x, origin), 0), 1)

    def landmarks(self) -> list[Edges]:
        return [self.edges]

    @cached_property
    def edges(self) -> Edges:
        return self._mesh.edges

    @cached_property
    def _moments(self) -> tuple[complex, float]:
        origin = self._peak.real
        lumps = self._lumps
        offsets = np.append(self._mesh.measured_from(origin), [at.place - origin for at in lumps])
        masses = np.append(self._masses, [lump.mass for lump in lumps])
        shift = masses @ offsets
        spread = np.linalg.norm(np.sqrt(masses) * (offsets - shift))
        return complex(edges.points(origin, shift)[0]), float(spread)

    @property
    def _keeps_tail(self) -> bool:
        """Whether one factor's tail, which may be too heavy for a moment, is left unchecked."""
        return len(self.factors) == 1 and self.support[1] == math.inf

    @property
    def mean(self) -> float:
        infinite = self._keeps_tail and not math.isfinite(self.factors[0][0].mean)
        return math.inf if infinite else self._moments[0].real

    def mean_from(self, origin: float) -> float:
        return (self.mean - origin) + self._moments[0].imag

    @property
    def sd(self) -> float:
        infinite = self._keeps_tail and not math.isfinite(self.factors[0][0].sd)
        return math.inf if infinite else self._moments[1]


def overlap(*intervals: Interval) -> Interval:
    low, high = max(low for low, _ in intervals), min(high for _, high in intervals)
    if high - low <= 4 * SLIVER:
        start, end = intervals[0]
        raise InputError(f"The prior gives no probability to the range {start:g} to {end:g}.")
    return low, high
