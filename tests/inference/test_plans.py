"""Plans, against sums over every outcome, closed forms and simulations."""

import itertools
import re

import numpy as np
import pytest
from scipy import stats

import estimation as e
from estimation import Beta, Binomial, InputError, analyze, chance_of_success, fit, plan


def test_the_published_figure():
    trial = fit(Binomial(16, 23), Beta(0.6, 0.4))
    assert chance_of_success(trial, 17, above=0.6, sure=0.9) == pytest.approx(0.565559, abs=5e-7)


def test_power_and_the_least_n_by_listing_every_outcome():
    def power(n, truth):
        k = np.arange(n + 1)
        return stats.binom(n, truth).pmf(k) @ (stats.beta(1 + k, 1 + n - k).sf(0.5) > 0.95)

    trial = plan(fit(Binomial(0, 0)), 50, above=0.5, truth=0.7)
    assert (trial.power, trial.false_win) == pytest.approx((power(50, 0.7), power(50, 0.5)))
    assert trial.power_at([0, 0.6, 1]) == pytest.approx([0, power(50, 0.6), 1])
    assert trial.needed(0.9) == next(n for n in range(1, 99) if power(n, 0.7) >= 0.9)
    with pytest.raises(InputError, match="not past"):
        plan(fit(Binomial(0, 0)), 50, above=0.5, truth=0.4).needed()
    with pytest.raises(InputError, match="only 50"):
        plan(fit(Binomial(0, 0)), 50, above=0.5).needed()


def test_every_one_parameter_model():
    k = np.arange(200)
    events = stats.nbinom(4, 2 / 7).pmf(k) @ (stats.gamma(4 + k, scale=1 / 7).cdf(3) > 0.9)
    assert chance_of_success(fit(e.Poisson(3, 2)), 5, below=3, sure=0.9) == pytest.approx(events)
    longest = stats.gamma(14).ppf(0.1) / 1.5 - 2
    waits = chance_of_success(fit(e.Exponential(3, 2)), 10, above=1.5, sure=0.9)
    assert waits == pytest.approx(stats.betaprime(10, 4, scale=2).cdf(longest))
    design = plan(fit(e.NormalMean(0, 0, sigma=2)), 25, above=0, truth=1)
    assert design.power == pytest.approx(stats.norm.cdf(2.5 - stats.norm.ppf(0.95)))
    assert (design.false_win, design.needed(0.8)) == pytest.approx((0.05, 25))
    share = chance_of_success(
        fit(e.Categorical([16, 3, 4]), e.Dirichlet([0.6, 0.2, 0.2])), 17, 0.6, 0.9
    )
    assert share == pytest.approx(0.565559, abs=5e-7)
    cut = chance_of_success(fit(Binomial(7, 10), e.Uniform(-1, 2)), 30, above=0.5)
    assert cut == pytest.approx(chance_of_success(fit(Binomial(7, 10)), 30, above=0.5))


@pytest.mark.parametrize("more", [1, 12])
def test_a_mean_with_sigma_unknown(more):
    random, seen = np.random.default_rng(1), np.array([0.3, 1.9, -0.4, 1.1, 0.8])
    variance = 4 * seen.var(ddof=1) / random.chisquare(4, 60_000)
    mean = random.normal(seen.mean(), np.sqrt(variance / 5))

    def wins(mean, sd):
        new = mean + sd * random.standard_normal((more, 60_000))
        both = np.vstack([np.tile(seen[:, None], 60_000), new])
        return (stats.ttest_1samp(both, 0, alternative="greater").pvalue < 0.05).mean()

    trial = plan(fit(e.NormalMeanVariance.from_values(seen)), more, above=0, truth=0.5)
    assert trial.chance == pytest.approx(wins(mean, np.sqrt(variance)), abs=0.007)
    assert trial.power == pytest.approx(wins(0.5, seen.std(ddof=1)), abs=0.007)


def compared(model, *groups, **rest):
    return analyze({"model": model, "groups": groups, **rest}).comparison


def trials(successes, total):
    return {"successes": successes, "trials": total}


