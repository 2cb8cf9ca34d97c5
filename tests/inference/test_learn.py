import numpy as np
import pytest
from scipy import optimize, stats

from estimation import Binomial, Exponential, InputError, NormalMean, Poisson, learn_prior


def maximum(log_evidence):
    options = {"xatol": 1e-7, "fatol": 1e-11}
    found = optimize.minimize(
        lambda logs: -log_evidence(*np.exp(logs)).sum(),
        [0, 0],
        method="Nelder-Mead",
        options=options,
    )
    return pytest.approx(np.exp(found.x), rel=1e-4)


@pytest.mark.parametrize(("size", "shapes"), [(8, (2, 5)), (200, (0.2, 0.4)), (40, (30, 9))])
def test_binomial(size, shapes):
    random = np.random.default_rng(size)
    trials = random.integers(20, 200, size)
    hits = random.binomial(trials, random.beta(*shapes, size))
    prior = learn_prior(list(map(Binomial, hits, trials)))
    assert [prior.alpha, prior.beta] == maximum(
        lambda a, b: stats.betabinom.logpmf(hits, trials, a, b)
    )


def test_rates():
    events, exposures = np.array([1, 9, 4, 30, 2, 11]), np.array([2.0, 3, 8, 5, 0.5, 20])
    prior = learn_prior(list(map(Poisson, events, exposures)))
    expected = maximum(lambda a, b: stats.nbinom.logpmf(events, a, b / (b + exposures)))
    assert [prior.shape, prior.rate] == expected
    prior = learn_prior(list(map(Exponential, events, exposures)))
    expected = maximum(lambda a, b: stats.betaprime.logpdf(exposures, events, a, scale=b))
    assert [prior.shape, prior.rate] == expected


def test_a_trillion_trials_fit_the_shares_themselves():
    shares = [0.1, 0.25, 0.3, 0.18, 0.5]
    prior = learn_prior([Binomial(round(share * 1e12), 10**12) for share in shares])
    assert [prior.alpha, prior.beta] == maximum(lambda a, b: stats.beta.logpdf(shares, a, b))


def test_one_huge_count_among_zeros_is_not_too_alike():
    prior = learn_prior([Poisson(10**12, 1e-9), *[Poisson(0, 1e9)] * 199])
    # Near 0 the log evidence is log(shape) − 199 · shape · log(10^9 / rate).
    assert prior.shape == pytest.approx(1 / (199 * np.log(1e9 / prior.rate)), rel=0.01)


@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        ([Binomial(5, 10), Binomial(6, 10), Binomial(50, 100)], "no more than chance"),
        ([Poisson(10**12, 1), Poisson(10**12 - 10**6, 1)], "no more than chance"),
        ([Binomial(0, 10), Binomial(10, 10)], "all successes or all failures"),
        ([Binomial(5, 10), Binomial(0, 0)], "two groups"),
        ([], "two groups"),
        ([Binomial(5, 10), Poisson(1, 1)], "same model"),
        ([NormalMean(1, 0, sigma=1)] * 2, "binomial, poisson, exponential"),
    ],
)
def test_refusals(groups, cause):
    with pytest.raises(InputError, match=cause):
        learn_prior(groups)
