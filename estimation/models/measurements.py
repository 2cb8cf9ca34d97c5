"""The summary of a set of measurements, which both normal models start from."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any, Self

from estimation.errors import InputError
from estimation.fields import LARGEST, Number, amount, count, location
from estimation.formatting import counted, plain
from estimation.models.base import MEASUREMENT, Model
from estimation.models.rows import Rows
from estimation.numerics.edges import points

REMAINDER = Number("The remainder of the mean", "What rounding the mean to a double left over.")


@dataclass(frozen=True)
class Measurements(Model):
    n: Annotated[int, count("n", "How many measurements there are.")]
    mean: Annotated[float, location("Mean", "Their average.")]
    sd: Annotated[float | None, amount("SD", "Their standard deviation, divisor n − 1.")] = None
    _: KW_ONLY
    remainder: Annotated[float, REMAINDER] = 0.0

    layouts = ({"value": MEASUREMENT},)
    counted = ("n",)
    unit = "measurement", "measurements"
    has_real_zero = False
    value_limits = (-LARGEST, LARGEST)

    def _check_together(self) -> None:
        if abs(self.remainder) > math.ulp(self.mean):
            raise InputError("The remainder must be below the mean's last digit.", "remainder")
        if self.sd and self.sd < 1e-50:
            raise InputError("SD must be 0 or at least 10^-50.", "sd")

    def __str__(self) -> str:
        return counted(self.n, "measurement") + f" with mean {plain(self.mean)}" * bool(self.n)

    @classmethod
    def _tally(cls, rows: Rows, settings: Mapping[str, Any]) -> dict[str, Any]:
        if not (n := rows.size):
            return {"n": 0, "mean": 0}
        # Measured from one of the values, a large common part takes no digits from the rest.
        origin = rows.value[rows.times.argmax()]
        shifted = rows.value - origin
        offset = rows.total(shifted) / n
        mean = complex(points(origin, offset)[0])
        sd = math.sqrt(rows.total((shifted - offset) ** 2) / (n - 1)) if n > 1 else 0
        remainder = mean.imag if abs(mean.imag) > 1e-13 * sd else 0
        return {"n": n, "mean": mean.real, "sd": sd, "remainder": remainder}

    @property
    def size(self) -> float:
        return self.n

    @property
    def squares(self) -> float:
        """The sum of squared distances from the mean."""
        return max(self.n - 1, 0) * (self.sd or 0) ** 2

    def _pooled(self, other: Self) -> dict[str, Any]:
        n = self.n + other.n
        if not self.n or not other.n:
            return {"sd": None, "remainder": 0} | (self if self.n else other).to_dict()
        squares = self.squares + other.squares + self.n * other.n / n * self._gap_to(other) ** 2
        known = all(part.sd is not None or part.n == 1 for part in (self, other))
        sd = math.sqrt(squares / (n - 1)) if known else None
        return {"n": n, "sd": sd, **self._weighted_mean(other, other.n, self.n)}

    def _gap_to(self, prior: Any) -> float:
        """The prior's mean less the data's."""
        return float((prior.mean - self.mean) + (prior.remainder - self.remainder))

    def _weighted_mean(self, prior: Any, prior_weight: float, weight: float) -> dict[str, float]:
        """The mean between the prior's and the data's, measured from the nearer of the two."""
        step = self._gap_to(prior) / (prior_weight + weight)
        if prior_weight > weight:
            mean = complex(points(prior.mean, prior.remainder - step * weight)[0])
        else:
            mean = complex(points(self.mean, self.remainder + step * prior_weight)[0])
        return {"mean": mean.real, "remainder": mean.imag}

    def _round_center(self, spread: float) -> float:
        return round(self.mean, -math.floor(math.log10(spread)))
