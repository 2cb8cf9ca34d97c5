import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from estimation.density import fit_density


def without(rows, row):
    rest = np.delete(rows, row, axis=0)
    mean, covariance = rest.mean(axis=0), np.cov(rest.T, bias=True)
    return stats.multivariate_normal.logpdf(rows[row], mean, covariance)


def test_gaussian_scores_equal_refitting(iris):
    exact = [-without(stats.zscore(iris), row) for row in range(150)]
    assert_allclose(fit_density(iris, "gaussian").outlier_scores(), exact)


def test_mixture_scores_equal_refitting_separate_clusters(clusters):
    exact = [
        -without(rows, row) - np.log((len(rows) - 1) / 449)
        for rows in np.split(stats.zscore(clusters), [300])
        for row in range(len(rows))
    ]
    assert_allclose(fit_density(clusters, "mixture").outlier_scores(), exact, atol=1e-6)


@pytest.mark.parametrize(("shape", "tolerance"), [((400, 3), 1e-8), ((5000, 1), 2e-3)])
@pytest.mark.parametrize("bandwidth", [0.05, 1])
def test_kernel_scores_equal_a_sum_over_the_others(random, shape, tolerance, bandwidth):
    rows = stats.zscore(random.standard_t(3, shape))
    kde = stats.gaussian_kde(rows.T, lambda kde: bandwidth * kde.scotts_factor())
    checked = np.argsort(-np.abs(rows[:, 0]))[np.r_[:40, 40 : len(rows) : 50]]
    kernel = stats.multivariate_normal(cov=kde.covariance)
    sums = [special.logsumexp(kernel.logpdf(np.delete(rows, i, 0) - rows[i])) for i in checked]
    scores = fit_density(rows, bandwidth=bandwidth).outlier_scores()[checked]
    assert_allclose(scores, np.log(len(rows) - 1) - np.array(sums), tolerance, tolerance)


def test_far_values_are_strangest_though_they_could_have_a_component(random, method):
    values = np.r_[random.normal(50, 4, 70).round(), 20, -15]
    assert list(np.argsort(-fit_density(values, method).outlier_scores())[:2]) == [71, 70]


def test_a_hole_neither_makes_nor_hides_an_outlier(random, method):
    rows = random.normal(size=(400, 4))
    rows[::4, 1:3] = np.nan
    rows[0, 0] = 9
    scores, holed = fit_density(rows, method).outlier_scores(), np.isnan(rows[:, 1])
    assert scores.argmax() == 0
    assert np.median(scores[holed]) == pytest.approx(np.median(scores[~holed]), abs=0.5)


@pytest.mark.parametrize(
    ("rows", "few", "width", "distance", "spread"),
    [(490, 10, 1, 90, 1), (490, 10, 1, 8, 0.1), (28, 2, 1, 20, 0), (285, 15, 8, 12, 0.2)],
)
def test_a_small_far_clump_is_strangest(random, method, rows, few, width, distance, spread):
    clump = random.normal(distance * np.eye(width)[0], spread, (few, width))
    points = np.vstack([clump, random.normal(size=(rows, width))])
    points = points @ random.normal(size=(width, width))
    points[::9, 1:2] = np.nan
    for bandwidth in 0.1, 1:
        scores = fit_density(points, method, bandwidth=bandwidth).outlier_scores()
        assert scores[:few].min() > scores[few:].max()


def test_a_mixture_finds_a_clump_between_its_clusters(random):
    values = random.normal(np.repeat([50, 0, 100], [10, 250, 240]))
    scores = fit_density(values, "mixture").outlier_scores()
    assert scores[:10].min() > scores[10:].max()


def test_a_sizeable_cluster_is_not_strange(random):
    values = random.normal(np.repeat([6, 0, 100], [1, 400, 100]))
    assert fit_density(values, "mixture").outlier_scores().argmax() == 0
