import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from estimation.distributions import Gamma, Improper
from estimation.formatting import counted, plain
from estimation.models.base import AMOUNT, OUTCOME, Statistic
from estimation.models.dispersion import Scatter
from estimation.models.rate import RateModel, log_events, power_law
from estimation.models.rows import Rows
from estimation.numerics import Array, Numbers
from estimation.numerics.special import log_poisson, log_rising


@dataclass(frozen=True)
class Exponential(RateModel):
    """Waiting times at a constant rate.

    `events` in a total time of `exposure`, censored units included. Both are divided by
    `dispersion` if the times vary more than a constant rate allows.
    `measured_on` is how many rows that was measured on, if it was.
    `from_values` also keeps the single `rows`.

    >>> Exponential.from_values([4.5, 3.5], event=[1, 0]).estimates
    (0.125,)
    """

    name = "exponential"
    title = "Exponential: waiting times"
    unit = "event", "events"
    statistic_name = "total waiting time"
    statistic_kind = "duration"
    statistic_falls = True
    about_waits = True
    layouts = ({"value": AMOUNT}, {"value": AMOUNT, "event": OUTCOME})

    def __str__(self) -> str:
        return f"{counted(self.events, 'event')} in a total time of {plain(self.exposure)}"

    @classmethod
    def _tally(cls, rows: Rows, settings: Mapping[str, Any]) -> dict[str, Any]:
        return {"events": rows.total(rows.column("event")), "exposure": rows.total(rows.value)}

    def residuals(self, rows: Rows) -> Array:
        return rows.column("event") - rows.value * (self.estimates[0] or 0)

    def _scatters(self, rows: Rows) -> list[Scatter]:
        if self.events < 2:
            return []
        # Events less those expected in the time: with no censoring, this is Pearson's dispersion.
        factor = rows.total(self.residuals(rows) ** 2) / self.events * rows.size / (rows.size - 1)
        return [Scatter(factor, self.events / 2)]

    @property
    def log_area(self) -> float:
        data = self.effective
        return float(log_rising(1.0, data.events, per=data.exposure)) - math.log(data.exposure)

    @property
    def jeffreys(self) -> Improper:
        return power_law(-1)

    def worth(self, prior: Gamma) -> float:
        return prior.shape * self.dispersion

    def prior_worth(self, average: float, worth: float) -> Gamma:
        return Gamma(worth / self.dispersion, worth / self.dispersion / average)

    @property
    def statistic(self) -> Statistic:
        data = self.effective
        threshold = Gamma.unchecked(shape=float(data.events), rate=data.exposure)
        area = data.events / data.exposure**2
        return Statistic(data.exposure, data.events, area, threshold if data.events else None)

    def with_statistic(self, statistic: float, observations: float) -> Self:
        return self.unchecked(events=observations, exposure=float(statistic))

    def typical(self, parameter: float, observations: float) -> float:
        return observations / max(parameter, 1e-100)

    def draw_statistic(
        self, parameters: Array, observations: float, random: np.random.Generator
    ) -> Array:
        return random.standard_gamma(observations, len(parameters)) / np.maximum(parameters, 1e-100)

    def log_sampling(self, statistics: Array, observations: float, parameter: Numbers) -> Numbers:
        return log_poisson(observations, statistics * parameter) + np.log(observations / statistics)

    def log_forecast(self, statistics: Array, observations: float, belief: Gamma) -> Numbers:
        return log_events(observations, statistics, belief) + np.log(observations / statistics)

    def _row_cdf(self, value: Array, size: Array, parameter: Array) -> Numbers:
        return -np.expm1(-parameter * np.maximum(value, 0))

    def natural_scale(self, parameter: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        return parameter, 1.0, parameter

    def simulate(self, truth: Sequence[float], size: int, random: np.random.Generator) -> Array:
        return random.standard_exponential(size) / truth[0]
