"""The package behaves as Python's scientific libraries do."""

import doctest
import inspect
import pickle
import subprocess
import sys
import tomllib

import numpy as np
import pytest
from scipy import stats

import estimation
from estimation import Beta, Binomial, InputError, fit, predict
from estimation.inference.comparison.contrast import Contrast, Ratio
from estimation.numerics.roots import solve
from support.server import ROOT

E = estimation
RESULTS = "Fit", "Regression"  # only the package makes these
COIN = fit(Binomial(7, 10), Beta(2, 2))
# Each with SciPy's own version of it.
PAIRS = {
    "beta": (COIN.posterior, stats.beta(9, 5)),
    "gamma": (E.Gamma(3, 2), stats.gamma(3, scale=0.5)),
    "normal": (E.Normal(1, 2), stats.norm(1, 2)),
    "laplace": (E.Laplace(1, 2), stats.laplace(1, 2)),
    "t": (E.StudentT(4, 1, 2), stats.t(4, 1, 2)),
    "lognormal": (E.LogNormal(0, 0.5), stats.lognorm(0.5)),
    "uniform": (E.Uniform(1, 3), stats.uniform(1, 2)),
    "variance": (E.NormalInverseGamma(0, 1, 3, 2).marginals[1], stats.invgamma(3, scale=2)),
    "product": (fit(Binomial(7, 10), E.Uniform(-1, 2)).posterior, stats.beta(8, 4)),
    "mixture": (E.Mixture([Beta(2, 1), Beta(1, 2)], [1, 1]), stats.uniform()),
    "discrete": (E.Discrete([0, 1, 2], [9, 42, 49]), stats.binom(2, 0.7)),
    "successes": (predict(COIN, 20).posterior, stats.betabinom(20, 9, 5)),
    "events": (predict(fit(E.Poisson(3, 2)), 2).posterior, stats.nbinom(4, 0.5)),
    "wait": (predict(fit(E.Exponential(3, 2)), 2).posterior, stats.betaprime(2, 4, scale=2)),
    "average": (predict(fit(E.NormalMean(1, 0, sigma=2)), 1).posterior, stats.norm(0, 8**0.5)),
    "difference": (Contrast(E.Normal(1, 3), E.Normal(2, 4), relative=False), stats.norm(1, 5)),
    "ratio": (Ratio(Contrast(E.Gamma(4, 1), E.Gamma(3, 1), relative=True)), stats.betaprime(3, 4)),
}


@pytest.mark.parametrize("name", PAIRS)
def test_arrays_in_and_out(name):
    ours, theirs = PAIRS[name]
    shares = [[0.025, 0.3], [0.6, 0.975]]
    x = theirs.ppf(shares)
    density = theirs.pmf if hasattr(theirs, "pmf") else theirs.pdf
    assert ours.quantile(shares) == pytest.approx(x, rel=1e-7)
    assert ours.cdf(x.tolist()) == pytest.approx(theirs.cdf(x), rel=1e-7)
    assert ours.pdf(x) == pytest.approx(density(x), rel=1e-7)
    assert ours.probability(high=x) == pytest.approx(theirs.cdf(x), rel=1e-7)
    assert ours.quantile([0, 1]).tolist() == list(theirs.support())
    assert isinstance(ours.quantile(0.5), float)
    assert ours.quantile([]).shape == ours.cdf([]).shape == (0,)
    assert np.isnan(ours.cdf([np.nan])).all()
    with pytest.raises(InputError, match="at most 1"):
        ours.quantile([0.5, 95])


@pytest.mark.parametrize("name", PAIRS)
def test_samples_follow_the_distribution_and_survive_pickling(name):
    ours, theirs = PAIRS[name]
    draws = ours.sample(4000, seed=1)
    x = theirs.ppf([0.1, 0.3, 0.6, 0.9])
    assert (draws[:, None] <= x).mean(axis=0) == pytest.approx(theirs.cdf(x), abs=0.03)
    assert (pickle.loads(pickle.dumps(ours)).sample(4000, seed=1) == draws).all()


def test_joint_samples_have_a_column_a_parameter():
    assert E.Dirichlet([1, 3]).sample(4000, seed=1).mean(axis=0) == pytest.approx(
        [0.25, 0.75], 0.03
    )
    assert E.Dirichlet([1, 3, 2]).pdf([[0.2, 0.5, 0.3]]) == pytest.approx([60 * 0.25 * 0.3])
    draws = E.NormalInverseGamma(5, 2, 6, 10).sample(4000, seed=1)
    assert [*draws.mean(axis=0), draws[:, 0].var()] == pytest.approx([5, 2, 1], rel=0.06)


