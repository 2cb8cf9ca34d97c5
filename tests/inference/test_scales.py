"""Other scales, and contrasts between groups, against SciPy's named distributions."""

import math
import pickle

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

import estimation as e
from estimation import Beta, Binomial, InputError, analyze, fit

COIN = fit(Binomial(7, 10), Beta(2, 2))
RATE = fit(e.Poisson(3, 2), e.Gamma(2, 1))
POLL = fit(e.Categorical([727, 583, 137], ["a", "b", "c"]), e.Flat())


def shortest(theirs, level=0.95):
    def width(tail):
        return theirs.ppf(tail + level) - theirs.ppf(tail)

    tail = optimize.minimize_scalar(width, bounds=(0, 1 - level), options={"xatol": 1e-12}).x
    return theirs.ppf(tail), theirs.ppf(tail + level)


def test_the_published_figures():
    odds = COIN.derived("odds")
    assert (odds.mle, odds.map) == pytest.approx((7 / 3, 4 / 3))
    assert odds.posterior.equal_tailed(0.95) == pytest.approx((0.62797, 6.21608), abs=5e-6)
    assert "converts to 2.00, but the peak here is at 1.33" in odds.notes[0]
    vaccine = fit(Binomial(8, 170), Beta(0.700102, 1)).derived("efficacy")
    assert vaccine.posterior.equal_tailed() == pytest.approx((0.9035, 0.9763), abs=5e-5)
    assert POLL.difference(0, 1).equal_tailed() == pytest.approx((0.050518, 0.147857), abs=5e-7)


@pytest.mark.parametrize(
    ("derived", "theirs", "mode"),
    [
        (COIN.derived("odds"), stats.betaprime(9, 5), 8 / 6),
        (fit(Binomial(7, 10), e.Uniform(-1, 2)).derived("odds"), stats.betaprime(8, 4), 7 / 5),
        (fit(Binomial(0, 9), e.Jeffreys()).derived("odds"), stats.betaprime(0.5, 9.5), 0),
        (fit(Binomial(9, 9)).derived("odds"), stats.betaprime(10, 1), 4.5),
        (fit(Binomial(9, 9), Beta(1, 1.1)).derived("odds"), stats.betaprime(10, 1.1), 9 / 2.1),
        (fit(Binomial(4, 4)).derived("log_odds"), stats.genlogistic(5), math.log(5)),
        (RATE.derived("mean_time"), stats.invgamma(5, scale=3), 0.5),
        (RATE.derived("log"), stats.loggamma(5, -math.log(3)), math.log(5 / 3)),
        (fit(e.Poisson(0, 2)).derived("survival", time=0.5), stats.beta(4, 1), 1),
        (fit(e.Poisson(0, 2)).derived("survival", time=4), stats.beta(0.5, 1), 0),
        (
            fit(e.NormalMeanVariance(7, 0, 2)).derived("sd"),
            stats.gengamma(3, -2, scale=12**0.5),
            (24 / 7) ** 0.5,
        ),
        (fit(e.Categorical([3, 1])).derived("difference"), stats.beta(4, 2, -1, 2), 0.5),
    ],
    ids=lambda each: getattr(each, "scale", ""),
)
def test_a_scale_matches_its_named_distribution(derived, theirs, mode):
    ours = derived.posterior
    x = theirs.ppf([0.01, 0.4, 0.99])
    assert ours.quantile([0.01, 0.4, 0.99]) == pytest.approx(x, rel=1e-7)
    assert ours.pdf(x) == pytest.approx(theirs.pdf(x), rel=1e-7)
    assert derived.map == pytest.approx(mode, abs=1e-6)
    assert ours.hdi()[0] == pytest.approx(shortest(theirs), rel=1e-5, abs=1e-6)
    assert (ours.mean, ours.sd) == pytest.approx((theirs.mean(), theirs.std()), rel=1e-7)
    assert (ours.sample(3000, seed=1) < x[1]).mean() == pytest.approx(0.4, abs=0.03)
    assert pickle.loads(pickle.dumps(derived)).to_dict() == derived.to_dict()


def test_scales_keep_their_digits_beside_an_end():
    certain = fit(Binomial(10**12, 10**12)).derived("odds").posterior
    assert certain.median == pytest.approx((10**12 + 1) / math.log(2), rel=1e-7)
    vague = fit(e.Poisson(0, 1), e.Gamma(0.001, 0.001)).derived("log").posterior
    assert vague.mean == pytest.approx(special.digamma(0.001) - math.log(1.001), rel=1e-8)
    median = (math.log(0.5) + math.lgamma(1.001)) / 0.001 - math.log(1.001)
    assert vague.median == pytest.approx(median, rel=1e-8)
    assert vague.mode == pytest.approx(math.log(0.001 / 1.001))


