"""What counting events and timing them have in common: the likelihood λ^events e^(−λ exposure)."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from estimation.distributions import Gamma, Improper
from estimation.errors import InputError
from estimation.fields import SMALLEST, amount, count
from estimation.formatting import counted, plain
from estimation.models.base import DerivationLine
from estimation.models.dispersion import Dispersible
from estimation.numerics import Interval, Numbers
from estimation.numerics.special import beta_tail, log_binomial


@dataclass(frozen=True)
class RateModel(Dispersible):
    events: Annotated[int, count("Events", "How many happened in all.")]
    exposure: Annotated[float, amount("Exposure", "The total time, area or units observed.")]

    parameter = "rate"
    counted = "events", "exposure"
    symbol = "λ"
    support = (0.0, math.inf)
    conjugate = Gamma
    confidence_method = "Garwood"

    def _check_together(self) -> None:
        if self.events and not self.exposure:
            raise InputError("Exposure must be greater than 0 when there are events.", "exposure")
        if 0 < self.exposure < SMALLEST:
            raise InputError("Exposure must be 0 or at least 10^-50.", "exposure")

    def __str__(self) -> str:
        return f"{counted(self.events, 'event')} in an exposure of {plain(self.exposure)}"

    @property
    def size(self) -> float:
        return self.exposure

    @property
    def likelihood(self) -> Gamma:
        return Gamma.unchecked(shape=self.effective.events + 1.0, rate=self.effective.exposure)

    @property
    def estimates(self) -> tuple[float | None]:
        return (self.events / self.exposure if self.exposure else None,)

    def scales(self, index: int = 0) -> tuple[str, ...]:
        return "mean_time", "log", "survival"

    def confidence(self, level: float, index: int = 0) -> Interval | None:
        if not self.exposure:
            return None
        tail = (1 - level) / 2
        low = Gamma.unchecked(shape=float(self.effective.events), rate=self.effective.exposure)
        return low.quantile(tail) if self.events else 0.0, self.likelihood.quantile(1 - tail)

    @property
    def flat(self) -> Improper:
        return power_law(0)

    def needs(self, prior: Improper) -> str:
        return "at least one event" if prior.power <= -1 else "some exposure"

    def suggested_prior(self) -> Gamma:
        rate = 2 * self.exposure / (self.events + 1) if self.exposure else 1
        return Gamma.unchecked(shape=2.0, rate=float(f"{rate:.1g}"))

    def update(self, prior: Gamma) -> Gamma | None:
        shape, rate = prior.shape + self.effective.events, prior.rate + self.effective.exposure
        return Gamma.unchecked(shape=shape, rate=rate) if shape > 0 and rate else None

    def below_threshold(self, belief: Gamma, threshold: Gamma) -> float:
        # Of two gammas with one rate, the first's share of their sum is a beta.
        total = belief.rate + threshold.rate
        if threshold.rate <= belief.rate:
            return float(beta_tail(threshold.shape, belief.shape, threshold.rate / total))
        return 1 - float(beta_tail(belief.shape, threshold.shape, belief.rate / total))

    def vague_prior(self, mean: float, sd: float) -> Gamma:
        return Gamma.matching(mean, max(mean, 2 * sd))

    def likelihood_steps(self) -> list[DerivationLine]:
        events, exposure = plain(self.events), plain(self.exposure)
        return [
            DerivationLine("Likelihood", f"p(data | λ) ∝ λ^{{{events}}} e^{{−{exposure} λ}}"),
            DerivationLine(
                "MLE", f"{{{events}}}/{{{exposure}}} = {plain(self.events / self.exposure)}"
            ),
        ]

    def update_steps(self, prior: Gamma, posterior: Gamma) -> list[DerivationLine]:
        shape, rate = plain(prior.shape), plain(prior.rate)
        new_shape, new_rate = plain(posterior.shape), plain(posterior.rate)
        sums = f"{shape} + {plain(self.events)}, {rate} + {plain(self.exposure)}"
        steps = [
            DerivationLine("Prior", f"p(λ) ∝ λ^{{{shape} − 1}} e^{{−{rate} λ}}"),
            DerivationLine("Multiply", f"p(λ | data) ∝ λ^{{{new_shape} − 1}} e^{{−{new_rate} λ}}"),
            DerivationLine("Posterior", f"Gamma({sums}) = {posterior}"),
        ]
        if posterior.shape > 1:
            peak = f"{{{new_shape} − 1}}/{{{new_rate}}}"
            steps.append(DerivationLine("MAP", f"{peak} = {plain(posterior.modes[0])}"))
        return steps


def log_events(events: Numbers, exposure: Numbers, belief: Gamma) -> Numbers:
    """The log probability of `events` in an `exposure`: a negative binomial."""
    total = belief.rate + exposure
    binomial = log_binomial(events, belief.shape, exposure / total, belief.rate / total)
    return binomial - np.log1p(events / belief.shape)


def power_law(power: float) -> Improper:
    return Improper(Gamma.unchecked(shape=power + 1.0, rate=0.0), power)
