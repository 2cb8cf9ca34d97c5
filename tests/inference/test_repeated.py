import numpy as np
import pytest
from scipy import integrate, stats

from estimation import Beta, InputError
from estimation.inference.repeated import Repeated

TRUTHS = np.array([0, 0.01, 0.3, 0.5, 0.97, 1])


@pytest.mark.parametrize("trials", [1, 20, 1000])
def test_errors_are_variance_plus_squared_bias(trials):
    repeated = Repeated(trials, Beta(3, 7))
    variance = trials * TRUTHS * (1 - TRUTHS)
    assert repeated.error(repeated.mle, TRUTHS) == pytest.approx(np.sqrt(variance) / trials)
    expected = np.sqrt(variance + (2 - 8 * TRUTHS) ** 2) / (trials + 8)
    assert repeated.error(repeated.map, TRUTHS) == pytest.approx(expected)


@pytest.mark.parametrize("truth", TRUTHS)
def test_coverage_agrees_with_scipy(truth):
    repeated = Repeated(12, Beta(2, 9), 0.9)
    confidence = [stats.binomtest(k, 12).proportion_ci(0.9) for k in range(13)]
    credible = [stats.beta.interval(0.9, 2 + k, 21 - k) for k in range(13)]
    for ours, theirs in ((repeated.confidence, confidence), (repeated.credible, credible)):
        holding = [k for k, (low, high) in enumerate(theirs) if low <= truth <= high]
        expected = stats.binom.pmf(holding, 12, truth).sum()
        assert repeated.coverage(ours, truth) == pytest.approx(expected)


def test_confidence_intervals_keep_their_promise_for_every_truth():
    repeated = Repeated(20, Beta(1, 1))
    assert repeated.coverage(repeated.confidence, np.linspace(0, 1, 2001)).min() >= 0.95


@pytest.mark.parametrize("prior", [Beta(1, 17), Beta(9, 9), Beta(0.5, 0.5)])
def test_credible_intervals_keep_theirs_on_average_over_the_prior(prior):
    repeated = Repeated(20, prior, 0.8)
    assert repeated.average_coverage(repeated.credible, prior) == pytest.approx(0.8)


def test_averages_over_truths_that_the_prior_did_not_expect():
    repeated, truths = Repeated(5, Beta(2, 9)), stats.beta(6, 3)
    intervals = [stats.beta.interval(0.95, 2 + k, 14 - k) for k in range(6)]
    expected = sum(
        integrate.quad(lambda x, k=k: stats.binom.pmf(k, 5, x) * truths.pdf(x), *ends)[0]
        for k, ends in enumerate(intervals)
    )
    width = stats.betabinom.pmf(range(6), 5, 6, 3) @ np.diff(intervals).ravel()
    assert repeated.average_coverage(repeated.credible, Beta(6, 3)) == pytest.approx(expected)
    assert repeated.average_width(repeated.credible, Beta(6, 3)) == pytest.approx(width)


@pytest.mark.parametrize(("trials", "truth"), [(0, 0.5), (10**9, 0.5), (5, 1.1), (5, np.nan)])
def test_bad_input_is_refused(trials, truth):
    with pytest.raises(InputError):
        Repeated(trials, Beta(1, 1)).chances(truth)
