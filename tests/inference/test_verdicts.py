import numpy as np
import pytest
from scipy import stats

from estimation import analyze, links


def compare(*counts, names="ABCDEFGH", **rest):
    groups = [
        {"name": name, "successes": successes, "trials": trials}
        for name, (successes, trials) in zip(names, counts, strict=False)
    ]
    return analyze({"model": "binomial", "groups": groups, **rest}).comparison


def test_a_likely_best_whose_difference_holds_zero_only_leans_ahead():
    comparison = compare((100, 1000), (125, 1000))
    assert (comparison.to_dict()["winner"], comparison.leader) == (None, "B")
    assert "B leans ahead" in comparison.verdict
    assert "again and again" in comparison.verdict
    assert compare((100, 1000), (130, 1000)).to_dict()["winner"] == "B"


@pytest.mark.parametrize("goal", ["max", "min"])
def test_no_winner_stands_beside_an_interval_that_holds_zero(goal):
    random, winners = np.random.default_rng(4), 0
    for _ in range(25):
        rates = 0.2 + np.array([0.07 if goal == "max" else -0.07, 0, 0])[: random.integers(2, 4)]
        comparison = compare(*((int(random.binomial(300, p)), 300) for p in rates), goal=goal)
        if winner := comparison.winner:
            winners += 1
            for rival in (fit.name for fit in comparison.fits if fit.name != winner):
                assert np.prod(comparison.difference(rival, winner).equal_tailed(0.95)) > 0
    assert 3 < winners < 22


def test_a_tie_on_discrete_values_is_no_win():
    prior = {"family": "discrete", "values": [0.2, 0.8], "weights": [1, 1]}
    comparison = compare((0, 20), (12, 22), prior=prior, level=0.9)  # B is 0.8 by 16 to 1
    assert comparison.prob_best[1] == pytest.approx(33 / 34)
    assert comparison.winner is None


@pytest.mark.parametrize("goal", ["max", "min"])
@pytest.mark.parametrize(
    "prior", [None, {"family": "jeffreys"}, {"family": "beta", "alpha": 2, "beta": 2}]
)
@pytest.mark.parametrize(
    "counts",
    [
        [(200, 100_000), (0, 20)],
        [(2, 1_000_000), (0, 3)],
        [(0, 1_000_000), (0, 3)],
        [(999_998, 1_000_000), (3, 3)],
        [(200, 100_000), (210, 100_000), (0, 20)],
    ],
)
def test_a_default_prior_makes_neither_winner_nor_leader(counts, prior, goal):
    comparison = compare(*counts, prior=prior, goal=goal)
    assert (comparison.winner, comparison.leader) == (None, None)


@pytest.mark.parametrize("model", ["poisson", "exponential"])
@pytest.mark.parametrize("prior", [None, {"family": "gamma", "shape": 2, "rate": 1}])
def test_a_default_prior_makes_no_winner_among_rates(model, prior):
    groups = [{"events": 50, "exposure": 10_000}, {"events": 0, "exposure": 5}]
    comparison = analyze({"model": model, "groups": groups, "prior": prior}).comparison
    assert comparison.leader is None
    assert "The prior favours" in comparison.verdict


def test_one_success_does_not_win_on_the_success_that_the_prior_adds():
    assert stats.beta.sf(0.002, 1, 19) < 0.975 < stats.beta.sf(0.002, 2, 20)
    comparison = compare((200, 100_000), (1, 20))
    assert (comparison.winner, comparison.leader) == (None, "B")


def test_small_groups_and_stated_priors_can_still_win():
    assert compare((0, 20), (9, 20)).winner == "B"
    assert compare((0, 20), (9, 20), goal="min").winner == "A"
    assert compare((200, 100_000), (3, 20)).winner == "B"
    groups = [
        {"successes": 30, "trials": 100},
        {"successes": 0, "trials": 1, "prior": {"family": "beta", "alpha": 90, "beta": 10}},
    ]
    assert analyze({"model": "binomial", "groups": groups}).comparison.winner == "B"


