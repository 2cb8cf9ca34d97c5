import json
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import pytest
from scipy import stats

import estimation
from estimation import Beta, Binomial, Poisson, analyze, fit, plot

CASES = json.loads((Path(__file__).parents[1] / "data" / "reference-cases.json").read_text())


def trace(figure, name):
    [found] = [each for each in figure.data if each.name.startswith(name)]
    known = ~np.isnan(found.x)
    return found.x[known], found.y[known]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_every_reference_case_has_a_figure_with_finite_axes(case):
    figure = plot(analyze(case["scenario"]))
    assert isinstance(figure, go.Figure)
    low, high = figure.layout.xaxis.range
    assert -np.inf < low < high < np.inf
    if (median := case["expect"].get("groups.0.parameters.0.median")) is not None:
        assert low <= median <= high


def test_the_curves_are_the_densities():
    figure = plot(fit(Binomial(7, 10), Beta(2, 2)))
    for name, shapes in {"Prior": (2, 2), "Likelihood": (8, 4), "Posterior": (9, 5)}.items():
        x, y = trace(figure, name)
        assert y == pytest.approx(stats.beta(*shapes).pdf(x))


@pytest.mark.parametrize(
    "data", [Binomial(300_000, 10**6), Binomial(3, 10**6), Poisson(10**12, 10**12)], ids=str
)
def test_a_narrow_posterior_is_drawn_whole(data):
    x, y = trace(plot(fit(data)), "Posterior")
    assert np.trapezoid(y, x) == pytest.approx(1, abs=0.012)


def test_an_improper_prior_is_marked_as_not_to_scale():
    _, y = trace(plot(fit(Poisson(3, 2))), "Prior, improper")
    assert np.ptp(y) == 0


@pytest.mark.parametrize(
    ("data", "prior"),
    [
        (estimation.Poisson(39, 6), estimation.Gamma(100, 20)),
        (estimation.Poisson(5, 1), estimation.Gamma(500, 100)),
        (estimation.NormalMean(2, 0.1, sigma=3), estimation.Normal(0, 0.2)),
    ],
)
def test_the_whole_likelihood_is_in_the_frame(data, prior):
    figure = estimation.plot(estimation.fit(data, prior))
    curve = next(trace for trace in figure.data if trace.name.startswith("Likelihood"))
    heights = np.asarray(curve.y)[np.isfinite(curve.y)]
    assert max(heights[0], heights[-1]) < 0.02 * heights.max()
