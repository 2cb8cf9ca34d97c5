import pytest

from estimation import (
    Beta,
    Binomial,
    Categorical,
    Flat,
    Gamma,
    Jeffreys,
    Normal,
    NormalInverseGamma,
    NormalMean,
    NormalMeanVariance,
    fit,
)

UNIT = NormalInverseGamma(0, 1, 1, 1)


@pytest.mark.parametrize(
    ("data", "prior", "words"),
    [
        (Binomial(0, 10), Flat(), "on the edge"),
        (Binomial(0, 10), Jeffreys(), "on the edge"),
        (Binomial(0, 10), Beta(0.999, 1), "on the edge"),
        (Binomial(0, 0), Flat(), "flat at its highest"),
        (Binomial(0, 0), Flat(), "no single HDI"),
        (Binomial(0, 0), Jeffreys(), "equally high at 0"),
        (Binomial(0, 0), Jeffreys(), "comes in 2 pieces"),
        (Categorical([2, 1, 0]), Jeffreys(), "no single joint MAP"),
        (NormalMean(5, 1, sigma=1), Normal(0, 1), "needs the standard deviation"),
        (NormalMean(1, 10, sigma=1), Gamma(0.5, 1), "only because the prior's density is infinite"),
        (NormalMeanVariance.from_values([0.1] * 3), UNIT, "grows without bound"),
        (NormalMeanVariance(2, 0, 1), Jeffreys(), "no finite mean or standard deviation"),
        (NormalMeanVariance(0, 0), NormalInverseGamma(0, 1, 1e-3, 1), "so spread out"),
    ],
)
def test_surprise_is_explained(data, prior, words):
    assert any(words in note for note in fit(data, prior).notes)


def test_ordinary_result_has_no_notes():
    assert fit(Binomial(7, 10), Beta(2, 2)).notes == []


def test_joint_map_is_not_the_marginal_mode():
    result = fit(NormalMeanVariance.from_values([0]), UNIT)
    assert (result.map[1], result.marginal(1).mode) == pytest.approx((1 / 3, 0.4))
    assert any("joint MAP" in note for note in result.notes)
