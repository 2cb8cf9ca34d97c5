"""Variational inference: the simple distribution q that is nearest to a posterior."""

from typing import Any

from estimation.distributions import Continuous, NormalInverseGamma
from estimation.errors import InputError, quoted
from estimation.inference.fit import Fit
from estimation.inference.variational.base import Approximation, Iteration
from estimation.inference.variational.gaussian import GaussianApproximation
from estimation.inference.variational.mean_field import Factors, MeanFieldApproximation

__all__ = [
    "Approximation",
    "Factors",
    "GaussianApproximation",
    "Iteration",
    "MeanFieldApproximation",
    "approximate",
]


def approximate(result: Fit, start: Any = None) -> GaussianApproximation | MeanFieldApproximation:
    """Maximise the ELBO for the model, data and prior of `result`, from the q `start` if given.

    >>> round(approximate(fit(NormalMean(4, 3, sigma=1))).q.sd, 3)
    0.5
    """
    if not isinstance(result, Fit):
        raise InputError(f"Only the result of `fit` can be approximated, not {quoted(result)}.")
    if isinstance(result.posterior, Continuous):
        return GaussianApproximation(result, start)
    if isinstance(result.posterior, NormalInverseGamma):
        return MeanFieldApproximation(result, start)
    if result.posterior is None:
        raise InputError(" ".join(["There is no posterior to approximate.", *result.notes]))
    raise InputError(
        "Variational inference takes the normal model, or a one-parameter model with a "
        "continuous prior."
    )
