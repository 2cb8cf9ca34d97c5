"""Hypotheses, decisions, predictions of a range, and a scenario's answers."""

import json
import math
import pickle

import numpy as np
import pytest
from scipy import integrate, special, stats

import estimation as e
from estimation import Beta, Binomial, InputError, analyze, decide, fit, hypothesis, predict

COIN = fit(Binomial(7, 10), Beta(2, 2))


def test_the_published_figures():
    below = hypothesis(fit(Binomial(14, 100), Beta(4, 6)), null=(0, 0.2))
    assert below.probability == pytest.approx(0.848986, abs=5e-7)
    assert below.bayes_factor == pytest.approx(60.022, abs=5e-4)
    assert below.p_value == pytest.approx(stats.binom(100, 0.2).sf(13))
    fair = hypothesis(fit(Binomial(140, 250)), null=0.5)
    assert fair.bayes_factor == pytest.approx(2.09765, abs=5e-6)
    assert fair.probability == pytest.approx(2.09765 / 3.09765, abs=1e-6)
    assert fair.p_value == pytest.approx(stats.binomtest(140, 250).pvalue)
    ahead = predict(fit(Binomial(25, 42)), observations=10).posterior
    assert ahead.probability(8, 10) == pytest.approx(0.179593, abs=5e-7)
    assert ahead.probability(7.5) == ahead.probability(8, 10)


def test_a_point_where_the_prior_has_no_density_and_a_far_tail():
    none = hypothesis(fit(Binomial(0, 5), Beta(2, 2)), null=0)
    assert none.bayes_factor == pytest.approx(1 / stats.betabinom(5, 2, 2).pmf(0))
    far = hypothesis(fit(Binomial(0, 2000)), null=(0.5, None))
    assert far.log_bayes_factor == pytest.approx(2001 * math.log(0.5))
    assert hypothesis(fit(Binomial(0, 200)), (0.5, None)).p_value == pytest.approx(
        0.5**200, rel=1e-9, abs=0
    )


def test_every_model_has_its_classical_test():
    values = [4.1, 5.3, 6.2, 5.9, 4.8]
    normal = fit(e.NormalMeanVariance.from_values(values))
    assert hypothesis(normal, 4.5).p_value == pytest.approx(stats.ttest_1samp(values, 4.5).pvalue)
    chi = stats.chi2(4).sf(4 * np.var(values, ddof=1) / 0.25)
    assert hypothesis(normal.derived("sd"), (None, 0.5)).p_value == pytest.approx(chi)
    assert hypothesis(normal, 4.5).bayes_factor is None
    known = hypothesis(fit(e.NormalMean(4, 1, sigma=1), e.Normal(0, 2)), 0)
    assert known.p_value == pytest.approx(2 * stats.norm.sf(2))
    assert known.bayes_factor == pytest.approx(
        stats.norm.pdf(1, 0, 0.5) / stats.norm.pdf(1, 0, 4.25**0.5)
    )
    for model in (e.Poisson, e.Exponential):
        rate = fit(model(9, 2), e.Gamma(2, 1))
        assert hypothesis(rate, (0, 2)).p_value == pytest.approx(stats.poisson(4).sf(8))
        slow = hypothesis(rate.derived("mean_time"), (0.5, None))
        assert slow.to_dict()["p_value"] == pytest.approx(stats.poisson(4).sf(8))
        assert slow.probability == pytest.approx(stats.gamma(11, scale=1 / 3).cdf(2))
    poll = fit(e.Categorical([30, 18, 9]), e.Flat())
    behind = hypothesis(poll.derived("difference"), (None, 0))
    assert behind.probability == pytest.approx(special.betainc(31, 19, 0.5))
    assert 2 * behind.p_value == pytest.approx(stats.power_divergence([30, 18], lambda_=0).pvalue)


def test_a_listed_value_keeps_its_own_prior_probability():
    found = hypothesis(fit(Binomial(2, 2), e.Discrete([0.5, 1], [9, 1])), 0.5)
    figures = found.prior_odds, found.bayes_factor, found.probability
    assert figures == pytest.approx((9, 0.25, 9 / 13))


@pytest.mark.parametrize("null", [(0.6, 0.4), 50, "half", (1, 2, 3), math.nan, (None, None)])
def test_a_null_that_makes_no_sense_is_refused(null):
    with pytest.raises(InputError):
        hypothesis(COIN, null)


