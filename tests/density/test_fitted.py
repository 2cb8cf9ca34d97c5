"""What holds for every method."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from estimation import InputError
from estimation.density import MOST_KERNEL_ROWS, fit_classifier, fit_density

NAN = np.nan


def test_marginals_are_integrals_of_the_joint(clusters, method):
    density = fit_density(clusters, method)
    x, y, joint = density.grid(size=150)
    assert joint[30, 40] == pytest.approx(np.exp(density.logpdf([x[40], y[30]])[0]))
    assert_allclose(density.grid((1, 0), size=150).density, joint.T)
    wide = np.linspace(-80, 100, 3000)
    integral = np.trapezoid(np.exp(density.logpdf(np.c_[np.full(3000, x[40]), wide])), wide)
    assert density.curve(0, size=150).density[40] == pytest.approx(integral)
    assert np.exp(density.logpdf([x[40], NAN])[0]) == pytest.approx(integral)


def test_units_change_nothing(iris, species, method):
    iris[::7, 1] = NAN
    scale, shift = np.array([1e-9, 2.54, 1e12, 1]), np.array([0, -40, 3e12, 273.15])
    other = iris * scale + shift
    before, after = (fit_density(points, method, prior_strength=3) for points in (iris, other))
    assert after.held_out() == pytest.approx(before.held_out())
    assert_allclose(after.outlier_scores(), before.outlier_scores(), atol=1e-6)
    assert_allclose(after.imputation(other).low, before.imputation(iris).low * scale + shift)
    assert_array_equal(after.quantize(6).labels, before.quantize(6).labels)
    assert_allclose(after.logpdf(other)[1], before.logpdf(iris)[1] - np.log(scale).sum())
    assert_allclose(
        fit_classifier(other, species, method).probabilities(other),
        fit_classifier(iris, species, method).probabilities(iris),
        atol=1e-6,
    )


def test_scores_can_be_had_in_the_datas_units(iris, method):
    density, shift = fit_density(iris, method), np.log(iris.std(axis=0)).sum()
    assert density.held_out(units="data") == pytest.approx(density.held_out() - shift)
    assert_allclose(density.outlier_scores(units="data"), density.outlier_scores() + shift)


def test_a_kernels_width_can_be_set_in_the_datas_units():
    density = fit_density([0, 100], bandwidth=3)
    narrow = density.tuned(bandwidth=density.bandwidth_for(2))
    assert_allclose(narrow.logpdf([1]), stats.norm.logpdf(1, 0, 2) - np.log(2))


def test_a_frames_columns_are_matched_by_name(clusters, method):
    clusters[::9, 0] = NAN
    frame = pd.DataFrame(clusters, index=range(1000, 1450), columns=["x", "y"]).astype("Float64")
    other, plain = frame.assign(note="text")[["y", "note", "x"]], fit_density(clusters, method)
    density = fit_density(frame, method)
    assert_allclose(density.logpdf(other), plain.logpdf(clusters))
    assert_allclose(density.logpdf(other.iloc[1]), plain.logpdf(clusters[1]))
    assert_allclose(density.curve("y"), plain.curve(1))
    expected = pd.DataFrame(plain.impute(clusters), frame.index, frame.columns)[["y", "x"]]
    pd.testing.assert_frame_equal(density.impute(other), expected)
    chances = fit_classifier(frame, ["a"] * 300 + ["b"] * 150, method).probabilities(other)
    assert_allclose(chances.loc[[1001, 1449], ["a", "b"]], np.eye(2), atol=1e-6)
    with pytest.raises(InputError, match="“x”, which these points lack"):
        density.logpdf(frame.rename(columns={"x": "z"}))
    with pytest.raises(InputError, match="“note” does not hold"):
        fit_density(other)


def test_results_pickle(iris, species, method):
    density, classifier = fit_density(iris, method), fit_classifier(iris, species, method)
    results = density.held_out(), density.outlier_scores(), density.quantize(2), density.grid()
    again, other, _ = pickle.loads(pickle.dumps((density, classifier, results)))
    assert_array_equal(again.logpdf(iris), density.logpdf(iris))
    assert_array_equal(other.predict(iris), classifier.predict(iris))


def test_fitting_leaves_the_process_alone(iris, monkeypatch):
    def work():
        return fit_density(iris, "mixture").quantize(3).error

    before = work()
    monkeypatch.delattr("warnings.catch_warnings")
    assert work() == before


def test_every_run_is_the_same(iris, method):
    first, second = fit_density(iris, method), fit_density(iris, method)
    assert first.held_out() == second.held_out()
    assert_array_equal(first.outlier_scores(), second.outlier_scores())
    assert_array_equal(first.quantize(7).centers, second.quantize(7).centers)


def test_tuning_equals_fitting_again(iris, method):
    density = fit_density(iris, method)
    before = density.held_out()
    tuned = density.tuned(bandwidth=0.4).tuned(prior_strength=30)
    fresh = fit_density(iris, method, bandwidth=0.4, prior_strength=30)
    assert tuned.held_out() == fresh.held_out()
    assert_array_equal(tuned.grid().density, fresh.grid().density)
    assert density.held_out() == before


def test_held_out_with_five_rows_leaves_out_each():
    values = np.array([1.0, 2.5, 3.0, 7.0, 4.2])
    standard = stats.zscore(values)
    rests = [np.delete(standard, row) for row in range(5)]
    exact = stats.norm.logpdf(standard, np.mean(rests, axis=1), np.std(rests, axis=1))
    assert fit_density(values, "gaussian").held_out() == pytest.approx(exact.mean())
    assert fit_density(values[:4]).held_out() is None


def test_held_out_prefers_the_true_model(clusters):
    mixture, kde, gaussian = (
        fit_density(clusters, method).held_out() for method in ("mixture", "kde", "gaussian")
    )
    assert mixture > kde > gaussian


@pytest.mark.parametrize("decimals", [0, 9])
def test_held_out_shows_overfitting_even_with_ties(random, decimals):
    density = fit_density(random.normal(0, 3, 800).round(decimals))
    narrow, usual, wide = (density.tuned(bandwidth=b).held_out() for b in (0.02, 1, 8))
    assert usual == pytest.approx(-stats.norm.entropy(), abs=0.03)
    assert usual > max(narrow, wide) + 0.1


def test_progress_climbs_to_one(clusters, method):
    clusters[::9, 0] = NAN
    labels = np.arange(450) < 300
    density, classifier = fit_density(clusters, method), fit_classifier(clusters, labels, method)
    for job, arguments in [
        (fit_density, (clusters, method)),
        (fit_classifier, (clusters, labels, method)),
        (density.held_out, ()),
        (density.outlier_scores, ()),
        (density.imputation, (clusters,)),
        (density.quantize, (3,)),
        (classifier.predict, (clusters,)),
        (classifier.cross_validate, ()),
    ]:
        shares = [0]
        job(*arguments, progress=shares.append)
        assert shares == sorted(shares)
        assert shares[-1] == 1


def test_an_empty_row_changes_nothing(iris, method):
    padded = np.vstack([iris, [NAN] * 4])
    density = fit_density(padded, method)
    assert_allclose(density.logpdf(padded), [*fit_density(iris, method).logpdf(iris), NAN])
    scores = density.outlier_scores()
    assert scores[-1] == scores.min()
    assert density.notes == ("The fit leaves out 1 empty row.",)


def test_collinear_columns_fill_each_other(random, method):
    parts = random.integers(0, 20, (200, 2)).astype(float)
    density = fit_density(np.c_[parts, parts.sum(axis=1)], method)
    assert_allclose(density.impute([[3, 9, NAN], [NAN, 4, 15]]), [[3, 9, 12], [11, 4, 15]], 1e-4)
    assert density.held_out() > 0
    assert "collinear" in density.notes[0]


@pytest.mark.parametrize(
    "points",
    [
        [1, 2],
        [0, 0, 0, 0, 0, 1],
        [[1, 2, 3], [2, 1, 7]],
        [[0, 1], [5, 2]] * 20,
        np.repeat(np.eye(3), [2, 4, 4], axis=0),
        np.c_[np.arange(90) % 7, np.eye(3)[np.arange(90) % 3], np.eye(2)[np.arange(90) % 2]],
        [1e-200, 2e-200, 5e-200, NAN],
        [[1e140, 1], [-1e140, 2], [0, 4], [NAN, 3], [5, NAN], [NAN, NAN]],
    ],
)
def test_awkward_tables_give_finite_results(points, method):
    density = fit_density(points, method)
    filled = density.imputation(points)
    far = density.logpdf(np.full(np.shape(points), 1e150))
    results = density.outlier_scores(), density.curve().density, density.quantize(2).centers
    assert all(np.isfinite(result).all() for result in (*results, far, filled.low, filled.high))
    assert density.logpdf(filled.values[:0]).shape == (0,)


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        ([], {}, "no points"),
        ([3], {}, "1 value"),
        ([[1, NAN], [2, NAN]], {}, "Column 2 has 0 values"),
        ([[1, 5], [2, 5]], {"names": ["age", "year"]}, "“year” is constant"),
        ([0.3, 0.1 + 0.2], {}, "constant"),
        ([1, 2, -np.inf], {}, "Row 3 .* infinite"),
        ([[1, 2], [3]], {}, "equal length"),
        (["one", "two"], {}, "real numbers"),
        ([1j, 2], {}, "real numbers"),
        (np.zeros((2, 2, 2)), {}, "shape"),
        (np.eye(51), {}, "at most 50 columns"),
        (np.arange(2 * MOST_KERNEL_ROWS + 2).reshape(-1, 2), {}, "at most 20,000 rows"),
        ([[1, NAN], [2, NAN], [NAN, 1], [NAN, 2]], {}, "two rows with no missing"),
        ([1, 2], {"method": "spline"}, "Unknown method"),
        ([1, 2], {"bandwidth": 0}, "bandwidth"),
        ([1, 2], {"bandwidth": "scott"}, "bandwidth"),
        ([1, 2], {"prior_strength": NAN}, "prior strength"),
        ([1, 2], {"names": ["a", "b"]}, "2 names"),
    ],
)
def test_bad_tables_are_refused(points, options, message):
    with pytest.raises(InputError, match=message):
        fit_density(points, **options)


@pytest.mark.parametrize(
    ("use", "argument", "message"),
    [
        ("logpdf", [1, 2, 3], "has 4 columns"),
        ("impute", [[1, 2, NAN, np.inf]], "infinite"),
        ("curve", 4, "index"),
        ("grid", (1, 1), "different"),
        ("grid", (0, 1, 2), "two columns"),
        ("quantize", 0, "whole number"),
        ("quantize", 2.5, "whole number"),
        ("quantize", 151, "different rows"),
    ],
)
def test_bad_requests_are_refused(iris, use, argument, message):
    with pytest.raises(InputError, match=message):
        getattr(fit_density(iris), use)(argument)


@pytest.mark.parametrize("seed", range(3))
def test_collinear_columns_with_holes_keep_their_spread(seed):
    random = np.random.default_rng(seed)
    amounts = random.lognormal(size=(120, 1))
    points = np.c_[np.eye(4)[random.integers(4, size=120)], amounts, 2 * amounts]
    (fit,) = fit_density(
        np.where(random.random((120, 6)) < 0.1, NAN, points), "gaussian"
    ).components
    assert_allclose(fit.sd, points.std(axis=0), rtol=0.2)


def test_a_fit_to_some_of_the_rows_still_answers_for_all(random, method):
    points = random.normal(size=(3000, 2)) + np.repeat([[0], [9]], 1500, axis=0)
    points[::7, 0], points[[5, 2000]] = NAN, [[30, -30], [NAN, 60]]
    density = fit_density(points, method, most_rows=300)
    assert "random 300 of the 3,000 rows" in " ".join(density.notes)
    assert set(np.argsort(-density.outlier_scores())[:2]) == {5, 2000}
    assert_array_equal(density.quantize(2).labels[6:], np.arange(6, 3000) >= 1500)
    labels = np.repeat(["a", "b", "rare"], [1500, 1499, 1])
    classifier = fit_classifier(points, labels, method, most_rows=300)
    assert_allclose(classifier.priors, np.array([1500, 1499, 1]) / 3000)


@pytest.mark.parametrize("bandwidth", [0.05, 0.3, 1, 5])
def test_a_kernel_estimates_grid_is_scipys_even_far_from_the_rows(bandwidth):
    points = np.random.default_rng(0).normal(size=(60, 2)) @ [[1, 8], [0, 3]]
    points[0] = 9, -40
    x, y, found = fit_density(points, bandwidth=bandwidth).grid(size=45)
    exact = stats.gaussian_kde(points.T, bandwidth * 60 ** (-1 / 6))
    logs = exact.logpdf(np.reshape(np.meshgrid(x, y), (2, -1)))
    assert found.ravel() == pytest.approx(np.exp(logs), rel=1e-9, abs=1e-300)


@pytest.mark.parametrize("bandwidth", [0.1, 1, 4])
def test_a_kernel_estimates_contours_hold_their_shares(bandwidth):
    points = np.random.default_rng(0).lognormal(size=(80, 2))
    exact, shares = stats.gaussian_kde(points.T, bandwidth * 80 ** (-1 / 6)), [0.25, 0.6, 0.9]
    heights = fit_density(points, bandwidth=bandwidth).contour_heights([0, 1], shares)
    held = (exact(exact.resample(20_000, seed=0))[:, None] > heights).mean(axis=0)
    assert held == pytest.approx(shares, abs=0.025)