def test_a_list_of_values_keeps_its_map_and_two_peaks_keep_two_pieces():
    assert fit(Binomial(7, 10), e.Discrete([0.5, 0.75], [1, 1])).derived("odds").map == 3
    peaks = fit(Binomial(0, 0), e.Mixture([Beta(6, 41), Beta(41, 6)], [1, 1])).derived("log_odds")
    (a, b), (c, d) = peaks.posterior.hdi()
    assert (a, b) == pytest.approx((-d, -c), rel=1e-6)
    assert 2 * np.ptp(stats.beta(41, 6).cdf(special.expit([c, d]))) == pytest.approx(1.9, rel=1e-5)
    assert peaks.map is None


def test_one_category_less_another_with_few_counts():
    lead = fit(e.Categorical([0, 2, 1]), e.Flat()).difference(0, 1)
    density = stats.dirichlet([1, 3, 2]).pdf
    for x in (-0.4, 0.1):
        exact = integrate.quad(lambda t, x=x: density([t + x, t]), max(0, -x), (1 - x) / 2)[0]
        assert lead.pdf(x) == pytest.approx(exact)
    [(low, high)] = lead.hdi()
    assert lead.pdf(low) == pytest.approx(lead.pdf(high), rel=1e-5)
    assert integrate.quad(lead.pdf, low, high, points=[0])[0] == pytest.approx(0.95)
    assert POLL.difference("b", "a").mean == pytest.approx(-144 / 1450)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: RATE.derived("odds"), "mean_time, log, survival"),
        (lambda: RATE.derived("survival"), "needs a time"),
        (lambda: POLL.difference(0, 0), "two different"),
        (lambda: POLL.difference(0, 3), "There is no"),
        (lambda: fit(e.NormalMean(1, 0, sigma=1)).derived("log"), "no other scale"),
        (lambda: fit(Binomial(1, 1), e.Discrete([0.5, 1], [1, 1])).derived("odds"), "infinite"),
    ],
)
def test_refusals(ask, cause):
    with pytest.raises(InputError, match=cause):
        ask()


def compared(model, *groups, **rest):
    return analyze({"model": model, "groups": groups, **rest}).comparison


@pytest.mark.parametrize("events", [0, 6])
def test_a_ratio_and_a_lift_have_an_hdi(events):
    rates = compared("poisson", {"events": 3, "exposure": 2}, {"events": events, "exposure": 1})
    ends = shortest(stats.betaprime(events + 1, 4, scale=2))
    assert rates.ratio().hdi()[0] == pytest.approx(ends, abs=1e-5)
    assert rates.lift().hdi()[0] == pytest.approx(np.subtract(ends, 1), abs=1e-5)


def test_an_odds_ratio():
    trial = compared("binomial", {"successes": 3, "trials": 20}, {"successes": 9, "trials": 22})
    first, second, ratio = stats.betaprime(4, 18), stats.betaprime(10, 14), trial.odds_ratio()

    def below(x):
        return integrate.quad(lambda odds: first.pdf(odds) * second.cdf(x * odds), 0, np.inf)[0]

    assert list(map(below, ratio.equal_tailed())) == pytest.approx([0.025, 0.975], abs=1e-7)
    [(low, high)] = ratio.hdi()
    assert below(high) - below(low) == pytest.approx(0.95)


def test_a_difference_with_two_peaks_and_a_lift_between_means():
    peaks = e.Mixture([e.Normal(-9, 3), e.Normal(60, 3)], [1, 1])
    contrast = e.inference.comparison.contrast.Contrast
    pieces = contrast(e.Normal(0, 4), peaks, relative=False).hdi()
    assert np.ravel(pieces) == pytest.approx(np.add.outer([-9, 60], [-9.79982, 9.79982]).ravel())
    lift = contrast(e.Normal(10, 1), e.Normal(-2, 3), relative=True)
    for x in lift.equal_tailed():
        below = stats.norm(-2 - 10 * (1 + x), math.hypot(3, 1 + x)).cdf(0)
        assert min(below, 1 - below) == pytest.approx(0.025)


@pytest.mark.parametrize("gap", [0, -5.2, 1e6])
def test_the_hdi_of_a_difference_of_means(gap):
    groups = {"n": 10**6, "mean": 0}, {"n": 20, "mean": gap}
    [ends] = compared("normal_mean", *groups, sigma=300).difference().hdi()
    assert ends == pytest.approx(stats.norm.interval(0.95, gap, math.hypot(0.3, 300 / 20**0.5)))
