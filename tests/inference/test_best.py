import itertools
import math

import mpmath
import numpy as np
import pytest
from scipy import integrate, special, stats

from estimation import Beta, Discrete, Gamma, Normal, StudentT, fit
from estimation.inference.comparison.ranking import rank
from support.brute import CASES


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("case", CASES, ids=str)
def test_against_a_grid(case, sign):
    x = sign * case.grid()[::sign]
    first, second = (case.masses(data)[::sign] for data in case[:2])
    chance = second @ (first.cumsum() - first / 2)
    best = x @ np.diff(first.cumsum() * second.cumsum(), prepend=0)
    ranking = rank([fit(data, case.prior).posterior for data in case[:2]], sign)
    assert ranking.chances == pytest.approx([1 - chance, chance], abs=1e-6)
    assert ranking.losses == pytest.approx([best - x @ first, best - x @ second], abs=1e-6)


@pytest.mark.parametrize("sign", [1, -1])
def test_discrete_ties_are_shared(sign):
    groups = [
        Discrete([1, 2, 3], [1, 2, 3]),
        Discrete([2, 3], [5, 1]),
        Discrete([0, 2, 3], [1, 1, 1]),
    ]
    chances, losses = np.zeros(3), np.zeros(3)
    for draw in itertools.product(*(zip(g.values, g.weights, strict=True) for g in groups)):
        values, weights = np.transpose(draw)
        gaps, chance = (sign * values).max() - sign * values, weights.prod() / (6 * 6 * 3)
        chances += chance * (gaps == 0) / (gaps == 0).sum()
        losses += chance * gaps
    ranking = rank(groups, sign)
    assert ranking.chances == pytest.approx(chances, rel=1e-9)
    assert ranking.losses == pytest.approx(losses, rel=1e-9)


def test_discrete_against_a_density():
    ranking = rank([Discrete([0.25, 0.5], [1, 3]), Beta(2, 1)], 1)
    assert ranking.chances[0] == pytest.approx(0.25**3 + 0.75 * 0.5**2)
    assert ranking.losses[1] == pytest.approx((0.25**4 + 0.75 * 0.5**3) / 3)


@pytest.mark.parametrize("shapes", [(0.001, 0.003), (1e-12, 2e-12), (0.5, 0.01)])
def test_poles(shapes):
    # The CDF of Beta(a, 1) is x^a, so each wins in proportion to its a.
    expected = pytest.approx(np.divide(shapes, sum(shapes)), rel=1e-7)
    assert rank([Beta(a, 1) for a in shapes], 1).chances == expected
    assert rank([Beta(1, a) for a in shapes], -1).chances == expected
    assert rank([Beta(a, 1) for a in shapes], -1).chances[::-1] == expected


@pytest.mark.parametrize("shape", [0.001, 1, 2.5, 40, 1e4])
def test_two_gammas_reduce_to_a_beta(shape):
    rate = 1 + 1 / math.sqrt(shape)
    expected = special.betainc(shape, shape + 1, 1 / (1 + rate))
    chance = rank([Gamma(shape, 1), Gamma(shape + 1, rate)], 1).chances[1]
    assert chance == pytest.approx(expected, rel=1e-8)


def test_counts_of_a_trillion():
    close = [Beta(3e11, 7e11), Beta(3e11 + 5e5, 7e11 - 5e5)]
    assert rank(close, 1).chances[1] == pytest.approx(special.ndtr(0.5 / math.sqrt(0.42)), rel=1e-6)
    # One failure against two: Gamma(2) is below Gamma(3) with probability 11/16.
    assert rank([Beta(1e12, 2), Beta(1e12, 3)], 1).chances[0] == pytest.approx(11 / 16, rel=1e-8)


def test_small_chance_at_a_large_offset():
    ranking = rank([Normal(2**30, 3 / 1024), Normal(2**30 + 25 / 1024, 4 / 1024)], 1)
    assert ranking.chances[0] == pytest.approx(stats.norm.sf(5), rel=1e-6)
    loss = 5 / 1024 * (stats.norm.pdf(5) - 5 * stats.norm.sf(5))
    assert ranking.losses[1] == pytest.approx(loss, rel=1e-6)


@pytest.mark.parametrize("df", [1.002, 1.05, 1.5, 3])
def test_loss_counts_the_whole_of_a_heavy_tail(df):
    half_mean_size = mpmath.sqrt(df) / ((df - 1) * mpmath.beta(df / 2, 0.5))
    ranking = rank([StudentT(df, 0, 1), Discrete([0], [1])], 1)
    assert ranking.losses == pytest.approx([float(half_mean_size)] * 2, rel=1e-7)


