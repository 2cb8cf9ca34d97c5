import math

import numpy as np
import pytest
from scipy import stats

from estimation import (
    Beta,
    Binomial,
    Categorical,
    Discrete,
    Exponential,
    Gamma,
    InputError,
    Mixture,
    NormalInverseGamma,
    NormalMeanVariance,
    Poisson,
    Uniform,
    fit,
    predict,
)
from support.brute import CASES, height, sampling


@pytest.mark.parametrize("case", CASES, ids=str)
def test_against_a_grid(case):
    result = fit(case.data, case.prior)
    found, given, masses = predict(result, 12), sampling(case.data, case.grid(), 12), case.masses()
    for probability in (0.05, 0.5, 0.95):
        x = found.posterior.quantile(probability)
        reached = masses @ given.cdf(x)
        assert found.posterior.cdf(x) == pytest.approx(reached, abs=1e-6)
        assert found.posterior.pdf(x) == pytest.approx(masses @ height(given, x), rel=1e-5)
        if hasattr(given, "pmf"):
            assert masses @ given.cdf(x - 1) < probability <= reached
        else:
            assert reached == pytest.approx(probability, abs=1e-6)
    for forecast, point in ((found.mle, result.mle), (found.map, result.map)):
        assert forecast.equal_tailed() == pytest.approx(
            sampling(case.data, point, 12).interval(0.95)
        )


@pytest.mark.parametrize("shapes", [(0.001, 0.001), (0.5, 0.5), (5, 1e-9), (300, 2)])
def test_the_prior_predicts_a_beta_binomial(shapes):
    forecast, counts = predict(fit(Binomial(1, 2), Beta(*shapes)), 9).prior, np.arange(-1, 11)
    exact = stats.betabinom(9, *shapes)
    assert forecast.pdf(counts) == pytest.approx(exact.pmf(counts), abs=1e-9)
    assert list(map(forecast.cdf, counts)) == pytest.approx(exact.cdf(counts), abs=1e-9)


def test_a_trillion():
    low, high = predict(fit(Poisson(10**12, 1)), 1).posterior.equal_tailed()
    assert high - low == pytest.approx(2 * stats.norm.ppf(0.975) * math.sqrt(2e12), abs=2)
    # After no failures in a trillion, the failures in the next trillion are geometric.
    forecast = predict(fit(Binomial(10**12, 10**12)), 10**12).posterior
    assert forecast.cdf(10**12 - 3) == pytest.approx(1 / 8)
    assert forecast.pdf(10**12 - 3) == pytest.approx(1 / 16)


def test_one_category_against_the_rest():
    forecast = predict(fit(Categorical([3, 9, 1])), 20, index=1).posterior
    assert forecast.equal_tailed() == stats.betabinom(20, 10, 6).interval(0.95)


def test_normal_against_simulation():
    random = np.random.default_rng(0)
    variances = 4 / random.gamma(3, size=200_000)
    averages = random.normal(random.normal(1, np.sqrt(variances / 2)), np.sqrt(variances / 5))
    found = predict(fit(NormalMeanVariance(4, 2, 3), NormalInverseGamma(1, 2, 3, 4)), 5)
    assert found.prior.equal_tailed(0.8) == pytest.approx(
        np.quantile(averages, [0.1, 0.9]), abs=0.02
    )
    assert found.mle.sd == pytest.approx(math.sqrt(27 / 4 / 5))


def test_what_does_not_exist():
    found = predict(fit(Exponential(0, 5)))
    assert found.mle is found.map is found.prior is None
    never = predict(fit(Exponential(0, 0), Discrete([0, 1], [1, 1]))).prior
    assert never.equal_tailed(0.5) == pytest.approx((math.log(2), math.inf))
    with pytest.raises(InputError, match=r"10\^15"):
        predict(fit(Poisson(5, 1)), 1e30).posterior.equal_tailed()


@pytest.mark.parametrize("trials", [9000, 20_000])
def test_many_trials_predict_a_beta_binomial(trials):
    forecast = predict(fit(Binomial(3, 40), Beta(0.5, 2)), trials).posterior
    exact, counts = stats.betabinom(trials, 3.5, 39), np.array([0, 1, 700, 5000, trials])
    assert forecast.pdf(counts) == pytest.approx(exact.pmf(counts), rel=1e-9, abs=0)
    assert forecast.cdf(counts) == pytest.approx(exact.cdf(counts), abs=1e-9)


def test_a_gamma_predicts_a_negative_binomial_or_a_beta_prime():
    x = np.array([0, 1, 12, 90])
    events = predict(fit(Poisson(6, 2), Gamma(0.5, 1)), 5).posterior
    wait = predict(fit(Exponential(6, 2), Gamma(0.5, 1)), 5).posterior
    for forecast, exact in (
        (events, stats.nbinom(6.5, 3 / 8)),
        (wait, stats.betaprime(5, 6.5, scale=3)),
    ):
        assert forecast.pdf(x) == pytest.approx(height(exact, x), rel=1e-11, abs=0)
        assert forecast.cdf(x) == pytest.approx(exact.cdf(x), abs=1e-13)


def test_a_mixture_with_poles_and_a_flat_part_predicts_the_same_mixture_of_counts():
    prior = Mixture([Beta(0.001, 0.01), Uniform(0, 1)], [3, 1])
    forecast, counts = predict(fit(Binomial(0, 0), prior), 40).prior, np.arange(41)
    exact = 0.75 * stats.betabinom(40, 0.001, 0.01).pmf(counts) + 0.25 / 41
    assert forecast.pdf(counts) == pytest.approx(exact, rel=1e-9)
    assert forecast.cdf(counts) == pytest.approx(exact.cumsum(), abs=1e-11)
