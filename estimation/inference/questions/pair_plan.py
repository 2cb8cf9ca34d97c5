"""Whether more data will set two groups apart, by the rule that the verdict itself follows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, ClassVar

import numpy as np
from scipy import special

from estimation.distributions import Distribution
from estimation.errors import InputError
from estimation.inference.comparison.contrast import Contrast
from estimation.inference.comparison.verdict import without_default_priors
from estimation.inference.fit import Fit
from estimation.inference.prediction.forecast import Forecast, only
from estimation.inference.prediction.planning import weighted_outcomes
from estimation.inference.questions.plan import POWER, more_field
from estimation.inference.questions.rough import Pair, Rough
from estimation.inference.questions.search import Outcomes, beyond, for_power, least_needed, score
from estimation.numerics import Array
from estimation.wording import plans as words
from estimation.wording.questions import more as more_data
from estimation.wording.questions import told
from estimation.wording.sheet import Sheet, Tabular

_MOST_OUTCOMES = 240
_DRAWS = 20_000


@dataclass(frozen=True, repr=False)
class PairPlan(Tabular):
    """`more` data in each of two groups. A winner must beat the other with probability `bar`."""

    _internal: ClassVar[Sequence[str]] = (
        "answer_for_power",
        "is_quick",
        "is_rough",
        "rough_needed",
    )

    fits: tuple[Fit, Fit]
    more: float
    bar: float
    goal: str = "max"
    truth: Pair | None = None
    wanted_power: float | None = None
    among_others: bool = False
    is_rough: bool = False  # by the normal approximation, which is quick enough for a drag

    @cached_property
    def wins(self) -> Pair | None:
        """Each group's chance of being named best, given what is believed now."""
        return self._wins(self.more, None) if all(fit.posterior for fit in self.fits) else None

    @property
    def chance(self) -> float | None:
        """Of a verdict for either, given what is believed now; None without both posteriors."""
        return sum(self.wins) if self.wins else None

    @cached_property
    def _at_truth(self) -> Pair:
        return self._wins(self.more, self.truth)

    @property
    def _better(self) -> int:
        assert self.truth
        return int((self.truth[1] > self.truth[0]) == (self.goal == "max"))

    @property
    def power(self) -> float | None:
        """The chance that the better group is named, if the two are `truth` and differ."""
        differ = self.truth and self.truth[0] != self.truth[1]
        return self._at_truth[self._better] if differ else None

    @cached_property
    def _common(self) -> float | None:
        first = self.fits[0].marginal()
        return self.truth[0] if self.truth else first.median if first else None

    @cached_property
    def false_win(self) -> float | None:
        """The chance that either is named, if both are at the baseline's true value or median."""
        value = self._common
        return None if value is None else sum(self._wins(self.more, (value, value)))

    def needed(self, power: float = 0.8) -> float:
        """The data in each group for this `power` at `truth`, or with no truth this chance."""
        power = POWER.check(power)
        if self.truth and self.truth[0] == self.truth[1]:
            raise InputError(words.NO_GAP)

        def chance(more: float) -> float:
            if not self.truth:
                return sum(self._wins(more, None))
            return self._wins(more, self.truth, [self._better])[self._better]

        start = self.rough_needed(power) or self.more
        return least_needed(chance, power, more_field(self.fits[0].data), start)

    @property
    def is_quick(self) -> bool:
        """Whether the exact figures take a fraction of a second, and not several seconds."""
        lumps = [lump for fit in self.fits if (each := fit.marginal()) for lump in each.lumps]
        return all(fit.closed_form for fit in self.fits) and all(each.mass < 1e-9 for each in lumps)

    def rough_needed(self, power: float) -> float | None:
        if self.truth and self.truth[0] == self.truth[1]:
            return None
        return Rough(self.fits, self.bar, self.truth).needed(power)

    def _wins(self, more: float, truth: Pair | None, wanted: Sequence[int] = (0, 1)) -> Pair:
        for fit in self.fits:
            if not fit.posterior and (not truth or fit.data.has_unknown_variance):
                raise InputError(fit.notes[0])
        sign = 1 if self.goal == "max" else -1
        if self.is_rough:
            if not (rough := Rough(self.fits, self.bar, truth)).exists:
                raise InputError(words.NO_ROUGH)
            first, second = rough.wins(more)[::sign]
            return first, second
        if self.fits[0].data.has_unknown_variance:
            return self._simulated(more, truth, sign)
        models = [fit.data.about() for fit in self.fits]
        beliefs: Any = map(only, models, truth) if truth else (fit.marginal() for fit in self.fits)
        both = [Outcomes(Forecast(*each, more)) for each in zip(models, beliefs, strict=True)]
        # The narrower is summed over, so that the wider one's CDF varies gently across it.
        summed = int(both[1].spread < both[0].spread)
        outer, inner = both[summed], both[1 - summed]
        values, weights = _outcomes(outer)
        wins = [0.0, 0.0]
        after = [cache(partial(_after, *each)) for each in zip(self.fits, both, strict=True)]
        for winner in wanted:
            falls = models[0].statistic_falls
            direction = sign * (-1 if falls else 1) * (-1 if winner == summed else 1)

            def rising(
                x: float, y: float, winner: int = winner, direction: int = direction
            ) -> float:
                statistics = (y, x) if summed else (x, y)
                later = [after[0](statistics[0]), after[1](statistics[1])]
                return direction * self._clearance(later[:: -1 if winner else 1], sign)

            boundary = inner.boundary(rising, values, weights)
            wins[winner] = float(weights @ beyond(inner.forecast, boundary, direction))
        return wins[0], wins[1]

    def _clearance(self, fits: Sequence[Fit], sign: int) -> float:
        """Above 0 just where the verdict names the first of two groups."""
        posteriors = [posterior for fit in fits if (posterior := fit.marginal())]
        if len(posteriors) < 2:
            return -1.0
        pairs = filter(None, (posteriors, without_default_priors(fits)))
        chances = (_beats(*pair[::sign]) for pair in pairs)
        return score(min(chances)) - score(self.bar) - 1e-11

    def _simulated(self, more: float, truth: Pair | None, sign: int) -> Pair:
        """Four statistics are too many to integrate over. The bar is Cochran and Cox's."""
        random, means, variances, bars = np.random.default_rng(0), [], [], []
        for place, fit in enumerate(self.fits):
            now: Any = fit.posterior
            noise = random.standard_normal(_DRAWS)
            mean, variance = now.draw(np.random.default_rng(place + 1), _DRAWS).T
            if truth:
                mean, variance = truth[place], now.scale / now.shape
            moved = mean - now.mean + np.sqrt(variance / more) * noise
            kappa, shape = now.kappa + more, now.shape + more / 2
            scatter = variance * np.random.default_rng(place + 3).standard_gamma(
                (more - 1) / 2, _DRAWS
            )
            scale = now.scale + now.kappa * more / kappa * moved**2 / 2 + scatter
            means.append(now.mean + moved * more / kappa)
            variances.append(scale / shape / kappa)
            bars.append(special.stdtrit(2 * shape, self.bar))
        total = variances[0] + variances[1]
        needed = (bars[0] * variances[0] + bars[1] * variances[1]) / np.sqrt(total)
        lead = sign * (means[0] - means[1])
        return float(np.mean(lead > needed)), float(np.mean(-lead > needed))

    @cached_property
    def answer_for_power(self) -> tuple[float | None, list[str]]:
        return for_power(self.needed, self.wanted_power, self.fits[0].data.unit, each=True)

    @property
    def caveats(self) -> list[str]:
        """What the figures leave out."""
        simulated = [words.SIMULATED, words.SIGMA_AS_SEEN] * self.fits[0].data.has_unknown_variance
        seen = [words.SEEN_COUNT] * any(fit.data.size for fit in self.fits)
        return [*seen, *simulated, *[words.PAIR_ONLY] * self.among_others, words.ONE_LOOK]

    @property
    def notes(self) -> list[str]:
        """The plan in words."""
        names = self.fits[0].name, self.fits[1].name
        said = [words.pair_success(more_data(self.more, self.fits[0].data.unit), names, self.wins)]
        if self.truth and self.power is not None:
            wrong = self._at_truth[1 - self._better]
            said.append(words.pair_power(names, self.truth, self.power, wrong))
        if self._common is not None and self.false_win is not None:
            said.append(words.pair_false_win(self._common, self.false_win))
        return [*said, *self.answer_for_power[1], *self.caveats]

    def to_dict(self) -> dict[str, Any]:
        """The result as strict JSON."""
        found = {name: getattr(self, name) for name in ("more", "chance", "power", "false_win")}
        pairs = {"wins": self.wins and list(self.wins), "truth": self.truth and list(self.truth)}
        return found | pairs | {"needed": self.answer_for_power[0], "notes": self.notes}

    def sheets(self) -> list[Sheet]:
        return [told(words.pair(self.fits[0].name, self.fits[1].name), "plan", self.notes)]


