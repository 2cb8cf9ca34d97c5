import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

from estimation.density import fit_density


def covariance(component):
    return component.correlation * np.outer(component.sd, component.sd)


def test_gaussian_is_the_mle(iris):
    exact = stats.multivariate_normal(iris.mean(axis=0), np.cov(iris.T, bias=True))
    assert_allclose(fit_density(iris, "gaussian").logpdf(iris), exact.logpdf(iris))


def test_gaussian_learns_from_rows_with_holes(clusters):
    # With x always present, the MLE is x's own, times the regression of y on x.
    x, y = clusters.T
    seen = x < 11
    slope, intercept = np.polyfit(x[seen], y[seen], 1)
    residual = np.var(y[seen] - slope * x[seen])
    (fit,) = fit_density(np.c_[x, np.where(seen, y, np.nan)], "gaussian").components
    assert_allclose(fit.mean, [x.mean(), intercept + slope * x.mean()], rtol=1e-3)
    assert_allclose(fit.sd**2, [x.var(), residual + slope**2 * x.var()], rtol=1e-3)


def test_map_maximises_likelihood_times_prior(random):
    points, strength = random.gamma(2, size=(25, 2)) @ [[1, 0.8], [0, 3]], 12
    center = np.median(points, axis=0)
    spread = np.diag(stats.iqr(points, axis=0, scale="normal") ** 2)

    def unpack(free):
        root = np.array([[np.exp(free[2]), 0], [free[3], np.exp(free[4])]])
        return free[:2], root @ root.T

    def loss(free):
        mean, matrix = unpack(free)
        return -(
            stats.multivariate_normal.logpdf(points, mean, matrix).sum()
            + stats.multivariate_normal.logpdf(mean, center, matrix / strength)
            + stats.invwishart.logpdf(matrix, strength - 4, strength * spread)
        )

    mean, matrix = unpack(optimize.minimize(loss, [2, 7, 0, 0, 1]).x)
    (fit,) = fit_density(points, "gaussian", prior_strength=strength).components
    assert_allclose(fit.mean, mean, rtol=1e-4)
    assert_allclose(covariance(fit), matrix, rtol=1e-4)


def test_mixture_finds_the_clusters(clusters):
    found = fit_density(clusters, "mixture").components
    for component, rows in zip(found, np.split(clusters, [300]), strict=True):
        assert component.weight == pytest.approx(len(rows) / 450)
        assert_allclose(component.mean, rows.mean(axis=0))
        assert_allclose(covariance(component), np.cov(rows.T, bias=True))


@pytest.mark.parametrize(("size", "rows", "width"), [(1, 60, 1), (1, 80, 4), (5, 9000, 2)])
def test_mixture_size_follows_the_data(random, size, rows, width):
    points = random.normal(size=(rows, width)) + 7 * random.integers(size, size=(rows, 1))
    assert len(fit_density(points, "mixture").components) == size


def test_mixture_puts_no_spikes_on_rounded_values(random):
    assert len(fit_density(random.normal(0, 2, 600).round(), "mixture").components) == 1


def test_one_wild_value_does_not_blur_a_long_mixture(random):
    values = np.r_[random.normal(0, 1, 20_000), random.normal(8, 1, 10_000), 1e6]
    first, second, *_ = fit_density(values, "mixture").components
    assert_allclose(np.ravel([first.mean, first.sd, second.mean]), [0, 1, 8], atol=0.05)


@pytest.mark.parametrize("bandwidth", [0.2, 1, 3])
def test_kernel_estimate_is_scipys(iris, random, bandwidth):
    exact = stats.gaussian_kde(iris.T, lambda kde: bandwidth * kde.scotts_factor())
    density = fit_density(iris, bandwidth=bandwidth)
    places = iris + random.normal(size=iris.shape)
    assert_allclose(density.logpdf(places), exact.logpdf(places.T))
    assert_allclose(density.kernel_sd**2, exact.covariance.diagonal())


@pytest.mark.parametrize("bandwidth", [0.01, 1])
@pytest.mark.parametrize("count", [100, 5000])
@pytest.mark.parametrize("kind", ["normal", "heavy", "tied"])
def test_long_column_is_close_to_scipys(random, kind, count, bandwidth):
    normal, heavy = random.normal(size=3000), random.standard_cauchy(3000)
    values = {"normal": normal, "heavy": heavy, "tied": normal.round(1)}[kind]
    places = np.r_[random.choice(values, count - 50), np.linspace(-30, 30, 50)]
    exact = stats.gaussian_kde(values, lambda kde: bandwidth * kde.scotts_factor())
    found = fit_density(values, bandwidth=bandwidth).logpdf(places)
    assert_allclose(found[-100:], exact.logpdf(places[-100:]), atol=1e-3, rtol=3e-3)


def test_heavy_libraries_wait_until_needed():
    script = (
        "import sys; from estimation.density import fit_density\n"
        "for method in 'mixture', 'kde': fit_density([1, 2, 4, 8, 9, 9], method).held_out()\n"
        "print([m for m in ('sklearn', 'scipy.stats', 'pandas') if m in sys.modules])"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2])
    assert output.strip() == b"[]"


def test_a_kernel_grid_far_from_zero_is_as_good_as_its_axes():
    origin = 1e10
    points = origin + np.random.default_rng(0).normal(size=(30, 2))
    x, y, heights = fit_density(points, "kde").grid([0, 1], size=200)
    crossings = np.reshape(np.meshgrid(x - origin, y - origin), (2, -1))
    expected = stats.gaussian_kde((points - origin).T)(crossings)
    # A double at the origin is rounded by 10⁻⁶.
    assert_allclose(heights.ravel(), expected, atol=1e-6)
