import json
import math
import pickle
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import special, stats

from estimation import Binomial, InputError, Scenario, analyze, fit, links, predict
from estimation.cli import commands
from estimation.scenario.examples import POOLED
from support.pooled import DenseGrid

CASES = json.loads((Path(__file__).parents[1] / "data" / "pooled-cases.json").read_text())


def pooled(model, keys, *rows, **rest):
    groups = [dict(zip(keys, row, strict=True)) for row in rows]
    return {"model": model, "pooling": "partial", "groups": groups, **rest}


def coins(*rows, **rest):
    return pooled("binomial", ("successes", "trials"), *rows, **rest)


def rates(*rows, model="poisson", **rest):
    return pooled(model, ("events", "exposure"), *rows, **rest)


def means(*rows, **rest):
    return pooled("normal_mean", ("n", "mean", "sigma"), *((1, *row) for row in rows), **rest)


def stretched(middle, width, reach, count):
    return middle + width * np.sinh(np.linspace(0, np.arcsinh(reach / width), count))


SHARES = 0.5, 0.025, 0.975
SCHOOLS = CASES[0]["spec"]
# Each with the centres and spreads of its dense grid, and the spread's prior.
HARD = {
    "schools": (SCHOOLS, 8 + 3 * np.sinh(np.linspace(-4, 4, 400)), stretched(0, 3, 150, 120)),
    "no events": (
        rates((0, 3), (0, 40), (2, 10), (9, 12), (0, 0.5), (4, 30), (1, 9), (3, 2)),
        -1 + np.sinh(np.linspace(-3, 5, 300)),
        stretched(0, 0.3, 15, 120),
    ),
    "no successes": (
        coins((0, 12), (0, 30), (3, 25), (1, 40), (0, 8), (6, 20), goal="min"),
        np.linspace(-8, 3, 220),
        stretched(0, 0.08, 30, 130),
    ),
    "12 to 30,000": (
        coins((3, 12), (3000, 30_000), (20, 150), (230, 2000), (0, 15), (1320, 12_000)),
        -2.15 + 0.03 * np.sinh(np.linspace(-5.5, 5.5, 300)),
        stretched(0, 0.004, 5, 200),
    ),
    "near 1,005": (
        means(
            *zip(
                1005 + np.array([1, 4, -2, 9, 3, 5]) / 1e3,
                np.array([1, 2, 3, 2, 1, 4]) / 1e3,
                strict=True,
            )
        ),
        np.linspace(1004.95, 1005.06, 600),
        stretched(0, 0.001, 0.1, 120),
    ),
    "hardly differ": (
        coins(*[(100 + extra, 1000) for extra in (0, 1, -1, 0, 2, 0, -2, 1, 0, 0)]),
        np.linspace(-2.6, -1.8, 400),
        stretched(0, 0.01, 0.2, 100),
    ),
    "waiting times": (
        rates((21, 182), (9, 359), (14, 200), (5, 150), (30, 410), model="exponential"),
        np.linspace(-6, 4, 400),
        stretched(0, 0.2, 8, 110),
    ),
    "half-normal spread": (
        means((1, 1), (5, 2), spread={"family": "normal", "mean": 0, "sd": 2}),
        np.linspace(-25, 30, 500),
        np.linspace(0, 11, 150),
        stats.halfnorm(0, 2),
    ),
    "uniform spread": (
        coins((0, 20), (0, 30), spread={"family": "uniform", "low": 0.1, "high": 0.5}),
        np.linspace(-22, 5, 300),
        np.linspace(0.1, 0.5, 80),
        stats.uniform(0.1, 0.4),
    ),
    "fixed spread": (
        rates((5, 10), (20, 11), (2, 8), spread=0.25),
        np.linspace(-3, 3, 400),
        np.array([0.25, 0.25]),
    ),
}


@cache
def both(name):
    return analyze(HARD[name][0]), DenseGrid(*HARD[name])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_published_cases(case):
    result = analyze(case["spec"]).to_dict()
    json.dumps(result, allow_nan=False)
    for path, expected in case["expect"].items():
        found = result
        for key in path.split("."):
            found = found[int(key) if key.isdigit() else key]
        width = np.ptp(case["expect"][path.rpartition(".")[0] + ".equal_tailed"])
        assert found == pytest.approx(expected, abs=3e-4 * width, rel=0)


def test_the_examples_hold_the_published_data():
    for example, case in zip(POOLED.values(), CASES, strict=False):
        published = Scenario.from_dict(case["spec"]).groups
        assert [each.data for each in example.scenario.groups] == [each.data for each in published]


