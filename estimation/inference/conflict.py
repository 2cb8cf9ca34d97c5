"""Whether the data are a surprise to the prior."""

from contextlib import suppress
from typing import Any

from scipy import special

from estimation.distributions import Discrete, Improper, Perks
from estimation.errors import InputError
from estimation.formatting import percent
from estimation.inference.fit import Fit
from estimation.inference.prediction.forecast import Forecast, predict

_THRESHOLD = 0.05
_MOST_CHECKED = 8  # of many categories, only those furthest from their priors


def tail_probability(fit: Fit) -> float | None:
    """The prior predictive probability of data at least this far out, on either side.

    With several parameters it is the smallest, times their number. None under an improper prior,
    or with no data.

    >>> from estimation import Beta, Binomial, fit
    >>> round(tail_probability(fit(Binomial(0, 9), Beta(1, 1))), 3)
    0.2
    """
    if isinstance(fit.prior, Improper) or not fit.data.size:
        return None
    if fit.data.has_unknown_variance:
        tails = _normal_tails(fit)
        return min(1.0, 2 * len(tails) * min(tails))
    return _combined(fit, _suspects(fit))


def conflict(fit: Fit) -> str | None:
    """A notice in plain words if prior and data conflict."""
    # The flat, Jeffreys and Perks priors make no claim that data could contradict.
    if not fit.data.size or fit.prior in (fit.data.flat, fit.data.jeffreys):
        return None
    if isinstance(fit.stated_prior, Perks):
        return None
    tail = None
    with suppress(InputError):  # no notice is better than no result
        tail = tail_probability(fit) if fit.data.has_unknown_variance else _surprise(fit)
    if tail is None or tail >= _THRESHOLD:
        return None
    return (
        "Prior and data conflict: under this prior, data this extreme had a chance of "
        f"{percent(tail)}. The posterior may be a compromise that neither supports. Check both."
    )


def _surprise(fit: Fit) -> float:
    # Predictions spread wider than the prior, so an MLE well inside it settles the matter.
    far = [index for index in _suspects(fit) if _prior_tail(fit, index) <= 0.1]
    return _combined(fit, [index for index in far if not _as_likely_as_any(fit, index)])


def _combined(fit: Fit, indices: list[int]) -> float:
    tests = len(fit.data.parameters) if len(fit.data.parameters) > 2 else 1
    return min([1.0, *(2 * tests * _tail(fit, index) for index in indices)])


def _prior_tail(fit: Fit, index: int) -> float:
    prior, mle = fit.prior_marginal(index), fit.data.estimates[index]
    assert prior is not None
    below = float(prior.cdf(mle or 0.0))
    return min(below, 1 - below)


def _suspects(fit: Fit) -> list[int]:
    """The parameters that lie furthest from their priors."""
    if len(fit.data.parameters) <= 2:
        return [0]

    def distance(index: int) -> float:
        prior: Any = fit.prior_marginal(index)
        noise = prior.mean * (1 - prior.mean) / fit.data.size
        return float((fit.data.estimates[index] - prior.mean) ** 2 / (prior.sd**2 + noise))

    return sorted(range(len(fit.data.parameters)), key=distance, reverse=True)[:_MOST_CHECKED]


def _forecast(fit: Fit, index: int) -> tuple[Forecast, float]:
    """The prior's forecast of the statistic, and the value seen."""
    model, prior = fit.data.about(index).effective, fit.prior_marginal(index)
    assert prior is not None
    return Forecast(model, prior, model.statistic.observations or 1), model.statistic.value


def _tail(fit: Fit, index: int) -> float:
    forecast, seen = _forecast(fit, index)
    at_most = forecast.cdf(seen)
    at_least = 1 - at_most + (forecast.pdf(seen) if forecast.kind == "count" else 0)
    # A wait that has not ended can only be surprisingly long.
    return float(min(at_most, at_least) if forecast.model.statistic.observations else at_least)


def _as_likely_as_any(fit: Fit, index: int) -> bool:
    """Beta(1, 3) is not surprised by 0 of 100, although that is the very end of its range."""
    forecast, seen = _forecast(fit, index)
    if forecast.model.statistic_kind != "count" or isinstance(forecast.belief, Discrete):
        return False
    middle = round(forecast.model.typical(forecast.belief.median, forecast.observations))
    there, typically = forecast.pdf([seen, middle])
    return bool(there > 0.5 * typically)


def _normal_tails(fit: Fit) -> list[float]:
    data: Any = fit.data
    prior: Any = fit.prior
    average = predict(fit, data.n).prior
    assert average is not None
    below = [float(average.cdf(data.mean))]
    if data.n > 1:
        ratio = data.squares / (data.n - 1) * prior.shape / prior.scale
        below.append(float(special.fdtr(data.n - 1, 2 * prior.shape, ratio)))
    return [min(each, 1 - each) for each in below]
