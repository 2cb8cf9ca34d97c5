import math
from dataclasses import dataclass
from typing import Any

from estimation.distributions import Improper
from estimation.models.base import AMOUNT, COUNT
from estimation.models.rate import RateModel, power_law
from estimation.numerics import Array


@dataclass(frozen=True)
class Poisson(RateModel):
    """Events counted over a fixed exposure, at a constant rate."""

    name = "poisson"
    title = "Counts of events"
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
