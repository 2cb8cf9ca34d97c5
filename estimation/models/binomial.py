import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np

from estimation.distributions import Beta
from estimation.errors import InputError
from estimation.fields import count
from estimation.formatting import counted, plain
from estimation.models.base import COUNT, OUTCOME, DerivationLine, OneParameter, Statistic
from estimation.numerics import Array, Interval


@dataclass(frozen=True)
class Binomial(OneParameter):
    """Independent trials, each a success with the same probability."""

    successes: Annotated[int, count("Successes", "Heads, sales, defects.", at_most="trials")]
    trials: Annotated[int, count("Trials", "Successes and failures together.")]

    name = "binomial"
    title = "Successes in trials"
    parameter = "probability"
    symbol = "θ"
    support = (0.0, 1.0)
    conjugate = Beta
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
    def _tally(cls, value: Array, trials: Array | None = None) -> dict[str, Any]:
        if trials is not None and (value > trials).any():
            row = int(np.argmax(value > trials))
            raise InputError("There are more successes than trials.", f"values.{row}")
        return {"successes": value.sum(), "trials": len(value) if trials is None else trials.sum()}

    @property
    def size(self) -> float:
        return self.trials

    @property
    def failures(self) -> int:
        return self.trials - self.successes

    @property
    def likelihood(self) -> Beta:
        return Beta.unchecked(alpha=self.successes + 1.0, beta=self.failures + 1.0)

    @property
    def log_area(self) -> float:
        return -math.log1p(self.trials)

    @property
    def estimates(self) -> tuple[float | None]:
        return (self.successes / self.trials if self.trials else None,)

    def confidence(self, level: float, index: int = 0) -> Interval | None:
        if not self.trials:
            return None
        tail = (1 - level) / 2
        successes, failures = float(self.successes), float(self.failures)
        low = Beta.unchecked(alpha=successes, beta=failures + 1)
        high = Beta.unchecked(alpha=successes + 1, beta=failures)
        lower = low.quantile(tail) if successes else 0.0
        return lower, high.quantile(1 - tail) if failures else 1.0

    @property
    def flat(self) -> Beta:
        return Beta(1, 1)

    @property
    def jeffreys(self) -> Beta:
        return Beta(0.5, 0.5)

    def suggested_prior(self) -> Beta:
        return Beta(2, 2)

    def update(self, prior: Beta) -> Beta:
        return Beta.unchecked(alpha=prior.alpha + self.successes, beta=prior.beta + self.failures)

    def worth(self, prior: Beta) -> float:
        return prior.alpha + prior.beta

    def prior_worth(self, average: float, worth: float) -> Beta:
        return Beta(average * worth, (1 - average) * worth)

    def vague_prior(self, mean: float, sd: float) -> Beta:
        return self.flat

    @property
    def statistic(self) -> Statistic:
        threshold = Beta.unchecked(alpha=self.successes + 1.0, beta=float(self.failures))
        area = 1 / (self.trials + 1)
        return Statistic(self.successes, self.trials, area, threshold if self.failures else None)

    def with_statistic(self, statistic: float, observations: float) -> Self:
        return self.unchecked(successes=min(statistic, observations), trials=observations)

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
