"""Special functions in the forms that keep their digits at counts of 10^12."""

import math

import numpy as np
from scipy import special

from estimation.numerics import Numbers

HALF_LOG_TAU = 0.5 * math.log(math.tau)
# From this shape on, SciPy's incomplete gamma and beta functions lose digits and slow down.
LARGE_SHAPE = 1e5
_BEND_SERIES = [2 * (-1) ** order / order for order in range(14, 2, -1)]


def stirling_error(z: Numbers) -> Numbers:
    """log Γ(z) less Stirling's approximation to it."""
    if isinstance(z, np.ndarray):
        return np.where(z > 20, _stirling_series(z), special.gammaln(z) - _stirling(z))
    return _stirling_series(z) if z > 20 else math.lgamma(z) - _stirling(z)


def _stirling(z: Numbers) -> Numbers:
    return (z - 0.5) * log(z) - z + HALF_LOG_TAU


def _stirling_series(z: Numbers) -> Numbers:
    inverse = 1 / (z * z)
    return (1 / 12 - inverse * (1 / 360 - inverse * (1 / 1260 - inverse / 1680))) / z


def log_rising(z: Numbers, step: Numbers, per: float = 1.0) -> Numbers:
    """log Γ(z + step) − log Γ(z) − step · log(per), without the cancellation of those terms."""
    stirling = (z - 0.5) * np.log1p(step / z) + step * (np.log((z + step) / per) - 1)
    return stirling + stirling_error(z + step) - stirling_error(z)


def log(value: Numbers) -> Numbers:
    """The natural logarithm; ten times faster than NumPy's on one float."""
    return math.log(value) if type(value) is float and value > 0 else np.log(value)


def log_ratio(value: Numbers, reference: Numbers, difference: Numbers) -> Numbers:
    """log(value / reference), given their `difference` more exactly than it can be taken."""
    change = difference / reference
    if type(change) is float:
        return math.log1p(change) if change > -0.5 else log(value) - math.log(reference)
    near = change > -0.5
    if near.all():
        return np.log1p(change)
    return np.where(near, np.log1p(np.maximum(change, -0.5)), np.log(value) - np.log(reference))


def log_poisson(count: Numbers, mean: Numbers) -> Numbers:
    """log(mean^count e^−mean / count!) for any real count, by Loader's saddlepoint form."""
    with np.errstate(all="ignore"):
        excess, safe = mean - count, np.where(count > 0, count, 1.0)[()]
        deviance = excess - safe * log_ratio(mean, safe, excess)
        log_peak = -np.log(safe) / 2 - HALF_LOG_TAU - stirling_error(safe)
        return np.where(count > 0, log_peak - deviance, -mean)


def log_binomial(successes: Numbers, failures: Numbers, share: Numbers, rest: Numbers) -> Numbers:
    """The log of a binomial probability, for any real counts. `rest` is 1 − `share`."""
    trials = successes + failures
    terms = np.broadcast_arrays(successes, failures, trials, trials * share, trials * rest, trials)
    hits, misses, total = log_poisson(np.array(terms[:3]), np.array(terms[3:]))
    return hits + misses - total


def gamma_tail(shape: float, x: Numbers, *, upper: bool = False) -> Numbers:
    """The regularised incomplete gamma function."""
    if shape < LARGE_SHAPE:
        return special.gammaincc(shape, x) if upper else special.gammainc(shape, x)
    score = _normal_score((x - shape) / shape, shape, 0.0)
    return special.ndtr(-score if upper else score)


def beta_tail(alpha: float, beta: float, x: Numbers) -> Numbers:
    """The regularised incomplete beta function."""
    if min(alpha, beta) >= LARGE_SHAPE:
        total = alpha + beta
        if alpha <= beta:
            return special.ndtr(_normal_score(x * total / alpha - 1, alpha, alpha / beta))
        return special.ndtr(-_normal_score((1 - x) * total / beta - 1, beta, beta / alpha))
    below = special.betainc(alpha, beta, x)
    if beta < LARGE_SHAPE:
        return below
    # Above the mean `betainc` can round 1 − x, and then raise it to the power beta.
    return np.where(below < 0.5, below, 1 - special.betaincc(alpha, beta, x))


def _normal_score(change: Numbers, shape: float, odds: float) -> Numbers:
    """The z whose normal CDF is that of Beta(shape, shape / odds) at its mean × (1 + change).

    With odds of 0 it is a gamma's. This is the saddlepoint formula r + log(u / r) / r, whose
    relative error goes as shape^−1.5, arranged so that nothing cancels at the mean.
    """
    unit = (shape * (1 + odds)) ** -0.5
    limit = 40 * unit  # beyond this the tail underflows
    scalar = type(change) is float
    change = min(max(change, -limit), limit) if scalar else np.clip(change, -limit, limit)
    bend = (_bend(change) - odds**2 * _bend(-odds * change)) / (1 + odds)
    stretch = change * bend + 1e-300  # (r / u)² − 1
    root = (1 + stretch) ** 0.5
    ratio = log_ratio(1 + stretch, 1.0, stretch) / stretch
    return change / unit * root - unit * bend * ratio / (2 * root)


def _bend(x: Numbers) -> Numbers:
    """(2 (x − log(1 + x)) / x² − 1) / x, for small x."""
    total = 0.0
    for term in _BEND_SERIES:
        total = total * x + term
    return total
