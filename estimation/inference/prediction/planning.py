"""How much more data it takes to narrow the interval."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial import legendre

from estimation.distributions import Continuous, Distribution, Mixture, StudentT
from estimation.errors import InputError
from estimation.fields import MAX_COUNT, SMALLEST, Choice, positive
from estimation.inference.fit import Fit
from estimation.inference.prediction.forecast import Forecast, observations_field
from estimation.inference.update import update
from estimation.numerics.special import log_rising

_NODES, _WEIGHTS = legendre.leggauss(32)
_LEFT_OUT = 1e-6  # of the predictive, on each side
_PRECISION = 1e-3  # of the number needed
_MOST_COMPONENTS = 4
_INTERVAL = Choice("The interval", options=("hdi", "equal_tailed"))


def expected_width(fit: Fit, observations: float, interval: str = "hdi", index: int = 0) -> float:
    """The interval's width after further observations, averaged over what they may be.

    `fit` is a result of `fit`, and `observations` how many more there will be. `interval` is "hdi"
    or "equal_tailed", and `index` the position of the parameter.

    >>> round(expected_width(fit(NormalMean(4, 0, sigma=1)), observations=96), 3)
    0.392
    """
    posterior = fit.marginal(index)
    if not isinstance(posterior, Continuous):
        raise InputError("Planning needs a posterior with a density, not a list of values or none.")
    _INTERVAL.check(interval)
    if not observations:
        return _width(posterior, fit.level, interval)
    observations = observations_field(fit.data).check(observations)
    if isinstance(posterior, Mixture) and len(posterior.components) > _MOST_COMPONENTS:
        raise InputError(f"Planning takes a mixture of at most {_MOST_COMPONENTS} components.")
    if fit.data.has_unknown_variance:
        if index:
            raise InputError("Planning is for the mean.")
        return _width_of_mean(fit.posterior, observations, fit.level)
    model = fit.data.about(index)
    # Each width takes a whole fit, which is dear unless the prior is conjugate.
    most = 300 if isinstance(posterior, model.conjugate) else 40
    forecast = Forecast(model, posterior, observations)
    outcomes, weights = weighted_outcomes(forecast, most)
    later: Any = (update(posterior, forecast.as_data(outcome)).posterior for outcome in outcomes)
    return float(np.average([_width(each, fit.level, interval) for each in later], weights=weights))


def observations_needed(fit: Fit, width: float, interval: str = "hdi", index: int = 0) -> float:
    """The fewest further observations after which the interval is, on average, at most `width`.

    `fit` is a result of `fit`. `interval` is "hdi" or "equal_tailed", and `index` the position of
    the parameter.

    >>> observations_needed(fit(NormalMean(4, 0, sigma=1)), width=0.392)
    96
    """
    width = positive("The width").check(width)
    field = observations_field(fit.data)

    @cache
    def progress(observations: float) -> float:
        """1 at the goal. Precision adds up, so this is nearly a straight line."""
        return (width / max(expected_width(fit, observations, interval, index), 1e-100)) ** 2

    if progress(0) >= 1:
        return 0
    tidy = math.ceil if field.whole else float
    most = field.high
    if not field.whole and (rate := fit.marginal()):
        most = min(most, MAX_COUNT / max(float(rate.quantile(0.99)), SMALLEST))
    low, high = 0.0, (amount_seen(fit) or 1) * (1 / max(progress(0), 1e-4) - 1)
    while progress(high := tidy(min(max(high, field.low), most))) < 1:
        if high >= most:
            raise InputError("That would take more than 10^12 observations.")
        rise = max(progress(high) - progress(0), 1e-9)
        low, high = high, high * max(1.1 * (1 - progress(0)) / rise, 2 if low else 1)
    # Aim along the line between the two, and halve instead whenever that stops paying.
    gaps = [math.inf, math.inf]
    while (gap := high - low) > max(field.low, _PRECISION * high):
        aim = low + gap * (1 - progress(low)) / (progress(high) - progress(low))
        if gap > gaps[-2] / 2:
            aim = math.sqrt(low * high) or high / 30
        gaps.append(gap)
        least = max(field.low, _PRECISION * aim / 2)
        aim = tidy(max(min(aim, high - least), low + least))
        low, high = (aim, high) if progress(aim) < 1 else (low, aim)
    return high


def amount_seen(fit: Fit) -> float:
    """In the unit that further data come in."""
    data = fit.data
    if not data.has_one_parameter or not data.size:
        return data.size
    return data.about().statistic.observations * data.dispersion


def _width(posterior: Distribution, level: float, interval: str) -> float:
    pieces = posterior.credible(level, interval)
    return sum(high - low for low, high in pieces)


def weighted_outcomes(forecast: Forecast, most: int) -> tuple[list[float], Any]:
    """Values of the statistic with weights: all of them if they are few, or else Gauss's nodes."""
    low, high = forecast.equal_tailed(1 - 2 * _LEFT_OUT)
    weights: Any = 1
    if forecast.kind == "count" and high - low < most:
        outcomes = np.arange(low, high + 1)
    else:
        # Nodes spread evenly in this scale are dense where the mass is, and still reach the tails.
        duration = forecast.kind == "duration"
        bend, unbend = (np.log, np.exp) if duration else (np.asarray, np.asarray)
        first, third, start, end = bend([*forecast.equal_tailed(0.5), low, high]).tolist()
        center, scale = (first + third) / 2, max(third - first, float(forecast.kind == "count"))
        if not (scale > 0 and end - start < 1e150):
            raise InputError("What further data may be is too uncertain, or too fine, to plan for.")
        start, end = np.arcsinh((np.array([start, end]) - center) / scale)
        angles = start + (end - start) * (_NODES + 1) / 2
        outcomes = unbend(center + scale * np.sinh(angles))
        weights = _WEIGHTS * (end - start) / 2 * scale * np.cosh(angles) * outcomes**duration
        outcomes = np.rint(outcomes) if forecast.kind == "count" else outcomes
    weights = weights * forecast.pdf(outcomes)
    if abs(weights.sum() - 1) > 0.01:  # the nodes missed a peak, which quantiles cannot
        return [forecast.quantile(share) for share in (_NODES + 1) / 2], _WEIGHTS
    counts = weights > 1e-9
    return outcomes[counts].tolist(), weights[counts]


def _width_of_mean(posterior: Any, observations: float, level: float) -> float:
    """The next scale is this one over a Beta(shape, observations / 2) draw."""
    shape, later = posterior.shape, posterior.shape + observations / 2
    if shape <= 0.5:
        raise InputError("With so little known of the variance, the expected width is infinite.")
    growth = math.exp(log_rising(later - 0.5, 0.5) - log_rising(shape - 0.5, 0.5))
    scale = growth * math.sqrt(posterior.scale / later / (posterior.kappa + observations))
    return _width(StudentT.unchecked(df=2 * later, location=0.0, scale=scale), level, "")
