"""Somewhere sensible to start adjusting from."""

import math
from typing import Any

import numpy as np

from estimation.distributions import (
    Continuous,
    Discrete,
    Family,
    Flat,
    Improper,
    Jeffreys,
    Joint,
    Mixture,
    Perks,
)
from estimation.errors import InputError
from estimation.fields import fields_of
from estimation.inference.update import effective_prior
from estimation.models import Model
from estimation.numerics import Interval


def plausible_range(data: Model) -> Interval:
    """The values of the first parameter that data like these make worth considering."""
    prior: Any = data.suggested_prior()
    marginal: Any = prior.marginals[0] if isinstance(prior, Joint) else prior
    low, high = marginal.support
    center, width = marginal.bulk
    return max(low, center - 4 * width), min(high, center + 4 * width)


def starting_prior(family: type[Family], data: Model, current: Family | None) -> Family:
    """A member of `family` that resembles the `current` prior, as far as one can."""
    if family in (Flat, Jeffreys, Perks):
        return family()
    try:
        like = effective_prior(current or data.suggested_prior(), data)
    except InputError:
        like = None
    if like is not None and isinstance(current, family):
        return current
    if family is Mixture:
        first = current if like and isinstance(current, Continuous) else data.suggested_prior()
        return Mixture((first, data.suggested_prior()), (0.5, 0.5))
    if isinstance(like, family):
        return like
    if like is None or isinstance(like, Improper) or not 0 < getattr(like, "sd", 0) < math.inf:
        like = data.suggested_prior()
    if isinstance(like, family):
        return like
    if family is Discrete:
        values = np.unique([_rounded(like.quantile(share), like.sd) for share in (0.2, 0.5, 0.8)])
        return Discrete(tuple(values), (1,) * len(values))
    try:
        fields = family.matching(like.mean, like.sd).to_dict()
    except (ValueError, ZeroDivisionError):
        return family.matching(0.5, 0.2)  # the family cannot go where the prior is
    del fields["family"]
    for name, value in fields.items():
        is_location = getattr(fields_of(family)[name], "scale", "") == "location"
        fields[name] = _rounded(value, like.sd if is_location else abs(value))
    return family(**fields)


def _rounded(value: float, scale: float) -> float:
    return round(value, 1 - math.floor(math.log10(scale))) if scale else value
