"""Every estimate of one parameter, side by side."""

import math
from dataclasses import dataclass
from typing import Any

from estimation.distributions import Discrete, Distribution
from estimation.wording.figures import Figures

_MOST_PIECES = 500  # of an HDI, as columns of a table


@dataclass(frozen=True)
class Estimate(Figures):
    """One parameter's `mle`, `map`, `mean`, `median`, `sd`, `hdi`, `equal_tailed`, `confidence`.

    A value that is infinite, undefined or not unique is None.
    """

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

    def record(self, level: float, shared: dict[str, Any]) -> dict[str, Any]:
        """One flat row, with what is `shared` by the whole fit. Each piece of HDI gets columns."""
        row: dict[str, Any] = {"parameter": self.name, "level": level}
        row |= {name: getattr(self, name) for name in ("mle", "map", "mean", "median", "sd")}
        row |= shared
        intervals = {"confidence": self.confidence, "equal_tailed": self.equal_tailed, "hdi": None}
        for place, piece in enumerate((self.hdi or [])[:_MOST_PIECES], 1):
            intervals[f"hdi_{place}" if place > 1 else "hdi"] = piece
        for name, ends in intervals.items():
            row[f"{name}_low"], row[f"{name}_high"] = ends or (None, None)
        return row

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
