import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
from scipy import special

from estimation import fields
from estimation.distributions.base import Family
from estimation.distributions.continuous import Symmetric
from estimation.distributions.normal import Normal
from estimation.numerics import Array, Numbers
from estimation.numerics.edges import Edges, trim
from estimation.numerics.special import log, log_ratio, log_rising

_DEGREES = fields.Number(
    "df", "Degrees of freedom: the fewer, the heavier the tails.", 0.2, 1e13,
    scale="logarithmic", span=(1, 100),
)  # fmt: skip


@dataclass(frozen=True)
class StudentT(Family, Symmetric):
    """Density proportional to (1 + z² / df)^(−(df + 1) / 2), with z = (x − location) / scale.

    `location` is the peak and `scale` the spread. The fewer the degrees of freedom `df`, the
    heavier the tails.

    >>> round(StudentT(df=1, location=0, scale=2).quantile(0.75), 6)
    2.0
    """

    df: Annotated[float, _DEGREES]
    location: Annotated[float, fields.location("Location", "Your best guess before the data.")]
    scale: Annotated[float, fields.positive("Scale", "How far off that guess could well be.")]

    family = "student_t"
    title = "Student t"

    @property
    def bulk(self) -> tuple[float, float]:
        return self.location, self.scale

    @property
    def mean(self) -> float:
        return self.location if self.df > 1 else math.nan

    @property
    def sd(self) -> float:
        return self.scale * math.sqrt(self.df / (self.df - 2)) if self.df > 2 else math.inf

    @cached_property
    def edges(self) -> Edges:
        # Further out lies less than 10^-18 of the mass, and `beyond` gives the moments there.
        reach = self.scale * 10 ** min(max(19 / self.df, 14), 110) + 2 * math.ulp(self.location)
        [ladder] = self.landmarks()
        return trim(ladder[abs(ladder.real - self.location) <= reach], self.logpdf, *self.bulk)

    @classmethod
    def matching(cls, mean: float, sd: float) -> Self:
        return cls(4, mean, sd / math.sqrt(2))

    @cached_property
    def _log_peak(self) -> Numbers:
        df = self.df
        return log_rising(df / 2, 0.5) - 0.5 * log(math.pi * df) - log(self.scale)

    def _log_density(self, x: Numbers, origin: Numbers) -> Numbers:
        df = self.df
        return self._log_peak - (df + 1) / 2 * np.log1p(self._standardised(x, origin) ** 2 / df)

    def _rise(self, x: Numbers, origin: Numbers, base: complex) -> Numbers:
        z, start, change = self._stride(x, origin, base)
        df = self.df
        return -(df + 1) / 2 * log_ratio(df + z * z, df + start * start, change * (z + start))

    def slope(self, x: Numbers, origin: Numbers = 0.0) -> Numbers:
        z = self._standardised(x, origin)
        return -(self.df + 1) * z / (self.df + z * z) / self.scale

    def _cdf(self, x: Numbers, origin: Numbers) -> Numbers:
        return special.stdtr(self.df, self._standardised(x, origin))

    def _reach(self, tail: float) -> float:
        z = float(special.stdtrit(self.df, tail))
        # SciPy gives up near 10^150, which only a df far below 1 reaches.
        return -z if abs(float(special.stdtr(self.df, z)) - tail) <= 1e-8 * tail else math.inf

    def draw(self, random: np.random.Generator, size: int) -> Array:
        return self.location + self.scale * random.standard_t(self.df, size)


def as_bells(distributions: Sequence[Any]) -> StudentT | None:
    """If all are t or normal, one t whose fields are columns: its density has a row for each."""
    if not set(map(type, distributions)) <= {StudentT, Normal}:
        return None
    # With this many degrees of freedom, no double tells a t from a normal.
    rows = [(getattr(each, "df", 1e22), *each.bulk, each.remainder) for each in distributions]
    df, location, scale, remainder = np.array(rows).T[..., None]
    return StudentT.unchecked(df=df, location=location, scale=scale, remainder=remainder)
