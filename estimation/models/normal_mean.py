import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Self

import numpy as np
from scipy import special

from estimation.distributions import Improper, Normal
from estimation.fields import positive
from estimation.formatting import plain
from estimation.models.base import DerivationLine, OneParameter, Statistic
from estimation.models.measurements import Measurements
from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.special import HALF_LOG_TAU

_SIGMA = positive("Known σ", "The standard deviation of one measurement, taken as known.")


@dataclass(frozen=True)
class NormalMean(Measurements, OneParameter):
    """Normal measurements of an unknown mean, with a known standard deviation `sigma`.

    `n` measurements with this `mean`. Their `sd` is needed only for the evidence, and to check σ.
    `from_values` also keeps the single `rows`, and the `remainder` left by rounding the mean.

    >>> NormalMean(n=4, mean=5.2, sigma=1).estimates
    (5.2,)
    """

    sigma: Annotated[float, _SIGMA] = field(kw_only=True)

    name = "normal_mean"
    title = "Normal: σ known"
    parameter = "mean"
    symbol = "μ"
    support = (-math.inf, math.inf)
    conjugate = Normal
    settings = ("sigma",)
    confidence_method = "z"
    statistic_name = "average"
    statistic_kind = "location"

    @property
    def likelihood(self) -> Normal:
        error = self.sigma / math.sqrt(self.n)
        return Normal.unchecked(mean=self.mean, sd=error, remainder=self.remainder)

    @property
    def log_area(self) -> float | None:
        if self.sd is None and self.n > 1:
            return None
        scatter = (self.n - 1) * (math.log(self.sigma) + HALF_LOG_TAU)
        return -scatter - self.squares / (2 * self.sigma**2) - math.log(self.n) / 2

    @property
    def estimates(self) -> tuple[float | None]:
        return (self.mean if self.n else None,)

    def confidence(self, level: float, index: int = 0) -> Interval | None:
        return self.likelihood.equal_tailed(level) if self.n else None

    @property
    def flat(self) -> Improper:
        return Improper(Normal.unchecked(mean=0.0, sd=math.inf))

    @property
    def jeffreys(self) -> Improper:
        return self.flat

    @property
    def contradiction(self) -> str | None:
        if self.sd is None or self.n < 2:
            return None
        below = float(special.chdtr(self.n - 1, self.squares / self.sigma**2))
        # Very many rows can show up a σ that was only rounded, which changes no answer.
        if 0.001 < below < 0.999 or abs(self.sd / self.sigma - 1) < 0.05:
            return None
        return (
            f"The measurements have an SD of {plain(self.sd, 3)}, which does not square with the "
            f"known σ of {plain(self.sigma, 3)}. Check σ, or use the model in which it is unknown."
        )

    def needs(self, prior: Improper) -> str:
        return "at least one measurement"

    def suggested_prior(self) -> Normal:
        return Normal.unchecked(mean=self._round_center(self.sigma), sd=float(f"{self.sigma:.1g}"))

    def update(self, prior: Normal) -> Normal | None:
        prior_precision, precision = prior.sd**-2, self.n / self.sigma**2
        if not prior_precision + precision:
            return None
        mean = self._weighted_mean(prior, prior_precision, precision)
        return Normal.unchecked(**mean, sd=(prior_precision + precision) ** -0.5)

    def log_overlap(self, prior: Normal, posterior: Normal) -> float:
        gap = Normal.unchecked(mean=0.0, sd=math.hypot(prior.sd, self.likelihood.sd))
        return float(gap.logpdf(self._gap_to(prior)))

    def worth(self, prior: Normal) -> float:
        return (self.sigma / prior.sd) ** 2

    def prior_worth(self, average: float, worth: float) -> Normal:
        return Normal(average, self.sigma / math.sqrt(worth))

    def vague_prior(self, mean: float, sd: float) -> Normal:
        return Normal(mean, max(self.sigma, 5 * sd))

    @property
    def statistic(self) -> Statistic:
        return Statistic(self.mean, self.n, 1.0, self.likelihood)

    def with_statistic(self, statistic: float, observations: float) -> Self:
        return self.unchecked(n=observations, mean=statistic, sd=0.0, sigma=self.sigma)

    def typical(self, parameter: float, observations: float) -> float:
        return parameter

    def draw_statistic(
        self, parameters: Array, observations: float, random: np.random.Generator
    ) -> Array:
        return random.normal(parameters, self.sigma / math.sqrt(observations))

    def log_sampling(self, statistics: Array, observations: float, parameter: Numbers) -> Numbers:
        error = Normal.unchecked(mean=0.0, sd=self.sigma / math.sqrt(observations))
        return error.logpdf(statistics - parameter)

    def log_forecast(self, statistics: Array, observations: float, belief: Normal) -> Numbers:
        sd = math.hypot(belief.sd, self.sigma / math.sqrt(observations))
        return Normal.unchecked(mean=belief.mean, sd=sd, remainder=belief.remainder).logpdf(
            statistics
        )

    def below_threshold(self, belief: Normal, threshold: Normal) -> float:
        gap = belief.mean_from(threshold.mean) - threshold.remainder
        return float(special.ndtr(gap / math.hypot(belief.sd, threshold.sd)))

    def _row_cdf(self, value: Array, size: Array, parameter: Array) -> Numbers:
        return special.ndtr((value - parameter) / self.sigma)

    def natural_scale(self, parameter: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        return 1.0, 0.0, self.sigma**2

    def simulate(self, truth: Sequence[float], size: int, random: np.random.Generator) -> Array:
        return random.normal(truth[0], self.sigma, size)

    def likelihood_steps(self) -> list[DerivationLine]:
        mean, spread = plain(self.mean), f"2 × {plain(self.sigma)}²"
        exponent = f"−{{{plain(self.n)} (μ − {mean})²}}/{{{spread}}}"
        return [
            DerivationLine("Likelihood", f"p(data | μ) ∝ exp({exponent})"),
            DerivationLine("MLE", f"the sample mean = {mean}"),
        ]

    def update_steps(self, prior: Normal, posterior: Normal) -> list[DerivationLine]:
        before, added = plain(prior.sd**-2), plain(self.n / self.sigma**2)
        after = plain(posterior.sd**-2)
        precisions = f"{{1}}/{{{plain(prior.sd)}²}} + {{{plain(self.n)}}}/{{{plain(self.sigma)}²}}"
        means = f"{before} × {plain(prior.mean)} + {added} × {plain(self.mean)}"
        return [
            DerivationLine("Prior", f"μ ~ {prior}"),
            DerivationLine("Precisions add", f"{precisions} = {before} + {added} = {after}"),
            DerivationLine("Means average", f"{{{means}}}/{{{after}}} = {plain(posterior.mean)}"),
            DerivationLine("Posterior", f"μ ~ {posterior}"),
            DerivationLine("MAP", f"the posterior mean = {plain(posterior.mean)}"),
        ]
