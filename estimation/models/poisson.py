import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from estimation.distributions import Gamma, Improper
from estimation.models.base import AMOUNT, COUNT, Statistic
from estimation.models.rate import RateModel, power_law
from estimation.numerics import Array


@dataclass(frozen=True)
class Poisson(RateModel):
    """Events counted over a fixed exposure, at a constant rate."""

    name = "poisson"
    title = "Counts of events"
    unit = "unit of exposure", "units of exposure"
    unit_is_whole = False
    statistic_name = "events"
    statistic_kind = "count"
    layouts = ({"value": COUNT}, {"value": COUNT, "exposure": AMOUNT})

    @classmethod
    def _tally(cls, value: Array, exposure: Array | None = None) -> dict[str, Any]:
        return {
            "events": value.sum(),
            "exposure": len(value) if exposure is None else exposure.sum(),
        }

    @property
    def log_area(self) -> float:
        return -math.log(self.exposure)

    @property
    def jeffreys(self) -> Improper:
        return power_law(-0.5)

    def worth(self, prior: Gamma) -> float:
        return prior.rate

    def prior_worth(self, average: float, worth: float) -> Gamma:
        return Gamma(average * worth, worth)

    @property
    def statistic(self) -> Statistic:
        return Statistic(self.events, self.exposure, 1 / self.exposure, self.likelihood)

    def with_statistic(self, statistic: float, observations: float) -> Self:
        return self.unchecked(events=statistic, exposure=float(observations))

    def simulate(self, truth: Sequence[float], size: int, random: np.random.Generator) -> Array:
        return random.poisson(min(truth[0], 1e15), size).astype(float)
