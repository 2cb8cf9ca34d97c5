"""What the positions of a slider stand for."""

import bisect
import math
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from estimation.fields import Number
from estimation.numerics import Interval

# About evenly spaced on a logarithmic scale, and all pleasant to read.
_MANTISSAS = (*range(100, 200, 5), *range(200, 500, 10), *range(500, 1000, 25))


@dataclass(frozen=True)
class Linear:
    """The position is the value."""

    low: float
    high: float
    step: float

    @property
    def bounds(self) -> tuple[float, float, float]:
        return self.low, self.high, self.step

    def position(self, value: float) -> float:
        return value

    def value(self, position: float) -> float:
        return min(max(position, self.low), self.high)

    def covers(self, value: float) -> bool:
        return self.low <= value <= self.high


@dataclass(frozen=True)
class Stops:
    """The position counts along a list of values."""

    stops: tuple[float, ...]

    @property
    def bounds(self) -> tuple[float, float, float]:
        return 0, len(self.stops) - 1, 1

    def position(self, value: float) -> float:
        return min(bisect.bisect_left(self.stops, value), len(self.stops) - 1)

    def value(self, position: float) -> float:
        return self.stops[round(min(max(position, 0), len(self.stops) - 1))]

    def covers(self, value: float) -> bool:
        return self.stops[0] <= value <= self.stops[-1]


Scale: TypeAlias = Linear | Stops


def whole_numbers_past(value: float, field: Number) -> Linear:
    """From 0 to the next of 20, 50, 100, 200, … that leaves room beyond `value`."""
    decade = 10 ** math.floor(math.log10(max(1.1 * value, 11)))
    top = next(decade * step for step in (2, 5, 10) if decade * step >= 1.1 * value)
    return Linear(0, min(top, field.high), 1)


@lru_cache(maxsize=256)
def scale_for(field: Number, value: float, span: Interval) -> Scale:
    """A scale across `span`, widened to hold `value` with room to spare."""
    if field.scale == "logarithmic":
        return _logarithmic(field, value, span)
    low, high = span
    if not low <= value <= high:
        room = max(low - value, value - high, high - low) / 2
        low, high = min(low, value - room), max(high, value + room)
    step = 10.0 ** math.floor(math.log10(max(high - low, 1e-13 * abs(high)) or 1) - 2 + 1e-9)
    step = 1 if field.whole else step
    low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
    return Linear(max(_tidy(low), field.low), min(_tidy(high), field.high), step)


def _logarithmic(field: Number, value: float, span: Interval) -> Stops:
    low, high = span[0] or 1, span[1] or 10
    if value > 0:
        low = max(min(low, 10.0 ** math.floor(math.log10(value / 2))), value / 1e9)
        high = min(max(high, 10.0 ** math.ceil(math.log10(value * 2))), value * 1e9)
    stops = _round_stops(field, low, high)
    before, after = bisect.bisect_left(stops, value), bisect.bisect_right(stops, value)
    return Stops((*stops[:before], value, *stops[after:]))


@lru_cache(maxsize=256)
def _round_stops(field: Number, low: float, high: float) -> tuple[float, ...]:
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    mantissas = _MANTISSAS[:: 1 if len(decades) < 8 else 2]
    stops = {float(f"{mantissa}e{decade - 2}") for decade in decades for mantissa in mantissas}
    stops = {round(stop) if field.whole else stop for stop in stops if low <= stop <= high}
    return tuple(sorted({stop for stop in (*stops, 0) if field.low <= stop <= field.high}))


def _tidy(value: float) -> float:
    return float(f"{value:.15g}")
