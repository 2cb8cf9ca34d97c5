"""Finding the peaks and dips of a density from the slope of its logarithm."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from estimation.numerics import Interval, Numbers
from estimation.numerics.edges import SLIVER, Edges, LogDensity, distance, distinct, points
from estimation.numerics.roots import solve

_STEPS = np.exp2(np.arange(-333.0, 400))
_EIGHTHS = np.arange(1, 8) / 8


def turning_points(
    slope: LogDensity,
    probes: Edges,
    support: Interval,
    bends: Iterable[float],
    known: Sequence[complex] = (),
) -> tuple[list[complex], list[complex]]:
    """The peaks and the dips that `probes` bracket. A peak may be at an end or on a bend.

    Peaks that are `known` are not searched for again.
    """
    corners = np.array([*bends, *filter(math.isfinite, support)])
    probes = probes[(probes[:, None] != corners).all(axis=1)]
    probes = distinct([probes, corners + SLIVER * 1j, corners - SLIVER * 1j])
    probes = probes[(probes > support[0]) & (probes < support[1])]
    with np.errstate(all="ignore"):
        rising = slope(probes.imag, probes.real) > 0
        turns = np.flatnonzero(rising[:-1] != rising[1:])
        if len(turns) > 4:
            roots = _roots_together(slope, probes[turns], probes[turns + 1], rising[turns])
        else:
            roots = [
                _root(slope, complex(probes[i]), complex(probes[i + 1]), known if rising[i] else ())
                for i in turns
            ]
    peaks = [root for root, i in zip(roots, turns, strict=True) if rising[i]]
    dips = [root for root, i in zip(roots, turns, strict=True) if not rising[i]]
    if not rising[0] and math.isfinite(support[0]):
        peaks.insert(0, complex(probes[0]))
    if rising[-1] and math.isfinite(support[1]):
        peaks.append(complex(probes[-1]))
    return peaks, dips


def peak_width(slope: LogDensity, peak: complex, support: Interval) -> float:
    """The least distance from `peak` over which the log density changes by about 1."""
    widths = [(support[1] - support[0]) / 4]
    for side, end in ((1, support[1]), (-1, support[0])):
        steps = _STEPS[: np.searchsorted(_STEPS, side * distance(peak, end))]
        with np.errstate(all="ignore"):
            steep = abs(slope(peak.imag + side * steps, peak.real)) * steps > 1
        widths.extend(steps[steep][:1])
    return float(min(*widths, _STEPS[-1]))


def _roots_together(slope: LogDensity, lows: Edges, highs: Edges, rising: Numbers) -> list[complex]:
    """Many roots for the price of a few: every bracket is cut to an eighth in one call."""
    active = np.arange(len(lows))
    for passes in range(150):
        active = active[distance(lows[active], highs[active]) > 2 * SLIVER]
        if not len(active):
            break
        low, high = lows[active, None], highs[active, None]
        widths = distance(low, high)
        inner = points(low.real, low.imag + widths * _EIGHTHS)
        slopes = slope(inner.imag, inner.real)
        passed = ((slopes > 0) == rising[active, None]).cumprod(axis=1).sum(axis=1)
        cuts, rows = np.hstack([low, inner, high]), np.arange(len(active))
        lows[active], highs[active] = cuts[rows, passed], cuts[rows, passed + 1]
        if passes >= 9:  # until the log density is level across the bracket
            active = active[(abs(slopes) * widths).max(axis=1) > 1e-16]
    on_a_bend = (lows.imag == -SLIVER) & (highs.imag == SLIVER)
    return list(np.where(on_a_bend, lows.real, lows).tolist())


def _root(slope: LogDensity, low: complex, high: complex, known: Sequence[complex]) -> complex:
    """Where the slope turns. A peak narrower than a double's last digit takes further passes."""
    if distance(low, high) <= 2 * SLIVER:
        return complex(low.real)
    for peak in known:
        if _order(low) <= _order(peak) <= _order(high):
            return peak
    root = min(low, high, key=abs)
    for _ in range(3):
        offset = _offset_of_root(slope, low, high, root.real)
        sides = np.array([1 - 4e-15, 1 + 4e-15]) * offset
        fall = abs(slope(sides, root.real)).max() * abs(8e-15 * offset)
        root = complex(points(root.real, offset)[0])
        if fall < 1e-6:
            break
    return min(max(root, low, key=_order), high, key=_order)


def _offset_of_root(slope: LogDensity, low: complex, high: complex, origin: float) -> float:
    # Measured from another origin, a probe beside a pole would round onto it.
    ends = {distance(origin, end): end for end in (low, high)}

    def slope_at(x: float) -> Numbers:
        return slope(ends[x].imag, ends[x].real) if x in ends else slope(x, origin)

    return solve(slope_at, min(ends), max(ends))


def _order(point: complex) -> tuple[float, float]:
    return point.real, point.imag
