import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import special

from estimation.distributions import Gamma, Improper
from estimation.models.base import AMOUNT, COUNT, Statistic
from estimation.models.dispersion import Scatter, count_scatters
from estimation.models.rate import RateModel, log_events, power_law
from estimation.models.rows import Rows
from estimation.numerics import Array, Numbers
from estimation.numerics.special import log_poisson


@dataclass(frozen=True)
class Poisson(RateModel):
    """Events counted over a fixed exposure, at a constant rate.

    `events` in an `exposure`, both divided by `dispersion` if rows vary more than that allows.
    `measured_on` is how many rows that was measured on, if it was.

    >>> Poisson(events=39, exposure=6).estimates
    (6.5,)
    """

    name = "poisson"
    title = "Poisson: counts of events"
    unit = "unit of exposure", "units of exposure"
    unit_is_whole = False
    statistic_name = "events"
    statistic_kind = "count"
    layouts = ({"value": COUNT}, {"value": COUNT, "exposure": AMOUNT})

    @classmethod
    def _tally(cls, rows: Rows, settings: Mapping[str, Any]) -> dict[str, Any]:
        return {"events": rows.total(rows.value), "exposure": rows.total(rows.column("exposure"))}

    def _scatters(self, rows: Rows) -> list[Scatter]:
        return count_scatters(rows, rows.column("exposure"), self.estimates[0] or 0, 1)

    @property
    def log_area(self) -> float:
        return -math.log(self.effective.exposure)

    @property
    def jeffreys(self) -> Improper:
        return power_law(-0.5)

    def worth(self, prior: Gamma) -> float:
        return prior.rate * self.dispersion

    def prior_worth(self, average: float, worth: float) -> Gamma:
        return Gamma(average * worth / self.dispersion, worth / self.dispersion)

    @property
    def statistic(self) -> Statistic:
        data = self.effective
        return Statistic(data.events, data.exposure, 1 / data.exposure, data.likelihood)

    def with_statistic(self, statistic: float, observations: float) -> Self:
        return self.unchecked(events=statistic, exposure=float(observations))

    def draw_statistic(
        self, parameters: Array, observations: float, random: np.random.Generator
    ) -> Array:
        return random.poisson(np.minimum(parameters * observations, 1e18)).astype(float)

    def log_sampling(self, statistics: Array, observations: float, parameter: Numbers) -> Numbers:
        return log_poisson(statistics, observations * parameter)

    def log_forecast(self, statistics: Array, observations: float, belief: Gamma) -> Numbers:
        return log_events(statistics, observations, belief)

    def _row_cdf(self, value: Array, size: Array, parameter: Array) -> Numbers:
        whole = np.floor(value + 1e-9)
        return np.where(whole < 0, 0.0, special.gammaincc(whole + 1, size * parameter))

    def natural_scale(self, parameter: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        return parameter, 1.0, 1.0

    def simulate(self, truth: Sequence[float], size: int, random: np.random.Generator) -> Array:
        return random.poisson(min(truth[0], 1e15), size).astype(float)
