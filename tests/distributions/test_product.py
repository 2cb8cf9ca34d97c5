import math

import numpy as np
import pytest
from scipy import special, stats

from estimation import Beta, Gamma, InputError, Laplace, Mixture, Normal, StudentT, Uniform
from estimation.distributions import Product

LINE, UNIT = (-math.inf, math.inf), (0, 1)


def test_mass_of_a_prior_cut_far_out_in_its_tail():
    expected = special.log_ndtr(-10)  # 7.6e-24
    assert Product([(Normal(-2, 0.2), 1)], UNIT).log_area == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("power", [0, 1e-6, 0.3, 1, 1.9])
def test_tempered_beta_is_a_beta(power):
    product = Product([(Beta(0.5, 40), power), (Beta(4, 2), 1)], UNIT)
    expected = stats.beta(4 - 0.5 * power, 2 + 39 * power)
    assert (product.mean, product.sd) == pytest.approx((expected.mean(), expected.std()), rel=1e-10)
    assert product.equal_tailed() == pytest.approx(expected.interval(0.95), rel=1e-9)
    assert product.pdf([0, 0.1]) == pytest.approx(expected.pdf([0, 0.1]))


def test_tempered_tail_decides_which_moments_exist():
    cauchy = StudentT(1, 0, 1)
    assert Product([(cauchy, 2)], LINE).sd == pytest.approx(1)
    assert Product([(cauchy, 1.5)], LINE).sd == math.inf
    assert Product([(cauchy, 1)], (0, math.inf)).mean == math.inf


def test_product_as_a_factor_counts_with_unit_area():
    half = Product([(Normal(0, 1), 1)], (0, math.inf))
    product = Product([(half, 1), (Normal(60, 1), 1)], LINE)
    assert (product.mode, product.sd) == pytest.approx((30, 0.5**0.5))
    assert product.log_area == pytest.approx(math.log(2) + stats.norm.logpdf(60, scale=2**0.5))


def test_likelihood_that_peaks_in_a_gap_of_a_mixture():
    gapped = Mixture([Uniform(0, 0.2), Uniform(0.8, 1)], [1, 1])
    product = Product([(gapped, 0.5), (Beta(2, 2), 1)], UNIT)
    assert product.modes == (0.2, 0.8)
    end = stats.beta.ppf(0.1 * stats.beta.cdf(0.2, 2, 2), 2, 2)
    assert np.ravel(product.hdi(0.9)) == pytest.approx([end, 0.2, 0.8, 1 - end])


def test_slopes_that_cancel_in_rounding_are_refused():
    with pytest.raises(InputError, match="too far"):
        Product([(Laplace(1e50, 1e-50), 1), (Normal(49.5, 1), 1)], LINE)


def test_pole_inside_a_mixture_is_not_taken_for_the_mass():
    mixture = Mixture([Beta(2, 0.2), Uniform(300, 400)], [1, 1])
    assert Product([(mixture, 1), (Normal(350, 0.1), 1)], LINE).mean == pytest.approx(350)


@pytest.mark.parametrize(
    ("factors", "cause"),
    [
        ([(Normal(3, 1), 1), (Uniform(2, 3), 1)], "no probability"),
        ([(Gamma(0.5, 1), 2)], "no finite area"),
        ([(Normal(-1e50, 1e-50), 1)], "too far"),
        ([(Normal(-1, 1e-10), 1), (Normal(2, 1e-10), 1)], "too far"),
    ],
)
def test_what_cannot_be_computed_is_refused(factors, cause):
    with pytest.raises(InputError, match=cause):
        Product(factors, UNIT)
