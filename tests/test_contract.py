"""What holds for every model and every family. A new one adds a row here."""

import json
import math
from typing import NamedTuple

import numpy as np
import pytest
from scipy import integrate, stats

from estimation import (
    Beta,
    Binomial,
    Categorical,
    Dirichlet,
    Discrete,
    Exponential,
    Flat,
    Gamma,
    Jeffreys,
    Laplace,
    LogNormal,
    Mixture,
    Normal,
    NormalInverseGamma,
    NormalMean,
    NormalMeanVariance,
    Perks,
    Poisson,
    StudentT,
    Uniform,
    fit,
    predict,
)
from estimation.distributions import FAMILIES, Continuous, read_prior
from estimation.inference.update import families_for
from estimation.models import MODELS


class Row(NamedTuple):
    model: type
    values: list
    log_likelihood: object  # of the values and the parameters, by SciPy
    settings: dict = {}  # noqa: RUF012

    def data(self, part=slice(None)):
        return self.model.from_values(self.values[part], **self.settings)


MODEL_ROWS = [
    Row(Binomial, [1, 0, 1, 1, 0, 1], lambda x, p: stats.binom.logpmf(sum(x), len(x), p)),
    Row(Poisson, [1, 0, 2, 0, 0, 1], lambda x, rate: stats.poisson.logpmf(sum(x), len(x) * rate)),
    Row(
        Exponential,
        [0.4, 2.5, 1.1, 3.0, 0.2, 1.9],
        lambda x, rate: sum(stats.expon.logpdf(each, scale=1 / rate) for each in x),
    ),
    Row(
        NormalMean,
        [0.9, -0.3, 0.5, 1.4, 0.2, 0.6],
        lambda x, mean: sum(stats.norm.logpdf(each, mean, 0.8) for each in x),
        {"sigma": 0.8},
    ),
    Row(
        Categorical,
        [0, 2, 1, 0, 0, 2],
        lambda x, p, q: stats.multinomial.logpmf(
            np.bincount(x), 6, np.stack([p, q, 1 - p - q], -1)
        ),
        {"labels": ["a", "b", "c"]},
    ),
    Row(
        NormalMeanVariance,
        [0.9, -0.3, 0.5, 1.4, 0.2, 0.6],
        lambda x, mean, variance: sum(stats.norm.logpdf(each, mean, variance**0.5) for each in x),
    ),
]
# A member of each family, and its density by SciPy.
FAMILY_ROWS = {
    Beta(2.5, 4): stats.beta(2.5, 4).pdf,
    Gamma(3, 5): stats.gamma(3, scale=0.2).pdf,
    Normal(0.3, 0.4): stats.norm(0.3, 0.4).pdf,
    Laplace(0.5, 0.2): stats.laplace(0.5, 0.2).pdf,
    StudentT(3, 0.2, 0.1): stats.t(3, 0.2, 0.1).pdf,
    LogNormal(-1, 0.7): stats.lognorm(0.7, scale=math.exp(-1)).pdf,
    Uniform(0.25, 1.5): stats.uniform(0.25, 1.25).pdf,
    Mixture([Beta(8, 30), Normal(0.9, 0.1)], [3, 1]): (
        lambda x: 0.75 * stats.beta.pdf(x, 8, 30) + 0.25 * stats.norm.pdf(x, 0.9, 0.1)
    ),
    Dirichlet([2, 3, 4]): lambda p, q: (
        stats.beta.pdf(p, 2, 7) / (1 - p) * stats.beta.pdf(q / (1 - p), 3, 4)
    ),
    NormalInverseGamma(0.2, 2, 3, 1.5): lambda mean, variance: (
        stats.norm.pdf(mean, 0.2, (variance / 2) ** 0.5)
        * stats.invgamma.pdf(variance, 3, scale=1.5)
    ),
    Discrete([0.2, 0.5, 0.9], [1, 2, 3]): None,
    Flat(): None,
    Jeffreys(): None,
    Perks(): None,
}
PAIRS = [
    pytest.param(row, prior, id=f"{row.model.name}-{prior.family}")
    for row in MODEL_ROWS
    for prior in FAMILY_ROWS
    if type(prior) in families_for(row.model)
]
every_pair = pytest.mark.parametrize(("row", "prior"), PAIRS)
every_model = pytest.mark.parametrize("row", MODEL_ROWS, ids=lambda row: row.model.name)
pairs_with_a_density = pytest.mark.parametrize(
    ("row", "prior"), [pair for pair in PAIRS if FAMILY_ROWS[pair.values[1]]]
)
continuous_pairs = pytest.mark.parametrize(
    ("row", "prior"), [pair for pair in PAIRS if not isinstance(pair.values[1], Discrete)]
)


def rule(*cuts):
    """Gauss–Legendre nodes and weights between each two cuts."""
    nodes, weights = np.polynomial.legendre.leggauss(40)
    halves = np.diff(cuts)[:, None] / 2
    return (np.array(cuts[:-1])[:, None] + halves * (nodes + 1)).ravel(), (halves * weights).ravel()


def cubature(model):
    """Points that cover a model's parameters, and the volume that each stands for."""
    if model.has_one_parameter:
        far = 1.5 * 4.0 ** np.arange(12)
        cuts = np.array([*-far[::-1], 0, 0.01, 0.1, 0.25, 0.5, 1, *far])
        x, weights = rule(*cuts[(cuts >= model.support[0]) & (cuts <= model.support[1])])
        return (x,), weights
    if model.has_categories:
        x, weights = rule(0, 1)
        return np.broadcast_arrays(x[:, None], np.outer(1 - x, x)), np.outer(
            weights * (1 - x), weights
        )
    (mean, across), (variance, up) = rule(-40, -4, 0, 1, 4, 40), rule(0, 0.2, 1, 10, 100, 1000)
    return np.broadcast_arrays(mean[:, None], variance), np.outer(across, up)


