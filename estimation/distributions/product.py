"""A product of densities, normalised by integration: the posterior under any continuous prior."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from estimation.distributions.continuous import Continuous
from estimation.distributions.irregular import Irregular
from estimation.errors import InputError
from estimation.numerics import Array, Interval, Numbers, edges
from estimation.numerics.edges import SLIVER, Edges
from estimation.numerics.mesh import Antiderivative, resolve
from estimation.numerics.peaks import peak_width, turning_points

# Rounding moves the peak by 10^-16 of its width for each width that it lies from a factor's own.
_MOST_CONFLICT = 1e8


class Product(Irregular):
    """Density proportional to the `factors`, each raised to its power, inside `bounds`.

    `log_area` is the logarithm of the integral of that product.
    """

    def __init__(self, factors: Sequence[tuple[Continuous, float]], bounds: Interval) -> None:
        self.factors = tuple((factor, power) for factor, power in factors if power)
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
        main, high = 0, self.support[1]
        # Judged a little way off, as the height at a pole says nothing of the mass.
        beside = [
            (
                np.float64(
                    peak.imag + math.copysign(width / 2, edges.distance(peak, high) - width)
                ),
                peak.real,
            )
            for peak, width in zip(peaks, widths, strict=True)
        ]
        if len(peaks) > 1:
            heights = [self._unscaled(*point) for point in beside]
            main = int(np.argmax(heights + np.log(widths)))
        self._peak, self._width = peaks[main], widths[main]
        self._base = complex(edges.points(*beside[main][::-1])[0])
        pull = max(abs(power * factor.slope(*beside[main])) for factor, power in self.factors)
        if pull * self._width > _MOST_CONFLICT or self._width < 1e20 * SLIVER:
            raise InputError(
                "The prior lies too far from the data, or from the possible values, to compute "
                "with: more than 10^8 standard deviations. Check its units."
            )
        self._ladders = probes + list(map(edges.ladder, peaks, widths))

    def _integrate(self) -> None:
        self._scale = 0.0
        candidates = edges.within(self.support, self._ladders + super().landmarks())
        gaps = edges.distance(candidates[:-1], candidates[1:])
        heights = self.logpdf(candidates.imag[:-1] + gaps / 2, candidates.real[:-1])
        self._scale = float(np.max(heights + np.log(gaps)))
        self._mesh, masses = resolve(edges.trim(candidates, self.logpdf, *self.bulk), self.masses)
        total = masses.sum() + sum(lump.mass for lump in self.lumps)
        self._scale += math.log(total)
        self._masses: Array = masses / total
        self._antiderivative = Antiderivative(self._mesh, self._masses)
        self._lumps = self.lumps
        self.log_area: float = self._scale + self._unscaled(self._base.imag, self._base.real)

    def _unscaled(self, x: float, origin: float) -> float:
        return float(sum(power * factor.logpdf(x, origin) for factor, power in self.factors))

    def _rise(self, x: Numbers, origin: Numbers, base: complex) -> Numbers:
        return sum(power * factor._rise(x, origin, base) for factor, power in self.factors)

    def _inner_rise(self, x: Numbers, origin: Numbers) -> Numbers:
        rise = self._rise(x, origin, self._base)
        if not np.isnan(rise).any():
            return rise
        # At an end one factor's pole can meet another's zero, so the limit is taken.
        limits = self._rise(np.array([SLIVER, -SLIVER]), np.array(self.support), self._base)
        low, high = np.nan_to_num(limits, nan=-np.inf, neginf=-np.inf)
        return np.where(np.isnan(rise), np.where(origin + x > self.support[0], high, low), rise)

    def _log_density(self, x: Numbers, origin: Numbers) -> Numbers:
        return self._inner_rise(x, origin) - self._scale

    def _relief(self, x: Array) -> Array:
        with np.errstate(all="ignore"):
            heights: Array = self._inner_rise(x, 0.0)
        return heights

    def _cdf(self, x: Numbers, origin: Numbers) -> Numbers:
        below = sum(lump.mass for lump in self._lumps if lump.side > 0)
        return np.minimum(np.maximum(below + self._antiderivative(x, origin), 0), 1)

    def landmarks(self) -> list[Edges]:
        return [self.edges]

    @cached_property
    def edges(self) -> Edges:
        return self._mesh.edges

    def _moment(self, order: int, center: complex) -> float:
        offsets = edges.step(self._mesh.offsets, self._mesh.origins, center)
        total = float((self._masses * offsets**order).sum())
        total += sum(at.mass * edges.distance(center, at.place) ** order for at in self._lumps)
        for end, edge in zip(self.support, self.edges.real[[0, -1]].tolist(), strict=True):
            if math.isinf(end):
                total += self._beyond(edge, edges.distance(center, edge), order)
        return total

    def _beyond(self, edge: float, reach: float, order: int) -> float:
        """The part of a moment that lies past the mesh. Only a power law has any to speak of."""
        if abs(reach) < 1e12 * self._width:
            return 0.0
        log_size = float(self.logpdf(edge)) + (order + 1) * math.log(abs(reach))
        decay = -float(self.slope(edge)) * reach - (order + 1)
        size = math.exp(log_size) / decay if decay > 1e-13 else math.inf
        return math.copysign(size, reach) if order % 2 else size

    @cached_property
    def _mean(self) -> complex:
        origin = self._peak.real
        shift = self._moment(1, origin)
        return complex(edges.points(origin, shift)[0] if math.isfinite(shift) else shift)

    @property
    def mean(self) -> float:
        return self._mean.real

    def mean_from(self, origin: float) -> float:
        return (self.mean - origin) + self._mean.imag

    @cached_property
    def sd(self) -> float:
        return math.sqrt(self._moment(2, self._mean)) if math.isfinite(self.mean) else math.inf


def overlap(*intervals: Interval) -> Interval:
    low, high = max(low for low, _ in intervals), min(high for _, high in intervals)
    if high - low <= 4 * SLIVER:
        start, end = intervals[0]
        raise InputError(f"The prior gives no probability to the range {start:g} to {end:g}.")
    return low, high
