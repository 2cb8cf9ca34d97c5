"""Priors that have no fields. What they stand for depends on the model."""

from dataclasses import dataclass

from estimation.distributions.base import Family


@dataclass(frozen=True)
class Flat(Family):
    """Constant in the model's parameters, so that MAP equals MLE.

    >>> fit(Binomial(7, 10), Flat()).map
    0.7
    """

    family = "flat"
    title = "Flat"


@dataclass(frozen=True)
class Jeffreys(Family):
    """The reference prior that does not depend on how the parameter is written.

    >>> print(fit(Binomial(7, 10), Jeffreys()).posterior)
    Beta(7.5, 3.5)
    """

    family = "jeffreys"
    title = "Jeffreys"


@dataclass(frozen=True)
class Improper:
    """A prior with no finite area: the last parameter raised to `power`.

    It updates as `limit` does, a member of the conjugate family from beyond that family's range.
    """

    limit: Family
    power: float = 0.0
