"""How probable a claim about one number is, and how far the data moved it."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from scipy import special

from estimation.distributions import Discrete
from estimation.distributions.base import Univariate
from estimation.distributions.transformed import Transformed
from estimation.errors import InputError, quoted
from estimation.fields import Number
from estimation.formatting import plain
from estimation.inference.questions.classical import log_probability
from estimation.inference.questions.quantity import Quantity, Source, quantity_of
from estimation.numerics import Interval
from estimation.wording import hypotheses as words
from estimation.wording.sheet import Sheet, Tabular

_END = Number("The null", low=-math.inf, high=math.inf)
_PRIOR = Number("The prior probability", low=1e-12, high=1 - 1e-12)


class Hypothesis(Tabular):
    """The result of `hypothesis`. A figure that does not exist is None, and `notes` say why."""

    _internal: ClassVar[Sequence[str]] = ("sheets", "quantity", "log_odds", "is_point", "show")

    def __init__(self, quantity: Quantity, null: Interval, prior_probability: float) -> None:
        if quantity.posterior is None:
            raise InputError(quantity.source.notes[0])
        self.quantity, self.null, self._posterior = quantity, null, quantity.posterior
        prior = quantity.prior
        # A point has no probability under a density, so it is given some beside the prior.
        self.is_point = null[0] == null[1] and not (
            isinstance(prior, Discrete) and prior.probability(*null)
        )
        if not self.is_point:
            before = _log_odds(prior, *null) if prior else math.nan
            after = _log_odds(self._posterior, *null)
            factor = after - before if math.isfinite(before) else math.nan
        else:
            before = float(special.logit(prior_probability))
            factor = quantity.log_ratio(null[0]) if prior else math.nan
            after = before + factor
        self.log_odds = before, after
        self.log_bayes_factor = None if math.isnan(factor) else factor

    @property
    def prior_probability(self) -> float | None:
        """Of the null, before the data."""
        return _known(special.expit(self.log_odds[0]))

    @property
    def probability(self) -> float | None:
        """Of the null, after the data."""
        return _known(special.expit(self.log_odds[1]))

    @property
    def prior_odds(self) -> float | None:
        """Of the null against the rest, before the data."""
        return _exponential(self.log_odds[0])

    @property
    def posterior_odds(self) -> float | None:
        """Of the null against the rest, after the data."""
        return _exponential(self.log_odds[1])

    @property
    def bayes_factor(self) -> float | None:
        """How many times more probable the data are under the null than under the rest."""
        return None if self.log_bayes_factor is None else _exponential(self.log_bayes_factor)

    @cached_property
    def sides(self) -> tuple[float, float, float]:
        """The posterior's probabilities of lying below the null, in it and above it."""
        return self._posterior.split(*self.null)

    @cached_property
    def p_value(self) -> float | None:
        """The classical test of the null: one-sided for a bound, and else two-sided."""
        (low, high), (floor, ceiling) = self.null, self.quantity.limits
        tested = [(low, 0)] * (low > floor or low == high)
        tested += [(high, 1)] * (high < ceiling or low == high)
        found = [tails[side] for end, side in tested if (tails := self.quantity.tails(end))]
        return min(1.0, len(found) * min(found)) if found else None

    def show(self, probability: float | None) -> str:
        return words.chance(probability, is_exact=isinstance(self._posterior, Discrete))

    @property
    def claim(self) -> str:
        """The null in words."""
        return words.claim(self.quantity.subject, self.null, self.quantity.limits)

    @property
    def notes(self) -> list[str]:
        """What the Bayes factor and the p-value each say."""
        return words.explain(
            self.log_bayes_factor,
            self.probability,
            self.p_value,
            point_prior=self.prior_probability if self.is_point else None,
            is_proper=self.quantity.prior is not None,
        )

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON."""
        names = ["prior_probability", "probability", "prior_odds", "posterior_odds"]
        names += ["bayes_factor", "log_bayes_factor", "p_value"]
        return {
            "null": [_finite(end) for end in self.null],
            **{name: _finite(getattr(self, name)) for name in names},
            "below": self.sides[0],
            "above": self.sides[2],
            "notes": self.notes,
        }

    def sheets(self) -> list[Sheet]:
        figures = self.log_odds, self.log_bayes_factor, self.p_value, self.sides
        return [words.sheet(self.quantity.source.name, self.claim, *figures, self.notes)]


def hypothesis(
    result: Source | Quantity,
    null: float | tuple[float | None, float | None],
    index: int | str = 0,
    *,
    prior_probability: float = 0.5,
) -> Hypothesis:
    """Weigh a claim about a parameter against all its other values.

    `result` comes from `fit` or `derived`, and `index` picks its parameter. `null` is a point, or
    a range (low, high) in which None leaves an end open. A point is given `prior_probability`,
    and the rest of the probability is spread as the prior says.

    >>> below = hypothesis(fit(Binomial(14, 100), Beta(4, 6)), null=(None, 0.2))
    >>> round(below.probability, 4), round(below.bayes_factor, 2)
    (0.849, 60.02)
    >>> round(hypothesis(fit(Binomial(140, 250)), null=0.5).bayes_factor, 3)
    2.098
    """
    quantity = quantity_of(result, index)
    ends: Any = null if np.iterable(null) and not isinstance(null, str) else (null, null)
    if len(ends) != 2 or all(end is None for end in ends):
        raise InputError(f"The null must be a number or (low, high), not {quoted(null)}.")
    low, high = (
        side * math.inf if end is None else _END.check(end)
        for end, side in zip(ends, (-1, 1), strict=True)
    )
    floor, ceiling = quantity.limits
    if low > high:
        raise InputError(f"The null's low end, {plain(low)}, is above its high end.")
    if low > ceiling or high < floor or low == math.inf or high == -math.inf:
        raise InputError(
            f"The {quantity.subject} lies from {plain(floor)} to {plain(ceiling)}, "
            "so the null is impossible."
        )
    return Hypothesis(quantity, (low, high), _PRIOR.check(prior_probability))


def _log_odds(belief: Univariate, low: float, high: float) -> float:
    if isinstance(belief, Transformed) and not belief.base.lumps:  # far tails are known there
        ends = belief.scale.parameter(np.clip([low, high], *belief.support)).tolist()
        return _log_odds(belief.base, *sorted(ends))
    below = log_probability(belief, -math.inf, math.nextafter(low, -math.inf))
    above = log_probability(belief, math.nextafter(high, math.inf), math.inf)
    return log_probability(belief, low, high) - float(np.logaddexp(below, above))


def _exponential(log: float) -> float | None:
    return _known(math.inf if log > 709 else math.exp(log))


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def _finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None
