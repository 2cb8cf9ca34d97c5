"""The population that several groups share."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from estimation.distributions import Continuous, Mixture, Normal, StudentT
from estimation.errors import InputError, inside
from estimation.inference.pooling import summaries
from estimation.inference.pooling.blend import Blend
from estimation.inference.pooling.grid import Grid
from estimation.inference.pooling.kind import Kind
from estimation.inference.pooling.kinds import KINDS
from estimation.inference.pooling.tabulation import Tabulation
from estimation.models import Model
from estimation.numerics import Array, Interval
from estimation.wording import pooling


class Population:
    """What the `groups` say of the population that their parameters come from.

    `spread` fixes the spread between groups, or is a prior for it; by default it is flat.
    """

    def __init__(self, groups: Sequence[Model], spread: float | Continuous | None = None) -> None:
        self.groups, self.stated_spread = groups, spread
        self.kind = kind_of(groups)
        has_centre, has_spread = self.kind.informative()
        if not has_centre:
            raise InputError(pooling.NO_CENTRE, "pooling")
        if spread is None and not (has_spread and len(groups) > 1):
            raise InputError(pooling.needs_a_spread(groups[0].limits(), len(groups)), "spread")
        self.grid = Grid(self.kind, spread)

    def _blends(self, own_a: Array, own_b: Array) -> list[Blend]:
        distinct, places = np.unique(own_a + 1j * own_b, return_inverse=True)
        tabulation = Tabulation(self.kind, self.grid.fine, distinct.real, distinct.imag)
        blends = [Blend(tabulation, place) for place in range(len(distinct))]
        return [blends[place] for place in places]

    @cached_property
    def posteriors(self) -> list[Blend]:
        """Each group's own."""
        return self._blends(self.kind.a, self.kind.b)

    @cached_property
    def new_group(self) -> Blend:
        """The parameter of a group not yet seen."""
        return self._blends(np.zeros(1), np.zeros(1))[0]

    @cached_property
    def centre(self) -> summaries.Curve:
        """The posterior of the population's mean."""
        return summaries.centre_curve(self.grid)

    @cached_property
    def spread(self) -> summaries.Curve:
        """The posterior of the spread between groups."""
        return summaries.spread_curve(self.grid)

    @cached_property
    def new_group_prior(self) -> Mixture:
        """`new_group` as a mixture of up to four conjugate priors, for another analysis."""
        return summaries.small_mixture(self.kind, self.new_group)

    @cached_property
    def complete(self) -> Continuous:
        """The posterior of one value shared by all the groups."""
        return self.kind.together()

    def paths(self, spreads: Array) -> Array:
        """Each group's posterior mean at each fixed spread, with the centre at its peak there."""
        kind, rows = self.kind, self.grid.climb(spreads)
        a, b = kind.member(rows.peaks, rows.spreads)
        return np.asarray(kind.origin + kind.moments(a + kind.a[:, None], b + kind.b[:, None])[0])

    def to_dict(self, level: float) -> dict[str, Any]:
        new_group = self.new_group
        spread = self.spread.to_dict(level)
        if isinstance(fixed := self.stated_spread, float):
            spread = {"median": fixed, "equal_tailed": [fixed, fixed]}
        return {
            "population": {"centre": self.centre.to_dict(level), "spread": spread},
            "new_group": {
                "median": new_group.median,
                "equal_tailed": list(new_group.equal_tailed(level)),
            },
        }


def telling_spreads(groups: Sequence[Model]) -> Interval:
    """Two powers of ten, between which the spread goes from complete pooling to none."""
    kind = kind_of(groups)
    if not kind.informative()[0]:
        raise InputError(pooling.NO_CENTRE, "pooling")
    sizes = kind.sizes()[kind.sizes() > 0]
    estimates = [value for data in groups if (value := data.estimates[0]) is not None]
    gap = float(np.ptp(estimates)) if kind.smooth == math.inf else 0.3
    low, high = 0.5 * sizes.sum() ** -0.5, 3 * max(sizes.min() ** -0.5, gap)
    return 10.0 ** math.floor(math.log10(low)), 10.0 ** math.ceil(math.log10(high))


def kind_of(groups: Sequence[Model]) -> Kind:
    likelihoods = []
    for index, data in enumerate(groups):
        with inside(f"groups.{index}"):
            likelihoods.append(_likelihood(data))
    known = next(filter(None, likelihoods), None)
    if known is None:
        raise InputError(pooling.NO_CENTRE, "pooling")
    kind: Kind = KINDS[type(known)](likelihoods)
    return kind


def _likelihood(data: Any) -> Continuous | None:
    if not data.has_unknown_variance or not data.size:
        likelihood: Continuous | None = data.scaled_likelihood
        return likelihood
    if not data.squares:
        raise InputError(pooling.NO_STANDARD_ERROR)
    # The standard error, widened until a normal 95% interval matches the t interval.
    widening = StudentT(data.n - 1, 0, 1).quantile(0.975) / Normal(0, 1).quantile(0.975)
    error = data.sd / math.sqrt(data.n) * widening
    return Normal.unchecked(mean=data.mean, sd=error, remainder=data.remainder)
