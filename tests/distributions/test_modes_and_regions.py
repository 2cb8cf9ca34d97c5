import math

import numpy as np
import pytest

from estimation import Beta, Dirichlet, Gamma, Laplace, Mixture, Normal, StudentT, Uniform


@pytest.mark.parametrize(
    ("distribution", "mode"),
    [
        (Beta(0.5, 1), 0),
        (Beta(1, 0.5), 1),
        (Beta(1, 3), 0),
        (Beta(0.5, 0.5), None),
        (Beta(0.2, 0.9), None),
        (Beta(1, 1), None),
        (Gamma(0.5, 2), 0),
        (Gamma(1, 2), 0),
        (Uniform(0, 2), None),
        (Dirichlet([2.5, 1.5, 0.5]), None),
        (Dirichlet([1, 1, 1]), None),
        (Dirichlet([1, 2, 4]), (0, 0.25, 0.75)),
        (Dirichlet([0.5, 3]), (0, 1)),
        (Mixture([Uniform(0, 1), Uniform(0, 3)], [1, 1]), None),
        (Mixture([Uniform(1, 2), Normal(0, 3)], [1, 1]), 1),
        (Mixture([Laplace(2, 1), Normal(0, 3)], [1, 1]), 2),
        (Mixture([Normal(-5, 1), Normal(5, 1)], [1, 1]), None),
        (Mixture([Normal(0, 1), Normal(5, 1e-45)], [1, 1e-40]), 5),
    ],
    ids=str,
)
def test_mode_on_a_boundary_or_not_unique(distribution, mode):
    assert distribution.mode == mode


def test_hdi_of_a_u_shape_is_its_two_ends():
    end = math.sin(0.475 * math.pi / 2) ** 2
    assert np.ravel(Beta(0.5, 0.5).hdi()) == pytest.approx([0, end, 1 - end, 1], abs=1e-8)


def test_hdi_of_two_peaks_is_two_pieces():
    pieces = Mixture([Beta(6, 21), Beta(21, 6)], [1, 1]).hdi()
    assert np.ravel(pieces) == pytest.approx([0.079, 0.377, 0.623, 0.921], abs=5e-4)


def test_hdi_of_a_falling_density_starts_at_the_end():
    assert Gamma(1, 2).hdi(0.9) == [(0, pytest.approx(math.log(10) / 2))]
    assert Beta(3, 1).hdi(0.9) == [(pytest.approx(0.1 ** (1 / 3)), 1)]


@pytest.mark.parametrize(
    ("level", "ends"), [(0.3, None), (0.5, [0, 1]), (0.6, None), (0.75, [0, 1, 2, 3]), (0.9, None)]
)
def test_hdi_on_steps_is_unique_only_where_it_takes_whole_steps(level, ends):
    pieces = Mixture([Uniform(0, 1), Uniform(2, 3), Uniform(4, 8)], [2, 1, 1]).hdi(level)
    assert (pieces and np.ravel(pieces).tolist()) == pytest.approx(ends)


def test_quantile_where_scipy_fails_at_a_shape_of_1000():
    assert Beta(1000, 9090).quantile(0.975) == pytest.approx(0.1050, abs=5e-5)


def test_density_at_tiny_shapes_is_finite():
    constant = math.lgamma(5.002) - math.lgamma(0.001) - math.lgamma(5.001)
    expected = math.exp(constant - 0.999 * math.log(1e-310))
    assert Beta(0.001, 5.001).pdf(1e-310) == pytest.approx(expected, rel=1e-10)


def test_heavy_tails_have_no_moments():
    assert math.isnan(StudentT(1, 0, 1).mean)
    assert StudentT(2, 0, 1).sd == math.inf
    assert Mixture([Normal(0, 1), StudentT(2, 0, 1)], [1, 1e-9]).sd == math.inf
