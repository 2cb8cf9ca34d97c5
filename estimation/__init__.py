"""Exact Bayesian estimation: MLE, MAP and the whole posterior, side by side."""

from importlib import import_module
from typing import TYPE_CHECKING

from estimation.distributions import (
    Beta,
    Dirichlet,
    Discrete,
    Flat,
    Gamma,
    Jeffreys,
    Laplace,
    LogNormal,
    Mixture,
    Normal,
    NormalInverseGamma,
    Perks,
    StudentT,
    Uniform,
)
from estimation.errors import InputError
from estimation.inference.fit import Fit, fit
from estimation.models import (
    Binomial,
    Categorical,
    Exponential,
    NormalMean,
    NormalMeanVariance,
    Poisson,
)

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from estimation.analysis import Analysis, analyze
    from estimation.inference.comparison.empirical_bayes import learn_prior
    from estimation.inference.conflict import tail_probability
    from estimation.inference.prediction.forecast import predict
    from estimation.inference.prediction.planning import expected_width, observations_needed
    from estimation.inference.prediction.sequence import Updating, simulate
    from estimation.inference.priors.elicitation import prior_between, prior_worth, worth
    from estimation.inference.priors.revision import next_prior, robust
    from estimation.inference.priors.sensitivity import compare_priors, sweep
    from estimation.inference.questions.decision import decide
    from estimation.inference.questions.derived import Derived
    from estimation.inference.questions.hypothesis import hypothesis
    from estimation.inference.questions.plan import chance_of_success, plan
    from estimation.inference.variational import approximate
    from estimation.regression.result import Regression, regress
    from estimation.scenario import Scenario
else:
    _LOADED_ON_FIRST_USE = {
        "analysis": ("Analysis", "analyze"),
        "inference.comparison.empirical_bayes": ("learn_prior",),
        "inference.conflict": ("tail_probability",),
        "inference.prediction.forecast": ("predict",),
        "inference.prediction.planning": ("expected_width", "observations_needed"),
        "inference.prediction.sequence": ("Updating", "simulate"),
        "inference.priors.elicitation": ("prior_between", "prior_worth", "worth"),
        "inference.priors.revision": ("next_prior", "robust"),
        "inference.priors.sensitivity": ("compare_priors", "sweep"),
        "inference.questions.decision": ("decide",),
        "inference.questions.derived": ("Derived",),
        "inference.questions.hypothesis": ("hypothesis",),
        "inference.questions.plan": ("chance_of_success", "plan"),
        "inference.variational": ("approximate",),
        "regression.result": ("Regression", "regress"),
        "scenario": ("Scenario",),
    }

    def __getattr__(name):
        """What `fit` does not need is loaded on first use, to keep the import quick."""
        for module, names in _LOADED_ON_FIRST_USE.items():
            if name in names:
                return getattr(import_module(f"estimation.{module}"), name)
        if name in _LOADED_ON_FIRST_USE:
            return import_module(f"estimation.{name}")
        raise AttributeError(f"module 'estimation' has no attribute {name!r}")


__version__ = "0.2.1"

__all__ = [
    "Analysis",
    "Beta",
    "Binomial",
    "Categorical",
    "Dirichlet",
    "Discrete",
    "Exponential",
    "Fit",
    "Flat",
    "Gamma",
    "InputError",
    "Jeffreys",
    "Laplace",
    "LogNormal",
    "Mixture",
    "Normal",
    "NormalInverseGamma",
    "NormalMean",
    "NormalMeanVariance",
    "Perks",
    "Poisson",
    "Regression",
    "Scenario",
    "StudentT",
    "Uniform",
    "Updating",
    "analyze",
    "approximate",
    "chance_of_success",
    "compare_priors",
    "decide",
    "expected_width",
    "fit",
    "hypothesis",
    "learn_prior",
    "next_prior",
    "observations_needed",
    "plan",
    "plot",
    "predict",
    "prior_between",
    "prior_worth",
    "regress",
    "robust",
    "simulate",
    "sweep",
    "tail_probability",
    "worth",
]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def plot(result: "Fit | Derived | Analysis | Regression") -> "Figure":
    """Prior, likelihood and posterior with their estimates and intervals, as a Plotly figure.

    `result` comes from `fit`, `derived` or `analyze`. One from `regress` gives its curves and
    bands, or with several columns its coefficients.

    >>> figure = plot(fit(Binomial(7, 10), Beta(2, 2)))
    >>> "Posterior" in [trace.name for trace in figure.data]
    True
    """
    # Imported here so that a program that only computes never loads Plotly.
    from estimation.charts.standalone import as_plotly

    return as_plotly(result)
