import numpy as np
import pytest
from scipy import stats

from estimation import (
    Beta,
    Binomial,
    Categorical,
    Dirichlet,
    Discrete,
    Exponential,
    Gamma,
    Jeffreys,
    NormalInverseGamma,
    NormalMeanVariance,
    Poisson,
    fit,
    tail_probability,
)
from estimation.inference.conflict import conflict
from support.brute import CASES, density, observed, sampling


@pytest.mark.parametrize("case", CASES, ids=str)
def test_against_a_grid(case):
    (seen, size), weights = observed(case.other), density(case.prior, case.grid())
    given = sampling(case.data, case.grid(), size)
    tails = given.cdf(seen), given.sf(seen - hasattr(given, "pmf"))
    expected = min(1, *(2 * np.average(tail, weights=weights) for tail in tails))
    result = fit(case.other, case.prior)
    assert tail_probability(result) == pytest.approx(expected, abs=1e-6)
    assert bool(conflict(result)) == (expected < 0.05)


def test_a_wait_that_has_not_ended():
    assert tail_probability(fit(Exponential(0, 9), Gamma(2, 1))) == pytest.approx(2 / 10**2)


def test_discrete():
    result = fit(Binomial(19, 20), Discrete([0.5], [1]))
    assert tail_probability(result) == pytest.approx(2 * 21 / 2**20)


def test_categories_allow_for_their_number():
    result = fit(Categorical([1, 20, 19]), Dirichlet([20, 20, 20]))
    assert tail_probability(result) == pytest.approx(6 * stats.betabinom.cdf(1, 40, 20, 40))
    assert conflict(result)


def test_a_surprising_variance_against_simulation():
    random = np.random.default_rng(0)
    variances = 4 / random.gamma(3, size=400_000) * random.chisquare(5, 400_000) / 5
    result = fit(NormalMeanVariance(6, 1, 3), NormalInverseGamma(1, 2, 3, 4))
    assert tail_probability(result) == pytest.approx(4 * np.mean(variances > 9), rel=0.03)


@pytest.mark.parametrize(
    "result",
    [
        fit(Binomial(0, 1000)),
        fit(Binomial(0, 1000), Beta(1, 3)),
        fit(Categorical([1000, 0, 0])),
        fit(Categorical([1000, 0, 0]), Jeffreys()),
        fit(Poisson(10**9, 1)),
        fit(Binomial(0, 0), Beta(99, 1)),
    ],
)
def test_a_prior_that_claims_nothing_against_the_data_is_not_in_conflict(result):
    assert conflict(result) is None
