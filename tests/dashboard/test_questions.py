"""The tabs that ask more of the posterior."""

import numpy as np
import pytest
from scipy import stats

from estimation import analyze, links
from estimation.charts.curves import scaled_curves
from estimation.charts.panel import Canvas
from estimation.dashboard.compare.page import Compare
from estimation.dashboard.explore.page import Explore
from estimation.scenario import Scenario
from support.tab import Tab


def opened(model, *groups, page=Explore, prior=None, **view):
    scenario = {"model": model, "groups": groups, "view": view} | (
        {"prior": prior} if prior else {}
    )
    return Tab(page, {"s": links.encode(Scenario.from_dict(scenario))})


def coin(successes=7, trials=10, alpha=2, beta=2, **view):
    prior = {"family": "beta", "alpha": alpha, "beta": beta}
    return opened("binomial", {"successes": successes, "trials": trials}, prior=prior, **view)


def answers(tab):
    return analyze(links.decode(tab.address["s"])).to_dict()["groups"][0]


def test_the_whole_main_view_follows_the_scale():
    tab = coin(tab="scale")
    tab.send("view.scale", "odds")
    assert [tab.number_shown(name) for name in ("mle", "map")] == ["2.3", "1.33"]
    assert tab.number_shown("equal-tailed") == "0.63 to 6.22"
    assert tab.figures[0]["layout"]["xaxis"]["title"]["text"].startswith("odds")
    figure = scaled_curves([tab.state.analysis.groups[0].derived("odds")], Canvas())
    curves = {trace["name"]: (trace["x"][:-1], trace["y"][:-1]) for trace in figure["data"]}
    for name, theirs in (("Posterior", stats.betaprime(9, 5)), ("Prior", stats.betaprime(2, 2))):
        assert curves[name][1] == pytest.approx(theirs.pdf(curves[name][0]))
    x, y = curves["Likelihood, scaled to fit"]
    assert x[y.argmax()] == pytest.approx(7 / 3, abs=0.05)
    assert "the old peak converts to 2.00" in tab.text()


def test_each_scale_is_one_click_away_until_one_is_chosen():
    tab = coin(tab="scale")
    tab.send("scale:odds")
    assert tab.number_shown("map") == "1.33"
    assert not tab.named("scale:log_odds")


def test_the_vaccine_shows_efficacy_and_the_poll_a_lead():
    tab = Tab(Explore)
    tab.send("example", "vaccine")
    assert tab.number_shown("equal-tailed") == "90.35% to 97.63%"
    tab.send("example", "poll")
    assert tab.number_shown("equal-tailed") == "0.0505 to 0.1479"


def test_a_hypothesis_is_dragged_on_the_chart_and_travels_in_the_link():
    tab = coin(14, 100, 4, 6, tab="hypothesis")
    tab.send("hypothesis:chart", "0.1,0,0.17,0,0.001,1", dragging=True)
    tab.send("hypothesis:chart", "0.1,0,0.20004,0,0.001,1")
    assert [tab.number_shown(name) for name in ("null.posterior", "factor")] == ["84.9%", "60.022"]
    assert answers(tab)["hypothesis"]["bayes_factor"] == pytest.approx(60.022, abs=1e-3)
    tab.send("view.hypothesis", "between")
    for drag, band in [
        ("0.3,0,0.25,0", [0.25, 0.3]),
        ("0.251,0,0.1,0", [0.1, 0.3]),
        ("0.2,0,-5,0", [0, 0.2]),
    ]:
        tab.send("hypothesis:chart", f"{drag},0.001,1")
        assert answers(tab)["hypothesis"]["null"] == band


def test_a_hypothesis_stays_the_same_claim_on_another_scale():
    tab = coin(tab="scale", hypothesis="below", null=0.6)
    for scale in ("efficacy", "log_odds", ""):
        tab.send("view.scale", scale)
        assert answers(tab)["hypothesis"]["probability"] == pytest.approx(stats.beta(9, 5).cdf(0.6))


