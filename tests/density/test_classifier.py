import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from estimation import InputError
from estimation.density import fit_classifier

ORACLES = {
    "gaussian": lambda rows: stats.multivariate_normal(rows.mean(0), np.cov(rows.T, bias=True)).pdf,
    "kde": lambda rows: lambda points: stats.gaussian_kde(rows.T)(points.T),
}


@pytest.mark.parametrize("name", ORACLES)
def test_probabilities_follow_bayes_rule(random, name):
    groups = random.normal(0, 1, (90, 2)), random.normal(1, 2, (30, 2))
    points = np.vstack(groups)
    classifier = fit_classifier(points, ["z"] * 90 + ["a"] * 30, name)
    joint = np.column_stack([len(rows) * ORACLES[name](rows)(points) for rows in groups])
    assert list(classifier.classes) == ["z", "a"]
    assert_allclose(classifier.probabilities(points), joint / joint.sum(axis=1, keepdims=True))
    assert_allclose(classifier.probabilities([np.nan, np.nan]), [[0.75, 0.25]])


def test_iris_is_told_apart(iris, species, method):
    validation = fit_classifier(iris, species, method).cross_validate()
    assert validation.accuracy >= 0.95
    assert_array_equal(validation.confusion.sum(axis=1), [50, 50, 50])
    assert validation.confusion[0, 0] == 50


def test_validation_sees_through_memorising(random):
    points, labels = random.normal(size=(400, 3)), random.integers(2, size=400)
    classifier = fit_classifier(points, labels, "kde").tuned(bandwidth=0.02)
    assert_array_equal(classifier.predict(points), labels)
    assert classifier.cross_validate().accuracy == pytest.approx(0.5, abs=0.08)


def test_validation_of_a_long_table_reaches_the_bayes_rate(random):
    labels = random.integers(2, size=200_000)
    validation = fit_classifier(random.normal(2 * labels), labels).cross_validate()
    assert validation.tested == 20_000
    assert validation.accuracy == pytest.approx(stats.norm.cdf(1), abs=0.01)


def test_mixtures_solve_a_chequerboard(random):
    squares = random.integers(3, size=(600, 2))
    points, labels = squares + random.normal(0, 0.1, (600, 2)), squares.sum(axis=1) % 2
    assert fit_classifier(points, labels, "mixture").cross_validate().accuracy > 0.99


def test_regions_are_predictions_with_the_other_columns_unknown(iris, species, method):
    classifier = fit_classifier(iris, species, method)
    (x, y), probabilities, winners = classifier.regions((3, 0), size=20)
    line = np.full((20, 4), np.nan)
    line[:, 3] = x
    assert_allclose(classifier.regions([3], size=20).probabilities, classifier.probabilities(line))
    line[:, 0] = y[7]
    assert_allclose(probabilities[7], classifier.probabilities(line))
    assert_array_equal(classifier.classes[winners[7]], classifier.predict(line))


def test_a_class_with_one_row_owns_its_neighbourhood(clusters, method):
    points, labels = np.vstack([clusters, [-10, 20]]), ["a"] * 300 + ["b"] * 150 + ["lone"]
    classifier = fit_classifier(points, labels, method)
    assert list(classifier.predict([[-9, 21], [0, 0]])) == ["lone", "a"]
    assert classifier.cross_validate().accuracy == pytest.approx(450 / 451)
    assert "“lone” has too few values" in classifier.notes[0]


@pytest.mark.parametrize("value", [np.nan, 20])
def test_a_column_may_be_empty_or_constant_within_a_class(clusters, method, value):
    clusters[300:, 1] = value
    classifier = fit_classifier(clusters, np.arange(450) >= 300, method)
    assert list(classifier.predict([[12, 19.9], [0, 0]])) == [True, False]
    assert classifier.cross_validate().accuracy == 1


@pytest.mark.parametrize("missing", [None, np.nan, "", pd.NA])
def test_rows_without_a_label_are_predicted_but_not_fitted(missing):
    classifier = fit_classifier([1, 2, 8, 9, 8.5], ["low", "low", "high", "high", missing])
    assert_allclose(classifier.priors, [0.5, 0.5])
    assert list(classifier.predict([8.5])) == ["high"]
    assert "1 row with no label" in classifier.notes[0]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["a"] * 150, "labels have 1"),
        (range(150), "2 to 50 classes"),
        ([0, 1], "each of the 150 rows"),
        ([{}] * 150, "text or a number"),
    ],
)
def test_bad_labels_are_refused(iris, labels, message):
    with pytest.raises(InputError, match=message):
        fit_classifier(iris, labels)
