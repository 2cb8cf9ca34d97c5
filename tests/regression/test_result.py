"""Awkward data, bad input, and what a result says."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from estimation import Beta, InputError, Laplace, Normal, links, regress
from estimation.regression.data import Rows
from estimation.regression.scenario import RegressionScenario
from estimation.regression.wording import coefficients_sheet
from estimation.sharing import regression as sharing

RANDOM = np.random.default_rng(0)
X, NOISE = RANDOM.normal(size=(200, 3)), RANDOM.normal(size=200)
Y = X @ [2, 0, -1] + NOISE


def said(line):
    return " ".join(line.notes)


@pytest.mark.parametrize("sigma", [None, 1])
def test_more_coefficients_than_points(sigma):
    line = regress(X[:6, 0], Y[:6], 9, Normal(0, 1), sigma)
    assert line.mle is None
    assert "10 coefficients and only 6 points" in said(line)
    assert all(each.hdi and each.confidence is None for each in line.parameters)
    assert np.isfinite([*line.map, line.log_evidence]).all()
    flat = regress(X[:6, 0], Y[:6], 9, sigma=sigma)
    assert flat.map is None
    assert_allclose(flat.predict(X[:6, 0]).some_mle, Y[:6])


def test_collinear_columns_share_their_weight_and_leave_the_others_alone():
    x = np.column_stack([X, 32 + 1.8 * X[:, 0]])
    line, without = regress(x, Y, prior=Normal(0, 1)), regress(X, Y)
    assert line.mle is None
    assert line.map[1] == pytest.approx(1.8 * line.map[4])
    assert [each.mle is None for each in line.parameters] == [True, True, False, False, True]
    assert_allclose(line.estimate(3).confidence, without.estimate(3).confidence)
    assert "collinear (“intercept”, “x1”, “x4”)" in said(line)
    assert "one of several" in said(regress(x, Y, prior=Laplace(0, 1)))


def test_a_laplace_prior_on_many_coefficients_gives_the_map_only():
    line = regress(X, Y, prior=Laplace(0, 0.03))
    assert (line.map[2], line.log_evidence, line.estimate(1).hdi) == (0, None, None)
    assert line.predict(X).credible is None
    assert "MAP only" in said(line)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([1, 2, None, 4], [1, 2, 3, 4]), "1 blank cell"),
        (([1, 2, 3], [1, np.inf, 3]), "Row 2 of “y” is too large"),
        ((pd.DataFrame({"a": [1, 2, 3], "b": 7}), [1, 2, 4]), "“b” is constant"),
        (([0.3, 0.1 + 0.2, 0.3], [1, 2, 4]), "“x” is constant"),
        (([5, 5, 5], [1, 2, 4], 3), "“x” is constant"),
        ((pd.DataFrame({"a": [1, 2], "town": ["Ely", "Rye"]}), [1, 2]), "“town” holds text"),
        (([1, 2, 3], [1, 2]), "x has 3 rows and y has 2"),
        (([], []), "at least 2 rows"),
        (([[1, 2], [3]], [1, 2]), "same length"),
        ((np.eye(51), np.ones(51)), "1 to 50 columns"),
        ((X, Y, 2), "polynomial takes one column"),
        ((X[:, 0], Y, 13), "at most 12"),
        ((X[:, 0] * 1e40, Y, 12), "out of range"),
        ((X, Y, 1, Beta(1, 1)), "not Beta"),
        ((X, Y, 1, Normal(1, 1)), "not Normal"),
        ((X, Y, 1, None, 0), "greater than 0"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(InputError, match=words):
        regress(*arguments)


@pytest.mark.parametrize(
    ("y", "settings", "kinds"),
    [
        (X[:, 0] + NOISE, {}, []),
        (X[:, 0] + NOISE, {"sigma": 1, "prior": Normal(0, 1)}, []),
        (X[:, 0] ** 2 + NOISE, {"degree": 2}, []),
        (np.cos(X[:, 0]) * 2 + NOISE, {}, ["bend"]),
        (np.sign(NOISE) * (4 + X[:, 0]), {}, ["spread"]),
        (NOISE + 9 * (np.arange(200) == 7), {}, ["outlier"]),
        (np.sin(np.arange(200) / 9) + NOISE, {}, ["order"]),
        (NOISE, {"sigma": 0.5}, ["noise"]),
        (X[:, 0] + NOISE, {"prior": Normal(0, 0.01)}, ["prior"]),
    ],
)
def test_residuals_that_contradict_the_model(y, settings, kinds):
    line = regress(X[:, 0], y, **settings)
    assert [each.kind for each in line.findings] == kinds
    assert len(line.notes) == len(kinds)


def test_a_true_model_is_seldom_contradicted():
    random = np.random.default_rng(1)
    fits = (regress(*random.normal(size=(2, size)), 3) for size in [10, 15, 40] * 100)
    assert sum(bool(line.findings) for line in fits) <= 9


def test_named_columns_are_matched_by_name():
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    line = regress(frame, pd.Series(Y, name="price"))
    expected = line.mle[0] + X[:4] @ line.mle[1:]
    assert_allclose(line.predict(frame[["c", "a", "b"]][:4].assign(town="Ely")), expected)
    assert_allclose(line.predict(X[0]).map, expected[:1])
    with pytest.raises(InputError, match="no column “b”"):
        line.predict(frame.rename(columns={"b": "d"}))


@pytest.mark.parametrize("prior", [None, Normal(0, 1), Laplace(0, 1)])
def test_a_result_travels(prior):
    scenario = RegressionScenario(Rows.read({"a'\n": X[:9, 0]}, Y[:9]), rows=8, level=0.9)
    if prior:
        scenario = RegressionScenario.from_dict(scenario.to_dict() | {"prior": prior})
    line = scenario.run()
    written = json.loads(json.dumps(line.to_dict(), allow_nan=False))
    assert pickle.loads(pickle.dumps(line)).to_dict() == written
    assert RegressionScenario.from_json(scenario.to_json()) == scenario
    assert links.decode_regression(links.encode_regression(scenario)) == scenario
    assert line.to_frame()["map"].tolist() == line.map.tolist()
    script = {}
    exec(sharing.python_code(line), script)
    assert script["result"].to_dict() == written
    assert "MAP" in [trace.name for trace in script["figure"].data]


@pytest.mark.parametrize("prior", [None, Normal(0, 5)])
def test_points_on_a_curve_give_its_coefficients_without_rounding_error(prior):
    x = np.arange(10.0)
    sheet = coefficients_sheet(regress(x, 0.1 * x**2 + 1, degree=2, prior=prior))
    assert sheet.rows == [["intercept", "1", "1"], ["x", "0", "0"], ["x²", "0.1", "0.1"]]


def test_a_coefficient_is_found_by_name_and_a_prediction_by_row():
    line = regress({"age": [0, 0, 2, 2]}, [0, 2, 4, 6])
    assert line.estimate("age").mle == pytest.approx(2)
    assert line.predict([1, 5])[1] == pytest.approx(11)
    with pytest.raises(InputError, match="called “height”"):
        line.estimate("height")