def test_every_model_and_family_has_a_row():
    assert {row.model for row in MODEL_ROWS} == set(MODELS.values())
    # An `updated` prior holds one model's data, so inference/test_revise.py checks it instead.
    assert {prior.family for prior in FAMILY_ROWS} == set(FAMILIES) - {"updated"}
    assert {pair.values[1] for pair in PAIRS} == set(FAMILY_ROWS)


@pytest.mark.parametrize("prior", FAMILY_ROWS, ids=lambda prior: prior.family)
def test_prior_survives_json(prior):
    assert read_prior(json.loads(json.dumps(prior.to_dict()))) == prior


@pytest.mark.parametrize(
    "prior", [each for each in FAMILY_ROWS if isinstance(each, Continuous)], ids=str
)
def test_density_slope_and_quantiles_agree(prior):
    probabilities = [0.001, 0.2, 0.6, 0.99]
    x = np.array([prior.quantile(probability) for probability in probabilities])
    assert prior.cdf(x) == pytest.approx(probabilities, rel=1e-9)
    assert prior.pdf(x) == pytest.approx(FAMILY_ROWS[prior](x), rel=1e-11)
    assert prior.pdf(x - 0.5, 0.5) == pytest.approx(prior.pdf(x), rel=1e-11)
    assert prior.rise(x, x[1]) == pytest.approx(np.log(prior.pdf(x) / prior.pdf(x[1])))
    difference = (prior.logpdf(x + 1e-7) - prior.logpdf(x - 1e-7)) / 2e-7
    assert prior.slope(x) == pytest.approx(difference, rel=1e-5)


@every_pair
def test_updating_in_steps_equals_updating_at_once(row, prior):
    whole, first = fit(row.data(), prior), fit(row.data(slice(4)), prior)
    second = fit(row.data(slice(4, None)), first.posterior)
    for stepped, direct in zip(second.parameters, whole.parameters, strict=True):
        for key in ("map", "mean", "median", "sd", "equal_tailed", "hdi"):
            assert np.ravel(getattr(stepped, key)) == pytest.approx(np.ravel(getattr(direct, key)))


@pairs_with_a_density
def test_posterior_is_prior_times_likelihood(row, prior):
    points, volumes = cubature(row.model)
    before = FAMILY_ROWS[prior](*points) * volumes
    after = before * np.exp(row.log_likelihood(row.values, *points))
    result = fit(row.data(), prior)
    assert result.log_evidence == pytest.approx(math.log(after.sum() / before.sum()), abs=1e-6)
    for x, estimate in zip(points, result.parameters, strict=False):
        mean = np.average(x, weights=after)
        assert estimate.mean == pytest.approx(mean)
        assert estimate.sd == pytest.approx(np.average((x - mean) ** 2, weights=after) ** 0.5)
    if len(points) == 1:
        density = after / volumes / after.sum()
        assert result.posterior.pdf(points[0]) == pytest.approx(density, abs=1e-9)


@continuous_pairs
@pytest.mark.parametrize("level", [0.5, 0.95])
def test_intervals_hold_their_mass_and_none_is_shorter_than_the_hdi(row, prior, level):
    result = fit(row.data(), prior)
    posterior = result.marginal(len(result.data.parameters) - 1)

    def mass(low, high):
        corners = [x for x in posterior.bends if low < x < high]
        return integrate.quad(posterior.pdf, low, high, points=corners or None)[0]

    pieces = posterior.hdi(level)
    assert sum(mass(*piece) for piece in pieces) == pytest.approx(level)
    assert mass(*posterior.equal_tailed(level)) == pytest.approx(level)
    for below in np.linspace(0.02, 0.98, 9) * (1 - level):
        rival = posterior.quantile(below + level) - posterior.quantile(below)
        assert np.diff(pieces).sum() <= rival * (1 + 1e-9)


@every_model
def test_flat_prior_makes_map_equal_mle(row):
    result = fit(row.data(), Flat())
    assert result.map == pytest.approx(result.mle, rel=1e-14)


@every_model
def test_mle_maximises_the_likelihood(row):
    best = np.array(row.data().estimates[:2])
    for step in np.vstack([np.eye(len(best)), -np.eye(len(best))]) * 1e-5:
        assert row.log_likelihood(row.values, *best + step) < row.log_likelihood(row.values, *best)


@every_pair
def test_no_data_leaves_the_prior(row, prior):
    result = fit(row.data(slice(0)), prior)
    assert all(each.mle is None and each.confidence is None for each in result.parameters)
    assert result.marginal() == result.prior_marginal()
    assert any("no data" in note for note in result.notes)
    json.dumps(result.to_dict(), allow_nan=False)


@pytest.mark.parametrize(
    "row",
    [row for row in MODEL_ROWS if row.model.has_one_parameter],
    ids=lambda row: row.model.name,
)
def test_a_forecast_s_cdf_adds_up_its_density(row):
    forecast = predict(fit(row.data()), 5).posterior
    low, high = forecast.equal_tailed(0.8)
    if forecast.kind == "count":
        between = forecast.pdf(np.arange(low + 1, high + 1)).sum()
    else:
        x, weights = rule(low, high)
        between = weights @ forecast.pdf(x)
    assert 0.5 < between == pytest.approx(forecast.cdf(high) - forecast.cdf(low))
