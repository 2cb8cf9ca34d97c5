"""Under a prior, against scikit-learn and against integrals written out the slow way."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, optimize, special, stats
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from estimation import Laplace, Normal, regress
from estimation.regression import selection
from estimation.regression.contours import contours


def sample(size, width, seed=0, noise=1.0):
    random = np.random.default_rng(seed)
    x = (random.normal(size=(size, width)) + random.normal(size=(size, 1))) * 3 + 10
    return x, x[:, 0] - 0.3 * x[:, -1] + noise * random.normal(size=size)


def standardised(x):
    return (x - x.mean(axis=0)) / x.std(axis=0)


def in_units(model, x):
    slopes = model.coef_ / x.std(axis=0)
    return [model.intercept_ - slopes @ x.mean(axis=0), *slopes]


@pytest.mark.parametrize("shape", [(40, 1), (40, 6), (8, 20), (60, 50)])
@pytest.mark.parametrize("width", [0.01, 0.3, 5])
def test_maps_match_scikit_learn(shape, width):
    x, y = sample(*shape)
    ridge = Ridge(4 / width**2).fit(standardised(x), y)
    lasso = Lasso(4 / width / len(y), tol=1e-13, max_iter=10**6).fit(standardised(x), y)
    for prior, model in ((Normal(0, width), ridge), (Laplace(0, width), lasso)):
        line = regress(x, y, prior=prior, sigma=2)
        assert_allclose(line.map, in_units(model, x), rtol=1e-6, atol=1e-9)
        assert list(line.map[1:] == 0) == list(model.coef_ == 0)
        assert line.alpha == pytest.approx(model.alpha)


@pytest.mark.parametrize("scale", [0.03, 1, 100, 1e4])
def test_the_lasso_is_optimal_on_powers_that_are_nearly_collinear(scale):
    x = np.linspace(0, 1, 15)
    y = np.sin(6 * x) + np.random.default_rng(0).normal(0, 0.2, 15)
    line = regress(x, y, 12, Laplace(0, scale), sigma=0.2)
    powers = x[:, None] ** np.arange(1, 13)
    pull = (y - line.map[0] - powers @ line.map[1:]) @ standardised(powers) * scale / 0.2**2
    assert np.abs(pull).max() < 1 + 1e-4
    assert_allclose(pull[line.map[1:] != 0], np.sign(line.map[1:][line.map[1:] != 0]), atol=1e-4)


@pytest.mark.parametrize("family", [Normal, Laplace])
@pytest.mark.parametrize("width", [0.1, 0.25, 0.4, 0.6, 3])
def test_with_unknown_noise_the_map_is_the_highest_of_the_peaks(family, width):
    x, y = sample(12, 1, noise=0.3)
    prior = family(0, width)
    slopes = np.linspace(0, 4, 40_001)
    errors = np.square(y - y.mean() - slopes[:, None] * standardised(x).T).sum(axis=1)
    best = slopes[np.argmax(prior.logpdf(slopes) - 6 * np.log(errors))]
    assert regress(x, y, prior=prior).map[1] * x.std() == pytest.approx(best, abs=1e-4)


def given_noise(x, y, width, variance):
    """The evidence and the posterior of the standard coefficients, by the textbook's formulas."""
    design = standardised(x)
    contrasts = np.linalg.svd(np.ones((1, len(y))))[2][1:]
    covariance = contrasts @ (width**2 * design @ design.T + variance * np.eye(len(y)))
    evidence = stats.multivariate_normal.pdf(contrasts @ y, cov=covariance @ contrasts.T)
    spread = np.linalg.inv(design.T @ design / variance + np.eye(x.shape[1]) / width**2)
    return evidence / np.sqrt(len(y)), spread @ design.T @ y / variance, spread


