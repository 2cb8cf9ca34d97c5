import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, stats

from estimation import InputError
from estimation.density import fit_density


@pytest.mark.parametrize("x", [0.5, 4.0, 13.0])
def test_mean_and_interval_match_a_slice_of_the_joint(clusters, method, x):
    density, y = fit_density(clusters, method), np.linspace(-40, 60, 20_001)
    heights = np.exp(density.logpdf(np.c_[np.full_like(y, x), y]))
    below = integrate.cumulative_trapezoid(heights, initial=0)
    filled = density.imputation([x, np.nan], 0.8)
    assert filled.values[1] == pytest.approx(np.average(y, weights=heights))
    ends = np.interp([0.1, 0.9], below / below[-1], y)
    assert_allclose([filled.low[1], filled.high[1]], ends, atol=1e-3)


def test_any_pattern_of_holes_follows_the_textbook(iris, random):
    mean, covariance = iris.mean(axis=0), np.cov(iris.T, bias=True)
    holes = random.random(iris.shape) < 0.5
    filled = fit_density(iris, "gaussian").imputation(np.where(holes, np.nan, iris))
    for row, hole, values, high in zip(iris, holes, filled.values, filled.high, strict=True):
        across = covariance[hole][:, ~hole]
        slopes = across @ np.linalg.inv(covariance[~hole][:, ~hole])
        sds = np.sqrt((covariance[hole][:, hole] - slopes @ across.T).diagonal())
        assert_allclose(values[hole], mean[hole] + slopes @ (row - mean)[~hole])
        assert_allclose(high[hole], stats.norm.ppf(0.975, values[hole], sds), atol=1e-6)


def test_only_holes_change(iris, random, method):
    holes = random.random(iris.shape) < 0.1
    given = np.where(holes, np.nan, iris)
    filled = fit_density(given, method).imputation(given)
    assert_array_equal(np.isnan(given), holes)
    assert_array_equal(filled.filled, holes)
    for result in filled.values, filled.low, filled.high:
        assert_array_equal(result[~holes], iris[~holes])
    assert np.mean(((filled.low < iris) & (iris < filled.high))[holes]) > 0.85


def test_mixture_fills_as_well_as_knowing_the_clusters(clusters):
    given = clusters.copy()
    given[::5, 1] = np.nan
    x = clusters[::5, 0]
    ideal = np.where(np.arange(450)[::5] < 300, 1.4 * x, 20 - (x - 12) / 4)
    assert_allclose(fit_density(given, "mixture").impute(given)[::5, 1], ideal, atol=0.5)


@pytest.mark.parametrize("count", [50, 3000])
def test_one_column_is_filled_with_its_mean(random, method, count):
    values = random.gamma(3, size=count)
    values[[3, 8]] = np.nan
    filled = fit_density(values, method).imputation(values, 0.5)
    assert_allclose(filled.values, np.nan_to_num(values, nan=np.nanmean(values)))
    assert_allclose([filled.low[8], filled.high[8]], np.nanquantile(values, [0.25, 0.75]), 0.25)


def test_level_is_a_probability(iris):
    with pytest.raises(InputError, match="level"):
        fit_density(iris).imputation(iris, 95)
