"""A plan for two groups in microseconds, by taking every curve as normal."""

import bisect
import math
from collections.abc import Sequence
from typing import Any

from estimation.inference.fit import Fit
from estimation.inference.questions.search import score

Pair = tuple[float, float]


class Rough:
    """`bar` is the probability of being higher that a verdict needs."""

    def __init__(self, fits: Sequence[Fit], bar: float, truth: Pair | None = None) -> None:
        posteriors = [fit.marginal() for fit in fits]
        self._means = [each.mean if each else 0.0 for each in posteriors]
        self._now = [each.sd**2 if each else math.inf for each in posteriors]
        self._truth, self._clear, self._whole = truth, score(bar), fits[0].data.unit_is_whole
        self._units = list(map(_unit_variance, fits, truth or self._means))
        columns = (-1, 1), self._now, self._units, self._means, truth or (None, None)
        self._groups = list(zip(*columns, strict=True))
        self._unclear = 0.97 * self._clear * math.sqrt(sum(self._now))
        spreads = (*self._units, *(() if truth else self._now))
        self.exists = all(0 < each < math.inf for each in spreads) and all(self._now)

    def wins(self, more: float, *, undecided: bool = False) -> Pair:
        """The chances that the first, and the second, is found to be higher."""
        gap = spread = total = 0.0
        for sign, now, unit, mean, truth in self._groups:
            later = 1 / (1 / now + more / unit)
            share = later * more / unit  # the new data's, in the next mean
            gap += sign * (mean if truth is None else mean + share * (truth - mean))
            spread += share * (now if truth is None else later)
            total += later
        if undecided:  # where something else holds the verdict back, the lead is not so clear
            gap = min(abs(gap), self._unclear)
        needed, width = self._clear * math.sqrt(total), math.sqrt(2 * spread)
        return math.erfc((needed + gap) / width) / 2, math.erfc((needed - gap) / width) / 2

    def needed(self, chance: float) -> float | None:
        """The further data in each group for this chance of a verdict."""
        if not self.exists:
            return None
        if self._truth:
            start = 1e-3 * sum(self._units) / (self._truth[1] - self._truth[0]) ** 2
        else:
            start = 1e-3 * min(unit / now for unit, now in zip(self._units, self._now, strict=True))

        def reached(step: int) -> float:
            wins = self.wins(start * 1.02**step, undecided=not self._truth)
            return wins[self._truth[1] > self._truth[0]] if self._truth else sum(wins)

        amount = start * 1.02 ** bisect.bisect(range(1200), chance, key=reached)
        return math.ceil(amount) if self._whole else amount


def _unit_variance(fit: Fit, value: float) -> float:
    """The variance of an estimate from one observation, where the parameter has this value."""
    if fit.data.has_unknown_variance:
        now: Any = fit.posterior
        return now.scale / now.shape if now else math.nan
    model = fit.data.about()
    many = 1e15 if model.unit_is_whole or not value else 1e15 / value
    if not math.isfinite(value):
        return math.nan
    typical = model.with_statistic(model.typical(value, many), many)
    return typical.likelihood.sd**2 * many * model.dispersion
