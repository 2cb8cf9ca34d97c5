"""The region where a density is highest."""

import bisect
import math
from collections.abc import Callable

import numpy as np

from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.edges import LogDensity

_CUTS = np.arange(1, 64) / 64


def highest_region(
    log_density: Callable[[Array], Array], cdf: Callable[[Array], Array], x: Array, level: float
) -> list[Interval] | None:
    """The pieces that hold `level` and lie above one height; None if that falls on a plateau.

    `x` must show every peak, dip and jump. The cells that the height crosses are cut finer until
    straight lines across them are exact enough.
    """
    if len(x) < 4:  # narrower than doubles can tell apart
        return [(float(x[0]), float(x[-1]))]
    heights, below = log_density(x), cdf(x)
    for _ in range(40):
        finite = heights[np.isfinite(heights)]
        bounded = np.clip(heights, finite.min() - 1e3, finite.max() + 1e3)
        masses = np.maximum(np.diff(below), 0)
        threshold = _threshold(bounded, masses, level)
        if threshold is None:
            return None
        above = bounded >= threshold
        crossed = np.flatnonzero(above[1:] != above[:-1])
        widths = x[crossed + 1] - x[crossed]
        coarse = (masses[crossed] > 2e-5 * (1 - level)) | (
            np.abs(bounded[crossed + 1] - bounded[crossed]) > 1e-3
        )
        coarse &= widths > np.maximum(4e-16 * np.abs(x[crossed]), 1e-100)
        if not coarse.any():
            break
        added = (x[crossed[coarse], None] + widths[coarse, None] * _CUTS).ravel()
        x, order = np.unique(np.concatenate([x, added]), return_index=True)
        heights = np.concatenate([heights, log_density(added)])[order]
        below = np.concatenate([below, cdf(added)])[order]
    else:
        raise ArithmeticError("The highest-density region did not settle.")
    share = (threshold - bounded[crossed]) / (bounded[crossed + 1] - bounded[crossed])
    ends = np.concatenate([x[:1][above[:1]], x[crossed] + share * widths, x[-1:][above[-1:]]])
    return [(low, high) for low, high in ends.reshape(-1, 2).tolist()]


def _threshold(heights: Array, masses: Array, level: float) -> float | None:
    """The height above which `level` lies, with the height straight across each cell."""
    top = np.maximum(heights[:-1], heights[1:])
    rise = np.abs(np.diff(heights)) + 1e-200

    def mass_above(height: float) -> float:
        return float(masses @ np.minimum(np.maximum((top - height) / rise, 0), 1))

    knots = np.unique(heights)
    index = max(1, bisect.bisect(knots, -level, key=lambda height: -mass_above(height)))
    lower, upper = knots[index - 1], knots[min(index, len(knots) - 1)]
    plateau = masses[(rise < 1e-13) & (np.abs(top - upper) < 1e-13)].sum()
    most, least = mass_above(lower), mass_above(upper)
    if plateau > 1e-6 and least + plateau > level + 1e-12:
        return None
    least += plateau
    share = min(max((level - least) / (most - least), 1e-12), 1) if most > least else 0
    return float(upper + share * (lower - upper))


def balance_ends(
    log_density: LogDensity,
    slope: LogDensity,
    cdf: Callable[[Numbers, Numbers], Numbers],
    start: Interval,
    support: Interval,
    level: float,
) -> Interval | None:
    """Newton's method for two ends of equal density around `level`; None if it does not settle."""
    low, high = start
    floor, ceiling = support
    for _ in range(30):
        if not floor + 1e-100 < low < high < ceiling:
            return None
        low_height, high_height = log_density(low, 0.0), log_density(high, 0.0)
        low_slope, high_slope = slope(low, 0.0), slope(high, 0.0)
        low_density, high_density = math.exp(low_height), math.exp(high_height)
        tilt = high_height - low_height
        excess = float(cdf(high, 0.0) - cdf(low, 0.0)) - level
        determinant = low_slope * high_density - high_slope * low_density
        if not determinant > 0:
            return None
        low_step = (tilt * high_density - excess * high_slope) / determinant
        high_step = (tilt * low_density - excess * low_slope) / determinant
        settled = max(abs(tilt), abs(excess) / (1 - level)) < 1e-5  # the next step squares this
        # A step toward an end of the support shrinks the gap by a factor, so it never crosses.
        if low_step < 0:
            low_step = (low - floor) * math.expm1(low_step / (low - floor))
        if high_step > 0 and ceiling < math.inf:
            high_step = (high - ceiling) * math.expm1(high_step / (high - ceiling))
        low, high = low + low_step, high + high_step
        if settled:
            return low, high
    return None