@pytest.mark.parametrize(("size", "width"), [(5, 2), (12, 0.5), (30, 10)])
def test_a_normal_prior_with_the_noise_integrated_out(size, width):
    x, y = sample(size, 3)
    line = regress(x, y, prior=Normal(0, width))
    estimate, new = line.estimate(1), standardised(x)[0]
    (low, high), band = np.multiply(estimate.hdi[0], x[:, 0].std()), line.predict(x[0]).predictive

    def integrand(log_variance):
        evidence, mean, spread = given_noise(x, y, width, np.exp(log_variance))
        slope = stats.norm(mean[0], np.sqrt(spread[0, 0]))
        noise = np.exp(log_variance) * (1 + 1 / size)
        point = stats.norm(y.mean() + new @ mean, np.sqrt(new @ spread @ new + noise))
        parts = [1, mean[0], slope.moment(2), *slope.cdf([low, high]), *slope.pdf([low, high])]
        return evidence * np.array([*parts, *point.cdf(band[:, 0])])

    logs = np.arange(-9, 16, 0.2)
    total, *sums = 0.2 * np.sum([integrand(log) for log in logs], axis=0)
    mean, square, below, above, left, right, *tails = np.array(sums) / total
    assert line.log_evidence == pytest.approx(np.log(total), abs=1e-7)
    assert estimate.mean * x[:, 0].std() == pytest.approx(mean)
    assert estimate.sd * x[:, 0].std() == pytest.approx(np.sqrt(square - mean**2))
    assert (above - below, left, *tails) == pytest.approx((0.95, right, 0.025, 0.975))


def test_the_evidence_with_known_noise_and_more_columns_than_rows():
    x, y = sample(6, 9)
    evidence, _, spread = given_noise(x, y, 0.7, 4)
    line = regress(x, y, prior=Normal(0, 0.7), sigma=2)
    assert line.log_evidence == pytest.approx(np.log(evidence))
    assert_allclose(
        [each.sd for each in line.parameters[1:]], np.sqrt(spread.diagonal()) / x.std(0)
    )


def log_likelihood(errors, size, sigma):
    """Of the slopes, with the intercept, and the noise if unknown, integrated out."""
    half = (size - 1) / 2
    if sigma:
        return -errors / (2 * sigma**2) - half * np.log(2 * np.pi * sigma**2) - np.log(size) / 2
    return special.gammaln(half) - half * np.log(np.pi * errors) - np.log(size) / 2


@pytest.mark.parametrize("sigma", [None, 0.5])
@pytest.mark.parametrize(("size", "scale"), [(4, 1), (10, 0.01), (10, 0.2), (10, 1e3), (500, 0.01)])
def test_a_laplace_prior_on_one_coefficient(size, scale, sigma):
    x, y = sample(size, 1)
    line = regress(x, y, prior=Laplace(0, scale), sigma=sigma)
    estimate, unit = line.estimate(1), x.std()

    def density(slope):
        errors = np.square(y - y.mean() - slope * standardised(x)[:, 0]).sum()
        log_prior = -abs(slope) / scale - np.log(2 * scale)
        return np.exp(log_likelihood(errors, size, sigma) + log_prior - line.log_evidence)

    def integral(function, low=-30, high=30):
        marks = [0, *(unit * (estimate.mean + estimate.sd * np.array([-30, -6, 0, 6, 30])))]
        marks = [mark for mark in marks if low < mark < high]
        return integrate.quad(function, low, high, points=marks or None, limit=200)[0]

    assert integral(density) == pytest.approx(1, rel=1e-6)
    assert integral(lambda slope: slope * density(slope)) == pytest.approx(
        estimate.mean * unit, 1e-5
    )
    assert integral(density, high=estimate.equal_tailed[0] * unit) == pytest.approx(0.025, 1e-4)
    ends = np.array(estimate.hdi) * unit
    assert sum(integral(density, *piece) for piece in ends) == pytest.approx(0.95, 1e-5)
    assert_allclose([density(end) for end in ends.ravel()], density(ends[0, 0]), rtol=2e-3)