def test_rows_that_contradict_a_known_sigma_name_no_winner():
    groups = [{"n": 50, "mean": mean, "sd": 10} for mean in (0, 9)]
    scenario = {"model": "normal_mean", "groups": groups}
    assert analyze(scenario | {"sigma": 10}).comparison.winner == "B"
    comparison = analyze(scenario | {"sigma": 1}).comparison
    assert comparison.winner is None
    assert "σ" in comparison.verdict


@pytest.mark.parametrize(
    ("names", "baseline"),
    [
        (["new", "old"], "old"),
        (["Treatment", "Control group"], "Control group"),
        (["Gold", "Bold"], "Bold"),
        (["a", "z_baseline", "b"], "z_baseline"),
        (["adVariant", "theControl"], "theControl"),
        (["non-control", "zControl"], "zControl"),
        (["gate_40", "gate_30"], "gate_30"),
        (["drug", "no drug"], "no drug"),
        (["with ad", "without ad"], "without ad"),
        (["v10", "v2"], "v2"),
        (["b", "C", "A"], "A"),
    ],
)
def test_the_baseline_is_the_control_or_else_the_first_in_sorted_order(names, baseline):
    counts = [(10 + place, 100) for place in range(len(names))]
    pair = compare(*counts, names=names, view={"margin": 0}).to_dict()["pair"]
    assert pair["baseline"] == baseline != pair["other"]


def test_a_chosen_baseline_meets_its_strongest_rival():
    assert compare((10, 100), (30, 100), (20, 100), view={"baseline": 2}).pair == (2, 1)
    assert compare((30, 100), (10, 100), names=["new", "old"]).lift().median > 0


