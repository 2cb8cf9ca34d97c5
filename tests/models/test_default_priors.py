"""Flat and Jeffreys priors, and the classical intervals that they sit beside."""

import numpy as np
import pytest
from scipy import stats

from estimation import (
    Binomial,
    Categorical,
    Exponential,
    Flat,
    InputError,
    Jeffreys,
    Mixture,
    NormalMean,
    NormalMeanVariance,
    Poisson,
    fit,
)

VALUES = np.array([4.1, 5.3, 4.8, 5.9, 5.2, 4.4])
SQUARES = 6 * VALUES.var()
MEASURED = NormalMeanVariance.from_values(VALUES)
KNOWN_SIGMA = NormalMean.from_values(VALUES, sigma=2)


@pytest.mark.parametrize(
    ("data", "prior", "index", "expected"),
    [
        (Binomial(7, 10), Flat(), 0, stats.beta(8, 4)),
        (Binomial(7, 10), Jeffreys(), 0, stats.beta(7.5, 3.5)),
        (Categorical([3, 0, 5]), Flat(), 1, stats.beta(1, 10)),
        (Categorical([3, 0, 5]), Jeffreys(), 2, stats.beta(5.5, 4)),
        (Poisson(0, 4), Flat(), 0, stats.gamma(1, scale=0.25)),
        (Poisson(0, 4), Jeffreys(), 0, stats.gamma(0.5, scale=0.25)),
        (Exponential(3, 4), Flat(), 0, stats.gamma(4, scale=0.25)),
        (Exponential(3, 4), Jeffreys(), 0, stats.gamma(3, scale=0.25)),
        (KNOWN_SIGMA, Flat(), 0, stats.norm(4.95, 2 / 6**0.5)),
        (KNOWN_SIGMA, Jeffreys(), 0, stats.norm(4.95, 2 / 6**0.5)),
        (MEASURED, Flat(), 0, stats.t(3, 4.95, (SQUARES / 18) ** 0.5)),
        (MEASURED, Flat(), 1, stats.invgamma(1.5, scale=SQUARES / 2)),
        (MEASURED, Jeffreys(), 0, stats.t(5, 4.95, stats.sem(VALUES))),
        (MEASURED, None, 1, stats.invgamma(2.5, scale=SQUARES / 2)),
    ],
)
def test_posterior(data, prior, index, expected):
    result = fit(data, prior)
    assert result.estimate(index).equal_tailed == pytest.approx(expected.interval(0.95), rel=1e-10)
    if not isinstance(data, Binomial | Categorical):
        assert result.log_evidence is None
        assert "improper" in result.notes[-1]


@pytest.mark.parametrize(
    ("data", "index", "expected"),
    [
        (Binomial(3, 4), 0, stats.binomtest(3, 4).proportion_ci(0.9)),
        (Binomial(0, 10), 0, (0, 1 - 0.05**0.1)),
        (Binomial(10, 10), 0, (0.05**0.1, 1)),
        (Categorical([3, 2, 5]), 1, stats.binomtest(2, 10).proportion_ci(0.9)),
        (Poisson(0, 2), 0, (0, np.log(20) / 2)),
        (Poisson(7, 2), 0, stats.chi2.ppf([0.05, 0.95], [14, 16]) / 4),
        (Exponential(7, 2), 0, stats.chi2.ppf([0.05, 0.95], [14, 16]) / 4),
        (KNOWN_SIGMA, 0, stats.norm.interval(0.9, 4.95, 2 / 6**0.5)),
        (MEASURED, 0, stats.ttest_1samp(VALUES, 0).confidence_interval(0.9)),
        (MEASURED, 1, SQUARES / stats.chi2.ppf([0.95, 0.05], 5)),
    ],
)
def test_confidence_interval(data, index, expected):
    assert fit(data, level=0.9).estimate(index).confidence == pytest.approx(tuple(expected), 1e-10)


@pytest.mark.parametrize(
    ("data", "prior", "need"),
    [
        (Poisson(0, 0), Flat(), "some exposure"),
        (Poisson(0, 0), Jeffreys(), "some exposure"),
        (Exponential(0, 9), Jeffreys(), "at least one event"),
        (NormalMean(0, 0, sigma=1), Flat(), "at least one measurement"),
        (NormalMeanVariance(1, 5), Jeffreys(), "at least 2 measurements"),
        (NormalMeanVariance(3, 5, 1), Flat(), "at least 4 measurements"),
        (NormalMeanVariance(9, 5, 0), Jeffreys(), "not all equal"),
    ],
)
def test_improper_posterior_says_what_it_needs(data, prior, need):
    result = fit(data, prior).to_dict()
    for key in ("map", "mean", "median", "sd", "equal_tailed", "hdi"):
        assert result["parameters"][0][key] is None
    assert need in result["notes"][0]


def test_improper_prior_cannot_be_weighted():
    with pytest.raises(InputError, match="no finite area"):
        fit(Poisson(1, 1), Mixture([Flat()], [1]))