@pytest.mark.parametrize(
    ("frozen", "ours"),
    [
        (stats.beta(2, b=5), Beta(2, 5)),
        (stats.gamma(2, scale=4), E.Gamma(2, 0.25)),
        (stats.expon(scale=2), E.Gamma(1, 0.5)),
        (stats.chi2(4), E.Gamma(2, 0.5)),
        (stats.norm(1, 2), E.Normal(1, 2)),
        (stats.Normal(mu=1, sigma=2), E.Normal(1, 2)),
        (stats.t(3, 1, 2), E.StudentT(3, 1, 2)),
        (stats.cauchy(), E.StudentT(1, 0, 1)),
        (stats.laplace(scale=2), E.Laplace(0, 2)),
        (stats.lognorm(0.5, scale=np.e), E.LogNormal(1, 0.5)),
        (stats.uniform(0.25, 0.5), E.Uniform(0.25, 0.75)),
        (stats.dirichlet([1, 2]), E.Dirichlet([1, 2])),
        (stats.normal_inverse_gamma(1, 2, 3, 4), E.NormalInverseGamma(1, 2, 3, 4)),
        (stats.rv_discrete(values=([0, 1], [0.5, 0.5])), E.Discrete([0, 1], [0.5, 0.5])),
    ],
)
def test_scipy_priors(frozen, ours):
    assert estimation.distributions.read_prior(frozen) == ours


def test_scipy_priors_fit_or_say_why_not():
    assert fit(Binomial(7, 10), stats.beta(2, 5)).posterior == Beta(9, 8)
    assert E.Mixture([stats.beta(2, 5)], [1]).components == (Beta(2, 5),)
    for frozen, cause in [
        (stats.gamma(2, 3), "scale="),
        (stats.beta(2, 2, 0, 100), "no loc or scale"),
        (stats.weibull_min(2), "weibull_min"),
        (stats.binom(3, 0.5), "binom"),
        (stats.beta([1, 2], 2), "one valid number"),
        (stats.norm(0, -1), "one valid number"),
        (stats.beta, "its parameters"),
    ]:
        with pytest.raises(InputError, match=cause):
            fit(Binomial(7, 10), frozen)


@pytest.mark.parametrize("name", estimation.__all__)
def test_every_exported_name_gives_its_parameters_and_an_example_that_runs(name):
    exported = getattr(estimation, name)
    text = inspect.getdoc(exported)
    parameters = () if name in RESULTS else inspect.signature(exported).parameters
    assert [each for each in parameters if each not in text] == []
    scope = {"estimation": estimation} | {
        each: getattr(estimation, each) for each in estimation.__all__
    }
    example = doctest.DocTestParser().get_doctest(text, scope, name, None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example)
    assert outcome.attempted
    assert not outcome.failed


def test_internals_do_not_show():
    assert set(dir(estimation)) == {*estimation.__all__, "__version__"}
    for shown in (dir(COIN.posterior), dir(Beta), dir(PAIRS["product"][0])):
        assert {"cdf", "hdi", "sample"} <= set(shown)
        assert not {"edges", "rungs", "bulk", "lumps", "unchecked", "draw"} & set(shown)


def test_version_types_and_a_light_import():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    assert project["tool"]["hatch"]["version"]["path"] == "estimation/__init__.py"
    assert f"## {estimation.__version__}" in (ROOT / "CHANGELOG.md").read_text("utf-8")
    assert (ROOT / "estimation/py.typed").exists()
    code = "import sys; from estimation import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"scipy.stats", "scipy.optimize", "pandas", "plotly", "streamlit"} & set(loaded)


def test_analyses_are_loaded_on_first_use():
    code = "import sys, estimation; print(*sys.modules); estimation.analysis.Analysis"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"estimation.analysis", "estimation.scenario"} & set(loaded)


def test_a_refusal_inside_a_root_search_reaches_the_user():
    def refuses(x):
        if 0 < x < 1:
            raise InputError("No.")
        return x - 0.5

    with pytest.raises(InputError):
        solve(refuses, 0, 1)
    assert solve(lambda x: x + 1, 0, 1) == 0
