from dataclasses import dataclass

from estimation.distributions.base import Family


@dataclass(frozen=True)
class Perks(Family):
    """For categories: one observation's worth in all, spread evenly, however many there are.

    >>> from estimation import Categorical, fit
    >>> print(fit(Categorical([3, 0, 0, 1]), Perks()).prior)
    Dirichlet(0.25, 0.25, 0.25, 0.25)
    """

    family = "perks"
    title = "Perks"