@pytest.mark.parametrize(
    ("sizes", "words"),
    [
        ((21_201, 18_799), "an even split but too far from it for chance (p = 3e−33)"),
        ((10_000, 10_050, 9_300), "an even split"),
        ((10_800, 89_311), "a 1 to 9 split"),
        ((20_100, 19_900), None),
        ((90_050, 9_950), None),
        ((30_000, 12_000), None),
        ((50_000, 12_000), None),
        ((4, 121), None),
        ((5_812, 9_377), None),
    ],
)
def test_a_broken_split_is_pointed_out(sizes, words):
    notes = compare(*((size // 10, size) for size in sizes)).to_dict()["notes"]
    assert words in notes[0] if words else not notes


def test_exposures_are_not_a_split():
    groups = [{"events": 50, "exposure": exposure} for exposure in (21_201, 18_799)]
    assert not analyze({"model": "poisson", "groups": groups}).comparison.notes


def test_a_defect_rate_is_not_called_a_success_rate():
    assert "success" not in repr(compare((10, 100), (30, 100), goal="min"))


def test_a_lift_margin_is_answered():
    comparison = compare((100, 1000), (125, 1000), view={"lift_margin": 0.1})
    base = stats.beta(101, 901)
    above = base.expect(lambda x: stats.beta.sf(1.1 * x, 126, 876), lb=0.03, ub=0.2)
    assert comparison.to_dict()["pair"]["lift"]["above"] == pytest.approx(above)
    assert "margin of ±10%" in repr(comparison)


def test_a_uniform_prior_over_the_whole_range_is_as_slight_as_the_flat_one():
    prior = {"family": "uniform", "low": 0, "high": 1}
    assert compare((2, 1_000_000), (0, 3), prior=prior).leader is None


@pytest.mark.parametrize(
    "rest",
    [
        {"model": "normal_mean", "sigma": 1, "prior": {"family": "normal", "mean": 5, "sd": 2}},
        {
            "model": "normal",
            "prior": {"family": "normal_inverse_gamma", "mean": 5, "kappa": 0.5}
            | {"shape": 1, "scale": 0.4},
        },
    ],
)
def test_a_slight_prior_far_from_the_means_does_not_choose_the_larger_group(rest):
    def winner(other_mean):
        groups = [{"n": 2000, "mean": 1000, "sd": 1}, {"n": 40, "mean": other_mean, "sd": 1}]
        return analyze({"groups": groups, **rest}).comparison.winner

    assert winner(1000.1) is None
    assert winner(500) == "A"


def compare_counts(*rows):
    return analyze({"model": "poisson", "groups": [{"values": each} for each in rows]}).comparison


@pytest.mark.parametrize(
    "rows",
    [
        ([10, 40, 25], [45, 90, 60]),
        ([0] * 14, [0] * 12 + [7, 9]),
        ([0] * 14, [0] * 6 + [7, 9] * 4),
        ([10, 40, 25, 20, 31], [145, 90, 160, 120, 111]),
    ],
)
def test_a_few_widely_varying_rows_win_only_where_welchs_test_parts_them(rows):
    comparison = compare_counts(*rows)
    means, sds = [np.mean(each) for each in rows], [np.std(each, ddof=1) for each in rows]
    size = len(rows[0])
    test = stats.ttest_ind_from_stats(
        means[0], sds[0], size, means[1], sds[1], size, equal_var=False
    )
    assert comparison.prob_best[1] > 0.975
    assert comparison.leader == "B"
    assert (comparison.winner == "B") == (test.pvalue < 0.05)


def test_no_amount_of_data_is_promised_on_the_strength_of_a_prior():
    assert "Roughly" in compare((100, 1000), (125, 1000)).verdict
    assert "Roughly" not in compare((200, 100_000), (0, 20)).verdict


@pytest.mark.parametrize("goal", ["max", "min"])
@pytest.mark.parametrize("successes", range(4, 12))
def test_a_winner_is_clear_with_the_made_up_observations_and_without(successes, goal):
    def chance(added):
        higher = stats.beta(successes + added, 40 - successes + added)
        return higher.expect(stats.beta(80 + added, 920 + added).cdf)

    winner = compare((80, 1000), (successes, 40), goal=goal).winner
    assert (winner is not None) == (min(chance(0), chance(1)) > 0.975)


def test_a_chance_takes_the_article_that_is_spoken():
    assert "with an 83.3% chance" in compare((0, 1), (1, 1)).verdict
    assert "with a 95.0% chance" in compare((0, 2), (2, 2)).verdict


def test_long_tailed_waits_from_one_source_seldom_name_a_winner():
    random, winners = np.random.default_rng(3), 0
    for _ in range(150):
        rows = random.lognormal(0, 2, (2, 500))
        groups = [{"values": each} for each in rows]
        if analyze({"model": "exponential", "groups": groups}).comparison.winner:
            winners += 1
            assert stats.ttest_ind(*rows, equal_var=False).pvalue < 0.051
    assert 0 < winners <= 12


@pytest.mark.parametrize(("sd", "winner"), [(3.06, "B"), (3.3, None)])
def test_a_sigma_that_was_only_rounded_is_not_contradicted(sd, winner):
    groups = [{"n": 30_000, "mean": mean, "sd": sd} for mean in (0, 5)]
    scenario = {"model": "normal_mean", "sigma": 3, "groups": groups}
    assert analyze(scenario).comparison.winner == winner


def test_every_group_that_is_level_is_counted():
    assert "A, B and C are level, at 33.3% each" in compare(*[(3, 9)] * 3).verdict
    assert "and 3 others are level, at 20.0% each" in compare(*[(3, 9)] * 5).verdict


@pytest.mark.parametrize("model", ["poisson", "exponential"])
def test_a_link_without_the_rows_gives_their_verdict(model):
    random = np.random.default_rng(4)
    for _ in range(60):
        groups = [{"values": np.ceil(random.lognormal(mean, 1.5, 8)).tolist()} for mean in (3, 4)]
        whole = analyze({"model": model, "groups": groups})
        linked = analyze(links.decode(links.encode(whole.scenario, values=False)))
        assert linked.scenario.values_held == 0
        assert linked.comparison.verdict == whole.comparison.verdict