@pytest.mark.parametrize("sigma", [None, 2])
@pytest.mark.parametrize("collinear", [False, True])
def test_a_laplace_prior_on_two_coefficients(sigma, collinear):
    x, y = sample(15, 2, noise=2)
    x[:, 1] = 2 * x[:, 0] if collinear else x[:, 1]
    line = regress(x, y, prior=Laplace(0, 0.4), sigma=sigma)
    nodes, weights = np.polynomial.legendre.leggauss(120)
    nodes, weights = 6 * np.append(nodes - 1, nodes + 1), 6 * np.tile(weights, 2)
    slopes = np.stack(np.meshgrid(nodes, nodes, indexing="ij"), axis=-1)
    errors = np.square(y - y.mean() - slopes @ standardised(x).T).sum(axis=-1)
    logs = log_likelihood(errors, 15, sigma) + stats.laplace.logpdf(slopes, 0, 0.4).sum(axis=-1)
    masses = np.exp(logs) * np.outer(weights, weights)
    assert line.log_evidence == pytest.approx(np.log(masses.sum()), abs=1e-6)
    masses /= masses.sum()
    means = np.tensordot(masses, slopes, 2)
    sds = np.sqrt(np.tensordot(masses, (slopes - means) ** 2, 2))
    found = [(each.mean, each.sd) for each in line.parameters[1:]] * x.std(axis=0)[:, None]
    assert_allclose(found, np.transpose([means, sds]), rtol=1e-5)
    assert line.map[2] == 0 or line.map[1] == 0
    assert any("exactly 0" in note for note in line.notes)


def test_an_hdi_in_two_pieces_where_prior_and_data_disagree():
    x, y = sample(12, 1, noise=0.3)
    hdis = [regress(x, y, prior=Normal(0, sd)).estimate(1).hdi for sd in np.arange(0.2, 0.5, 0.02)]
    assert {len(pieces) for pieces in hdis} == {1, 2}


@pytest.mark.parametrize("prior", [None, Normal, Laplace])
@pytest.mark.parametrize("degree", [1, 2])
def test_results_do_not_depend_on_units(prior, degree):
    x, y = sample(20, 3 - degree)
    units = np.array([1e-9, 1e12])[: x.shape[1]]
    one = regress(x, y, degree, prior and prior(0, 0.8))
    other = regress(x * units, y * 1e5, degree, prior and prior(0, 0.8e5))
    factors = 1e5 / np.append(1, units if degree == 1 else units ** [1, 2])
    assert_allclose(other.map, one.map * factors, rtol=1e-8)
    for index, factor in enumerate(factors):
        assert_allclose(
            other.estimate(index).hdi, np.multiply(one.estimate(index).hdi, factor), 1e-6
        )


def test_held_out_error_matches_scikit_learn():
    x, y = sample(11, 3)
    line = regress(x, y, prior=Normal(0, 0.5), sigma=1)
    guesses = cross_val_predict(make_pipeline(StandardScaler(), Ridge(4)), x, y, cv=LeaveOneOut())
    assert selection.held_out_error(line) == pytest.approx(np.sqrt(np.mean((y - guesses) ** 2)))
    fitted = Ridge(4).fit(standardised(x), y).predict(standardised(x))
    assert line.training_errors[1] == pytest.approx(np.sqrt(np.mean((y - fitted) ** 2)))


def test_the_best_degree_is_the_true_one():
    x = np.linspace(-1, 1, 60)
    y = 4 * x**3 - 3 * x + np.random.default_rng(0).normal(0, 0.1, 60)
    scores = selection.by_degree(regress(x, y, prior=Normal(0, 2)))
    assert scores.best_evidence == 3
    assert scores.best_held_out >= 3


@pytest.mark.parametrize("family", [Normal, Laplace])
def test_contours_are_level_and_touch_at_the_map(family):
    x, y = sample(15, 2)
    prior = family(0, 0.3)
    found = contours(regress(x, y, prior=prior, sigma=2), (0, 1))

    def likelihood(slopes):
        return -np.square(y - y.mean() - slopes.T @ standardised(x).T).sum(axis=-1) / 8

    def posterior(slopes):
        return likelihood(slopes) + prior.logpdf(slopes).sum(axis=0)

    best = optimize.minimize(lambda slopes: -likelihood(slopes), [0, 0]).x
    assert_allclose(found.mle, best, atol=1e-4)
    assert_allclose(likelihood(found.likelihood[1]), likelihood(best) - 2, atol=1e-6)
    assert_allclose(posterior(found.posterior[1]), posterior(found.map) - 2, atol=0.01)
    assert_allclose(likelihood(found.touching[0]), likelihood(found.map))
    assert_allclose(prior.logpdf(found.touching[1]).sum(axis=0), prior.logpdf(found.map).sum())
