import math
from dataclasses import dataclass
from typing import Any

from estimation.digits import counted, plain
from estimation.distributions import Improper
from estimation.models.base import AMOUNT, OUTCOME
from estimation.models.rate import RateModel, power_law
from estimation.numerics import Array
from estimation.numerics.special import log_rising


@dataclass(frozen=True)
class Exponential(RateModel):
    """Waiting times at a constant rate. `exposure` is the total time, censored units included."""

    name = "exponential"
    title = "Waiting times"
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
