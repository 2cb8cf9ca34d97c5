"""Pooled groups as fits and a comparison, which the rest of the package treats like any others."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NoReturn

from estimation.distributions import NormalInverseGamma
from estimation.errors import InputError
from estimation.inference.comparison.groups import Comparison
from estimation.inference.comparison.odd_one_out import odd_one_out
from estimation.inference.comparison.ranking import Ranking
from estimation.inference.comparison.verdict import Judgement
from estimation.inference.fit import Fit, fit
from estimation.inference.pooling.blend import Blend
from estimation.inference.pooling.dependence import PooledContrast, contest
from estimation.inference.pooling.population import Population
from estimation.inference.update import effective_prior
from estimation.models import Model
from estimation.wording.notes import explain
from estimation.wording.plans import NOT_POOLED
from estimation.wording.verdicts import Outcome

_MOST_AT_ZERO = 0.001


class PooledFit(Fit):
    """The group at `position` in a `population`, whose new group stands as its prior."""

    def __init__(self, population: Population, position: int, level: float, name: str) -> None:
        data = population.groups[position]
        alone = effective_prior(data.default_prior, data)
        super().__init__(data, population.new_group, alone, level, name)
        self.population, self._position = population, position
        pooled = population.posteriors[position]
        if not data.has_unknown_variance:
            self.prior, self.posterior = population.new_group, pooled
        elif isinstance(self.posterior, NormalInverseGamma):
            self.posterior = _PooledMeanAndVariance.around(pooled, self.posterior)

    @cached_property
    def log_evidence(self) -> None:
        return None

    @property
    def closed_form(self) -> bool:
        return False

    @property
    def notes(self) -> list[str]:
        return explain(self, self.parameters)

    def with_data(self, data: Model) -> "PooledFit":
        groups = list(self.population.groups)
        groups[self._position] = data
        population = Population(groups, self.population.stated_spread)
        return PooledFit(population, self._position, self.level, self.name)


class _PooledMeanAndVariance(NormalInverseGamma):
    """A pooled mean beside the group's own variance. Its fields match the mean's two moments."""

    @classmethod
    def around(cls, mean: Blend, own: NormalInverseGamma) -> NormalInverseGamma:
        kappa = own.scale / own.shape / mean.sd**2
        marginals = mean, own.marginals[1]
        fields = {"mean": mean.mean, "kappa": kappa, "shape": own.shape, "scale": own.scale}
        return cls.unchecked(**fields, marginals=marginals)

    @property
    def mode(self) -> tuple[float, float]:
        return self.marginals[0].modes[0], super().mode[1]

    def __str__(self) -> str:
        return str(self.marginals[0])


class PooledComparison(Comparison):
    """A comparison that allows for the groups' dependence through their `population`."""

    def __init__(
        self, population: Population, fits: Sequence[Fit], goal: str, **asked: Any
    ) -> None:
        super().__init__(fits, goal, **asked)
        self._population = population

    @property
    def _identical(self) -> bool:
        return self._population.stated_spread == 0

    @cached_property
    def _ranking(self) -> Ranking | None:
        population, count = self._population, len(self.fits)
        if not all(each.posterior for each in self.fits):
            return None
        if self._identical:
            return Ranking([1 / count] * count, [0.0] * count)
        chances, losses = contest(population.kind, population.grid.coarse, range(count), self._sign)
        if not abs(chances.sum() - 1) < 1e-6:
            return None
        finite = all(math.isfinite(each.mean) for each in population.posteriors)
        return Ranking(chances.tolist(), losses.tolist() if finite else None)

    def _contrast(
        self, baseline: int, other: int, *, relative: bool, odds: bool = False
    ) -> PooledContrast:
        if self._identical:
            raise InputError("With a spread of 0, the groups do not differ at all.")
        population = self._population
        marginals = population.posteriors[baseline], population.posteriors[other]
        if relative and marginals[0].cdf(1e-90) > _MOST_AT_ZERO:
            raise InputError("A relative lift needs a baseline that is clearly above 0.")
        nodes = population.grid.coarse
        return PooledContrast(
            population.kind, nodes, (baseline, other), marginals, relative=relative, odds=odds
        )

    def _lift_in_odds(self, baseline: int, other: int) -> PooledContrast:
        return self._contrast(baseline, other, relative=True, odds=True)

    def special(self, ordinary: float, special: float) -> list[float]:
        """As without pooling, for the two values take the place of the population."""
        return odd_one_out([fit(each.data) for each in self.fits], ordinary, special)

    def _settling(self) -> list[str]:
        return []  # the rough figure supposes that the groups are independent

    def plan(self, more: float, **asked: Any) -> NoReturn:
        raise InputError(NOT_POOLED)

    @cached_property
    def _judgement(self) -> Judgement | None:
        found = self._judge()
        if not found or found.outcome in (Outcome.NO_DATA, Outcome.LEVEL, Outcome.CONTRADICTED):
            return found
        # A group that has done no better than all together leads only by being little known.
        kind, leader = self._population.kind, self.order[0]
        scores = self._sign * kind.a / kind.sizes()
        if scores[leader] <= self._sign * kind.a.sum() / kind.sizes().sum():
            return Judgement(Outcome.OPEN, leader, int(scores.argmax()))
        return found
