import json

import pytest
from scipy import integrate, stats

from estimation import InputError, analyze


def coins(*counts, **rest):
    groups = [{"successes": successes, "trials": trials} for successes, trials in counts]
    return {"model": "binomial", "groups": groups, **rest}


def test_best_and_special_are_different_questions():
    prior, view = {"family": "beta", "alpha": 2, "beta": 2}, {"ordinary": 0.5, "special": 0.67}
    found = analyze(coins((3, 4), (81, 121), prior=prior, view=view)).to_dict()["comparison"]
    assert found["prob_best"][1] == pytest.approx(0.564664, abs=5e-7)
    assert found["prob_special"][1] == pytest.approx(0.998672, abs=5e-7)
    assert "too early" in found["verdict"]


def test_goal_min_with_a_prior_of_its_own():
    scenario = coins((3, 10), (5, 10), goal="min")
    scenario["groups"][1]["prior"] = {"family": "discrete", "values": [0.4], "weights": [1]}
    assert analyze(scenario).comparison.prob_best[0] == pytest.approx(stats.beta.cdf(0.4, 4, 8))


def test_normal_groups_are_compared_by_their_means():
    groups = [{"n": 4, "mean": 1, "sd": 2}, {"n": 9, "mean": 2, "sd": 1}]
    comparison = analyze({"model": "normal", "groups": groups}).comparison
    chance = integrate.quad(lambda x: stats.t.pdf(x, 8, 2, 1 / 3) * stats.t.cdf(x, 3, 1), -30, 30)
    assert comparison.prob_best[1] == pytest.approx(chance[0])
    with pytest.raises(InputError, match="clearly above"):
        comparison.lift()


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        (coins((10, 100), (30, 100)), "B has the highest"),
        (coins((10, 100), (30, 100), goal="min"), "A has the lowest"),
        (coins((5, 10), (5, 10), level=0.5), "A and B are level"),
        (coins((5, 10), (6, 10), level=0.5), "too early"),
        (coins((0, 1), (1, 1), level=0.8334), "just short of 83.34%"),  # the chance is 5/6
        (coins((10, 1000), (900, 1000)), "is negligible"),
        (
            coins(
                (1, 2),
                (2, 2),
                prior={"family": "discrete", "values": [0.2, 0.8], "weights": [1, 1]},
            ),
            "Ties count as shared",
        ),
        (
            {"model": "poisson", "groups": [{"events": 0, "exposure": 0}] * 2},
            "A, B have posteriors",
        ),
    ],
)
def test_verdicts(scenario, words):
    assert words in analyze(scenario).comparison.verdict


def test_a_special_value_out_of_range_is_refused_at_once():
    with pytest.raises(InputError, match=r"view\.special.*at most 1"):
        analyze(coins((1, 2), (1, 2), view={"ordinary": 0.5, "special": 2}))


def test_an_impossible_special_question_leaves_the_rest():
    found = analyze(coins((1, 2), (1, 2), view={"ordinary": 0, "special": 1})).to_dict()
    assert found["comparison"]["prob_special"] == [None, None]
    assert "impossible" in found["comparison"]["notes"][0]


def test_posteriors_finer_than_their_place_can_be_stated_are_not_ranked():
    prior = {"family": "normal", "mean": 0, "sd": 2}
    groups = [{"n": 400, "mean": 1e50}] * 2
    scenario = {"model": "normal_mean", "sigma": 2, "prior": prior, "groups": groups}
    found = analyze(scenario | {"view": {"margin": 1}}).to_dict()["comparison"]
    assert found["prob_best"] == [None, None]
    assert found["pair"]["difference"] is None


def test_a_spike_in_a_mixture_is_not_taken_for_a_heavy_tail():
    spike = {"family": "uniform", "low": 0.4, "high": 0.4 + 1e-13}
    parts = [spike, {"family": "normal", "mean": 0, "sd": 1}]
    prior = {"family": "mixture", "components": parts, "weights": [9, 1]}
    scenario = {"model": "normal_mean", "sigma": 1, "prior": prior}
    found = analyze(scenario | {"groups": [{"n": 1, "mean": 0}] * 2}).to_dict()
    json.dumps(found, allow_nan=False)
    assert found["comparison"]["prob_best"] == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    ("scenario", "limit"),
    [
        ({"model": "categorical", "groups": [{"counts": [1] * 1000}] * 21}, "20,000"),
        (
            coins(
                *[(1, 2)] * 200,
                prior={"family": "discrete", "values": range(2001), "weights": [1] * 2001},
            ),
            "400,000",
        ),
        (
            coins(
                *[(1, 2)] * 6,
                prior={
                    "family": "mixture",
                    "components": [{"family": "normal", "mean": 0, "sd": 1}] * 50,
                    "weights": [1] * 50,
                },
            ),
            "1,000",
        ),
    ],
)
def test_too_much_at_once_is_refused(scenario, limit):
    with pytest.raises(InputError, match=f"at most {limit}"):
        analyze(scenario)
