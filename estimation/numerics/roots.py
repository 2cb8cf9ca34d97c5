"""Bracketed root finding."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from estimation.numerics import Array

# scipy.optimize is imported where it is used: it would double the time of `import estimation`.


def solve(
    function: Callable[[float], float], low: float, high: float, tolerance: float = 1e-300
) -> float:
    """A root between `low` and `high`; with no change of sign, the end nearer to one."""
    from scipy.optimize import brentq

    function = cache(function)
    first, last = function(float(low)), function(float(high))
    if not (first < 0 < last or last < 0 < first):
        return high if abs(last) < abs(first) else low
    return float(brentq(function, low, high, xtol=tolerance, maxiter=1200, disp=False))


def invert(rising: Callable[[Array], Array], targets: Array, lows: Array, highs: Array) -> Array:
    """Where a function reaches each target, within each bracket or else at its nearer end."""
    from scipy.optimize.elementwise import find_root

    search: Any = find_root
    with np.errstate(all="ignore"):
        found = search(
            lambda x, target: rising(x) - target,
            (lows, highs),
            args=(targets,),
            tolerances={"fatol": 1e-15},
        )
    return np.where(np.isnan(found.x), np.where(rising(lows) >= targets, lows, highs), found.x)