def test_a_released_link_still_shows_its_range():
    tab = coin(tab="Prediction", low=0.5, high=0.8)
    assert f"{np.ptp(stats.beta(9, 5).cdf([0.5, 0.8])):.1%} in it" in tab.text()


def test_a_decision():
    tab = coin(tab="decision")
    tab.send("view.loss", "lopsided")
    tab.type("view.cost", "9")
    assert f"90.0% quantile, {stats.beta(9, 5).ppf(0.9):.3f}" in tab.number_shown("decision")


def test_a_range_of_the_future():
    tab = coin(25, 42, 1, 1, tab="prediction", drawn=5)
    tab.type("view.future_low", "8")
    assert tab.number_shown("between") == "18.0%"
    tab.type("view.future_high", "8")
    assert tab.number_shown("between") == f"{stats.betabinom(10, 26, 18).pmf(8):.1%}"
    assert "leaves out the simulator's 5 draws" in tab.text()
    assert tab.figures[1]["layout"]["yaxis"].get("showticklabels", True)


def test_the_simulator_hides_a_random_truth_and_steps_on_the_scale_of_the_data():
    truths = set()
    for _ in range(2):
        tab = opened("poisson", {"events": 3, "exposure": 2e6}, tab="updating")
        for name in ("view.secret", "draw:100"):
            tab.send(name)
        truths.add(tab.state.scenario.questions.truth)
    assert len(truths) == 2
    tab.send("draw:keep")
    assert tab.state.analysis.groups[0].data.exposure == 3e6
    chosen = coin(tab="updating", truth=[0.3])
    chosen.send("view.secret")
    assert chosen.state.scenario.questions.truth == (0.3,)


def test_a_plan_for_one_group():
    tab = coin(16, 23, 0.6, 0.4, tab="plan")
    for key, value in {"threshold": "0.6", "sure": "0.9", "more": "17"}.items():
        tab.type(f"view.{key}", value)
    assert tab.number_shown("chance") == "56.6%"
    assert tab.number_shown("power") == f"{answers(tab)['plan']['power']:.1%}"


def test_two_groups_have_ratios_and_a_plan_that_follows_a_drag():
    groups = {"events": 3, "exposure": 2}, {"events": 6, "exposure": 1}
    tab = opened("poisson", *groups, page=Compare, tab="pair", measure="ratio")
    assert tab.number_shown("contrast") == f"{stats.betaprime(7, 4, scale=2).median():.1f}"
    empty = {"successes": 0, "trials": 0}
    view = {"more_each": 80, "true_baseline": 0.3, "true_other": 0.5, "tab": "plan"}
    tab = opened("binomial", empty, empty, page=Compare, **view)
    exact = float(tab.number_shown("power")[:-1])
    tab.send("view.power", "0.9", dragging=True)
    assert float(tab.number_shown("power")[2:-1]) == pytest.approx(exact, abs=2)


@pytest.mark.parametrize("example", ["die", "gaussian", "births", "poll"])
def test_every_kind_of_model_answers_in_every_tab(example):
    tab = Tab(Explore)
    tab.send("example", example)
    for name in ("hypothesis", "decision", "plan", "scale"):
        tab.send(f"tab:{name}")
        assert tab.named(f"content:{name}")
        assert not tab.problems


def test_a_slow_plan_is_rough_until_it_is_asked_for():
    groups = {"successes": 1, "trials": 4}, {"successes": 3, "trials": 4}
    prior = {"family": "discrete", "values": [0.2, 0.8], "weights": [1, 1]}
    view = {"more_each": 1, "true_baseline": 0.2, "true_other": 0.8, "power": 0.5, "tab": "plan"}
    tab = opened("binomial", *groups, page=Compare, prior=prior, **view)
    assert tab.number_shown("power").startswith("≈")
    tab.send("plan:exact")
    # Only a failure in A and a success in B lift P(B > A) to (64/65)², which is still too low.
    assert tab.number_shown("power") == "0%"
