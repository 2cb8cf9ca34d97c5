"""The region where a density is highest."""

import bisect
import math
from collections.abc import Callable

import numpy as np

from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.edges import SLIVER, LogDensity

_LEVEL = 1e-250  # the rise of a level cell, so that it can be divided by


def highest_region(
    log_density: Callable[[Array], Array],
    cdf: Callable[[Array], Array],
    x: Array,
    level: float,
    parts: int = 64,
) -> list[Interval] | None:
    """The pieces that hold `level` and lie above one height; None if that falls on a plateau.

    `x` must show every peak, dip and jump. The cells that the height crosses are cut into `parts`
    until straight lines across them are exact enough.
    """
    if len(x) < 4:  # narrower than doubles can tell apart
        return [(float(x[0]), float(x[-1]))]
    heights, below = log_density(x), cdf(x)
    for _ in range(80):
        finite = heights[np.isfinite(heights)]
        bounded = np.clip(heights, finite.min() - 1e3, finite.max() + 1e3)
        below = np.maximum.accumulate(below)
        masses = below[1:] - below[:-1]
        spare = (below[-1] - level) - below[0]
        divisible = x[1:] - x[:-1] > np.maximum(4e-16 * np.abs(x[1:]), 2 * SLIVER)
        threshold = _threshold(bounded, masses, divisible, spare, min(np.ptp(finite), 1))
        if threshold is None:
            return None
        above = bounded >= threshold
        crossed = np.flatnonzero(above[1:] != above[:-1])
        widths = x[crossed + 1] - x[crossed]
        coarse = (masses[crossed] > 2e-5 * (1 - level)) | (
            np.abs(bounded[crossed + 1] - bounded[crossed]) > 1e-3
        )
        coarse &= divisible[crossed]
        if not coarse.any():
            break
        added = (
            x[crossed[coarse], None] + widths[coarse, None] * (np.arange(1, parts) / parts)
        ).ravel()
        x, order = np.unique(np.concatenate([x, added]), return_index=True)
        heights = np.concatenate([heights, log_density(added)])[order]
        below = np.concatenate([below, cdf(added)])[order]
    else:
        raise ArithmeticError("The highest-density region did not settle.")
    share = (threshold - bounded[crossed]) / (bounded[crossed + 1] - bounded[crossed])
    ends = np.concatenate([x[:1][above[:1]], x[crossed] + share * widths, x[-1:][above[-1:]]])
    return [(low, high) for low, high in ends.reshape(-1, 2).tolist()]


def _threshold(
    heights: Array, masses: Array, divisible: Numbers, spare: float, unit: float
) -> float | None:
    """The height below which the mass `spare` lies, with the height straight across each cell.

    Heights are exact to a few parts in 10^15 of themselves or of `unit`.
    """
    top = np.maximum(heights[:-1], heights[1:])
    # The mass of a cell too narrow to cut is in a spike or at a pole, so at its higher side.
    rise = np.abs(heights[1:] - heights[:-1]) * divisible + _LEVEL

    def mass_up_to(height: float) -> float:
        return float(masses @ (1 - np.minimum(np.maximum(top - height, 0), rise) / rise))

    knots = np.append(heights.min() - 1, np.unique(heights))
    index = bisect.bisect(knots, spare, 1, len(knots) - 1, key=mass_up_to)
    lower, upper = knots[index - 1], knots[index]
    noise = 1e-14 * max(abs(upper), unit) + 2 * _LEVEL
    plateau = masses[divisible & (rise <= noise) & (np.abs(top - upper) <= noise)].sum()
    least, most = mass_up_to(lower), mass_up_to(upper)
    if plateau > 1e-6 and mass_up_to(upper - 2 * noise) + 1e-12 < spare:
        return None if spare < mass_up_to(upper + noise) - 1e-12 else float(upper + noise)
    most -= masses[(rise == _LEVEL) & (top == upper)].sum()
    share = min(max((most - spare) / (most - least), 1e-12), 1) if most > least else 0
    return float(upper + share * (lower - upper))


def balance_ends(
    rise: Callable[[float, float, complex], float],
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
        tilt, height = rise(high, 0.0, low), log_density(low, 0.0)
        low_slope, high_slope = slope(low, 0.0), slope(high, 0.0)
        low_density, high_density = math.exp(height), math.exp(height + tilt)
        excess = float(cdf(high, 0.0) - cdf(low, 0.0)) - level
        determinant = low_slope * high_density - high_slope * low_density
        if not determinant > 0:
            return None
        low_step = (tilt * high_density - excess * high_slope) / determinant
        high_step = (tilt * low_density - excess * low_slope) / determinant
        # The error left is about the square of a step.
        moved = max(abs(low_step), abs(high_step)) / (high - low)
        settled = max(moved, abs(tilt), abs(excess) / (1 - level)) < 1e-5
        # A step toward an end of the support shrinks the gap by a factor, so it never crosses.
        if low_step < 0 and floor > -math.inf:
            low_step = (low - floor) * math.expm1(low_step / (low - floor))
        if high_step > 0 and ceiling < math.inf:
            high_step = (high - ceiling) * math.expm1(high_step / (high - ceiling))
        low, high = low + low_step, high + high_step
        if settled:
            return low, high
    return None