@pytest.mark.parametrize("name", HARD)
def test_estimates_match_a_dense_grid(name):
    analysis, dense = both(name)
    for group in (0, 1):
        found = analysis.groups[group].estimate()
        for value, share in zip((found.median, *found.equal_tailed), SHARES, strict=True):
            allowed = 1e-3 * found.width * dense.pdf(group, value)
            assert dense.cdf(group, value) == pytest.approx(share, abs=allowed)
        mean = dense.weights @ dense.given_nodes(group).mean()
        assert found.mean == pytest.approx(mean, abs=1e-3 * found.width, rel=0)
        [(low, high)] = found.hdi
        assert dense.cdf(group, high) - dense.cdf(group, low) == pytest.approx(0.95, abs=5e-4)
        if low:
            assert dense.pdf(group, low) == pytest.approx(dense.pdf(group, high), rel=0.01)
        if found.map:
            cells = found.map + found.width / 50 * np.array([-1.5, -0.5, 0.5, 1.5])
            assert np.diff([dense.cdf(group, edge) for edge in cells]).argmax() == 1
    for share in (0.025, 0.5, 0.975):
        assert dense.cdf(None, analysis.new_group.quantile(share)) == pytest.approx(share, abs=5e-4)


@pytest.mark.parametrize("name", HARD)
def test_ranking_and_differences_match_draws(name):
    analysis, dense = both(name)
    comparison, draws = analysis.comparison, dense.draws(60_000)
    scores = draws if comparison.goal == "max" else -draws
    chances = np.bincount(scores.argmax(axis=0), minlength=len(draws)) / 60_000
    assert comparison.prob_best == pytest.approx(chances, abs=0.008)
    losses = scores.max(axis=0) - scores
    errors = np.array(comparison.expected_loss) - losses.mean(axis=1)
    assert (abs(errors) < 4 * losses.std(axis=1) / 60_000**0.5).all()
    difference, gaps = comparison.difference(0, 1), draws[1] - draws[0]
    shares = np.array([0.025, 0.3, 0.975])
    assert difference.cdf(np.quantile(gaps, shares)) == pytest.approx(shares, abs=0.006)
    assert difference.sides().above == pytest.approx((gaps > 0).mean(), abs=0.008)


@pytest.mark.parametrize("name", ["near 1,005", "waiting times", "hardly differ"])
def test_lifts_match_draws(name):
    analysis, dense = both(name)
    lift, (first, second, *_) = analysis.comparison.lift(0, 1), dense.draws(60_000)
    low, high = lift.equal_tailed(0.8)
    assert (second / first - 1 < low).mean() == pytest.approx(0.1, abs=0.005)
    step = (high - low) / 1e4
    assert lift.pdf(high) == pytest.approx(
        lift.probability(high - step, high + step) / 2 / step, rel=1e-3
    )


def test_an_odds_ratio_matches_draws():
    analysis, dense = both("12 to 30,000")
    first, second = (each / (1 - each) for each in dense.draws(60_000)[:2])
    shares = np.array([0.05, 0.5, 0.95])
    found = analysis.comparison.odds_ratio(0, 1).cdf(np.quantile(second / first, shares))
    assert found == pytest.approx(shares, abs=0.006)


def test_the_command_line_pools_a_table_of_standard_errors(tmp_path):
    rows = [
        f"{name},{g['mean']},{g['sigma']}"
        for name, g in zip("ABCDEFGH", SCHOOLS["groups"], strict=True)
    ]
    (file := tmp_path / "schools.csv").write_text("\n".join(["school,effect,se", *rows]))
    options = "--model normal_mean --value effect --sigma se --pool --json"
    printed = CliRunner().invoke(commands, ["fit", str(file), *options.split()]).output
    expected = CASES[0]["expect"]["new_group.median"]
    assert json.loads(printed)["new_group"]["median"] == pytest.approx(expected, abs=0.01)


def test_a_difference_of_means_matches_its_formula():
    analysis, dense = both("schools")
    first, second = dense.given_nodes(0), dense.given_nodes(2)
    gap = stats.norm(second.mean() - first.mean(), np.hypot(first.std(), second.std()))
    for value in (-20, -1, 0, 3):
        found = analysis.comparison.difference(0, 2).cdf(value)
        assert found == pytest.approx(dense.weights @ gap.cdf(value), abs=1e-3)
    [(low, high)] = analysis.comparison.difference(0, 2).hdi()
    assert dense.weights @ (gap.cdf(high) - gap.cdf(low)) == pytest.approx(0.95, abs=5e-4)
    assert dense.weights @ gap.pdf(low) == pytest.approx(dense.weights @ gap.pdf(high), rel=0.02)
    above = analysis.comparison.difference(0, 2).sides().above
    assert above == pytest.approx(dense.weights @ gap.sf(0), abs=1e-4)


