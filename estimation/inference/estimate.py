"""Every estimate of one parameter, side by side."""

import math
from dataclasses import dataclass
from typing import Any

from estimation.distributions import Discrete, Distribution
from estimation.formatting import MISSING, resolved
from estimation.numerics import Interval


@dataclass(frozen=True)
class Estimate:
    """A value that is infinite, undefined or not unique is None."""

    name: str
    mle: float | None
    confidence: Interval | None
    map: float | None = None
    mean: float | None = None
    median: float | None = None
    sd: float | None = None
    equal_tailed: Interval | None = None
    hdi: list[Interval] | None = None
    hdi_mass: float | None = None  # only under a discrete prior, where it exceeds the level

    @classmethod
    def of(cls, posterior: Distribution, level: float, **known: Any) -> "Estimate":
        ends, pieces = posterior.equal_tailed(level), posterior.hdi(level)
        if pieces and isinstance(posterior, Discrete):
            known["hdi_mass"] = posterior.mass_of([value for value, _ in pieces])
        return cls(
            **known,
            mean=_finite(posterior.mean),
            median=_finite(posterior.median),
            sd=_finite(posterior.sd),
            equal_tailed=ends if math.isfinite(ends[1] - ends[0]) else None,
            hdi=pieces if pieces and math.isfinite(pieces[-1][1] - pieces[0][0]) else None,
        )

    @property
    def width(self) -> float:
        """The spread that decides how many digits are worth showing."""
        low, high = self.equal_tailed or self.confidence or (0, 0)
        return high - low

    def show(self, value: float | None) -> str:
        # A heavy tail makes the interval far wider than the values at its near end.
        near = self.median and value and min(abs(value), abs(self.median)) * 10
        heavy = near and self.equal_tailed and self.equal_tailed[0] >= 0
        return resolved(value, min(self.width, near) if near and heavy else self.width)

    def show_interval(self, interval: Interval | None) -> str:
        if interval is None:
            return MISSING
        low, high = interval
        return self.show(low) if low == high else f"{self.show(low)} to {self.show(high)}"

    def show_hdi(self) -> str:
        pieces = self.hdi or []
        if len(pieces) > 4:
            return f"{len(pieces):,} values, {self.show_interval((pieces[0][0], pieces[-1][1]))}"
        return " and ".join(map(self.show_interval, pieces)) or MISSING

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "mle": self.mle,
            "map": self.map,
            "mean": self.mean,
            "median": self.median,
            "sd": self.sd,
            "equal_tailed": self.equal_tailed and list(self.equal_tailed),
            "hdi": [list(piece) for piece in self.hdi] if self.hdi else None,
            "confidence": self.confidence and list(self.confidence),
        } | ({"hdi_mass": self.hdi_mass} if self.hdi_mass else {})


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None