@pytest.mark.parametrize("goal", ["max", "min"])
def test_two_groups_follow_the_real_verdict(goal):
    k = np.arange(15)
    named = np.reshape(
        [
            str(compared("binomial", trials(1 + a, 20), trials(3 + b, 19), goal=goal).winner)
            for a, b in itertools.product(range(15), repeat=2)
        ],
        (15, 15),
    )
    ahead = compared("binomial", trials(1, 6), trials(3, 5), goal=goal).plan(14, truth=(0.2, 0.6))
    first, second = stats.betabinom(14, 2, 6).pmf(k), stats.betabinom(14, 4, 3).pmf(k)
    assert ahead.wins == pytest.approx(
        [first @ (named == name) @ second for name in "AB"], abs=1e-7
    )
    low, high = stats.binom(14, 0.2).pmf(k), stats.binom(14, 0.6).pmf(k)
    better = "B" if goal == "max" else "A"
    assert ahead.power == pytest.approx(low @ (named == better) @ high, abs=1e-7)
    assert ahead.false_win == pytest.approx(low @ (named != "None") @ low, abs=1e-7)


def test_two_large_groups_need_what_the_textbook_says():
    design = compared("binomial", trials(0, 0), trials(0, 0)).plan(3841, truth=(0.1, 0.12))
    assert (design.power, design.false_win) == pytest.approx((0.8, 0.05), abs=0.003)
    assert design.needed(0.8) == pytest.approx(3841, rel=0.01)
    empty = {"n": 0, "mean": 0}
    means = compared("normal_mean", empty, empty, sigma=1).plan(63, truth=(0, 0.5))
    assert means.power == pytest.approx(stats.norm.cdf(0.5 * 31.5**0.5 - 1.959964), abs=1e-5)
    assert means.needed(0.8) == 63


def test_two_waiting_times_and_two_means_with_sigma_unknown():
    empty = {"events": 0, "exposure": 0}
    waits = compared("exponential", empty, empty, prior={"family": "jeffreys"}).plan(
        20, truth=(1, 2)
    )
    assert waits.power == pytest.approx(
        stats.f(40, 40).sf(stats.f(40, 40).ppf(0.975) / 2), abs=1e-3
    )
    seen = {"n": 4, "mean": 0, "sd": 1}
    means = compared("normal", seen, seen).plan(2000, truth=(0, 0.1))
    assert means.power == pytest.approx(stats.norm.cdf(0.1 * 998**0.5 - 1.96), abs=0.01)


def test_too_early_says_how_much_more_is_likely_to_settle_it():
    comparison = compared("binomial", trials(100, 1000), trials(118, 1000))
    said = re.search(r"Roughly ([\d,]+) more trials.* and ([\d,]+) an 80%", comparison.verdict)
    chances = [comparison.plan(int(each.replace(",", ""))).chance for each in said.groups()]
    assert chances == pytest.approx([0.5, 0.8], abs=0.02)


@pytest.mark.parametrize("more", [2, 9, 400])
def test_power_for_a_mean_under_an_empty_prior_is_that_of_a_t_test(more):
    # A prior worth nothing, whose variance is 4, leaves a t statistic with one more freedom.
    result = fit(e.NormalMeanVariance(0, 0), e.NormalInverseGamma(0, 1e-9, 1e-9, 4e-9))
    truths, bar = np.linspace(-0.5, 1, 50), stats.t(more).ppf(0.95) * np.sqrt(1 - 1 / more)
    exact = stats.nct(more - 1, truths * np.sqrt(more) / 2).sf(bar)
    assert plan(result, more, above=0).power_at(truths) == pytest.approx(exact, abs=1e-6)


def test_a_flood_of_measurements_finds_the_mean_to_within_its_standard_error():
    result = fit(e.NormalMeanVariance(10_001, 0, 1), e.Jeffreys())
    margin = stats.norm.ppf(0.95) / np.sqrt(1e10)
    exact = stats.t(10_000, scale=10_001**-0.5).sf(margin)
    assert plan(result, 10**10, above=0).chance == pytest.approx(exact, abs=1e-6)
