import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from estimation.distributions import Gamma, Improper
from estimation.formatting import counted, plain
from estimation.models.base import AMOUNT, OUTCOME, Statistic
from estimation.models.rate import RateModel, power_law
from estimation.numerics import Array
from estimation.numerics.special import log_rising


@dataclass(frozen=True)
class Exponential(RateModel):
    """Waiting times at a constant rate. `exposure` is the total time, censored units included."""

    name = "exponential"
    title = "Waiting times"
    unit = "event", "events"
    statistic_name = "total waiting time"
    statistic_kind = "duration"
    statistic_falls = True
    layouts = ({"value": AMOUNT}, {"value": AMOUNT, "event": OUTCOME})

    def __str__(self) -> str:
        return f"{counted(self.events, 'event')} in a total time of {plain(self.exposure)}"

    @classmethod
    def _tally(cls, value: Array, event: Array | None = None) -> dict[str, Any]:
        return {"events": len(value) if event is None else event.sum(), "exposure": value.sum()}

    @property
    def log_area(self) -> float:
        return float(log_rising(1.0, self.events, per=self.exposure)) - math.log(self.exposure)

    @property
    def jeffreys(self) -> Improper:
        return power_law(-1)

    def worth(self, prior: Gamma) -> float:
        return prior.shape

    def prior_worth(self, average: float, worth: float) -> Gamma:
        return Gamma(worth, worth / average)

    @property
    def statistic(self) -> Statistic:
        threshold = Gamma.unchecked(shape=float(self.events), rate=self.exposure)
        area = self.events / self.exposure**2
        return Statistic(self.exposure, self.events, area, threshold if self.events else None)

    def with_statistic(self, statistic: float, observations: float) -> Self:
        return self.unchecked(events=observations, exposure=float(statistic))

    def typical(self, parameter: float, observations: float) -> float:
        return observations / max(parameter, 1e-100)

    def simulate(self, truth: Sequence[float], size: int, random: np.random.Generator) -> Array:
        return random.standard_exponential(size) / truth[0]
