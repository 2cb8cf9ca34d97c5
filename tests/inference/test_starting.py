import pytest
from scipy import stats

from estimation import (
    Beta,
    Binomial,
    Categorical,
    Discrete,
    Flat,
    Gamma,
    Mixture,
    Normal,
    NormalMean,
    NormalMeanVariance,
    Poisson,
    Uniform,
    fit,
)
from estimation.inference.priors.starting import plausible_range, starting_prior
from estimation.inference.update import families_for

DATA = [
    Binomial(3, 10),
    Poisson(10**9, 2),
    NormalMean(5, 1e9, sigma=1e-3),
    Categorical([1, 2, 3]),
    NormalMeanVariance(5, -40, 2),
]
CURRENT = [
    None,
    Flat(),
    Discrete([0.5], [1]),
    Uniform(-3, -2),
    Mixture([Normal(0, 1), Gamma(2, 1)], [1, 1]),
]


@pytest.mark.parametrize("current", CURRENT, ids=str)
@pytest.mark.parametrize("data", DATA, ids=str)
def test_every_family_has_a_start_that_can_be_saved(data, current):
    for family in families_for(type(data)):
        start = starting_prior(family, data, current)
        assert type(start) is family
        fields = start.to_dict()
        assert fields.pop("family") == family.family
        assert family.from_dict(fields) == start


def test_a_start_resembles_the_current_prior():
    start = starting_prior(Normal, Binomial(3, 10), Beta(20, 60))
    assert (start.mean, start.sd) == pytest.approx((0.25, stats.beta.std(20, 60)), rel=0.02)


@pytest.mark.parametrize("data", DATA[:3], ids=str)
def test_the_plausible_range_holds_the_mle(data):
    low, high = plausible_range(data)
    assert low < fit(data).mle < high
