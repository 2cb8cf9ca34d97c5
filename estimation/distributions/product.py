"""A product of densities, normalised by integration: the posterior under any continuous prior."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from estimation.distributions.continuous import Continuous
from estimation.distributions.irregular import Irregular
from estimation.errors import InputError
from estimation.numerics import Array, Interval, Numbers, edges
from estimation.numerics.edges import SLIVER, Edges
from estimation.numerics.level_sets import balance_ends
from estimation.numerics.mesh import Antiderivative, resolve
from estimation.numerics.peaks import peak_width, turning_points

# Rounding moves the peak by 10^-16 of its width for each width that it lies from a factor's own.
_MOST_CONFLICT = 1e8
_TOO_FAR = (
    "The prior lies too far from the data, or from the possible values, to compute with: "
    "more than 10^8 standard deviations. Check its units."
)
_BESIDE = np.outer(0.5 ** np.arange(1, 50, 4), [1, -1]).ravel()


class Product(Irregular):
    """Density proportional to the `factors`, each raised to its power, inside `bounds`.

    `log_area` is the logarithm of the integral of that product.
    """

    _internal: ClassVar[Sequence[str]] = ("factors", "log_area")

    def __init__(self, factors: Sequence[tuple[Continuous, float]], bounds: Interval) -> None:
        self.factors: list[tuple[Continuous, float]] = []
        for factor, power in factors:
            inner = factor.factors if isinstance(factor, Product) else [(factor, 1.0)]
            self.factors += [(each, power * own) for each, own in inner if power]
        self._support = overlap(bounds, *(factor.support for factor, _ in factors))
        if min(self.end_powers) <= 0:
            raise InputError("Raised to this power, the prior leaves no finite area.")
        self._find_peaks()
        self._integrate()
        base = self._base.imag, self._base.real
        heights = (power * float(factor.logpdf(*base)) for factor, power in factors if power)
        self.log_area: float = self._scale + sum(heights)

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
        self._known_peaks = tuple(peaks)
        if self.bends:
            peaks += self._high_sides(self._unscaled).tolist()
        widths = np.array([peak_width(self.slope, peak, self.support) for peak in peaks])
        # Peaks are judged a little way off, as the height at a pole says nothing of the mass.
        places, steps = np.array(peaks)[:, None], widths[:, None] * _BESIDE
        heights = self._unscaled(places.imag + steps, places.real)
        main, best = np.unravel_index(np.argmax(heights + np.log(abs(steps))), steps.shape)
        self._peak, self._width = peak, width = peaks[main], float(widths[main])
        self._base = complex(edges.points(peak.real, peak.imag + steps[main, best])[0])
        beside = np.float64(peak.imag + math.copysign(width / 2, _BESIDE[best])), peak.real
        pull = max(abs(power * factor.slope(*beside)) for factor, power in self.factors)
        if pull * width > _MOST_CONFLICT or width < 1e20 * SLIVER:
            raise InputError(_TOO_FAR)
        self._ladders = probes + list(map(edges.ladder, peaks, widths))

    def _integrate(self) -> None:
        self._scale = 0.0
        candidates = edges.within(self.support, self._ladders + super().landmarks())
        gaps = edges.distance(candidates[:-1], candidates[1:])
        heights = self.logpdf(candidates.imag[:-1] + gaps / 2, candidates.real[:-1])
        self._scale = float(np.max(heights + np.log(gaps)))
        candidates = edges.trim(candidates, self.logpdf, *self.bulk)
        with np.errstate(invalid="ignore"):  # a peak lost to rounding is refused below
            self._mesh, masses = resolve(candidates, self.masses, tails=True)
        total = masses.sum() + sum(lump.mass for lump in self.lumps)
        if not 0 < total < math.inf:
            raise InputError(_TOO_FAR)
        self._scale += math.log(total)
        self._masses: Array = masses / total
        self._lumps = self.lumps

    def _unscaled(self, x: Numbers, origin: Numbers) -> Numbers:
        low, high = self.support
        inside = (x > low - origin) & (x < high - origin)
        with np.errstate(all="ignore"):
            total = sum(power * factor._log_density(x, origin) for factor, power in self.factors)
        return np.where(inside & (total < np.inf), total, -np.inf)

    def _rise(self, x: Numbers, origin: Numbers, base: complex) -> Numbers:
        return sum(power * factor._rise(x, origin, base) for factor, power in self.factors)

    def _inner_rise(self, x: Numbers, origin: Numbers) -> Numbers:
        rise = self._rise(x, origin, self._base)
        if not (math.isnan(rise) if isinstance(rise, float) else np.isnan(rise).any()):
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
        return np.minimum(np.maximum(self._antiderivative(x, origin), 0), 1)

    def _quantile(self, probability: float) -> float:
        found, density = self._antiderivative.reach(probability)
        return super()._quantile(probability) if self._is_sparse(density, probability) else found

    def _hdi(self, level: float) -> list[Interval] | None:
        # A mixture among the factors may jump, and so hide a second peak from the slopes.
        is_smooth = not any(isinstance(factor, Irregular) for factor, _ in self.factors)
        if is_smooth and self.single_peak and self.modes and (ends := self._one_piece(level)):
            return [ends]
        return super()._hdi(level)

    def _one_piece(self, level: float) -> Interval | None:
        """The HDI about a single peak, unless it takes a search of the whole density."""
        for end, power, share in zip(
            self.support, self.end_powers, (level, 1 - level), strict=True
        ):
            if power == 1 and math.isfinite(end):
                other = self._quantile(share)
                if np.diff(self._relief(np.array([other, end]))) > 1e-9:
                    return min(end, other), max(end, other)
        if self.lumps:
            return None
        formulas = self._rise, self._log_density, self.slope, self._cdf
        with np.errstate(all="ignore"):
            ends = balance_ends(*formulas, self.equal_tailed(level), self.support, level)
        # Newton's last step is only as good as the slope that it went by.
        if not ends or any(
            abs(x - bend) < 1e-4 * np.ptp(ends) for x in ends for bend in self.bends
        ):
            return None
        return float(ends[0]), float(ends[1])

    @cached_property
    def _antiderivative(self) -> Antiderivative:
        first, last = (sum(at.mass for at in self._lumps if at.side == side) for side in (1, -1))
        return Antiderivative(self._mesh, self._masses, first, 1 - last)

    def landmarks(self) -> list[Edges]:
        return [self.edges]

    @cached_property
    def edges(self) -> Edges:
        return self._mesh.edges

    def _moment(self, order: int, center: complex) -> float:
        offsets = edges.step(self._mesh.offsets, self._mesh.origins, center)
        total = float((self._masses * offsets**order).sum())
        total += sum(at.mass * edges.distance(center, at.place) ** order for at in self._lumps)
        for edge in self.edges.real[[0, -1]].tolist():
            total += self.beyond(edge, float(edges.distance(center, edge)), order)
        return total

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
