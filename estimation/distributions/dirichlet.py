import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Self

import numpy as np

from estimation.distributions.base import Family, Joint
from estimation.distributions.beta import Beta
from estimation.fields import Several, shape

MAX_CATEGORIES = 1000
_ALPHA = shape("α", "Like a count of this category seen beforehand.")


@dataclass(frozen=True)
class Dirichlet(Family, Joint):
    """Density proportional to the product of xᵢ^(alphaᵢ − 1), over shares that sum to 1."""

    alpha: Annotated[tuple[float, ...], Several("α", entry=_ALPHA, fewest=2, most=MAX_CATEGORIES)]

    family = "dirichlet"
    title = "Dirichlet"

    def raised(self, power: float) -> Self:
        return self.unchecked(alpha=tuple(1 + power * (alpha - 1) for alpha in self.alpha))

    @cached_property
    def marginals(self) -> tuple[Beta, ...]:
        # Summed from both sides: the total less one huge entry would lose the small ones.
        before = np.cumsum([0, *self.alpha[:-1]])
        after = np.cumsum([0, *self.alpha[:0:-1]])[::-1]
        pairs = zip(self.alpha, (before + after).tolist(), strict=True)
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
