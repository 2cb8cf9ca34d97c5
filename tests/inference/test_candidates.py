import numpy as np
import pytest
from scipy import stats

from estimation import NormalMeanVariance
from estimation.inference.candidates import slopes, with_share


def test_the_other_shares_keep_their_proportions():
    assert with_share(np.array([0.5, 0.1, 0.4]), 0, 0.75) == pytest.approx([0.75, 0.05, 0.2])
    assert with_share(np.array([0, 1.0, 0]), 1, 0.5) == pytest.approx([0.25, 0.5, 0.25])


def test_slopes_agree_with_finite_differences():
    values, step = [1.0, 2.5, 7.0], 1e-6

    def score(mean, variance):
        return stats.norm.logpdf(values, mean, variance**0.5).sum()

    rises = score(2 + step, 3) - score(2 - step, 3), score(2, 3 + step) - score(2, 3 - step)
    found = slopes(NormalMeanVariance.from_values(values), 2, 3)
    assert found == pytest.approx(np.divide(rises, 2 * step))
