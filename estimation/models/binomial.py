import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from scipy import special

from estimation.distributions import Beta, Continuous
from estimation.errors import InputError
from estimation.fields import count
from estimation.formatting import counted, plain
from estimation.models.base import COUNT, OUTCOME, DerivationLine, Statistic
from estimation.models.dispersion import Dispersible, Scatter, count_scatters
from estimation.models.rows import Rows
from estimation.numerics import Array, Interval, Numbers
from estimation.numerics.mesh import resolve
from estimation.numerics.special import log_binomial

_MOST_LISTED = 10_000  # counts; past this, an integral is quicker than adding them all up
_MOST_INTEGRATED = 50  # the same, where each count's probability is itself an integral


@dataclass(frozen=True)
class Binomial(Dispersible):
    """Independent trials, each a success with the same probability.

    `successes` in `trials`, both divided by `dispersion` if rows vary more than that allows.
    `measured_on` is how many rows that was measured on, if it was.

    >>> Binomial(successes=7, trials=10).estimates
    (0.7,)
    """

    successes: Annotated[int, count("Successes", "Heads, sales, defects.", at_most="trials")]
    trials: Annotated[int, count("Trials", "Successes and failures together.")]

    name = "binomial"
    title = "Binomial: successes in trials"
    counted = "successes", "trials"
    # “A high chance of the highest probability” would be hard to read.
    ranked_as: ClassVar[Mapping[str, str]] = {"max": "success rate", "min": "rate"}
    parameter = "probability"
    symbol = "θ"
    support = (0.0, 1.0)
    conjugate = Beta
    value_limits = support
    layouts = ({"value": OUTCOME}, {"value": COUNT, "trials": COUNT})
    confidence_method = "Clopper–Pearson"
    unit = "trial", "trials"
    statistic_name = "successes"
    statistic_kind = "count"

    def _check_together(self) -> None:
        if self.successes > self.trials:
            raise InputError(f"There cannot be {self}: successes exceed trials.", "successes")

    def __str__(self) -> str:
        successes = counted(self.successes, "success", "successes")
        return f"{successes} in {counted(self.trials, 'trial')}"

    @classmethod
    def _tally(cls, rows: Rows, settings: Mapping[str, Any]) -> dict[str, Any]:
        trials = rows.column("trials")
        if (excess := rows.value > trials).any():
            raise InputError("There are more successes than trials.", f"values.{excess.argmax()}")
        return {"successes": rows.total(rows.value), "trials": rows.total(trials)}

    @property
    def telling_rows(self) -> Rows | None:
        # A single trial's mean fixes all else about it.
        several = self.rows and self.rows.sizes is not None and self.rows.sizes.max(initial=0) > 1
        return super().telling_rows if several else None

    def _scatters(self, rows: Rows) -> list[Scatter]:
        shares = self.successes / self.trials, self.failures / self.trials
        return count_scatters(rows, rows.column("trials"), *shares)

    @property
    def size(self) -> float:
        return self.trials

    @property
    def failures(self) -> int:
        return self.trials - self.successes

    @property
    def likelihood(self) -> Beta:
        data = self.effective
        return Beta.unchecked(alpha=data.successes + 1.0, beta=data.failures + 1.0)

    @property
    def log_area(self) -> float:
        return -math.log1p(self.effective.trials)

    @property
    def estimates(self) -> tuple[float | None]:
        return (self.successes / self.trials if self.trials else None,)

    def scales(self, index: int = 0) -> tuple[str, ...]:
        return "odds", "log_odds", "efficacy"

    def confidence(self, level: float, index: int = 0) -> Interval | None:
        if not self.trials:
            return None
        tail = (1 - level) / 2
        successes, failures = float(self.effective.successes), float(self.effective.failures)
        low = Beta.unchecked(alpha=successes, beta=failures + 1)
        high = Beta.unchecked(alpha=successes + 1, beta=failures)
        lower = low.quantile(tail) if successes else 0.0
        return lower, high.quantile(1 - tail) if failures else 1.0

    @property
    def flat(self) -> Beta:
        return Beta.unchecked(alpha=1.0, beta=1.0)

    @property
    def jeffreys(self) -> Beta:
        return Beta.unchecked(alpha=0.5, beta=0.5)

    def suggested_prior(self) -> Beta:
        return Beta(2, 2)

    def update(self, prior: Beta) -> Beta:
        data = self.effective
        return Beta.unchecked(alpha=prior.alpha + data.successes, beta=prior.beta + data.failures)

    def worth(self, prior: Beta) -> float:
        return (prior.alpha + prior.beta) * self.dispersion

    def prior_worth(self, average: float, worth: float) -> Beta:
        total = worth / self.dispersion
        return Beta(average * total, (1 - average) * total)

    def vague_prior(self, mean: float, sd: float) -> Beta:
        return self.flat

    @property
    def statistic(self) -> Statistic:
        data = self.effective
        threshold = Beta.unchecked(alpha=data.successes + 1.0, beta=float(data.failures))
        area = 1 / (data.trials + 1)
        return Statistic(data.successes, data.trials, area, threshold if data.failures else None)

    def with_statistic(self, statistic: float, observations: float) -> Self:
        return self.unchecked(successes=min(statistic, observations), trials=observations)

    def draw_statistic(
        self, parameters: Array, observations: float, random: np.random.Generator
    ) -> Array:
        return random.binomial(round(observations), parameters).astype(float)

    def log_sampling(self, statistics: Array, observations: float, parameter: Numbers) -> Numbers:
        return log_binomial(statistics, observations - statistics, parameter, 1 - parameter)

    def log_forecast(self, statistics: Array, observations: float, belief: Beta) -> Numbers:
        # Bayes' rule at the posterior's mean, with each beta density written as a binomial.
        alpha, beta, failures = belief.alpha, belief.beta, observations - statistics
        hits, misses, total = alpha + statistics, beta + failures, alpha + beta + observations
        data, prior, posterior = log_binomial(
            np.array(np.broadcast_arrays(statistics, alpha, hits)),
            np.array(np.broadcast_arrays(failures, beta, misses)),
            hits / total,
            misses / total,
        )
        factor = alpha / hits * (beta / misses) * total / (alpha + beta)
        return data + prior - posterior + np.log(factor)

    def listed_forecast(self, observations: float, belief: Any) -> Array | None:
        if observations > _MOST_LISTED or observations % 1:
            return None
        if not isinstance(belief, Beta):
            is_quick = isinstance(belief, Continuous) and observations <= _MOST_INTEGRATED
            return _integrated_counts(int(observations), belief) if is_quick else None
        counts = np.arange(observations, dtype=float)
        ratios = (
            (belief.alpha + counts) / (counts + 1) / ((belief.beta + counts) / (counts + 1))[::-1]
        )
        # Multiplied outward from the likeliest count, so that nothing overflows.
        peak = int(np.append(0, np.log(ratios).cumsum()).argmax())
        before, after = (1 / ratios[:peak])[::-1].cumprod()[::-1], ratios[peak:].cumprod()
        masses: Array = np.concatenate([before, [1], after])
        return masses / float(masses.sum())

    def _row_cdf(self, value: Array, size: Array, parameter: Array) -> Numbers:
        whole = np.floor(value + 1e-9)
        inner = special.betainc(size - whole, whole + 1, 1 - parameter)
        return np.where(whole < 0, 0.0, np.where(whole >= size, 1.0, inner))

    def natural_scale(self, parameter: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        return parameter * (1 - parameter), 1 - 2 * parameter, 1.0

    def simulate(self, truth: Sequence[float], size: int, random: np.random.Generator) -> Array:
        return (random.random(size) < truth[0]).astype(float)

    def likelihood_steps(self) -> list[DerivationLine]:
        hits, misses, trials = plain(self.successes), plain(self.failures), plain(self.trials)
        return [
            DerivationLine("Likelihood", f"p(data | θ) ∝ θ^{{{hits}}} (1 − θ)^{{{misses}}}"),
            DerivationLine(
                "MLE", f"{{{hits}}}/{{{trials}}} = {plain(self.successes / self.trials)}"
            ),
        ]

    def update_steps(self, prior: Beta, posterior: Beta) -> list[DerivationLine]:
        alpha, beta = plain(prior.alpha), plain(prior.beta)
        new_alpha, new_beta = plain(posterior.alpha), plain(posterior.beta)
        sums = f"{alpha} + {plain(self.successes)}, {beta} + {plain(self.failures)}"
        steps = [
            DerivationLine("Prior", f"p(θ) ∝ θ^{{{alpha} − 1}} (1 − θ)^{{{beta} − 1}}"),
            DerivationLine(
                "Multiply", f"p(θ | data) ∝ θ^{{{new_alpha} − 1}} (1 − θ)^{{{new_beta} − 1}}"
            ),
            DerivationLine("Posterior", f"Beta({sums}) = {posterior}"),
        ]
        if min(posterior.alpha, posterior.beta) > 1:
            peak = f"{{{new_alpha} − 1}}/{{{new_alpha} + {new_beta} − 2}}"
            steps.append(DerivationLine("MAP", f"{peak} = {plain(posterior.modes[0])}"))
        return steps


def _integrated_counts(trials: int, belief: Continuous) -> Array:
    """The probability of each number of successes, all on one mesh."""
    counts, density = np.arange(trials + 1.0)[:, None, None], belief.quick

    def given(x: Numbers, origin: Numbers) -> Numbers:
        powers = (origin + x) ** counts * ((1 - origin) - x) ** (trials - counts)
        return special.binom(trials, counts) * powers

    _, masses = resolve(
        density.edges, lambda mesh: density.masses(mesh) * given(mesh.offsets, mesh.origins)
    )
    at_poles = sum(lump.mass * given(0.0, lump.place).ravel() for lump in belief.lumps)
    return np.asarray(masses.sum(axis=(1, 2)) + at_poles)