@pytest.mark.parametrize(
    ("loss", "best", "cost"),
    [
        ("squared", 9 / 14, lambda error: error**2),
        ("absolute", stats.beta(9, 5).median(), abs),
        ("lopsided", stats.beta(9, 5).ppf(0.8), lambda error: max(error, -4 * error)),
    ],
)
def test_each_loss_has_its_best_guess(loss, best, cost):
    decision = decide(COIN, loss, cost=4)
    assert decision.best == pytest.approx(best)

    def exact(guess):
        density = stats.beta(9, 5).pdf
        return integrate.quad(lambda x: cost(guess - x) * density(x), 0, 1, points=[guess])[0]

    guesses = [0.9, 0, best, 1]
    assert decision.expected_loss(guesses) == pytest.approx(list(map(exact, guesses)))


def test_other_decisions():
    hit = decide(COIN, "all_or_nothing")
    x = np.linspace(0, 1, 301)
    assert hit.best == pytest.approx(2 / 3) == x[hit.expected_loss(x).argmin()]
    listed = fit(Binomial(0, 0), e.Discrete([0, 0.5, 1], [2, 1, 1]))
    assert decide(listed, "absolute").expected_loss(0.5) == 0.375
    endless = decide(fit(Binomial(3, 3)).derived("odds"))
    assert (endless.best, endless.least_loss) == (None, None)
    lead = decide(fit(e.Categorical([0, 0])).derived("difference"), "absolute")
    assert lead.expected_loss(0.5) == pytest.approx(0.625, rel=1e-4)


@pytest.mark.parametrize("model", [e.Poisson, Binomial, e.Exponential])
def test_dispersed_data_predict_a_wider_future(model):
    data = model(30, 100, dispersion=4)
    future = predict(fit(data), 50).mle
    mean, variance = {
        e.Poisson: (15, 15),
        Binomial: (15, 10.5),
        e.Exponential: (50 / 0.3, 50 / 0.09),
    }[model]
    x = np.arange(900.0)
    masses = future.pdf(x)
    assert (masses @ x, masses @ (x - mean) ** 2) == pytest.approx((mean, 4 * variance))
    assert future.sample(4000, seed=1).var() == pytest.approx(4 * variance, rel=0.1)
    assert future.cdf(future.median) == pytest.approx(0.5, abs=0.06)


def test_a_scenario_is_answered_in_json_and_in_print():
    view = {"scale": "odds", "hypothesis": "below", "null": 1, "loss": "absolute", "width": 0.3}
    view |= {"observations": 10, "future_low": 8, "threshold": 0.5, "more": 20, "power": 0.5}
    view |= {"more_each": 5, "measure": "odds_ratio"}
    groups = [{"successes": 25, "trials": 42}, {"successes": 2, "trials": 9}]
    analysis = analyze({"model": "binomial", "groups": groups, "view": view})
    result = json.loads(json.dumps(analysis.to_dict(), allow_nan=False))
    first, printed = result["groups"][0], " ".join(str(analysis).split())
    assert first["derived"]["map"] == pytest.approx(25 / 19)
    assert first["hypothesis"]["probability"] == pytest.approx(stats.beta(26, 18).cdf(0.5))
    assert first["decision"]["best"] == pytest.approx(stats.betaprime(26, 18).median())
    assert first["prediction"]["probability"] == pytest.approx(0.179593, abs=5e-7)
    assert result["comparison"]["pair"]["odds_ratio"]["median"] < 1
    answers = [first[key] for key in analysis.answers[0]] + [result["comparison"]["plan"]]
    assert len(answers) == 7
    squeezed = printed.replace("- ", "-")
    assert all(note in squeezed for answer in answers for note in answer["notes"])
    assert pickle.loads(pickle.dumps(analysis)).to_dict() == analysis.to_dict()


def test_a_question_with_no_answer_says_why_and_spoils_nothing_else():
    view = {"scale": "sd", "threshold": 7, "observations": 2.5}
    groups = [{"successes": 1, "trials": 2}]
    [group] = analyze({"model": "binomial", "groups": groups, "view": view}).to_dict()["groups"]
    assert "odds" in group["derived"]["notes"][0]
    assert group["plan"] == {"notes": ["The threshold can be at most 1."]}
    assert "whole number" in group["prediction"]["notes"][0]
