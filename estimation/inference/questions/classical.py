"""The classical tests that go with the confidence intervals."""

import math
from typing import Any

import numpy as np
from scipy import special

from estimation.distributions import Continuous, Jeffreys, Product
from estimation.distributions.base import Univariate
from estimation.errors import InputError
from estimation.inference.update import effective_prior, update
from estimation.models import Model
from estimation.numerics import Interval, Numbers
from estimation.numerics.roots import solve


def log_probability(belief: Univariate, low: float, high: float) -> float:
    """The log of the probability of a range, right even where the probability underflows."""
    mass = belief.probability(low, high)
    low, high = max(low, belief.support[0]), min(high, belief.support[1])
    if mass < 1e-7 and low < high and isinstance(belief, Continuous):
        try:
            return Product([(belief, 1.0)], (low, high)).log_area
        except InputError:  # more than 10^8 standard deviations away
            pass
    return math.log(mass) if mass else -math.inf


def tails(data: Model, index: int, value: float) -> tuple[float, float] | None:
    """If the parameter were `value`: the chances of an estimate so low, and of one so high."""
    if data.confidence(0.95, index) is None:
        return None
    if data.has_unknown_variance:  # under this prior the posteriors are the t and χ² pivots
        pivots: Any = update(effective_prior(Jeffreys(), data), data).posterior
        lower = upper = pivots.marginals[index]
    else:
        model = data.about(index)
        seen = model.statistic
        lower = upper = seen.threshold
        if model.statistic_falls:  # as in Garwood's interval, the next event may be just ahead
            upper = model.likelihood
        elif model.statistic_kind == "count":
            fewer = model.with_statistic(seen.value - 1, seen.observations)
            lower = fewer.statistic.threshold if seen.value else None
    return (
        math.exp(log_probability(upper, value, math.inf)) if upper else 1.0,
        math.exp(log_probability(lower, -math.inf, value)) if lower else 1.0,
    )


class Profile:
    """The likelihood of one share less another, with the shares at their best for each value."""

    def __init__(self, first: int, second: int, total: int) -> None:
        self._counts, self._total = (first, second, total - first - second), total
        self.mle = (first - second) / total

    def log_likelihood(self, lead: Numbers) -> Numbers:
        """Relative to its peak."""
        (first, second, rest), total = self._counts, self._total
        lead = np.clip(lead, -1, 1)
        linear = first * (1 - lead) + second * (1 - 3 * lead) - 2 * rest * lead
        root = np.sqrt(np.maximum(linear**2 + 8.0 * total * second * lead * (1 - lead), 0))
        share = (linear + root) / (4 * total)
        shares = share + lead, share, 1 - lead - 2 * share
        pairs = zip(self._counts, shares, strict=True)
        return -sum(special.kl_div(count, total * np.maximum(each, 0)) for count, each in pairs)

    def _score(self, lead: float) -> float:
        deviance = min(max(-2 * float(self.log_likelihood(lead)), 0), 1e300)
        return math.copysign(math.sqrt(deviance), lead - self.mle)

    def confidence(self, level: float) -> Interval:
        z = float(special.ndtri((1 + level) / 2))
        low = solve(lambda lead: min(-self._score(lead), 40) - z, -1, self.mle, 1e-14)
        return low, solve(lambda lead: min(self._score(lead), 40) - z, self.mle, 1, 1e-14)

    def tails(self, lead: float) -> tuple[float, float]:
        return float(special.ndtr(-self._score(lead))), float(special.ndtr(self._score(lead)))
