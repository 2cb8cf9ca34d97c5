from fractions import Fraction
from statistics import pvariance

import pytest
from mpmath import log, loggamma, mp, mpf, pi

from estimation import (
    Binomial,
    Exponential,
    Gamma,
    InputError,
    NormalInverseGamma,
    NormalMeanVariance,
    Poisson,
    fit,
)


def test_interval_after_a_million_trials():
    assert fit(Binomial(300_000, 10**6)).posterior.hdi() == [
        pytest.approx((0.2991, 0.3009), abs=5e-6)
    ]


def test_likelihood_is_taken_in_logarithms():
    expected = loggamma(1077) - 2 * loggamma(539) - 1076 * log(2)
    assert Binomial(538, 1076).log_likelihood(0.5) == pytest.approx(float(expected), abs=1e-10)


@pytest.mark.parametrize(("model", "n"), [(Poisson, 10**12), (Exponential, 10**9)])
@mp.workdps(40)
def test_evidence_of_many_events(model, n):
    expected = loggamma(n + 2) - (n + 2) * log(n + 1)
    if model is Poisson:
        expected += n * log(n) - loggamma(n + 1)
    assert fit(model(n, n), Gamma(2, 1)).log_evidence == pytest.approx(float(expected), abs=1e-6)


@mp.workdps(40)
def test_evidence_of_many_measurements():
    n = mpf(10**9)
    expected = loggamma(1 + n / 2) - (1 + n / 2) * log((n + 1) / 2) - n * log(2 * pi) / 2
    result = fit(NormalMeanVariance(10**9, 0, 1), NormalInverseGamma(0, 1, 1, 1))
    assert result.log_evidence == pytest.approx(float(expected - log(n + 1) / 2), abs=1e-6)


def test_variance_under_a_large_offset():
    values = [1e9 - 0.001, 1e9 + 0.001, 1e9 + 0.002]
    expected = float(pvariance(map(Fraction, values)))
    assert NormalMeanVariance.from_values(values).estimates[1] == pytest.approx(expected, 1e-14, 0)


def test_a_bad_value_far_down_a_long_list_is_named_by_its_place():
    values = [0, 1] * 150_000
    assert Binomial.from_values(values) == Binomial(150_000, 300_000)
    values[234_567] = 2
    with pytest.raises(InputError) as refusal:
        Binomial.from_values(values)
    assert refusal.value.path == "values.234567"
