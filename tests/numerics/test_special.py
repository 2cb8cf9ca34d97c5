import math

import numpy as np
import pytest
from mpmath import loggamma, mp, mpf

from estimation.numerics.special import beta_tail, gamma_tail, log_ratio, log_rising


def tail_by_quadrature(log_density, x, step):
    """The integral from `x` outward, over 60 steps."""
    top = log_density(mpf(x))
    inner = mp.quad(lambda t: mp.exp(log_density(x + step * t) - top), [0, 1, 4, 15, 60])
    return float(abs(step) * inner * mp.exp(top))


@pytest.mark.parametrize("shape", [9e4, 1e5, 1e9, 1e13])
@pytest.mark.parametrize("score", [-20, -5, 0, 6])
@mp.workdps(30)
def test_gamma_tails_at_large_shapes(shape, score):
    x, constant = shape + score * shape**0.5, loggamma(shape)
    step = math.copysign(shape**0.5, score)
    expected = tail_by_quadrature(lambda t: (shape - 1) * mp.log(t) - t - constant, x, step)
    for given in (x, np.array([x])):
        assert gamma_tail(shape, given, upper=score >= 0) == pytest.approx(expected, 1e-8, 0)


@pytest.mark.parametrize(
    ("a", "b"), [(5e11, 5e11), (1e5, 1e13), (3e8, 1e5), (1e5, 1e5), (4e3, 1e9)]
)
@pytest.mark.parametrize("score", [-5, 0, 1])
@mp.workdps(30)
def test_beta_tails_at_large_shapes(a, b, score):
    sd = math.sqrt(a * b / (a + b) ** 3)
    x, constant = a / (a + b) + score * sd, loggamma(a) + loggamma(b) - loggamma(a + b)

    def log_density(t):
        return (a - 1) * mp.log(t) + (b - 1) * mp.log(1 - t) - constant

    expected = tail_by_quadrature(log_density, x, -sd / 2)
    assert beta_tail(a, b, x) == pytest.approx(expected, 1e-8, 0)


def test_beta_tail_does_not_round_the_complement():
    # P(Beta(2, n) > x) = (1 − x)^n (1 + n x)
    n, x = 2e9, 2e-9
    above = math.exp(n * math.log1p(-x)) * (1 + n * x)
    assert 1 - beta_tail(2.0, n, x) == pytest.approx(above, rel=1e-9)


@pytest.mark.parametrize("z", [1e-12, 0.5, 19.5, 20.5, 1e13])
@pytest.mark.parametrize("step", [0.5, 7, 1e12])
@mp.workdps(50)
def test_log_rising_does_not_cancel(z, step):
    expected = loggamma(mpf(z) + step) - loggamma(z)
    assert log_rising(z, step) == pytest.approx(float(expected), rel=1e-13)


def test_log_ratio_uses_the_exact_difference_nearby_and_the_values_far_off():
    actual = log_ratio(np.array([1.0, 1e-200]), 1.0, np.array([1e-30, -1.0]))
    assert actual == pytest.approx([1e-30, -200 * math.log(10)], 1e-15, 0)
