"""What an axis shows, and how it keeps still while a slider is dragged."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from estimation.distributions import Continuous, Distribution
from estimation.distributions.irregular import Irregular
from estimation.numerics import Array, Interval
from estimation.numerics.edges import distinct, subdivide

_Result = TypeVar("_Result")
_FURTHEST = 1e150  # the quantiles of a tail heavy enough are infinite
_EVEN = np.linspace(0, 1, 121)
_AROUND = 2 * np.sinh(
    np.linspace(-2.6, 2.6, 91)
)  # in widths: close at the peak, sparse in the tails
_FEW = 1.5 * np.sinh(np.linspace(-1.85, 1.85, 31))
_BESIDE = np.array([-4e-3, -1e-3, -1e-7, 0, 1e-7, 1e-3, 4e-3])  # of the frame, around a corner


class Frames:
    """The ranges of one drawing's axes, and its curves, given those of the drawing before."""

    def __init__(self) -> None:
        self._before: Mapping[str, Interval] = {}
        self._shown: dict[str, Interval] = {}
        self._earlier: Mapping[Hashable, Any] = {}
        self._kept: dict[Hashable, Any] = {}
        self._steady, self._prefix = False, ""

    def next(self, *, steady: bool = False) -> "Frames":
        """For the following drawing. Axes are `steady` in a drag."""
        frames = Frames()
        frames._before, frames._earlier = {**self._before, **self._shown}, self._kept
        frames._steady = steady
        return frames

    def kept(self, work_out: Callable[..., _Result], *arguments: Hashable) -> _Result:
        """A result, taken from the drawing before if that had it: a change moves few curves."""
        key = work_out, arguments
        result: _Result = self._kept.get(key) or self._earlier.get(key) or work_out(*arguments)
        self._kept[key] = result
        return result

    def within(self, name: str) -> "Frames":
        """For another chart, whose axes have the same names."""
        inner = Frames()
        vars(inner).update(vars(self), _prefix=f"{self._prefix}{name}/")
        return inner

    def hold(self, name: str, wanted: Interval, needed: Interval) -> Interval:
        """During a drag, give way only as far as `needed` pushes; after it, return to `wanted`."""
        name = self._prefix + name
        low, high = self._before.get(name, wanted)
        if self._steady:
            frame = _drawn_in(hull([(low, high), needed]), hull([wanted, needed]))
        else:
            covers = low <= needed[0] and needed[1] <= high
            similar = 0.75 < (high - low) / (wanted[1] - wanted[0]) < 1.35
            frame = (low, high) if covers and similar else wanted
        self._shown[name] = frame
        return frame

    def top(self, name: str, peak: float, headroom: float = 1.3) -> float:
        """The upper end of an axis that starts at zero."""
        peak = peak if 0 < peak < math.inf else 1.0
        return self.hold(name, (0, peak * headroom), (0, peak * (1 + (headroom - 1) / 2)))[1]

    def around(
        self, name: str, needed: Iterable[Interval], context: Iterable[Interval], limits: Interval
    ) -> Interval:
        """A range with all that is `needed`, and as much `context` as leaves that readable."""
        context = list(context)
        inner = hull(list(needed) or context or [(max(limits[0], -1), 1)])
        width = inner[1] - inner[0]
        close = [
            (max(low, inner[0] - width), min(high, inner[1] + width))
            for low, high in context
            if high - low < 8 * width and low < inner[1] + width and high > inner[0] - width
        ]
        # A curve that can be shown whole at little cost to the rest is not cut off.
        whole = [each for each in context if max(*each, *inner) - min(*each, *inner) < 5 * width]
        wanted = padded(hull([inner, *close, *whole]), 0.08, limits)
        if wanted[1] - wanted[0] > 0.5 * (limits[1] - limits[0]):
            wanted = limits
        return self.hold(name, wanted, padded(inner, 0.01, limits))


def _drawn_in(frame: Interval, inner: Interval) -> Interval:
    """`frame`, closed in smoothly once what it should show has become a sliver of it."""
    width = inner[1] - inner[0]
    spare = (frame[1] - frame[0]) - width
    if spare <= 3 * width:
        return frame
    kept = 3 * width / spare
    return inner[0] + kept * (frame[0] - inner[0]), inner[1] + kept * (frame[1] - inner[1])


def hull(intervals: Iterable[Interval]) -> Interval:
    lows, highs = zip(*intervals, strict=True)
    return min(lows), max(highs)


def padded(span: Interval, share: float, limits: Interval = (-math.inf, math.inf)) -> Interval:
    low, high = span
    margin = max(share * (high - low or abs(high) or 1), 1e-13 * abs(high))
    return max(low - margin, limits[0]), min(high + margin, limits[1])


def extent(distribution: Distribution) -> Interval:
    """Where nearly all the mass is, short of a heavy tail's far reaches."""
    if not isinstance(distribution, Continuous):
        return distribution.equal_tailed(0.9999)
    low, high = distribution.equal_tailed(0.99)
    center, width = distribution.bulk
    if not math.isfinite(distribution.sd) or high - low > 40 * width:
        inner = distribution.equal_tailed(0.7)
        reach = min(1.5 * (inner[1] - inner[0]), 1e6 * width)
        low, high = max(low, min(inner[0], center) - reach), min(high, center + 2 * reach)
    high = max(high, min(low + width / 2, distribution.support[1]))
    return min(max(low, -_FURTHEST), _FURTHEST / 2), min(high, _FURTHEST)


def sample(distribution: Continuous, frame: Interval) -> tuple[Array, Array]:
    """Points that draw a density faithfully across `frame`, however narrow its features."""
    low, high = frame
    span = high - low
    pieces = [low + span * _EVEN]
    center, width = distribution.bulk
    if isinstance(distribution, Irregular):
        fine = subdivide(np.unique(np.clip(distribution.edges.real, low, high)), 14)
        pieces.append(fine[np.unique(np.floor((fine - low) / span * 300), return_index=True)[1]])
    elif width < span / 12:
        pieces.append(center + width * _AROUND)
    corners = (*distribution.bends, *distribution.support, *distribution.modes)
    beside = span * _BESIDE
    pieces += [corner + beside for corner in corners if low <= corner <= high]
    x = distinct([np.minimum(np.maximum(np.concatenate(pieces), low), high)]).real
    y = distribution.pdf(x)
    # A pole shows by the points beside it. One too slight for that would be a stray line.
    finite = y < math.inf
    return (x[finite], y[finite]) if finite.any() else (x, y)


def sketch(distribution: Continuous, frame: Interval) -> tuple[Array, Array]:
    """Like `sample`, but with few points, for one curve among many."""
    center, width = distribution.bulk
    x = np.minimum(np.maximum(center + width * _FEW, frame[0]), frame[1])
    return x, distribution.pdf(x)


def peak(distribution: Continuous, x: Array, y: Array) -> float:
    """The height that the axis should make room for: a pole has none, so its shoulder counts."""
    away = np.isfinite(y)
    for lump in distribution.lumps:
        away &= np.abs(x - lump.place) > 0.01 * (x[-1] - x[0])
    return float(y[away].max(initial=0))
