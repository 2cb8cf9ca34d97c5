import math

import numpy as np
import pytest
from scipy import special, stats

from estimation import (
    Beta,
    Binomial,
    Categorical,
    Dirichlet,
    Discrete,
    Flat,
    Gamma,
    InputError,
    Jeffreys,
    Mixture,
    Normal,
    NormalInverseGamma,
    NormalMean,
    NormalMeanVariance,
    Poisson,
    compare_priors,
    fit,
    sweep,
)
from support.brute import CASES


@pytest.mark.parametrize("case", CASES, ids=str)
def test_sweep_against_a_grid(case):
    points = sweep(fit(case.data, case.prior), [0.1, 1, 12])
    assert len(points) == 3
    for power, peak, posterior in points:
        masses = case.masses(power=power)
        assert peak == pytest.approx(case.grid()[masses.argmax()], abs=1e-3)
        expected = case.quantile(masses, [0.025, 0.975])
        assert posterior.equal_tailed() == pytest.approx(expected, abs=3e-5)


@pytest.mark.parametrize(
    ("data", "prior", "index", "path"),
    [
        (Binomial(7 * 10**6, 10**7), Beta(3, 9), 0, (0.7, 0.2)),
        (Categorical([1, 6, 3]), Dirichlet([2, 3, 8]), 1, (0.6, 0.2)),
        (NormalMeanVariance(40, 5, 2), NormalInverseGamma(5, 1, 2.5, 4), 1, (3.9, 1)),
    ],
)
def test_sweep_runs_from_the_mle_to_the_mode_of_the_prior(data, prior, index, path):
    points = sweep(fit(data, prior), index=index)
    assert (points[0].map, points[-1].map) == pytest.approx(path, rel=0.02)
    assert 1 in [point.power for point in points]


def test_a_strong_discrete_prior_still_yields_to_stronger_data():
    result = fit(NormalMean(4000, 1, sigma=1), Discrete([0, 1], [2, 1]))
    for power, _, posterior in sweep(result, [2000, 2885, 4000]):
        assert posterior.mean == pytest.approx(special.expit(2000 - power * math.log(2)))


def test_a_mixture_survives_a_huge_power():
    prior = Mixture([Normal(-1, 2), Normal(1, 2)], [1, 1])  # its log curves by 3/16 at 0
    [point] = sweep(fit(NormalMean(1, 0, sigma=1), prior), [1e12])
    assert point.posterior.sd * 1e6 == pytest.approx(math.sqrt(16 / 3))


def test_powers_that_leave_no_posterior_are_skipped():
    result = fit(Binomial(1, 5), Jeffreys())
    assert [point.power for point in sweep(result, [1, 3.9, 4, 50])] == [1, 3.9]
    with pytest.raises(InputError, match="greater than 0"):
        sweep(result, [-1])


def test_bayes_factors():
    found = compare_priors(
        Poisson(7, 2), [Gamma(2, 1), Discrete([3], [1]), Flat(), Discrete([0], [1])]
    )
    expected = stats.nbinom.pmf(7, 2, 1 / 3) / stats.poisson.pmf(7, 6)
    assert found.bayes_factor(0, 1) == pytest.approx(expected)
    assert found.bayes_factor(0, 2) is None
    assert (found.bayes_factor(3, 0), found.bayes_factor(0, 3)) == (0, np.inf)
    assert "improper prior (3)" in str(found)


def test_a_bayes_factor_needs_no_sd():
    found = compare_priors(NormalMean(4, 1, sigma=2), [Normal(0, 1), Normal(3, 2)])
    expected = stats.norm.pdf(1, 0, math.sqrt(2)) / stats.norm.pdf(1, 3, math.sqrt(5))
    assert found.bayes_factor(0, 1) == pytest.approx(expected)
