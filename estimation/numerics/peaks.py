"""Finding the peaks and dips of a density from the slope of its logarithm."""

import math
from collections.abc import Iterable

import numpy as np

from estimation.numerics import Interval
from estimation.numerics.edges import SLIVER, Edges, LogDensity, distance, points
from estimation.numerics.roots import solve

_STEPS = np.exp2(np.arange(-333.0, 400))


def turning_points(
    slope: LogDensity, probes: Edges, support: Interval, bends: Iterable[float]
) -> tuple[list[complex], list[complex]]:
    """The peaks and the dips that `probes` bracket. A peak may be at an end or on a bend."""
    corners = np.array([*bends, *filter(math.isfinite, support)])
    probes = probes[~np.isin(probes, corners)]
    probes = np.unique(np.concatenate([probes, corners + SLIVER * 1j, corners - SLIVER * 1j]))
    probes = probes[(probes > support[0]) & (probes < support[1])]
    with np.errstate(all="ignore"):
        rising = slope(probes.imag, probes.real) > 0
        turns = np.flatnonzero(rising[:-1] != rising[1:])
        roots = [_root(slope, complex(probes[i]), complex(probes[i + 1])) for i in turns]
    peaks = [root for root, i in zip(roots, turns, strict=True) if rising[i]]
    dips = [root for root, i in zip(roots, turns, strict=True) if not rising[i]]
    if not rising[0] and math.isfinite(support[0]):
        peaks.insert(0, complex(probes[0]))
    if rising[-1] and math.isfinite(support[1]):
        peaks.append(complex(probes[-1]))
    return peaks, dips


def peak_width(slope: LogDensity, peak: complex, support: Interval) -> float:
    """The least distance from `peak` over which the log density falls by about 1."""
    widths = [(support[1] - support[0]) / 4]
    for side, end in ((1, support[1]), (-1, support[0])):
        steps = _STEPS[: np.searchsorted(_STEPS, side * distance(peak, end))]
        with np.errstate(all="ignore"):
            steep = -side * slope(peak.imag + side * steps, peak.real) * steps >= 1
        widths.extend(steps[steep][:1])
    return float(min(*widths, _STEPS[-1]))


def _root(slope: LogDensity, low: complex, high: complex) -> complex:
    if distance(low, high) <= 2 * SLIVER:
        return complex(low.real)
    root = min(low, high, key=abs)
    reach = math.inf
    # The second pass measures from the first one's root, so it can go finer than a double.
    for _ in range(2):
        origin = root.real
        start = max(distance(origin, low), root.imag - reach)
        end = min(distance(origin, high), root.imag + reach)
        tolerance = reach * 1e-15 if reach < math.inf else 1e-300
        offset = solve(lambda x, origin=origin: slope(x, origin), start, end, tolerance)  # type: ignore[misc]
        root = complex(points(origin, offset)[0])
        reach = 1e-14 * max(abs(offset), abs(root.real), 1e-280)
    return root
