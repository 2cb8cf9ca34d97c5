"""Special functions in the forms that keep their digits at counts of 10^12."""

import math

import numpy as np
from scipy import special

from estimation.numerics import Numbers

HALF_LOG_TAU = 0.5 * math.log(math.tau)


def stirling_error(z: Numbers) -> Numbers:
    """log Γ(z) less Stirling's approximation to it."""

    def series(z: Numbers) -> Numbers:
        inverse = 1 / (z * z)
        return (1 / 12 - inverse * (1 / 360 - inverse * (1 / 1260 - inverse / 1680))) / z

    def direct(z: Numbers) -> Numbers:
        return special.gammaln(z) - (z - 0.5) * log(z) + z - HALF_LOG_TAU

    if isinstance(z, np.ndarray):
        return np.where(z > 20, series(z), direct(z))
    return series(z) if z > 20 else float(direct(z))


def log_rising(z: Numbers, step: Numbers) -> Numbers:
    """log Γ(z + step) − log Γ(z), without the cancellation of that difference."""
    stirling = (z - 0.5) * np.log1p(step / z) + step * (np.log(z + step) - 1)
    return stirling + stirling_error(z + step) - stirling_error(z)


def log(value: Numbers) -> Numbers:
    """The natural logarithm; ten times faster than NumPy's on one float."""
    return math.log(value) if type(value) is float and value > 0 else np.log(value)


def log_ratio(value: Numbers, reference: Numbers, difference: Numbers) -> Numbers:
    """log(value / reference), given their `difference` more exactly than it can be taken."""
    change = difference / reference
    if type(change) is float:
        return math.log1p(change) if change > -0.5 else log(value) - math.log(reference)
    if np.min(change, initial=0) > -0.5:
        return np.log1p(change)
    return np.where(change > -0.5, np.log1p(change), np.log(value) - np.log(reference))


def gamma_tail(shape: float, x: Numbers, *, upper: bool = False) -> Numbers:
    """The regularised incomplete gamma function.

    Past 4.5 standard deviations SciPy sums a series that it cuts short at large shapes,
    so those take Temme's uniform expansion (DLMF 8.12).
    """
    if shape < 1e5:
        return special.gammaincc(shape, x) if upper else special.gammainc(shape, x)
    change = np.clip((x - shape) / shape, -0.5, 0.5)  # beyond this the tail underflows
    eta = np.sign(change) * np.sqrt(-2 * _log1p_less_linear(change))
    first = np.polyval([-139 / 777600, 1 / 2835, 1 / 864, -2 / 135, 1 / 12, -1 / 3], eta)
    second = np.polyval([1 / 378, -1 / 288, -1 / 540], eta)
    z = eta * math.sqrt(shape)
    correction = np.exp(-z * z / 2) / math.sqrt(math.tau * shape) * (first + second / shape)
    return special.ndtr(-z) + correction if upper else special.ndtr(z) - correction


def _log1p_less_linear(x: Numbers) -> Numbers:
    series = -x * x * np.polyval([1 / 6, -1 / 5, 1 / 4, -1 / 3, 1 / 2], x)
    return np.where(np.abs(x) < 1e-3, series, np.log1p(x) - x)
