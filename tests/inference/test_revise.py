import numpy as np
import pytest
from scipy import stats

from estimation import (
    Beta,
    Binomial,
    Categorical,
    Discrete,
    Flat,
    InputError,
    Normal,
    NormalMeanVariance,
    Poisson,
    fit,
    next_prior,
    robust,
)
from support.brute import CASES


@pytest.mark.parametrize("case", CASES, ids=str)
def test_posteriors_carry_on_through_their_saved_form(case):
    prior = case.prior
    for data in (case.data, case.other):
        prior = next_prior(fit(data, prior)).to_dict()
    masses = case.masses() * case.likelihood(case.grid(), case.other) * case.likelihood(case.grid())
    expected = case.quantile(masses / masses.sum(), [0.025, 0.975])
    assert fit(case.data, prior).posterior.equal_tailed() == pytest.approx(expected, abs=1e-5)


def test_models_with_several_parameters():
    assert next_prior(fit(Categorical([1, 4]))).alpha == (2, 5)
    prior = next_prior(fit(NormalMeanVariance.from_values([1, 2, 6])))
    assert (prior.mean, prior.kappa, prior.shape, prior.scale) == pytest.approx((3, 3, 1, 7))


def test_the_vague_part_takes_over_in_a_conflict():
    data = Binomial(18, 20)
    odds = np.array([0.8 * stats.betabinom.pmf(18, 20, 10, 40), 0.2 / 21])
    assert fit(data, robust(data, Beta(10, 40))).weights == pytest.approx(odds / odds.sum())


@pytest.mark.parametrize("prior", [Normal(0, 0.1), Normal(-2, 0.2)], ids=str)
def test_the_share_holds_after_the_cut(prior):
    data = Binomial(0, 0)
    assert fit(data, robust(data, prior, 0.1)).weights == pytest.approx([0.9, 0.1])


def test_a_discrete_prior_is_spread_over_its_possible_values():
    data = Binomial(0, 0)
    prior = robust(data, Discrete([0.2, 0.8, 5], [1, 0, 1]))
    assert fit(data, prior).weights == pytest.approx([0.9, 0.1, 0])


def test_refusals():
    with pytest.raises(InputError, match="improper"):
        robust(Poisson(1, 1), Flat())
    with pytest.raises(InputError, match="no posterior"):
        next_prior(fit(Poisson(0, 0)))
