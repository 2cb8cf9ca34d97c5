"""With a flat prior, against NIST's Statistical Reference Datasets and against mpmath."""

from pathlib import Path

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from statsmodels.api import OLS, add_constant
from statsmodels.datasets import longley

from estimation import regress

NIST = Path(__file__).parent.parent / "data" / "nist"
FILIP = [
    (-1467.48961422980, 298.084530995537),
    (-2772.17959193342, 559.779865474950),
    (-2316.37108160893, 466.477572127796),
    (-1127.97394098372, 227.204274477751),
    (-354.478233703349, 71.6478660875927),
    (-75.1242017393757, 15.2897178747400),
    (-10.8753180355343, 2.23691159816033),
    (-1.06221498588947, 0.221624321934227),
    (-0.670191154593408e-01, 0.142363763154724e-01),
    (-0.246781078275479e-02, 0.535617408889821e-03),
    (-0.402962525080404e-04, 0.896632837373868e-05),
]
NORRIS = [(-0.262323073774029, 0.232818234301152), (1.00211681802045, 0.429796848199937e-03)]
LONGLEY = [
    (-3482258.63459582, 890420.383607373),
    (15.0618722713733, 84.9149257747669),
    (-0.358191792925910e-01, 0.334910077722432e-01),
    (-2.02022980381683, 0.488399681651699),
    (-1.03322686717359, 0.214274163161675),
    (-0.511041056535807e-01, 0.226073200069370),
    (1829.15146461355, 455.478499142212),
]


def load(name):
    _, numbers = (NIST / f"{name}.txt").read_text().split("\n", 1)
    y, x = np.array(numbers.split(), float).reshape(-1, 2).T
    return x, y


def assert_certified(line, certified, digits=10):
    coefficients, errors = np.transpose(certified)
    freedom = len(line.rows) - len(certified)
    assert_allclose(line.mle, coefficients, rtol=10.0**-digits)
    assert_allclose(line.map, coefficients, rtol=10.0**-digits)
    # The posterior is a t, whose scale is the standard error.
    sds = [each.sd for each in line.parameters]
    assert_allclose(sds, errors * np.sqrt(freedom / (freedom - 2)), rtol=10.0**-digits)


def test_norris():
    line = regress(*load("norris"))
    assert_certified(line, NORRIS)
    assert line.noise == pytest.approx(0.884796396144373, rel=1e-11)


def test_longley():
    data = longley.load()
    assert_certified(regress(data.exog, data.endog), LONGLEY)


def test_filip():
    assert_certified(regress(*load("filip"), degree=10), FILIP)


def test_filip_given_as_ten_columns():
    x, y = load("filip")
    assert_certified(regress(x[:, None] ** np.arange(1, 11), y), FILIP, digits=6)


@pytest.mark.parametrize("base", [1, 0.1], ids=["wampler1", "wampler2"])
def test_wampler_without_noise(base):
    x, coefficients = np.arange(21.0), base ** np.arange(6.0)
    line = regress(x, np.polynomial.polynomial.polyval(x, coefficients).round(5), degree=5)
    assert_allclose(line.mle, coefficients, rtol=1e-8)
    assert "The fit is exact" in line.notes[0]


@pytest.mark.parametrize("size", [1, 100, 10_000], ids=["wampler3", "wampler4", "wampler5"])
def test_wampler_with_noise_that_no_quintic_can_fit(size):
    half = [759, -2048, 2048, -2048, 2523, -2048, 2048, -2048, 1838, -2048]
    x, noise = np.arange(21.0), np.array([*half, 2048, *half[::-1]])
    assert not (noise @ x[:, None] ** np.arange(6)).any()
    line = regress(x, np.polyval(np.ones(6), x) + size * noise, degree=5)
    assert_allclose(line.mle, 1, rtol=1e-7)


@pytest.mark.parametrize(("start", "step"), [(1990, 1), (1.7e9, 86400), (-3e-7, 1e-8)])
def test_degree_twelve_far_from_zero(start, step):
    x, y = start + step * np.arange(30), np.random.default_rng(1).normal(size=30)
    with mpmath.workdps(400):
        design = mpmath.matrix([[mpmath.mpf(each) ** power for power in range(13)] for each in x])
        exact = mpmath.lu_solve(design.T * design, design.T * mpmath.matrix(y))
        curve = [float(each) for each in design * exact]
    line = regress(x, y, degree=12)
    assert_allclose(line.mle, [float(each) for each in exact], rtol=1e-8)
    assert_allclose(line.predict(x).mle, curve, atol=1e-10)


def test_intervals_and_bands_match_statsmodels_over_several_blocks():
    random = np.random.default_rng(2)
    x = random.normal(5, 2, (10_000, 3))
    y = x @ [1, 0, -2] + random.normal(size=len(x))
    line, other = regress(x, y, level=0.9), OLS(y, add_constant(x)).fit()
    for name in ("confidence", "equal_tailed"):
        assert_allclose([getattr(each, name) for each in line.parameters], other.conf_int(0.1))
    bands, expected = line.predict(x[:300]), other.get_prediction(add_constant(x[:300]))
    assert_allclose(bands.confidence.T, expected.conf_int(alpha=0.1))
    assert_allclose(bands.predictive.T, expected.conf_int(obs=True, alpha=0.1))
