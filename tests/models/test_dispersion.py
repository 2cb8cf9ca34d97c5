import pickle

import numpy as np
import pytest
from scipy import stats

from estimation import (
    Beta,
    Binomial,
    Categorical,
    Discrete,
    Exponential,
    Gamma,
    InputError,
    NormalMean,
    Poisson,
    Scenario,
    analyze,
    fit,
    links,
)
from estimation.models import MODELS
from estimation.scenario import Group

CLUMPED = [0, 0, 0, 1, 0, 25, 2, 0, 14, 0, 1, 9]
# von Bortkiewicz (1898): corps-years with 0 to 4 deaths by horse kick.
KICKS = np.repeat(range(5), [144, 91, 32, 11, 2])


def test_the_factor_is_pearsons():
    assert Poisson.from_values(CLUMPED).dispersion == pytest.approx(
        np.var(CLUMPED, ddof=1) / np.mean(CLUMPED), rel=1e-3
    )
    table = [CLUMPED, np.subtract(30, CLUMPED)]
    assert Binomial.from_values(CLUMPED, trials=[30] * 12).dispersion == pytest.approx(
        stats.chi2_contingency(table).statistic / 11, rel=1e-3
    )
    times = np.tile([0.1, 0.2, 0.1, 0.3, 9], 20)
    assert Exponential.from_values(times).dispersion == pytest.approx(
        stats.variation(times, ddof=1) ** 2, rel=1e-3
    )


def test_rows_that_fit_stay_as_they_are():
    assert Poisson.from_values(KICKS) == Poisson(196, 280)
    assert Binomial.from_values([1, 0, 0, 1, 1], trials=[1] * 5) == Binomial(3, 5)


@pytest.mark.parametrize(
    ("model", "prior"), [(Binomial, Beta(2, 3)), (Poisson, Gamma(2, 3)), (Exponential, Gamma(2, 3))]
)
def test_a_dispersion_divides_the_totals(model, prior):
    widened, smaller = fit(model(40, 400, dispersion=8), prior), fit(model(5, 50), prior)
    assert widened.parameters == smaller.parameters


def test_counted_rows_equal_repeated_rows():
    values, times = np.unique(CLUMPED, return_counts=True)
    assert Poisson.from_values(values, count=times) == Poisson.from_values(CLUMPED)
    counted = NormalMean.from_values(values, count=times, sigma=1)
    assert (counted.mean, counted.sd) == pytest.approx((np.mean(CLUMPED), np.std(CLUMPED, ddof=1)))


@pytest.mark.parametrize("values", [True, False])
@pytest.mark.parametrize("stated", [{}, {"dispersion": 1}, {"dispersion": 3}])
def test_links_carry_the_dispersion(values, stated):
    scenario = Scenario.from_dict({"model": "poisson", "groups": [{"values": CLUMPED, **stated}]})
    expected = stated.get("dispersion", np.var(CLUMPED, ddof=1) / np.mean(CLUMPED))
    opened = links.decode(links.encode(scenario, values=values))
    assert opened.groups[0].data.dispersion == pytest.approx(expected, rel=1e-3)


def negative_binomial(random, mean):
    return Poisson.from_values(random.negative_binomial(0.3, 0.3 / (0.3 + mean), 500))


def clustered(random, trials):
    return Binomial.from_values(random.binomial(trials, random.beta(1, 4, 500)), trials=trials)


SOURCES = {
    "long tails": lambda random: negative_binomial(random, 8),
    "many zeros": lambda random: Poisson.from_values(
        random.poisson(10, 500) * (random.random(500) < 0.2)
    ),
    "clustered rows": lambda random: clustered(random, random.integers(10, 60, 500)),
    "clusters of unlike size": lambda random: clustered(random, random.geometric(0.1, 500)),
    "lognormal durations": lambda random: Exponential.from_values(random.lognormal(0, 1.5, 500)),
}


def winner(first, second):
    groups = Group("A", first), Group("B", second)
    return analyze(Scenario(groups, first.default_prior)).comparison.winner


@pytest.mark.parametrize("source", SOURCES)
def test_two_arms_from_one_source_seldom_have_a_winner(source):
    random, draw = np.random.default_rng(0), SOURCES[source]
    winners = [winner(draw(random), draw(random)) for _ in range(400)]
    assert np.mean([name is not None for name in winners]) <= 0.08


def test_a_real_difference_is_still_found():
    random = np.random.default_rng(0)
    winners = [winner(*(negative_binomial(random, mean) for mean in (8, 5))) for _ in range(200)]
    assert winners.count("A") >= 180


def test_one_common_category_among_many_rare_ones():
    labels = ["common"] * 700 + [f"rare {place}" for place in range(300)]
    result = fit(Categorical.from_values(labels))
    common = result.estimate(0)
    assert [common.mle, common.map, common.mean] == pytest.approx([0.7] * 3, abs=0.002)
    assert common.hdi[0] == pytest.approx(stats.beta.interval(0.95, 700, 300), abs=0.002)
    more = Categorical.from_values(["common"], labels=result.data.labels)
    assert fit(more, result.posterior).map[0] == pytest.approx(0.7, abs=0.002)
    scenario = Scenario.from_dict({"model": "categorical", "groups": [{"values": labels}]})
    assert analyze(links.decode(links.encode(scenario))).groups[0].estimate(0) == common


def test_labels_as_values():
    assert Categorical.from_values(["b", "a", "b"], labels=["b", "c", "a"]).counts == (2, 0, 1)
    with pytest.raises(InputError, match=r"values\.1: “z” is not one of the labels"):
        Categorical.from_values(["a", "z"], labels=["a", "b"])


def test_impossible_values_of_a_discrete_prior_are_named():
    assert "20, 80" in fit(Binomial(7, 10), Discrete([0.5, 80, 20], [1, 1, 1])).notes[0]


def test_the_mle_has_the_digits_of_its_own_uncertainty():
    data = NormalMean(10, 0.001236, sigma=0.00001)
    assert fit(data, Discrete([-50, 50], [1, 1])).estimate().show_mle() == "0.0012360"


@pytest.mark.parametrize("model", MODELS.values())
def test_a_fit_pickles_with_its_rows(model):
    result = fit(model.from_values([1, 0, 1], **{"sigma": 1} if model is NormalMean else {}))
    again = pickle.loads(pickle.dumps(result))
    assert again.to_dict() == result.to_dict()
    assert again.data.values.tolist() == [1, 0, 1]


def test_a_small_mle_does_not_read_as_zero():
    assert fit(NormalMean(10, 0.001236, sigma=1)).estimate().show_mle() == "0.001236"
