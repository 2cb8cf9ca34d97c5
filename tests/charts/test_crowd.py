import numpy as np
import pytest
from scipy import stats

from estimation import Beta, Gamma, Normal, StudentT
from estimation.charts.crowd import POINTS, crowd_panel
from estimation.charts.panel import Canvas

SHAPES = [(1, 9), (2.5, 7), (40, 60), (9, 4), (3e8, 4e8)]
CROWDS = {
    "betas": [(Beta(a, b), stats.beta(a, b)) for a, b in SHAPES[:-1]],
    "with a needle": [(Beta(a, b), stats.beta(a, b)) for a, b in SHAPES],
    "gammas": [(Gamma(a, b), stats.gamma(a, 0, 1 / b)) for a, b in SHAPES[:-1]],
    "bells": [(StudentT(4, 1, 2), stats.t(4, 1, 2)), (Normal(3, 0.5), stats.norm(3, 0.5))],
    "mixed": [(Gamma(3, 2), stats.gamma(3, 0, 0.5)), (Beta(4, 2), stats.beta(4, 2))],
}


@pytest.mark.parametrize("name", CROWDS)
def test_a_crowd_is_drawn_whole_with_few_points(name):
    posteriors, exact = zip(*CROWDS[name], strict=True)
    panel = crowd_panel(posteriors, [], Canvas(), posteriors[0].support)
    [trace] = panel.traces
    assert len(trace["x"]) < POINTS * len(exact)
    ends = np.flatnonzero(np.isnan(trace["x"]))
    for start, end, each in zip([0, *ends[:-1] + 1], ends, exact, strict=True):
        x, y = trace["x"][start:end], trace["y"][start:end]
        assert y == pytest.approx(each.pdf(x), rel=1e-5, abs=1e-12)
        low, high = each.interval(0.99)
        assert panel.frame[0] <= low < high <= panel.frame[1]
        tallest = each.pdf(np.linspace(low, high, 500)).max()
        assert 0.98 * tallest < y.max() < panel.top
