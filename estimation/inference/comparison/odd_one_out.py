"""Exactly one of these groups is special: which?"""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from estimation.distributions import Continuous
from estimation.errors import InputError
from estimation.fields import LARGEST, Number
from estimation.inference.fit import Fit
from estimation.models import Model


def odd_one_out(fits: Sequence[Fit], ordinary: float, special: float) -> list[float]:
    """Each group's probability of having the `special` value, when all others have the `ordinary`.

    Every group starts out equally likely to be the one.
    """
    data = fits[0].data
    ordinary, special = (
        check_value(data, "ordinary", ordinary),
        check_value(data, "special", special),
    )
    usual, unusual = np.transpose([_log_likelihood(fit, [ordinary, special]) for fit in fits])
    ruled_out = usual == -np.inf
    with np.errstate(invalid="ignore"):
        # A group that cannot be ordinary must be the special one.
        scores = np.where(ruled_out, unusual, -np.inf) if ruled_out.any() else unusual - usual
    if ruled_out.sum() > 1 or scores.max() == -np.inf:
        raise InputError("These data are impossible with one special group and the rest ordinary.")
    return list(softmax(scores).tolist())


def check_value(data: Model, name: str, value: float) -> float:
    low, high = data.limits()
    return Number(f"The {name} value", low=max(low, -LARGEST), high=min(high, LARGEST)).check(value)


def _log_likelihood(fit: Fit, values: list[float]) -> list[float]:
    """Up to a constant, and averaged over any other parameter."""
    if fit.data.has_one_parameter:
        return list(fit.data.about().likelihood.logpdf(values)) if fit.data.size else [0, 0]
    after, before = fit.marginal(), fit.prior_marginal()
    if not isinstance(after, Continuous):
        raise InputError(f"{fit.name} has no posterior yet.")
    return list(
        after.logpdf(values) - (before.logpdf(values) if isinstance(before, Continuous) else 0)
    )