@pytest.mark.parametrize("name", ["schools", "no events", "12 to 30,000"])
def test_the_population_matches_a_dense_grid(name):
    analysis, dense = both(name)
    scale = {"binomial": special.expit, "poisson": np.exp}.get(dense.model, np.asarray)
    population = analysis.population
    for curve, values in (
        (population.centre, scale(dense.centres)),
        (population.spread, dense.spreads),
    ):
        distinct, places = np.unique(values, return_inverse=True)
        masses = np.bincount(places, dense.weights)
        for share in (0.025, 0.5, 0.975):
            below = np.interp(curve.quantile(share), distinct, masses.cumsum() - masses / 2)
            assert below == pytest.approx(share, abs=0.003)


@pytest.mark.parametrize("name", ["schools", "no events", "12 to 30,000"])
def test_a_small_conjugate_mixture_stands_for_a_new_group(name):
    analysis, dense = both(name)
    prior = analysis.population.new_group_prior
    assert len(prior.components) <= 4
    assert all(isinstance(part, analysis.scenario.model.conjugate) for part in prior.components)
    for share in (0.025, 0.25, 0.5, 0.975):
        assert dense.cdf(None, prior.quantile(share)) == pytest.approx(share, abs=0.005)


def test_the_spread_runs_from_complete_pooling_to_none():
    rows = (3, 20), (10, 30), (25, 50)
    together = analyze(coins(*rows, spread=0))
    expected = stats.beta(39, 63).interval(0.95)
    assert together.groups[0].estimate().equal_tailed == pytest.approx(
        expected, abs=1e-3 * np.ptp(expected)
    )
    assert together.comparison.prob_best == pytest.approx([1 / 3] * 3)
    apart = analyze(coins(*rows, spread=1000)).groups[0].estimate()
    assert apart.equal_tailed == pytest.approx(stats.beta(3, 17).interval(0.95), abs=1e-4)


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        (means((1, 1), (5, 2)), "spread: With fewer than three"),
        (rates((0, 1), (5, 2), (0, 3)), "spread: With fewer than two"),
        (coins((0, 5), (5, 5)), "spread: With no group"),
        (rates((0, 1), (0, 2), spread=1), "nothing to pool"),
        (coins((1, 5), (2, 5), spread=-1), "negative"),
        (coins((1, 5), (2, 5), spread={"family": "flat"}), "proper"),
        (pooled("categorical", ["counts"], [[1, 2]], [[2, 1]]), "cannot be pooled"),
        (pooled("normal", ["values"], [[1, 2]], [[2, 4]], [[3]]), "groups.2: .*standard error"),
        (means((1, 1), (5, -2)), r"groups\.1\.sigma"),
    ],
)
def test_what_cannot_be_pooled_says_why(scenario, words):
    with pytest.raises(InputError, match=words):
        analyze(scenario)


def test_means_of_unknown_variance_keep_their_t_intervals_when_far_apart():
    rows = [(5, 0, 1), (8, 500, 2), (6, -900, 1), (5, 2000, 3)]
    analysis = analyze(pooled("normal", ("n", "mean", "sd"), *rows))
    mean, variance = analysis.groups[0].parameters
    assert mean.equal_tailed == pytest.approx(stats.t(4, 0, 5**-0.5).interval(0.95), abs=2e-3)
    assert variance.median == pytest.approx(stats.invgamma(2, scale=2).median())
    assert analysis.comparison.winner == "D"


def test_a_u_shaped_posterior_has_an_hdi_in_two_pieces():
    scenario = coins((0, 0), (0, 8), (9, 9), (5, 5), (0, 4), spread=2)
    posterior = analyze(scenario).groups[0].posterior
    (zero, first), (second, one) = posterior.hdi(0.8)
    assert (zero, one) == (0, 1)
    assert posterior.probability(first, second) == pytest.approx(0.2, abs=2e-3)
    assert posterior.pdf(first) == pytest.approx(posterior.pdf(second), rel=0.01)


def test_a_little_known_group_does_not_lead():
    assert analyze(coins((200, 100_000), (0, 20))).comparison.leader != "B"


