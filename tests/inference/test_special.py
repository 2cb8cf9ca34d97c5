import numpy as np
import pytest
from scipy import integrate, stats

from estimation import Binomial, InputError, NormalInverseGamma, NormalMeanVariance, fit
from estimation.inference.comparison.odd_one_out import odd_one_out
from support.brute import CASES


def test_slot_machines():
    fits = [fit(Binomial(3, 4)), fit(Binomial(81, 121))]
    assert odd_one_out(fits, 0.5, 0.67)[1] == pytest.approx(0.998672, abs=5e-7)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_is_the_likelihood_ratio_whatever_the_prior(case):
    odds = np.array([case.likelihood(0.6, data) / case.likelihood(0.4, data) for data in case[:2]])
    fits = [fit(data, case.prior) for data in case[:2]]
    assert odd_one_out(fits, 0.4, 0.6) == pytest.approx(odds / odds.sum())


@pytest.mark.parametrize("prior", [None, NormalInverseGamma(1, 2, 3, 4)], ids=str)
def test_an_unknown_variance_is_averaged_over(prior):
    def probability(values, mean):
        def joint(variance):
            weight = 1 / variance
            if prior:
                weight = stats.invgamma.pdf(variance, 3, scale=4)
                weight *= stats.norm.pdf(mean, 1, np.sqrt(variance / 2))
            return weight * stats.norm.pdf(values, mean, np.sqrt(variance)).prod()

        return integrate.quad(joint, 0, np.inf, epsabs=0, epsrel=1e-7)[0]

    def before(mean):
        return stats.t.pdf(mean, 6, 1, np.sqrt(4 / 3 / 2)) if prior else 1

    groups = [[0.1, 1.5, -0.7, 0.9], [2.0, 0.4, 1.1, 3.0]]
    odds = np.array(
        [probability(g, 2) / before(2) / (probability(g, 0) / before(0)) for g in groups]
    )
    fits = [fit(NormalMeanVariance.from_values(values), prior) for values in groups]
    assert odd_one_out(fits, 0, 2) == pytest.approx(odds / odds.sum())


def test_values_that_the_data_rule_out():
    fits = [fit(Binomial(0, 5)), fit(Binomial(1, 5)), fit(Binomial(0, 0))]
    assert odd_one_out(fits, 0, 0.5) == [0, 1, 0]
    with pytest.raises(InputError, match="impossible"):
        odd_one_out(fits, 1, 0.5)
    with pytest.raises(InputError, match="at most 1"):
        odd_one_out(fits, 0.5, 2)