def _beats(one: Distribution, other: Distribution) -> float:
    lead = Contrast(other, one, relative=False)
    return lead.sides().above if one.lumps or other.lumps else 1 - float(lead.cdf(0.0))


def _outcomes(outcomes: Outcomes) -> tuple[Array, Array]:
    """Values of the statistic, in order, with weights. Many counts are stood for by every few."""
    forecast = outcomes.forecast
    if outcomes.whole:
        low, high = forecast.equal_tailed(1 - 1e-7)
        stride = math.ceil((high - low + 1) / _MOST_OUTCOMES)
        values = np.arange(low, high + 1, stride)
        weights = forecast.pdf(values) * stride
        if abs(weights.sum() - 1) < 1e-4:
            return values, weights / weights.sum()
    listed, weights = weighted_outcomes(forecast, 0)
    values, places = np.unique(listed, return_inverse=True)
    return values, np.bincount(places, weights) / weights.sum()


def _after(fit: Fit, outcomes: Outcomes, statistic: float) -> Fit:
    """The fit once further data have this statistic."""
    forecast = outcomes.forecast
    model, new = forecast.model, forecast.as_data(statistic)
    if not model.size:
        return fit.with_data(new)
    seen, added = model.statistic, new.statistic
    amount, total = seen.observations + added.observations, seen.value + added.value
    if forecast.kind == "location":
        total = seen.value + (added.value - seen.value) * added.observations / amount
    return fit.with_data(model.with_statistic(total, amount))
