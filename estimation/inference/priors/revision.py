"""New priors from old: made robust, or moved on by data."""

import math
from typing import Any

import numpy as np

from estimation.distributions import (
    Discrete,
    Distribution,
    Family,
    Improper,
    Mixture,
    Updated,
    read_prior,
)
from estimation.errors import InputError
from estimation.fields import Number
from estimation.inference.fit import Fit
from estimation.inference.update import effective_prior, truncated
from estimation.models import Model

_SHARE = Number("The vague share", low=0, high=1)


def robust(data: Model, prior: Any, share: float = 0.2) -> Family:
    """`prior` with a vague component mixed in, which takes over if the data conflict with it.

    `data` says which model the prior is for, and `share` is the weight of the vague part.

    >>> print(robust(Binomial(7, 10), Beta(20, 30), share=0.2))
    0.8 × Beta(20, 30) + 0.2 × Beta(1, 1)
    """
    share, effective = _SHARE.check(share), effective_prior(prior, data)
    if not data.has_one_parameter:
        raise InputError("Only a prior for one parameter can be mixed with another.")
    data = data.about()
    if isinstance(effective, Improper):
        raise InputError("An improper prior is as vague as can be already.")
    if isinstance(prior, Discrete):
        low, high = data.support
        allowed = np.array([low <= value <= high for value in prior.values])
        weights = (1 - share) * effective.probabilities + share * allowed / allowed.sum()
        return Discrete(prior.values, tuple(weights))
    if math.isfinite(effective.sd):
        vague = data.vague_prior(effective.mean, effective.sd)
    else:
        low, high = effective.equal_tailed(0.7)
        vague = data.vague_prior(effective.median, (high - low) / 2)
    parts, shares = (
        (prior.components, prior.probabilities) if isinstance(prior, Mixture) else ((prior,), [1])
    )
    # A mixture is cut to the parameter's range as a whole, so what the cut takes is made up for.
    kept = math.exp(truncated(prior, data)[1]) if isinstance(prior, Distribution) else 1
    if kept < 1e-280:
        raise InputError("The prior lies too far outside the possible values to be mixed.")
    total = 1 - share + share * kept
    weights = [(1 - share) * each for each in shares] + [share * kept]
    return Mixture((*parts, vague), tuple(weight / total for weight in weights))


def next_prior(fit: Fit) -> Family:
    """The posterior as a prior that a scenario can hold. It is exact.

    `fit` is a result of `fit`.

    >>> print(next_prior(fit(Binomial(7, 10), Beta(2, 2))))
    Beta(9, 5)
    """
    if fit.posterior is None:
        raise InputError("There is no posterior yet.")
    if not fit.data.size:
        return read_prior(fit.stated_prior)
    return _moved_on(fit.stated_prior, fit.posterior, fit.data)


def _moved_on(stated: Any, posterior: Any, data: Model) -> Family:
    if isinstance(posterior, Mixture):
        triples = zip(stated.components, posterior.components, posterior.weights, strict=True)
        parts = [
            _moved_on(before, after, data) if weight else before
            for before, after, weight in triples
        ]
        return Mixture(tuple(parts), posterior.weights)
    if isinstance(posterior, Family):
        fields = posterior.to_dict()
        del fields["family"]
        return posterior.from_dict(fields)
    if isinstance(stated, Updated):
        return Updated(stated.prior, (*stated.data, data.to_dict()))
    return Updated(stated, (data.to_dict(),))
