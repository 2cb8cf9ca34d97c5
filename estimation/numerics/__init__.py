"""Numerical tools that know nothing of statistics."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Numbers: TypeAlias = Any  # a float, or an array of them
Interval: TypeAlias = tuple[float, float]
