"""Bayes' rule, for every kind of prior."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from estimation.distributions import (
    FAMILIES,
    Continuous,
    Dirichlet,
    Discrete,
    Distribution,
    Family,
    Flat,
    Improper,
    Jeffreys,
    Joint,
    Mixture,
    Perks,
    Product,
    Updated,
)
from estimation.errors import InputError, inside
from estimation.models import Model, OneParameter
from estimation.numerics import Array

Belief = Distribution | Joint
Prior = Belief | Improper


class Update(NamedTuple):
    posterior: Belief | None  # None if it is improper, or if the prior rules the data out
    log_evidence: Callable[[], float | None]  # put off, as most callers never ask


@cache
def families_for(model: type[Model]) -> Sequence[type[Family]]:
    """The families that can serve as a prior for `model`, the conjugate one first."""
    others = [
        family
        for family in FAMILIES.values()
        if family in (Flat, Jeffreys)
        or (model.has_categories and family is Perks)
        or (model.has_one_parameter and issubclass(family, Distribution))
    ]
    return tuple(dict.fromkeys([model.conjugate, Flat, Jeffreys, *others]))


def effective_prior(prior: Any, data: Model) -> Any:
    """What `prior` stands for in this model: spelled out, and cut to the parameter's range."""
    if isinstance(prior, Flat | Jeffreys):
        return data.flat if isinstance(prior, Flat) else data.jeffreys
    if isinstance(prior, Perks) and data.has_categories:
        return Dirichlet.unchecked(alpha=(1 / len(data.parameters),) * len(data.parameters))
    if isinstance(prior, Improper):
        return prior
    if isinstance(prior, Updated) and data.has_one_parameter:
        return _after_earlier_data(prior, data.about())
    if isinstance(prior, data.conjugate):
        if isinstance(prior, Joint) and (given := len(prior.marginals)) != len(data.parameters):
            sizes = f"{given} entries, but there are {len(data.parameters)} categories"
            raise InputError(f"The prior has {sizes}.")
        return prior
    if not data.has_one_parameter or not isinstance(prior, Distribution):
        suitable = ", ".join(family.family for family in families_for(type(data)))
        name = getattr(prior, "family", type(prior).__name__)
        raise InputError(f"The {data.name} model takes these priors: {suitable}; not {name}.")
    return truncated(prior, data.about())[0]


def update(prior: Prior, data: Model) -> Update:
    """The posterior from a prior that is `effective_prior`."""
    if isinstance(prior, Improper):
        return Update(data.update(prior.limit), partial(_known, None))
    if not data.size:
        return Update(prior, partial(_known, 0.0))
    if isinstance(prior, data.conjugate):
        posterior = data.update(prior)
        return Update(posterior, partial(data.log_evidence, prior, posterior))
    posterior, log_overlap = _multiplied(prior, data.about())
    log_area = None if posterior is None else data.about().log_area
    return Update(posterior, partial(_known, None if log_area is None else log_area + log_overlap))


def _known(log_evidence: float | None) -> float | None:
    return log_evidence


def _after_earlier_data(prior: Updated, data: OneParameter) -> Any:
    with inside("prior"):
        first = effective_prior(prior.prior, data)
    if isinstance(first, Improper):
        raise InputError("The earlier prior must be proper.", "prior")
    pooled = None  # a likelihood is of the conjugate family, so later data can update it
    for index, fields in enumerate(prior.data):
        with inside(f"data.{index}"):
            earlier = data.from_dict(fields)
        if earlier.size:
            pooled = earlier.update(pooled) if pooled else earlier.likelihood
    return Product([(each, 1.0) for each in (first, pooled) if each], data.support)


def _multiplied(prior: Any, data: OneParameter) -> tuple[Any, float]:
    """The posterior, and the log integral of the prior times the likelihood of unit area."""
    if isinstance(prior, Discrete):
        return update_values(prior, data.likelihood)
    if isinstance(prior, Mixture):
        pairs = zip(prior.components, prior.weights, strict=True)
        parts = [_multiplied(part, data) if weight else (part, 0.0) for part, weight in pairs]
        return _mixed(prior, parts)
    if isinstance(prior, data.conjugate):
        posterior = data.update(prior)
        return posterior, data.log_overlap(prior, posterior)
    product = Product([(prior, 1.0), (data.likelihood, 1.0)], prior.support)
    return product, product.log_area


def update_values(
    prior: Discrete, likelihood: Continuous, power: float = 1.0
) -> tuple[Discrete | None, float]:
    """The posterior from a discrete prior raised to `power`, and the log of what scaled it."""
    values = np.array(prior.values)
    with np.errstate(divide="ignore"):
        logs = power * np.log(prior.probabilities / prior.probabilities.max())
    heights = np.where(prior.probabilities > 0, likelihood.logpdf(values), -np.inf)
    best, top = float(values[heights.argmax()]), float(heights.max())
    if top == -np.inf:
        return None, top
    # Values close together and far from the data differ only in the last digits of their heights.
    close = np.abs(values - best) < abs(likelihood.mean - best) / 2
    rises = np.where(close, likelihood.rise(values, best), heights - top)
    weights, total = _reweighted(prior.probabilities.max() * (logs > -np.inf), logs + rises)
    return Discrete.unchecked(values=prior.values, weights=weights), top + total


def truncated(prior: Any, data: OneParameter) -> tuple[Any, float]:
    """`prior` cut to the parameter's range, and the log of the probability that it had there."""
    low, high = data.support
    cut: Any
    if isinstance(prior, Discrete):
        values = np.array(prior.values)
        outside = np.where((values >= low) & (values <= high), 0, -np.inf)
        weights, total = _reweighted(prior.probabilities, outside)
        cut = Discrete.unchecked(values=prior.values, weights=weights) if weights else None
    elif isinstance(prior, Mixture):
        parts = []
        for index, part in enumerate(prior.components):
            with inside(f"components.{index}"):
                parts.append(_truncated_component(part, data))
        cut, total = _mixed(prior, parts)
    elif low <= prior.support[0] and prior.support[1] <= high:
        cut, total = prior, 0.0
    else:
        cut = Product([(prior, 1.0)], data.support)
        total = cut.log_area
    if cut is None:
        raise InputError(f"The prior gives no probability to the range {low:g} to {high:g}.")
    return cut, total


def _truncated_component(part: Any, data: OneParameter) -> tuple[Any, float]:
    if not isinstance(part, Continuous) and isinstance(
        part := effective_prior(part, data), Improper
    ):
        raise InputError("This component has no finite area, so it cannot be given a weight.")
    if part.support[1] <= data.support[0] or part.support[0] >= data.support[1]:
        return part, -math.inf
    return truncated(part, data)


def _mixed(prior: Mixture, parts: list[tuple[Any, float]]) -> tuple[Any, float]:
    components, log_factors = zip(*parts, strict=True)
    weights, total = _reweighted(prior.probabilities, np.array(log_factors))
    return Mixture.unchecked(components=components, weights=weights) if weights else None, total


def _reweighted(weights: Array, log_factors: Array) -> tuple[tuple[float, ...], float]:
    """Weights times factors, scaled to sum to 1, and the log of their sum. Empty if all are 0."""
    log_factors = np.where(weights > 0, log_factors, -np.inf)
    largest = log_factors.max()
    if largest == -np.inf:
        return (), -math.inf
    products = weights * np.exp(log_factors - largest)
    return tuple((products / products.sum()).tolist()), float(largest + np.log(products.sum()))
