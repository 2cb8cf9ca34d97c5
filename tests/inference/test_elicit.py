import numpy as np
import pytest
from scipy import stats

import estimation
from estimation import (
    Beta,
    Binomial,
    Categorical,
    Exponential,
    Flat,
    Gamma,
    InputError,
    Laplace,
    LogNormal,
    Normal,
    NormalMean,
    NormalMeanVariance,
    Poisson,
    StudentT,
    Uniform,
    prior_between,
    prior_worth,
    worth,
)
from support.brute import Case, density

COIN, COUNTS, MEANS = Binomial(0, 0), Poisson(0, 0), NormalMean(0, 0, sigma=2)


def on_grid(data, prior):
    case = Case(data, None, prior)
    heights = density(prior, case.grid(200_000))
    return case, heights / heights.sum()


def test_ninety_percent_sure_of_three_to_seven_tenths():
    prior = prior_between(COIN, 0.3, 0.7)
    assert (prior.alpha, prior.beta) == pytest.approx((8.001, 8.001), abs=5e-4)


@pytest.mark.parametrize(
    "like", [Beta, Gamma, Normal, Laplace, LogNormal, Uniform, StudentT(3, 0, 1)]
)
def test_the_statement_holds_after_the_cut(like):
    case, masses = on_grid(COIN, prior_between(COIN, 0.1, 0.6, 0.8, like))
    assert case.quantile(masses, [0.1, 0.9]) == pytest.approx([0.1, 0.6], abs=1e-5)


def test_extreme_statements():
    wide = prior_between(COUNTS, 1e-6, 1e6)
    assert stats.gamma.interval(0.9, wide.shape, scale=1 / wide.rate) == pytest.approx((1e-6, 1e6))
    rare = prior_between(COIN, 1e-9, 2e-9, 0.99)
    assert stats.beta.cdf([1e-9, 2e-9], rare.alpha, rare.beta) == pytest.approx([0.005, 0.995])
    far = prior_between(MEANS, 2**30, 2**30 + 2**-8)
    assert far.sd == pytest.approx(2**-9 / stats.norm.ppf(0.95))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((COIN, 0.7, 0.3), "less than"),
        ((COIN, 0, 0.3), "strictly between"),
        ((COIN, 0.01, 0.99, 0.5, Normal), "No Normal prior"),
        ((COIN, 0.3, 0.7, 0.9, Flat), "cannot be stated"),
        ((Categorical([1, 2]), 0.3, 0.7), "cannot be stated"),
    ],
)
def test_statements_that_cannot_be_met(arguments, cause):
    with pytest.raises(InputError, match=cause):
        prior_between(*arguments)


@pytest.mark.parametrize(
    ("data", "average", "fields"),
    [
        (COIN, 0.25, [4, 12]),
        (COUNTS, 0.25, [4, 16]),
        (Exponential(0, 0), 0.25, [16, 64]),
        (MEANS, 0.25, [0.25, 0.5]),
        (Categorical([0, 0]), [1, 3], [[4, 12]]),
        (NormalMeanVariance(0, 0), [-1, 3], [-1, 16, 9, 24]),
    ],
    ids=str,
)
def test_an_average_worth_sixteen_observations(data, average, fields):
    prior = prior_worth(data, average, 16)
    assert list(prior.to_dict().values())[1:] == fields
    assert worth(data, prior) == 16


@pytest.mark.parametrize("like", [Normal, Laplace, LogNormal])
def test_other_families_have_the_stated_average_and_worth(like):
    prior = prior_worth(COIN, 0.25, 16, like)
    case, masses = on_grid(COIN, prior)
    assert masses @ case.grid(len(masses)) == pytest.approx(0.25)
    assert worth(COIN, prior) == pytest.approx(16)


def test_an_improper_prior_is_worth_nothing():
    assert worth(COUNTS, Flat()) == 0


def test_worth_is_the_expected_local_information_ratio():
    # With σ = 2: a t prior is worth σ²/s² (df + 1)/(df + 3), and a Laplace prior σ²/s².
    assert worth(MEANS, StudentT(2, 0, 1)) == pytest.approx(4 * 3 / 5)
    assert worth(MEANS, Laplace(0, 0.5)) == pytest.approx(16)


def test_a_robust_mixture_keeps_most_of_its_worth():
    log_odds, step = np.linspace(-20, 20, 40_001, retstep=True)
    share = 1 / (1 + np.exp(-log_odds))
    information = share * (1 - share)
    density = (0.8 * stats.beta.pdf(share, 10, 30) + 0.2) * information
    inner = np.abs(log_odds[1:-1]) < 11
    curvature = -np.diff(np.log(density), 2) / step**2
    expected = (density[1:-1] * curvature / information[1:-1])[inner].sum() * step
    prior = estimation.robust(COIN, Beta(10, 30))
    assert worth(COIN, prior) == pytest.approx(expected, rel=1e-3)


def test_a_uniform_prior_has_no_information_ratio_and_goes_by_its_variance():
    assert worth(MEANS, Uniform(0, 1)) == pytest.approx(4 * 12)


def test_a_lopsided_statement():
    ends = [0.4146645393249523, 0.9999224018982561]
    prior = prior_between(COIN, *ends, 0.99)
    assert stats.beta.cdf(ends, prior.alpha, prior.beta) == pytest.approx([0.005, 0.995])
