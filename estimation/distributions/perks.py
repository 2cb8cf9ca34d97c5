from dataclasses import dataclass

import numpy as np

from estimation.distributions.base import Family
from estimation.distributions.dirichlet import Dirichlet

FEW_CATEGORIES = 10  # with no more than this, the flat prior does little harm


@dataclass(frozen=True)
class Perks(Family):
    """For categories: one observation's worth in all, spread evenly, however many there are.

    >>> from estimation import Categorical, fit
    >>> print(fit(Categorical([3, 0, 0, 1]), Perks()).prior)
    Dirichlet(0.25, 0.25, 0.25, 0.25)
    """

    family = "perks"
    title = "Perks"


def stems_from_perks(prior: object) -> bool:
    """Whether this is Perks's prior over many categories, or what counts have made of it since."""
    if not isinstance(prior, Dirichlet) or len(prior.alpha) <= FEW_CATEGORIES:
        return False
    alpha = np.array(prior.alpha)
    return bool((np.abs(alpha % 1 - 1 / len(alpha)) <= 1e-15 * alpha).all())
