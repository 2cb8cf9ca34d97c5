import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, stats

from estimation import InputError
from estimation.density import fit_classifier, fit_density


@pytest.mark.parametrize("x", [0.5, 13.0])
def test_with_many_rows_the_interval_is_little_wider_than_a_slice_of_the_joint(clusters, method, x):
    density, y = fit_density(clusters, method), np.linspace(-40, 60, 20_001)
    heights = np.exp(density.logpdf(np.c_[np.full_like(y, x), y]))
    below = integrate.cumulative_trapezoid(heights, initial=0)
    filled = density.imputation([x, np.nan], 0.8)
    assert filled.values[1] == pytest.approx(np.average(y, weights=heights))
    ends = np.interp([0.1, 0.9], below / below[-1], y)
    extra = np.array([ends[0] - filled.low[1], filled.high[1] - ends[1]]) / np.ptp(ends)
    assert ((extra > 0) & (extra < 0.15)).all()


def test_any_pattern_of_holes_gets_a_regressions_prediction_interval(iris, random):
    iris -= 3
    holes = random.random(iris.shape) < 0.5
    filled = fit_density(iris, "gaussian").imputation(np.where(holes, np.nan, iris))
    for row, hole, values, high in zip(iris, holes, filled.values, filled.high, strict=True):
        design, new = np.c_[np.ones(150), iris[:, ~hole]], np.r_[1, row[~hole]]
        slopes, squares, *_ = np.linalg.lstsq(design, iris[:, hole])
        freedom, leverage = 150 - len(new), new @ np.linalg.inv(design.T @ design) @ new
        scales = np.sqrt(squares / freedom * (1 + leverage))
        assert_allclose(values[hole], new @ slopes)
        assert_allclose(high[hole], stats.t.ppf(0.975, freedom, new @ slopes, scales), atol=1e-6)


@pytest.mark.parametrize(("rows", "width", "tables"), [(25, 5, 24), (60, 10, 5)])
def test_intervals_hold_their_level_on_small_tables(random, method, rows, width, tables):
    covered = []
    for _ in range(tables):
        truth = random.normal(size=(rows, width)) + random.normal(size=(rows, 1))
        holes = random.random(truth.shape) < 0.1
        given = np.where(holes, np.nan, truth)
        filled = fit_density(given, method).imputation(given)
        covered += list(((filled.low < truth) & (truth < filled.high))[holes])
    assert 0.92 < np.mean(covered) < 0.99


@pytest.mark.parametrize(("rows", "width", "share"), [(60, 10, 0.2), (40, 10, 0.3), (100, 20, 0.2)])
def test_intervals_stay_useful_when_hardly_a_row_is_whole(random, rows, width, share):
    covered, reaches = [], []
    for _ in range(300 // rows // 2):
        truth = random.normal(size=(rows, width)) + random.normal(size=(rows, 1))
        holes = random.random(truth.shape) < share
        given = np.where(holes, np.nan, truth)
        filled = fit_density(given, "gaussian").imputation(given)
        covered += list(((filled.low < truth) & (truth < filled.high))[holes])
        reaches += list((filled.high - filled.values)[holes])
    assert 0.91 < np.mean(covered) < 0.985
    seen = rows * (1 - share)
    column_alone = stats.t.ppf(0.975, seen - 1) * np.sqrt(2 * (1 + 1 / seen))
    assert np.median(reaches) < column_alone


def test_an_amount_is_never_negative_but_a_balance_may_be(random, method):
    age = random.normal(40, 10, 200)
    spent = np.exp(age / 10 - 4 + random.normal(0, 0.5, 200))
    density = fit_density(np.c_[age, spent, spent * random.normal(size=200)], method)
    filled = density.imputation([[years, np.nan, np.nan] for years in (-20, 10, 25)])
    assert (filled.low[:, 1] >= 0).all()
    assert (filled.low[:, 1] <= filled.values[:, 1]).all()
    assert (filled.values[:, 1] < filled.high[:, 1]).all()
    assert (filled.low[:, 2] < 0).all()


def test_a_row_with_only_a_class_is_filled_from_that_class(iris, species, method):
    empty = pd.DataFrame(np.full((3, 4), np.nan))
    filled = fit_classifier(iris, species, method).imputation(empty, ["virginica", "setosa", None])
    means = [iris[100:].mean(axis=0), iris[:50].mean(axis=0), iris.mean(axis=0)]
    assert_allclose(filled.values, means, rtol=1e-3)
    assert filled.high.loc[1, 2] < 2 < 4 < filled.low.loc[0, 2]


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
