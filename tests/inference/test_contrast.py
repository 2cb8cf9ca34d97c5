import math

import numpy as np
import pytest
from scipy import integrate, stats

from estimation import (
    Beta,
    Binomial,
    Discrete,
    Gamma,
    InputError,
    Mixture,
    Normal,
    StudentT,
    Uniform,
    fit,
)
from estimation.inference.comparison.contrast import Contrast
from estimation.inference.comparison.groups import Comparison
from support.brute import CASES


@pytest.mark.parametrize("case", CASES, ids=str)
def test_against_a_grid(case):
    x, first, second = case.grid(), case.masses(), case.masses(case.other)
    posteriors = [fit(data, case.prior).posterior for data in case[:2]]
    for relative in {False, case.data.name != "normal_mean"}:

        def cdf(value, relative=relative):
            reached = x * (1 + value) if relative else x + value
            return first @ np.interp(reached, case.edges(), np.append(0, second.cumsum()))

        contrast = Contrast(*posteriors, relative=relative)
        found = [contrast.median, *contrast.equal_tailed(0.9)]
        assert list(map(cdf, found)) == pytest.approx([0.5, 0.05, 0.95], abs=1e-6)
        sides = np.diff([0, cdf(-0.05), cdf(0.05), 1])
        assert contrast.sides(0.05) == pytest.approx(sides, abs=1e-6)
        slope = (cdf(found[0] + 1e-3) - cdf(found[0] - 1e-3)) / 2e-3
        assert contrast.sketch(np.array(found[:1])) == pytest.approx([slope], rel=0.05)


@pytest.mark.parametrize("shapes", [(0.5, 3), (3, 0.05), (7, 40), (1e4, 2)])
def test_a_ratio_of_gammas_is_beta_prime(shapes):
    lift = Contrast(Gamma(shapes[0], 2), Gamma(shapes[1], 3), relative=True)
    expected = stats.betaprime(*shapes[::-1], -1, 2 / 3).interval(0.95)
    assert lift.equal_tailed() == pytest.approx(expected, rel=1e-7)


def test_large_offset_and_heavy_tails():
    normals = Contrast(Normal(2**40, 3e-3), Normal(2**40 + 2**-7, 4e-3), relative=False)
    assert normals.equal_tailed() == pytest.approx(stats.norm.interval(0.95, 2**-7, 5e-3), rel=1e-7)
    cauchys = Contrast(StudentT(1, 0, 1), StudentT(1, 2, 3), relative=False)
    assert cauchys.equal_tailed(0.99) == pytest.approx(stats.cauchy.interval(0.99, 2, 4), rel=1e-7)


@pytest.mark.parametrize("relative", [False, True])
def test_no_failures_in_a_trillion(relative):
    # The distances from 1 are exponential, so their difference is Laplace.
    contrast = Contrast(Beta(1e12, 1), Beta(1e12, 1), relative=relative)
    assert contrast.quantile(0.9) * 1e12 == pytest.approx(math.log(5), rel=1e-7)


def test_poles_at_one_are_told_apart():
    contrast = Contrast(Beta(1, 0.001), Beta(1, 0.003), relative=False)
    assert contrast.sides() == pytest.approx((0.75, 0, 0.25))
    mirrored = Contrast(Beta(0.003, 1), Beta(0.001, 1), relative=False)
    assert contrast.sides(1e-30) == pytest.approx(mirrored.sides(1e-30), rel=1e-7)


def test_a_mixture_of_many_with_poles():
    shapes = [0.01, 0.5, 1, 2, 3, 9]
    mixture = Mixture([Beta(a, 1) for a in shapes], [1] * 6)
    expected = integrate.quad(lambda x: np.mean(np.power(x, shapes)) * 200, 0.1, 0.105)[0]
    assert Contrast(Uniform(0, 0.005), mixture, relative=False).cdf(0.1) == pytest.approx(expected)


def test_discrete_values_meet_the_margin():
    contrast = Contrast(Discrete([0.5, 0.7], [1, 1]), Discrete([0.5, 0.6], [1, 3]), relative=False)
    assert contrast.sides(0.1) == pytest.approx((1 / 8, 7 / 8, 0))
    assert contrast.sides() == pytest.approx((1 / 2, 1 / 8, 3 / 8))
    assert contrast.equal_tailed() == (-0.2, 0.1)


def test_a_huge_discrete_value_does_not_blur_small_ones():
    values = Discrete([1e-6, 2e-6, 1e12], [1, 1, 1])
    assert Contrast(values, values, relative=False).sides() == pytest.approx([1 / 3] * 3)


def test_lift_needs_a_baseline_above_zero():
    other = Discrete([1, 3], [1, 1])
    with pytest.raises(InputError, match="above 0"):
        Contrast(Discrete([0, 1], [1, 1]), other, relative=True)
    assert Contrast(Discrete([0, 1], [1e-12, 1]), other, relative=True).equal_tailed() == (0, 2)


def test_a_margin_deep_in_a_pole_does_not_overflow():
    contrast = Contrast(Beta(1e-9, 1), Beta(1e-9, 1), relative=False)
    assert contrast.sides(1e-310).above + contrast.sides(1e-310).below <= 1
    assert contrast.median == pytest.approx(0, abs=1e-20)


@pytest.mark.parametrize("shapes", [(2.5, 1.5), (40, 7.3)])
def test_many_values_at_once_and_the_hdi_of_a_ratio_of_gammas(shapes):
    lift = Contrast(Gamma(shapes[0], 2), Gamma(shapes[1], 3), relative=True)
    exact = stats.betaprime(*shapes[::-1], -1, 2 / 3)
    shares = np.linspace(0.001, 0.999, 40)
    values = exact.ppf(shares)
    assert lift.cdf(values) == pytest.approx(shares, abs=1e-10)
    assert lift.pdf(values) == pytest.approx(exact.pdf(values), rel=1e-9)
    assert lift.quantile(shares) == pytest.approx(values, rel=1e-8)
    [(low, high)] = lift.hdi(0.8)
    assert exact.cdf(high) - exact.cdf(low) == pytest.approx(0.8, abs=1e-8)
    assert exact.pdf(low) == pytest.approx(exact.pdf(high), rel=1e-6)


@pytest.mark.parametrize("goal", ["max", "min"])
def test_the_sides_of_two_groups_follow_their_order(goal):
    # A uniform is below the density 2x two times in three.
    fits = [fit(Binomial(count, count), Beta(1, 1), name=str(count)) for count in (0, 1)]
    comparison = Comparison(fits, goal)
    for measure in (comparison.difference, comparison.lift, comparison.odds_ratio):
        assert measure(0, 1).sides() == pytest.approx((1 / 3, 0, 2 / 3))
        assert measure(1, 0).sides() == pytest.approx((2 / 3, 0, 1 / 3))