def test_a_pooled_group_serves_as_any_fit():
    analysis, dense = both("no successes")
    group = pickle.loads(pickle.dumps(analysis)).groups[2]
    mean = dense.weights @ dense.given_nodes(2).mean()
    assert predict(group, 1).posterior.probability(1, 1) == pytest.approx(mean, rel=1e-3)
    assert group.posterior.sample(20_000, seed=1).mean() == pytest.approx(mean, rel=0.02)
    assert fit(Binomial(0, 1), group.posterior).log_evidence == pytest.approx(
        math.log(1 - mean), rel=1e-3
    )
    assert group.with_data(Binomial(20, 25)).map > 0.6
    assert analysis.to_frame()["prob_best"].sum() == pytest.approx(1)


def test_pooling_and_each_sigma_survive_a_link():
    scenario = Scenario.from_dict(HARD["half-normal spread"][0])
    assert links.decode(links.encode(scenario)) == scenario
    assert [group.data.sigma for group in scenario.groups] == [1, 2]


@pytest.mark.parametrize("gap", [1e4, 1e9, 1e12])
def test_means_very_far_apart_are_left_where_they_are(gap):
    means = [0, 1.5, gap, gap + 1]
    groups = [{"n": 1, "mean": mean, "sigma": 0.5} for mean in means]
    pooled = analyze({"model": "normal_mean", "pooling": "partial", "groups": groups})
    for mean, group in zip(means, pooled.groups, strict=True):
        ends = np.array(group.posterior.equal_tailed(0.95)) - mean
        assert ends == pytest.approx([-0.98, 0.98], abs=0.005)
    assert pooled.comparison.prob_best[3] == pytest.approx(0.92135, abs=2e-3)  # Φ(√2)


@pytest.mark.parametrize(
    ("gap", "rest"), [(1e14, {}), (1e33, {}), (1e33, {"spread": 1}), (1e9, {"spread": 0})]
)
def test_means_further_apart_than_doubles_can_follow_are_refused(gap, rest):
    with pytest.raises(InputError, match=r"pooling: .* standard errors apart"):
        analyze(means((0, 0.5), (1.5, 0.5), (gap, 0.5), (-gap, 0.5), **rest))


@pytest.mark.parametrize(("gap", "spread"), [(100, 0), (1e6, 0), (1e4, 0.001), (1e12, 1)])
def test_a_fixed_spread_holds_however_much_the_means_disagree(gap, spread):
    values, errors = np.array([0, 1.5, gap, 0.3 * gap]), np.array([0.5, 0.5, 0.5, 2])
    analysis = analyze(means(*zip(values.tolist(), errors.tolist(), strict=True), spread=spread))
    weights = 1 / (spread**2 + errors**2)
    centre, pulls = weights @ values / weights.sum(), errors**2 * weights
    middles = pulls * centre + (1 - pulls) * values
    sds = np.sqrt(pulls * spread**2 + pulls**2 / weights.sum())
    for group, middle, sd in zip(analysis.groups, middles, sds, strict=True):
        ends = (np.array(group.posterior.equal_tailed(0.95)) - middle) / sd
        assert ends == pytest.approx(stats.norm.interval(0.95), abs=2e-3)
    assert analysis.population.centre.median == pytest.approx(centre, abs=2e-3)


@pytest.mark.parametrize("exposure", [1e-8, 1e-30])
def test_no_events_in_a_tiny_exposure_leave_the_other_groups_alone(exposure):
    scenario = rates((0, exposure), (5, 2), (9, 3))
    dense = DenseGrid(scenario, 1 + np.sinh(np.linspace(-4, 7.1, 300)), stretched(0, 0.3, 200, 120))
    for place, group in enumerate(analyze(scenario).groups[1:], 1):
        expected = [dense.quantile(place, share, 0, 20) for share in SHARES]
        assert group.posterior.quantile(np.array(SHARES)) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    "rows", [[(1, 100_000), (0, 10_000), (1, 90_000)], [(3, 10**6), (5, 10**6)]]
)
def test_rare_successes_in_many_trials_match_a_dense_grid(rows):
    scenario = coins(*rows)
    dense = DenseGrid(scenario, np.linspace(-22, 12, 300), stretched(0, 1e-3, 100, 150))
    analysis = analyze(scenario)
    expected = [dense.quantile(0, share, 0, 1e-4) for share in SHARES]
    assert analysis.groups[0].posterior.quantile(np.array(SHARES)) == pytest.approx(
        expected, rel=2e-3
    )
    below = dense.weights[dense.spreads < analysis.population.spread.median].sum()
    assert below == pytest.approx(0.5, abs=0.03)  # a cell of the dense grid holds about this
