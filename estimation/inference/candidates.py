"""How well parameters picked by hand explain the data."""

import numpy as np

from estimation.distributions import Continuous, Discrete, Normal
from estimation.inference.fit import Fit, fit
from estimation.models import Binomial, Categorical, NormalMeanVariance
from estimation.numerics import Array, Numbers


def sequence_likelihood(data: Categorical, shares: Numbers) -> float:
    """The probability of the draws in the order in which they came."""
    return float(np.prod(np.power(shares, data.counts)))


def with_share(shares: Array, index: int, share: float) -> Array:
    """`shares` with one of them changed, and the others scaled so that the sum stays 1."""
    others = np.delete(shares, index)
    others = others / others.sum() if others.any() else np.full(len(others), 1 / len(others))
    return np.insert(others * (1 - share), index, share)


def slopes(data: NormalMeanVariance, mean: float, variance: float) -> tuple[float, float]:
    """The derivatives of the log-likelihood by the mean and by the variance."""
    gap = data.mean - mean
    squares = data.squares + data.n * gap**2
    return data.n * gap / variance, (squares / variance - data.n) / (2 * variance)


def running_scores(curve: Normal, values: Array) -> tuple[Array, Array]:
    """After each value: the product of the densities, as a double holds it, and their log sum."""
    with np.errstate(under="ignore"):
        return np.cumprod(curve.pdf(values), dtype=float), np.cumsum(curve.logpdf(values))


def weights_by_successes(prior: Discrete, trials: int) -> Array:
    """The posterior weights of the prior's values: one row for each number of successes."""
    return np.array([fit(Binomial(count, trials), prior).weights for count in range(trials + 1)])


def log_terms(result: Fit, parameter: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """The log prior, the log-likelihood, and their sum: the log posterior, up to a constant."""
    assert isinstance(result.prior, Continuous)
    prior, likelihood = (
        result.prior.logpdf(parameter),
        result.data.about().log_likelihood(parameter),
    )
    return prior, likelihood, prior + likelihood


def peaks(result: Fit, index: int = 0) -> tuple[float, float]:
    """One parameter's MLE and MAP, of a fit that has both."""
    mle, peak = result.data.estimates[index], result.peak(index)
    assert mle is not None
    assert peak is not None
    return mle, peak
