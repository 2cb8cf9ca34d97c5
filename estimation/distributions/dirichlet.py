import math
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from operator import add
from typing import Annotated, Self

import numpy as np
from scipy import special

from estimation.distributions.base import Family, Joint
from estimation.distributions.beta import Beta
from estimation.errors import InputError
from estimation.fields import Several, shape
from estimation.numerics import Array, Numbers

MAX_CATEGORIES = 1000
_ALPHA = shape("α", "Like a count of this category seen beforehand.")


@dataclass(frozen=True)
class Dirichlet(Family, Joint):
    """Density proportional to the product of xᵢ^(alphaᵢ − 1), over shares that sum to 1.

    `alpha` has an entry a category, like a count of it seen beforehand.

    >>> Dirichlet([2, 3, 3]).mode
    (0.2, 0.4, 0.4)
    """

    alpha: Annotated[tuple[float, ...], Several("α", entry=_ALPHA, fewest=2, most=MAX_CATEGORIES)]

    family = "dirichlet"
    title = "Dirichlet"

    def raised(self, power: float) -> Self:
        return self.unchecked(alpha=tuple(1 + power * (alpha - 1) for alpha in self.alpha))

    @cached_property
    def marginals(self) -> tuple[Beta, ...]:
        # Summed from both sides: the total less one huge entry would lose the small ones.
        before = accumulate(self.alpha[:-1], initial=0.0)
        after = reversed([*accumulate(self.alpha[:0:-1], initial=0.0)])
        pairs = zip(self.alpha, map(add, before, after), strict=True)
        return tuple(Beta.unchecked(alpha=own, beta=rest) for own, rest in pairs)

    @property
    def mode(self) -> tuple[float, ...] | None:
        if len(self.alpha) == 2:
            first, second = (marginal.mode for marginal in self.marginals)
            return None if first is None or second is None else (first, second)
        # An entry below 1 makes the density infinite along a whole face of the simplex.
        excess = math.fsum(alpha - 1 for alpha in self.alpha)
        if min(self.alpha) < 1 or excess == 0:
            return None
        return tuple((alpha - 1) / excess for alpha in self.alpha)

    def draw(self, random: np.random.Generator, size: int) -> Array:
        return random.dirichlet(self.alpha, size)

    def logpdf(self, shares: Numbers) -> Numbers:
        """The logarithm of the density at `shares`, which lie along the last axis."""
        shares, alpha = np.asarray(shares, dtype=float), np.array(self.alpha)
        if shares.shape[-1:] != alpha.shape:
            raise InputError(f"Give {len(alpha)} shares for each point.")
        area = special.gammaln(alpha).sum() - special.gammaln(alpha.sum())
        heights = special.xlogy(alpha - 1, abs(shares)).sum(axis=-1) - area
        outside = (shares < 0).any(axis=-1) | (abs(shares.sum(axis=-1) - 1) > 1e-9)
        return np.where(outside, -np.inf, heights)[()]

    def pdf(self, shares: Numbers) -> Numbers:
        """The density at `shares`, which lie along the last axis."""
        return np.exp(self.logpdf(shares))
