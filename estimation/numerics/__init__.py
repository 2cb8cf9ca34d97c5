"""Numerical tools that know nothing of statistics."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Numbers: TypeAlias = Any  # a float, or an array of them
Interval: TypeAlias = tuple[float, float]


def elementwise(function: Callable[[float], float], values: Numbers) -> Numbers:
    """A function of one float, applied to a number or to each of an array's. NaN stays NaN."""
    array = np.asarray(values, dtype=float)
    results = [x if math.isnan(x) else float(function(x)) for x in array.ravel().tolist()]
    return np.reshape(results, array.shape) if array.ndim else results[0]
