import numpy as np
import pytest
from scipy import stats

from estimation import Beta, Gamma, Normal
from estimation.distributions.many import outer_ends

SHAPES = 1.3, 2, 7.5, 1000, 90_000


@pytest.mark.parametrize("level", [0.01, 0.5, 0.95, 0.9999])
def test_each_interval_holds_its_mass_between_ends_of_one_height(level):
    pairs = [(Beta(a, b), stats.beta(a, b)) for a in SHAPES for b in SHAPES[1:]]
    pairs += [(Gamma(a, 1e7), stats.gamma(a, scale=1e-7)) for a in SHAPES]
    found = outer_ends([ours for ours, _ in pairs], level, "hdi")
    for ends, (_, exact) in zip(found, pairs, strict=True):
        assert np.ptp(exact.cdf(ends)) == pytest.approx(level, abs=1e-8)
        assert np.ptp(exact.logpdf(ends)) < 1e-6


def test_other_shapes_and_families_keep_their_places():
    found = outer_ends([None, Beta(1, 2), Normal(0, 1), *[Beta(2, 2)] * 5], 0.75, "hdi")
    assert np.isnan(found[0]).all()
    assert found[1:3].ravel() == pytest.approx([0, 0.5, *stats.norm.interval(0.75)])
