"""A prior learned from the groups themselves, by maximum marginal likelihood."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import special

from estimation.distributions import Beta, Family, Gamma
from estimation.errors import InputError
from estimation.models import MODELS, Model
from estimation.numerics import Array, Numbers
from estimation.numerics.roots import solve
from estimation.numerics.special import log_rising

_TOO_ALIKE = (
    "The groups vary no more than chance alone would make them, so no prior can be learned: the "
    "best fit is one shared value with no spread."
)


class _Proportions:
    """A Beta prior of some `strength` α + β, and `place` the log odds of its mean."""

    def __init__(self, likelihoods: Sequence[Beta]) -> None:
        self.hits: Array = np.array([each.alpha - 1 for each in likelihoods])
        self.misses: Array = np.array([each.beta - 1 for each in likelihoods])
        self.sizes = self.hits + self.misses
        if not self.hits.any() or not self.misses.any() or self.sizes.max() < 2:
            raise InputError(_TOO_ALIKE)
        if not (self.hits * self.misses).any():
            raise InputError(
                "Every group is all successes or all failures, so no prior can be learned."
            )
        self.pooled = math.log(self.hits.sum() / self.misses.sum())

    def prior(self, strength: float, place: float) -> Beta:
        return Beta.unchecked(
            alpha=strength / (1 + math.exp(-place)), beta=strength / (1 + math.exp(place))
        )

    def place_score(self, strength: float, place: float) -> float:
        prior = self.prior(strength, place)
        return float(
            (_digamma_rise(prior.alpha, self.hits) - _digamma_rise(prior.beta, self.misses)).sum()
        )

    def strength_score(self, strength: float, place: float) -> float:
        prior = self.prior(strength, place)
        gained = prior.alpha * _digamma_rise(prior.alpha, self.hits) + prior.beta * _digamma_rise(
            prior.beta, self.misses
        )
        return float((gained - strength * _digamma_rise(strength, self.sizes)).sum())

    def log_evidence(self, strength: float, place: float) -> float:
        prior = self.prior(strength, place)
        terms = log_rising(prior.alpha, self.hits) + log_rising(prior.beta, self.misses)
        return float((terms - log_rising(strength, self.sizes)).sum())


class _Rates:
    """A Gamma prior whose shape is `strength`, and `place` the logarithm of its mean."""

    def __init__(self, likelihoods: Sequence[Gamma]) -> None:
        self.sizes: Array = np.array([each.shape - 1 for each in likelihoods])
        self.exposures: Array = np.array([each.rate for each in likelihoods])
        if not self.sizes.any():
            raise InputError(_TOO_ALIKE)
        self.pooled = math.log(self.sizes.sum() / self.exposures.sum())

    def prior(self, strength: float, place: float) -> Gamma:
        return Gamma.unchecked(shape=strength, rate=strength * math.exp(-place))

    def place_score(self, strength: float, place: float) -> float:
        expected = self.exposures * math.exp(place)
        return float(((self.sizes - expected) / (strength + expected)).sum())

    def strength_score(self, strength: float, place: float) -> float:
        expected = self.exposures * math.exp(place)
        surplus = (self.sizes - expected) / (strength + expected)
        terms = _digamma_rise(strength, self.sizes) - np.log1p(expected / strength) - surplus
        return strength * float(terms.sum())

    def log_evidence(self, strength: float, place: float) -> float:
        rate = self.prior(strength, place).rate
        terms = log_rising(strength, self.sizes) - strength * np.log1p(self.exposures / rate)
        return float((terms - self.sizes * np.log(rate + self.exposures)).sum())


_POOLS: dict[type[Family], Any] = {Beta: _Proportions, Gamma: _Rates}


def can_learn(model: type[Model]) -> bool:
    return model.conjugate in _POOLS


def learn_prior(groups: Sequence[Model]) -> Family:
    """The conjugate prior under which these groups' data are most probable.

    `groups` is a list of data of one model.

    >>> round(learn_prior([Binomial(2, 20), Binomial(10, 20), Binomial(18, 20)]).mean, 3)
    0.5
    """
    if len({type(each) for each in groups}) > 1:
        raise InputError("Every group must have the same model.")
    if groups and not can_learn(type(groups[0])):
        able = ", ".join(name for name, model in MODELS.items() if can_learn(model))
        raise InputError(f"A prior can be learned for these models only: {able}.")
    likelihoods = [likelihood for each in groups if (likelihood := each.scaled_likelihood)]
    if len(likelihoods) < 2:
        raise InputError("Learning a prior needs at least two groups with data.")
    pool = _POOLS[groups[0].conjugate](likelihoods)

    def profile(log_strength: float) -> tuple[float, float]:
        strength = math.exp(log_strength)
        place_score = partial(pool.place_score, strength)
        for reach in (1, 8, 64, 300):
            low, high = pool.pooled - reach, pool.pooled + reach
            if place_score(low) > 0 > place_score(high):
                break
        return strength, solve(place_score, low, high, 1e-13)

    def score(log_strength: float) -> float:
        return float(pool.strength_score(*profile(log_strength)))

    # Past this a prior is so much narrower than any group's likelihood that it is one value.
    strongest = math.log(min(1e4 * pool.sizes.sum(), 1e13))
    grid = np.linspace(-12, strongest, 22).tolist()
    scores = list(map(score, grid))
    peaks = [
        solve(score, low, high, 1e-10)
        for (low, high), (rising, after) in zip(pairwise(grid), pairwise(scores), strict=True)
        if rising > 0 >= after
    ]
    candidates = peaks + [strongest] * (scores[-1] > 0 or not peaks)
    best = max(candidates, key=lambda each: pool.log_evidence(*profile(each)))
    if best == strongest:
        raise InputError(_TOO_ALIKE)
    prior: Family = replace(pool.prior(*profile(best)))  # which checks it against the limits
    return prior


def _digamma_rise(z: float, step: Numbers) -> Numbers:
    """ψ(z + step) − ψ(z), without the cancellation of that difference."""
    if z < 1e3:
        return special.digamma(z + step) - special.digamma(z)
    end = z + step
    return np.log1p(step / z) + step / (z * end) * (1 / 2 + (z + end) / (12 * z * end))