def test_no_mean_leaves_chances_but_no_losses():
    ranking = rank([StudentT(1, 0, 1), StudentT(1, 2, 3)], 1)
    assert ranking.chances[1] == pytest.approx(stats.cauchy.cdf(2, scale=4))
    assert ranking.losses is None


def test_200_groups():
    shapes = np.linspace(0.5, 50, 200)
    ranking = rank([Beta(a, 1) for a in shapes], 1)
    assert ranking.chances == pytest.approx(shapes / shapes.sum(), rel=1e-7)
    best = shapes.sum() / (shapes.sum() + 1)
    assert ranking.losses == pytest.approx(best - shapes / (shapes + 1), rel=1e-7)


def test_200_groups_with_heavy_tails():
    places = np.sort(np.random.default_rng(0).normal(0, 30, 200))
    chances = rank([StudentT(2, place, 1) for place in places], 1).chances
    for index in (0, 199):

        def wins(x, index=index):
            others = special.stdtr(2, x - np.delete(places, index)).prod()
            return others * (2 + (x - places[index]) ** 2) ** -1.5

        spans = itertools.pairwise([0, 50, 100, 200, np.inf])
        expected = sum(integrate.quad(wins, *span, epsabs=1e-13)[0] for span in spans)
        assert chances[index] == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("df", [1.2, 2, 2.5, 4])
def test_heavy_tails_do_not_blur_the_gap_between_means(df):
    def density(x):  # of |θ − 0.3|, times its size
        return abs(x - 0.3) * stats.t.pdf(x, df)

    inner = integrate.quad(density, -1, 1, points=[0.3])[0]
    outer = 2 * (df + 1) / (df - 1) * stats.t.pdf(1, df)
    losses = rank([StudentT(df, 0, 1), Discrete([0.3], [1])], 1).losses
    assert sum(losses) == pytest.approx(inner + outer, rel=1e-7)
    losses = rank([StudentT(df, 0, 1), StudentT(df, 0.3, 2)], 1).losses
    assert losses[0] - losses[1] == pytest.approx(0.3, rel=1e-12)


def test_discrete_losses_at_a_large_offset():
    values = [2**40, 2**40 + 2**-10]
    losses = rank([Discrete(values, [2, 1]), Discrete(values, [1, 4])], 1).losses
    assert losses == pytest.approx([8 / 15 / 1024, 1 / 15 / 1024], rel=1e-9)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("family", [Beta, Gamma])
def test_many_of_unlike_widths_against_quadrature(family, sign):
    shapes = [(0.3, 2), (2.5, 9), (1, 4), (30, 110), (700, 2400), (12.5, 40), (3, 400)]
    groups = [stats.beta(a, b) if family is Beta else stats.gamma(a, 0, 1 / b) for a, b in shapes]
    x = np.linspace(0, 1, 20_001)[1:] ** 10 * (1 if family is Beta else 30)
    worse = np.array([each.cdf(x) if sign > 0 else each.sf(x) for each in groups])
    chances = [
        integrate.simpson(each.pdf(x) * np.delete(worse, place, 0).prod(axis=0), x=x)
        for place, each in enumerate(groups)
    ]
    best = integrate.simpson(1 - worse.prod(axis=0) if sign > 0 else worse.prod(axis=0), x=x)
    ranking = rank([family(*each) for each in shapes], sign)
    assert ranking.chances == pytest.approx(chances, abs=1e-7)
    assert ranking.losses == pytest.approx([sign * (best - g.mean()) for g in groups], abs=1e-7)


@pytest.mark.parametrize("sign", [1, -1])
def test_many_bells_against_quadrature(sign):
    fields = [(3, 0, 1), (4.5, 2, 0.1), (30, 1.5, 2), (1e9, 1.9, 0.02)]
    groups = [stats.t(df, sign * location, scale) for df, location, scale in fields]
    x = sign * 1.9 + 0.02 * np.sinh(np.linspace(-18, 18, 8001))
    worse = np.array([each.cdf(x) for each in groups])
    wins = [g.pdf(x) * np.delete(worse, place, 0).prod(axis=0) for place, g in enumerate(groups)]
    best = integrate.simpson(x * sum(wins), x=x)
    ranking = rank([*(StudentT(*each) for each in fields[:3]), Normal(*fields[3][1:])], sign)
    assert ranking.chances == pytest.approx(integrate.simpson(wins, x=x), abs=1e-7)
    assert ranking.losses == pytest.approx([best - each.mean() for each in groups], abs=1e-7)
